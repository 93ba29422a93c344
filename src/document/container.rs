//! Container elements, and the properties that blocks inherit from them.

use super::notes::NoteDetector;
use super::{
    AttributeKind, BlockKind, Hints, ListMarker, NoteKind, Store, Symbol, Tag, TagSet, slugs,
};
use crate::util::string_enum;

/// The id of the root container, which represents the document.
pub(crate) const ROOT: u32 = 0;

/// Deeper lists and quotes are flattened, because each level adds indentation to every output line.
const MAX_NESTING_DEPTH: u8 = 24;

static SECTION_TAGS: TagSet =
    TagSet::from_tags(&[Tag::Article, Tag::Section, Tag::Blockquote, Tag::Figure]);

string_enum! {
    /// A boilerplate region, identified by its tag or ARIA role.
    #[non_exhaustive]
    pub enum Landmark {
        /// `nav`, a menu or a search form.
        Navigation = "nav",
        /// The page-level `header`. The header of an article or section is not a landmark.
        Header = "header",
        /// The page-level `footer`. The footer of an article or section is not a landmark.
        Footer = "footer",
        /// `aside`.
        Aside = "aside",
    }
}

string_enum! {
    /// A page component, identified by its class or id.
    #[non_exhaustive]
    pub enum Widget {
        /// User comments and the comment form.
        Comments = "comments",
        /// A cookie consent notice.
        Consent = "consent",
        /// The filter and sort controls of a listing.
        Filter = "filter",
        /// A sidebar.
        Rail = "rail",
        /// Boilerplate around a post: share buttons, tags, related links, advertisements.
        PostFurniture = "post-furniture",
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Container {
    pub parent: u32,
    pub tag: Tag,
    /// The 1-based index among its sibling elements; 0 if it does not come from HTML.
    pub position: u32,
    pub marker: ListMarker,
    pub aria_hidden: bool,
    pub attributes: [Symbol; AttributeKind::ALL.len()],

    // The remaining fields are set by `compute_inherited_fields`.
    /// Whether its `id` is a slug of its heading.
    has_slug_id: bool,
    /// The hints of its attributes, excluding those of its ancestors.
    pub hints: Hints,
    /// The landmark type of this element. `region` is the inherited value.
    pub landmark: Option<Landmark>,
    pub is_main: bool,
    pub region: Option<Landmark>,
    pub in_main: bool,
    /// Whether it or an ancestor is `main`, `article`, `section`, `blockquote` or `figure`.
    pub in_section: bool,
    /// The widget type of this element. `widget` is the inherited value.
    pub own_widget: Option<Widget>,
    pub widget: Option<Widget>,
    /// The type of the outermost author's aside among itself and its ancestors.
    pub note: Option<NoteKind>,
    /// The id of the innermost list, item, quote, callout or figure among itself and its ancestors.
    pub container_block: u32,
    nesting_depth: u8,
}

impl Default for Container {
    #[inline]
    fn default() -> Self {
        Self {
            parent: ROOT,
            tag: Tag::Other,
            position: 0,
            marker: ListMarker::default(),
            aria_hidden: false,
            attributes: Default::default(),
            has_slug_id: false,
            hints: Hints::empty(),
            landmark: None,
            is_main: false,
            region: None,
            in_main: false,
            in_section: false,
            own_widget: None,
            widget: None,
            note: None,
            container_block: ROOT,
            nesting_depth: 0,
        }
    }
}

impl Container {
    #[inline]
    pub fn new(parent: u32, tag: Tag, position: u32) -> Self {
        Self { parent, tag, position, ..Self::default() }
    }

    #[inline]
    pub fn attribute(&self, kind: AttributeKind) -> Symbol {
        self.attributes[kind as usize]
    }

    /// The tag that represents it in output, given that it is a container block.
    #[inline]
    pub fn rendered_tag(&self) -> Tag {
        if is_container_block(self.tag) { self.tag } else { Tag::Blockquote }
    }

    /// Its attributes, excluding an `id` that is a slug of its heading.
    #[inline]
    pub fn semantic_attributes(&self) -> [Symbol; AttributeKind::ALL.len()] {
        let mut attributes = self.attributes;
        if self.has_slug_id {
            attributes[AttributeKind::Id as usize] = Symbol::NONE;
        }
        attributes
    }
}

impl Store {
    pub(crate) fn tag_name(&self, container: &Container) -> &str {
        match container.tag {
            Tag::Other => self.attributes.text(container.attribute(AttributeKind::CustomTag)),
            tag => tag.name(),
        }
    }

    /// The ids of the lists, items, quotes and figures that enclose `container`, innermost first.
    pub(crate) fn container_blocks(&self, container: u32) -> impl Iterator<Item = u32> {
        let nearest_container_block = |id: u32| self.containers[id as usize].container_block;
        std::iter::successors(Some(nearest_container_block(container)), move |&id| {
            Some(nearest_container_block(self.containers[id as usize].parent))
        })
        .take_while(|&id| id != ROOT)
    }
}

/// Classifies each container and propagates the results to its descendants.
pub(super) fn compute_inherited_fields(store: &mut Store) {
    for section in slugs::find_slug_sections(store) {
        store.containers[section as usize].has_slug_id = true;
    }
    for record in store.records.iter().filter(|record| record.footnote_id != Symbol::NONE) {
        let container = &mut store.containers[record.container as usize];
        // Other elements may contain the page's body as well.
        if matches!(container.tag, Tag::P | Tag::Li | Tag::Dd | Tag::Aside) {
            container.note = Some(NoteKind::Footnote);
        }
    }
    let mut note_detector = NoteDetector::default();
    for (id, contains_h1) in mark_h1_ancestors(store).into_iter().enumerate().skip(1) {
        let container = &store.containers[id];
        let hints = compute_hints(store, container);
        let role = match container.attribute(AttributeKind::Role) {
            Symbol::NONE => "",
            role => store.attributes.text(role),
        };
        let note = match store.containers[container.parent as usize].note {
            None if !contains_h1 => {
                container.note.or_else(|| note_detector.detect(store, id, hints, role))
            }
            parent_note => parent_note,
        };
        let (preceding, rest) = store.containers.split_at_mut(id);
        let container = &mut rest[0];
        let parent = &preceding[container.parent as usize];
        (container.hints, container.note) = (hints, note);
        container.is_main = container.tag == Tag::Main || role == "main";
        container.in_main = parent.in_main || container.is_main;
        container.in_section =
            parent.in_section | container.is_main | SECTION_TAGS.contains(container.tag);
        container.landmark = detect_landmark(container, role, parent.in_section);
        container.region = container.landmark.or(parent.region);
        container.own_widget =
            detect_widget(container).filter(|_| !contains_h1 && !container.is_main);
        container.widget = match parent.widget {
            Some(Widget::Comments | Widget::Consent) => parent.widget,
            parent_widget => container.own_widget.or(parent_widget),
        };
        let is_callout = note == Some(NoteKind::Callout) && parent.note.is_none();
        let is_nesting_level = parent.nesting_depth < MAX_NESTING_DEPTH
            && (is_container_block(container.tag) || is_callout);
        container.container_block =
            if is_nesting_level { id as u32 } else { parent.container_block };
        container.nesting_depth = parent.nesting_depth + u8::from(is_nesting_level);
    }
}

#[inline(always)]
fn compute_hints(store: &Store, container: &Container) -> Hints {
    // Classes on `html` and `body` describe page state and layout, not content.
    if matches!(container.tag, Tag::Html | Tag::Body) {
        return Hints::empty();
    }
    let [class, others @ ..] = container.semantic_attributes();
    let mut combined = store.attributes.hints(class);
    if others == [Symbol::NONE; AttributeKind::ALL.len() - 1] {
        return combined;
    }
    for symbol in others {
        combined |= store.attributes.hints(symbol);
    }
    // Microdata also marks forum replies as comments, so `itemprop` alone is insufficient.
    let is_comment =
        |kind| store.attributes.hints(container.attribute(kind)).intersects(Hints::COMMENTS);
    let is_microdata_comment = combined.intersects(Hints::COMMENTS)
        && is_comment(AttributeKind::Itemprop)
        && !is_comment(AttributeKind::Class);
    if is_microdata_comment { combined.difference(Hints::COMMENTS) } else { combined }
}

/// Marks the ancestors of the first two `h1` headings, which are never classified as widgets.
fn mark_h1_ancestors(store: &Store) -> Vec<bool> {
    let mut is_ancestor = vec![false; store.containers.len()];
    let headings = || store.records.iter().filter(|record| record.kind == BlockKind::Heading);
    let leading_h1s = headings().filter(|record| record.level == 1).take(2);
    for heading in leading_h1s {
        for (id, _) in store.ancestors(heading.container) {
            is_ancestor[id as usize] = true;
        }
    }
    is_ancestor
}

fn detect_landmark(container: &Container, role: &str, in_section: bool) -> Option<Landmark> {
    static LANDMARK_TAGS: TagSet =
        TagSet::from_tags(&[Tag::Nav, Tag::Search, Tag::Header, Tag::Footer, Tag::Aside]);
    if role.is_empty() && !LANDMARK_TAGS.contains(container.tag) {
        return None;
    }
    match (role, container.tag) {
        ("navigation" | "menu" | "menubar" | "search", _) => Some(Landmark::Navigation),
        ("banner", _) => Some(Landmark::Header),
        ("contentinfo", _) => Some(Landmark::Footer),
        (_, Tag::Aside | Tag::Header | Tag::Footer) | ("complementary", _)
            if container.note.is_some() =>
        {
            None
        }
        ("complementary", _) => Some(Landmark::Aside),
        ("main" | "note" | "doc-footnote" | "doc-endnotes", _) => None,
        (_, Tag::Nav | Tag::Search) => Some(Landmark::Navigation),
        (_, Tag::Header) if !in_section => Some(Landmark::Header),
        (_, Tag::Footer) if !in_section => Some(Landmark::Footer),
        (_, Tag::Aside) => Some(Landmark::Aside),
        _ => None,
    }
}

fn detect_widget(container: &Container) -> Option<Widget> {
    use Tag::{Button, Dt, H1, H2, H3, H4, H5, H6, Pre};
    const WIDGETS: [(Hints, Widget); 5] = [
        (Hints::COMMENTS, Widget::Comments),
        (Hints::CONSENT, Widget::Consent),
        (Hints::FILTER, Widget::Filter),
        (Hints::BOILERPLATE.union(Hints::RELATED).union(Hints::ADVERT), Widget::PostFurniture),
        (Hints::SIDEBAR, Widget::Rail),
    ];
    if container.tag == Button {
        return Some(Widget::PostFurniture);
    }
    let widget_hints = WIDGETS.iter().fold(Hints::empty(), |all, (hints, _)| all | *hints);
    // The ids of these elements are usually slugs of their text, such as `cookies` or `related-work`.
    if !container.hints.intersects(widget_hints)
        || matches!(container.tag, H1 | H2 | H3 | H4 | H5 | H6 | Dt | Pre)
    {
        return None;
    }
    WIDGETS
        .into_iter()
        .find_map(|(hints, widget)| container.hints.intersects(hints).then_some(widget))
        // Notes have names such as `doc-aside`.
        .filter(|widget| *widget != Widget::Rail || container.note.is_none())
}

#[inline]
fn is_container_block(tag: Tag) -> bool {
    use Tag::*;
    static TAGS: TagSet = TagSet::from_tags(&[Ul, Ol, Li, Blockquote, Dl, Dt, Dd, Figure]);
    TAGS.contains(tag)
}
