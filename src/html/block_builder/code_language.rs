//! Detects the language of a code block from the attributes that syntax highlighters set.

use crate::document::Tag;
use crate::html::attr::Attr;
use crate::html::parser::Node;

/// Class prefixes after which any valid name is accepted as a language.
const LANGUAGE_PREFIXES: [&str; 6] =
    ["language-", "lang-", "lang:", "brush:", "highlight-source-", "mw-highlight-lang-"];

/// Class prefixes after which only a name in `KNOWN_LANGUAGES` is accepted.
const AMBIGUOUS_PREFIXES: [&str; 4] = ["highlight-", "src-", "code-", ""];

const KNOWN_LANGUAGES: &str = "bash c clojure console cpp csharp css dart diff dockerfile elixir erlang go \
    graphql groovy haskell html ini java javascript js json jsx julia kotlin latex lisp lua makefile \
    markdown matlab nginx ocaml perl php powershell py pycon python python3 r ruby rust scala scss sh \
    shell sql swift toml ts tsx typescript xml yaml yml zsh";

/// Placeholder names and natural-language tags, which are never a code language.
const EXCLUDED_NAMES: &str = "none default auto plain plaintext nohighlight undefined null en de fr es it \
    nl pt ja zh ru ko en-us en-gb";

pub(super) fn detect_language(node: Node<'_>) -> Option<String> {
    let list_contains = |list: &str, name: &str| {
        list.as_bytes()
            .split(|byte| *byte == b' ')
            .any(|it| it.eq_ignore_ascii_case(name.as_bytes()))
    };
    let is_valid_name = |name: &&str| {
        (1..=24).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-_.".contains(&byte))
            && !list_contains(EXCLUDED_NAMES, name)
    };
    let from_attribute =
        |attr| Some(&*node.attr(attr)?).filter(is_valid_name).map(str::to_ascii_lowercase);
    let from_class = || {
        let class = node.attr(Attr::Class)?;
        let class_names = || class.split([' ', ';']);
        let after_marker =
            class_names().skip_while(|name| !matches!(*name, "brush:" | "sourceCode")).nth(1);
        let prefixed = class_names().find_map(|name| {
            LANGUAGE_PREFIXES
                .iter()
                .find_map(|prefix| name.strip_prefix(prefix))
                .filter(is_valid_name)
        });
        let is_code = matches!(node.tag(), Some(Tag::Pre | Tag::Code))
            || class.contains("highlight")
            || class.contains("code");
        let find_known_language = || {
            let suffixes = class_names().take(8).filter_map(|name| {
                AMBIGUOUS_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))
            });
            suffixes.filter(|_| is_code).find(|name| list_contains(KNOWN_LANGUAGES, name))
        };
        prefixed
            .or(after_marker.filter(is_valid_name))
            .or_else(find_known_language)
            .map(str::to_ascii_lowercase)
    };
    from_attribute(Attr::DataLanguage)
        .or_else(|| from_attribute(Attr::DataLang))
        .or_else(from_class)
        .or_else(|| {
            from_attribute(Attr::Lang)
                .filter(|name| node.tag() == Some(Tag::Pre) && list_contains(KNOWN_LANGUAGES, name))
        })
}
