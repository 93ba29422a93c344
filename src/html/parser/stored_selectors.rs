//! Matches CSS selectors against the elements that blocks retain, after the markup is gone.
//!
//! Those are the ancestors of each block, with their tag, index and a few attributes.

use cssparser::ToCss;
use scraper::selector::Simple;
use selectors::parser::{Component, NthType, Selector};

use super::Selectors;
use super::selector_matching::Matcher;
use super::selectors::SelectorList;
use crate::document::{AttributeKind, InlineNames, Store, Tag};
use crate::{Block, Document, Error};

impl Block {
    /// Whether the block's element or one of its ancestors matches the selector `css`.
    ///
    /// ```
    /// let document = pagepith::Document::parse("<div class=promo><p>Buy now</div>")?;
    /// assert!(document.blocks()[0].matches(".promo")?);
    /// assert!(!document.blocks()[0].matches("main > p")?);
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Selector`] if `css` does not parse, or tests what a block does not retain: siblings,
    /// children, or an attribute other than `class`, `id`, `role`, `itemprop` and `data-testid`.
    /// Elements inside the block, such as links, never match.
    pub fn matches(&self, css: &str) -> Result<bool, Error> {
        let list = super::selectors::parse_selector(css)?;
        check_support(&list)?;
        let mut path: Vec<_> =
            self.store.ancestors(self.record().container).map(|it| it.1).collect();
        path.reverse();
        let elements = (0_u32..).zip(path).map(|(index, element)| (element, index.checked_sub(1)));
        Ok(Matcher::from_containers(&self.store, elements).match_list(list.slice()).contains(&true))
    }
}

impl Selectors {
    /// Returns the selectors that were not applied when `document` was parsed and that can be
    /// matched now, and an error for each one whose result may differ from that on the markup.
    pub(crate) fn find_pending(&self, document: &Document) -> (Self, Vec<Error>) {
        let (mut pending, mut errors) = (self.subtract(&document.applied_selectors), Vec::new());
        let Some(store) = document.blocks.first().map(|block| &block.store) else {
            return (Self::default(), errors);
        };
        if pending.is_empty() {
            return (pending, errors);
        }
        let inline_names = store.list_inline_names();
        // An incomplete set of keep selectors would remove too much.
        let check_keep =
            |list| check_support(list).and_then(|()| check_inline(list, &inline_names));
        if let Err(error) = pending.keep.iter().try_for_each(check_keep) {
            errors.push(error);
            pending.keep.clear();
        }
        for lists in [&mut pending.drop, &mut pending.protect] {
            lists.retain(|list| {
                let support = check_support(list);
                let is_supported = support.is_ok();
                errors.extend(support.and_then(|()| check_inline(list, &inline_names)).err());
                is_supported
            });
        }
        (pending, errors)
    }
}

/// For each container of `store`, whether it or an ancestor matches one of `lists`. `None` if
/// `lists` is empty.
pub(crate) fn match_containers(lists: &[SelectorList], store: &Store) -> Option<Vec<bool>> {
    lists.first()?;
    let elements = store.containers[1..].iter().map(|it| (it, it.parent.checked_sub(1)));
    let matcher = Matcher::from_containers(store, elements);
    let mut flags = matcher.match_list(lists.iter().flat_map(SelectorList::slice));
    flags.insert(0, false);
    for (id, container) in store.containers.iter().enumerate() {
        flags[id] |= flags[container.parent as usize];
    }
    Some(flags)
}

fn build_error(list: &SelectorList, problem: &str) -> Error {
    let problem = format!("{problem}; give it to the extractor that parses the HTML");
    Error::Selector { selector: list.to_css_string(), problem }
}

fn check_support(list: &SelectorList) -> Result<(), Error> {
    find_unsupported(list.slice()).map_or(Ok(()), |feature| {
        Err(build_error(list, &format!("it needs {feature}, which parsed blocks do not retain")))
    })
}

fn find_unsupported(selectors: &[Selector<Simple>]) -> Option<String> {
    let mut components = selectors.iter().flat_map(Selector::iter_raw_match_order);
    components.find_map(|component| {
        let attribute = match component {
            Component::Is(list) | Component::Where(list) | Component::Negation(list) => {
                return find_unsupported(list.slice());
            }
            Component::Has(_) | Component::Empty => return Some("an element's children".into()),
            Component::Nth(nth) if nth.ty != NthType::Child => return Some("siblings".into()),
            Component::Combinator(it) if it.is_sibling() => return Some("siblings".into()),
            Component::AttributeInNoNamespaceExists { local_name, .. }
            | Component::AttributeInNoNamespace { local_name, .. } => local_name,
            Component::AttributeOther(selector) => &selector.local_name,
            _ => return None,
        };
        let name = attribute.0.to_ascii_lowercase();
        let kind = AttributeKind::from_name(&name).filter(|it| *it != AttributeKind::CustomTag);
        kind.is_none().then(|| format!("the attribute `{}`", &*name))
    })
}

fn check_inline(list: &SelectorList, names: &InlineNames) -> Result<(), Error> {
    match list.slice().iter().any(|selector| may_match_inline(selector, names)) {
        true => Err(build_error(list, "it may match an element inside a block")),
        false => Ok(()),
    }
}

/// Whether `names` has every tag, class and id in the last compound of `selector`.
fn may_match_inline(selector: &Selector<Simple>, names: &InlineNames) -> bool {
    let mut subject = selector.iter_raw_match_order().take_while(|it| !it.is_combinator());
    let has_name = |component: &Component<Simple>| match component {
        Component::LocalName(name) => {
            let name = &*name.lower_name.0;
            let is_inline = |tag| names.tags.contains(name) || is_always_inline(tag);
            Tag::from_name(name).map_or(names.names.contains(name), is_inline)
        }
        Component::ID(name) | Component::Class(name) => names.names.contains(&*name.0),
        Component::AttributeInNoNamespace { local_name, value, .. }
            if matches!(&*local_name.0, "class" | "id") && !value.as_ref().contains(' ') =>
        {
            names
                .names
                .iter()
                .any(|name| name.to_lowercase().contains(&value.as_ref().to_lowercase()))
        }
        Component::Is(list) | Component::Where(list) => {
            list.slice().iter().any(|selector| may_match_inline(selector, names))
        }
        Component::Root => false,
        _ => !names.tags.is_empty(),
    };
    subject.all(has_name)
}

/// A document that an earlier release stored does not list the elements inside its blocks.
fn is_always_inline(tag: Tag) -> bool {
    use Tag::*;
    matches!(tag, A | B | Code | Em | I | Img | Span | Strong | Sub | Sup)
}
