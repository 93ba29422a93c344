//! The caller's CSS selectors, parsed by scraper and matched on the [`Tree`].

use std::sync::OnceLock;

use cssparser::{ParseErrorKind, ToCss};
use scraper::selector::{Parser, Simple};
use selectors::parser::{ParseRelative, SelectorParseErrorKind};

use super::selector_matching::Matcher;
use super::tree::{AttrKey, Node, NodeId, ROOT, Tree};
use crate::Error;
use crate::html::attr::Attr;

pub(crate) type SelectorList = selectors::parser::SelectorList<Simple>;

/// The keep, drop and protect selectors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selectors {
    pub(crate) keep: Vec<SelectorList>,
    pub(crate) drop: Vec<SelectorList>,
    pub(crate) protect: Vec<SelectorList>,
    /// The attributes that the selectors read.
    attributes: Vec<String>,
    /// The result of `describe`, which each page needs.
    descriptions: OnceLock<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum KeepState {
    Excluded,
    /// An ancestor of a match.
    Ancestor,
    Included,
}

impl Selectors {
    /// Drops everything outside the matches of this and the other keep selectors.
    pub(crate) fn add_keep(&mut self, css: &str) -> Result<(), Error> {
        self.compile(css).map(|selector| self.keep.push(selector))
    }

    /// Drops the matches, also inside what is kept.
    pub(crate) fn add_drop(&mut self, css: &str) -> Result<(), Error> {
        self.compile(css).map(|selector| self.drop.push(selector))
    }

    /// Marks the matches as protected, and keeps them like those of a keep selector.
    pub(crate) fn add_protect(&mut self, css: &str) -> Result<(), Error> {
        self.compile(css).map(|selector| self.protect.push(selector))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.keep.is_empty() && self.drop.is_empty() && self.protect.is_empty()
    }

    /// A line such as `drop .promo` for each selector. The keep selectors act as one.
    pub(crate) fn describe(&self) -> Vec<String> {
        self.get_descriptions().to_vec()
    }

    fn get_descriptions(&self) -> &[String] {
        self.descriptions.get_or_init(|| {
            let keep = (!self.keep.is_empty()).then(|| describe_lists("keep", &self.keep));
            let drop = self.drop.chunks(1).map(|list| describe_lists("drop", list));
            let protect = self.protect.chunks(1).map(|list| describe_lists("protect", list));
            keep.into_iter().chain(drop).chain(protect).collect()
        })
    }

    /// The selectors whose [description](Self::describe) is not in `applied`.
    pub(super) fn subtract(&self, applied: &[String]) -> Self {
        if self.get_descriptions() == applied {
            return Self::default();
        }
        let mut rest = Self { descriptions: OnceLock::new(), ..self.clone() };
        let is_applied = |verb, lists: &[_]| applied.contains(&describe_lists(verb, lists));
        rest.keep.retain(|_| !is_applied("keep", &self.keep));
        rest.drop.retain(|list| !is_applied("drop", std::slice::from_ref(list)));
        rest.protect.retain(|list| !is_applied("protect", std::slice::from_ref(list)));
        rest
    }

    fn compile(&mut self, css: &str) -> Result<SelectorList, Error> {
        let selector = parse_selector(css)?;
        // In serialized form, an attribute selector is `[name]` or `[name="…"]`, without spaces. A
        // bracket inside a string only makes the parser store an unused attribute.
        let canonical = selector.to_css_string();
        let attribute_names = canonical.split('[').skip(1).filter_map(|test| {
            let name = test.split([']', '=']).next()?.trim_end_matches(['~', '|', '^', '$', '*']);
            Some(name.rsplit('|').next()?.replace('\\', "").to_ascii_lowercase())
        });
        self.attributes.extend(attribute_names);
        self.descriptions.take();
        Ok(selector)
    }

    /// Returns the key under which a tree stores attribute `name`; `None` if nothing reads it.
    pub(super) fn resolve_key(&self, name: &str) -> Option<AttrKey> {
        // Frameworks add long attribute names to every element, and the name cache cannot store
        // them.
        if name.len() > Attr::MAX_NAME_BYTES && self.attributes.is_empty() {
            return None;
        }
        let name = &*super::text::normalize_name(name);
        if let Some(attr) = Attr::from_name(name) {
            return Some(attr as AttrKey);
        }
        let index =
            self.attributes.iter().position(|attribute| attribute.eq_ignore_ascii_case(name))?;
        AttrKey::try_from(Attr::ALL.len() + index).ok()
    }

