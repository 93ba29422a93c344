//! The conditions under which a start tag has no effect other than opening its element.

use super::category::Category;
use super::tree::NodeId;
use crate::document::Tag;

/// A fourth formatting element may evict the first (the standard's Noah's Ark clause).
const MAX_FORMATTING_DEPTH: u8 = 3;

bitflags::bitflags! {
    /// A summary of the open elements.
    #[derive(Clone, Copy, Default)]
    struct Scopes: u16 {
        /// The "in body" insertion mode applies.
        const FLOW = 1 << 0;
        const SVG = 1 << 1;
        const PARAGRAPH = 1 << 2;
        const LINK = 1 << 3;
        const BUTTON = 1 << 4;
        const FORM = 1 << 5;
        /// A new list item may close an open one.
        const ITEM = 1 << 6;

        // These describe only the current element.
        const HEADING = 1 << 7;
        const HEAD = 1 << 8;
        const TABLE = 1 << 9;
        const ROW_GROUP = 1 << 10;
        const ROW = 1 << 11;
        const SELECT = 1 << 12;

        const INHERITED = Self::HEADING.bits() - 1;
        const TABLE_STRUCTURE = Self::TABLE.bits() | Self::ROW_GROUP.bits() | Self::ROW.bits();
    }
}

/// How opening an element changes the insertion point.
#[derive(Clone, Copy, Default)]
pub(super) struct Transition {
    kept: Scopes,
    opened: Scopes,
    is_formatting: bool,
}

impl Transition {
    #[inline(always)]
    pub fn from_category(category: Category) -> Self {
        let (none, modes) = (Scopes::empty(), Scopes::FLOW.union(Scopes::SVG));
        let (closed, opened) = match category {
            Category::Flow => (Scopes::ITEM, Scopes::FLOW),
            Category::Section => (Scopes::ITEM, none),
            Category::Item => (none, Scopes::ITEM),
            Category::Paragraph => (none, Scopes::PARAGRAPH),
            Category::Heading => (none, Scopes::HEADING),
            Category::Link => (none, Scopes::LINK),
            Category::Button => (none, Scopes::BUTTON),
            Category::Form => (none, Scopes::FORM),
            Category::Head => (none, Scopes::HEAD),
            Category::Svg => (modes, Scopes::SVG),
            Category::Table => (modes, Scopes::TABLE),
            Category::TableSection => (modes, Scopes::ROW_GROUP),
            Category::TableRow => (modes, Scopes::ROW),
            Category::Select => (modes, Scopes::SELECT),
            Category::SpecialMode => (modes, none),
            _ => (none, none),
        };
        let kept = Scopes::INHERITED.difference(closed);
        Self { kept, opened, is_formatting: category.is_formatting() }
    }
}

/// The insertion points at which a start tag needs no error recovery.
#[derive(Clone, Copy, Default)]
pub(super) struct Precondition {
    /// One of these must apply.
    required: Scopes,
    forbidden: Scopes,
    max_formatting_depth: u8,
}

impl Precondition {
    pub fn from_tag(tag: Tag, category: Category) -> Self {
        let (none, flow) = (Scopes::empty(), Scopes::FLOW);
        let (required, forbidden) = match (tag, category) {
            (Tag::Meta | Tag::Link | Tag::Base | Tag::Title, _)
            | (Tag::Script | Tag::Style | Tag::Noscript, _) => (flow | Scopes::HEAD, none),
            (Tag::Td | Tag::Th, _) => (Scopes::ROW, none),
            (Tag::Option, _) => (Scopes::SELECT, none),
            (Tag::Pre, _) => (flow, Scopes::PARAGRAPH),
            (_, Category::TableRow) => (Scopes::ROW_GROUP, none),
            (_, Category::TableSection) => (Scopes::TABLE, none),
            (_, Category::Inline | Category::Formatting | Category::Void | Category::Raw)
            | (_, Category::Select) => (flow, none),
            (_, Category::Svg) => (flow | Scopes::SVG, none),
            (_, Category::Section | Category::Block | Category::Paragraph)
            | (_, Category::Rule | Category::Table) => (flow, Scopes::PARAGRAPH),
            (_, Category::Form) => (flow, Scopes::PARAGRAPH | Scopes::FORM),
            (_, Category::Heading) => (flow, Scopes::PARAGRAPH | Scopes::HEADING),
            (_, Category::Item) => (flow, Scopes::PARAGRAPH | Scopes::ITEM),
            (_, Category::Link) => (flow, Scopes::LINK),
            (_, Category::Button) => (flow, Scopes::BUTTON),
            _ => (none, none),
        };
        let max_formatting_depth =
            if category == Category::Formatting { MAX_FORMATTING_DEPTH - 1 } else { u8::MAX };
        Self { required, forbidden, max_formatting_depth }
    }
}

/// An open element and a summary of its ancestors.
#[derive(Clone, Copy, Default)]
pub(super) struct InsertionPoint {
    pub element: NodeId,
    scopes: Scopes,
    formatting_depth: u8,
}

impl InsertionPoint {
    /// Returns the insertion point inside the child `element`.
    #[inline(always)]
    pub fn enter(self, element: NodeId, transition: Transition) -> Self {
        Self {
            element,
            scopes: self.scopes.intersection(transition.kept).union(transition.opened),
            formatting_depth: self.formatting_depth.saturating_add(transition.is_formatting.into()),
        }
    }

    /// Sets the form flag. A form counts as open until its own end tag.
    pub fn with_open_form(self) -> Self {
        Self { scopes: self.scopes | Scopes::FORM, ..self }
    }

    /// Whether the fast path can start here: nothing needs reconstruction or foster parenting.
    pub fn allows_fast_path(self) -> bool {
        self.scopes.intersects(Scopes::FLOW | Scopes::TABLE_STRUCTURE) && self.formatting_depth == 0
    }

    pub fn is_head(self) -> bool {
        self.scopes.intersects(Scopes::HEAD)
    }

    #[inline(always)]
    pub fn is_in_svg(self) -> bool {
        self.scopes.intersects(Scopes::SVG)
    }

    /// Whether a text can be appended directly. Non-whitespace text closes the head, and in a table
    /// is foster-parented together with adjacent text.
    #[inline(always)]
    pub fn accepts_text(self, is_complete_whitespace: impl FnOnce() -> bool) -> bool {
        !self.scopes.intersects(Scopes::HEAD.union(Scopes::TABLE_STRUCTURE))
            || is_complete_whitespace()
    }

    #[inline(always)]
    pub fn satisfies(self, precondition: Precondition) -> bool {
        self.scopes.intersects(precondition.required)
            & !self.scopes.intersects(precondition.forbidden)
            & (self.formatting_depth <= precondition.max_formatting_depth)
    }
}
