//! The declared language.

use super::{PARAGRAPH, extract_metadata};

#[test]
fn nearest_ancestor_of_content_gives_language() {
    let text = PARAGRAPH.repeat(3);
    for html in [
        format!("<body lang='de'><h1>Ferry</h1>{text}"),
        format!("<html lang='en'><nav>Menu</nav><article lang='de'><h1>Ferry</h1>{text}</article>"),
        format!("<html lang='en'><h1>Ferry</h1><div xml:lang='de'><div>{text}</div></div>"),
        format!(
            "<html lang='de'><h1>Ferry</h1><blockquote lang='la'>{PARAGRAPH}</blockquote>{text}"
        ),
        format!(
            "<html lang='de'><nav lang='fr'>{text}</nav><h1>Ferry</h1><div lang=''>{text}</div>"
        ),
        "<html lang='de'><body>".to_owned(),
    ] {
        assert_eq!(extract_metadata(&html).language.as_deref(), Some("de"), "{html}");
    }
}

#[test]
fn encoding_names_and_placeholders_are_not_languages() {
    for value in ["utf-8", "ISO-8859-1", "gbk", "euc-kr", "und", "{{lang}}", "text/html"] {
        let head =
            format!("<html lang='{value}'><meta http-equiv='Content-Language' content='{value}'>");
        assert_eq!(extract_metadata(&head).language, None, "{value}");
        let with_locale =
            extract_metadata(&format!("{head}<meta property='og:locale' content='fr_CA'>"));
        assert_eq!(with_locale.language.as_deref(), Some("fr-CA"), "{value}");
    }
}