    /// Marks the nodes that the selectors exclude or protect.
    pub(super) fn apply(&self, tree: &mut Tree) {
        if self.is_empty() {
            return;
        }
        let matcher = Matcher::new(tree, self);
        let find_matches = |lists: &[SelectorList]| match lists {
            [] => Vec::new(),
            _ => matcher.find_matches(lists.iter().flat_map(SelectorList::slice)),
        };
        let mut dropped = find_matches(&self.drop);
        let protected = find_matches(&self.protect);
        if !self.keep.is_empty() {
            let kept = [find_matches(&self.keep), protected.clone()].concat();
            dropped.extend(find_nodes_in_state(tree, &kept, KeepState::Excluded));
        }
        dropped.into_iter().for_each(|id| tree.mark_dropped(id));
        if !protected.is_empty() {
            let subtrees = find_nodes_in_state(tree, &protected, KeepState::Included);
            subtrees.into_iter().for_each(|id| tree.mark_protected(id));
        }
    }
}

fn describe_lists(verb: &str, lists: &[SelectorList]) -> String {
    format!("{verb} {}", lists.iter().map(ToCss::to_css_string).collect::<Vec<_>>().join(", "))
}

pub(super) fn parse_selector(css: &str) -> Result<SelectorList, Error> {
    let parsed = SelectorList::parse(&Parser, &mut cssparser::Parser::new(css), ParseRelative::No);
    parsed.map_err(|error| {
        let problem = describe_parse_error(css.trim(), error.kind).to_owned();
        Error::Selector { selector: css.to_owned(), problem }
    })
}

fn describe_parse_error(css: &str, kind: ParseErrorKind<SelectorParseErrorKind>) -> &'static str {
    use SelectorParseErrorKind::*;
    match kind {
        _ if css.trim_start_matches(['.', '(']).starts_with('/') || css.contains("[@") => {
            "it is XPath; expected CSS, such as `div.promo`"
        }
        ParseErrorKind::Custom(EmptySelector) => "expected a tag, `.class`, `#id` or `[attribute]`",
        ParseErrorKind::Custom(DanglingCombinator) => "expected a selector after the combinator",
        ParseErrorKind::Custom(ClassNeedsIdent) => {
            "expected a class name after `.`; a leading digit must be escaped"
        }
        ParseErrorKind::Custom(UnsupportedPseudoClassOrElement) => {
            "unsupported pseudo-class or pseudo-element; a `:` in a name is written `\\:`"
        }
        ParseErrorKind::Custom(
            NoQualifiedNameInAttributeSelector
            | UnexpectedTokenInAttributeSelector
            | ExpectedBarInAttr
            | BadValueInAttr
            | InvalidQualNameInAttr,
        ) => "expected `[name]` or `[name=\"value\"]`",
        ParseErrorKind::Basic(cssparser::BasicParseErrorKind::EndOfInput) => "it is incomplete",
        _ => "it has an unexpected character",
    }
}

/// Returns the nodes whose relation to `matches` is `expected`.
fn find_nodes_in_state(tree: &Tree, matches: &[NodeId], expected: KeepState) -> Vec<NodeId> {
    let mut states = vec![KeepState::Excluded; tree.len()];
    for &id in matches {
        states[id as usize] = KeepState::Included;
        let mut ancestor = tree.node(id).parent();
        while let Some(node) =
            ancestor.filter(|node| states[node.id() as usize] == KeepState::Excluded)
        {
            states[node.id() as usize] = KeepState::Ancestor;
            ancestor = node.parent();
        }
    }
    let has_state = |node: &Node| {
        if states[node.parent().map_or(ROOT, Node::id) as usize] == KeepState::Included {
            states[node.id() as usize] = KeepState::Included;
        }
        states[node.id() as usize] == expected
    };
    tree.root().descendants().filter(has_state).map(Node::id).collect()
}
