//! The state of the traversal for each open element.

use super::element::Element;
use super::fallback::Visibility;
use super::text_buffer::Separator;
use crate::document::{BlockKind, Hints, ListMarker};
use crate::html::parser::Node;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mode {
    /// Block-level elements end the block.
    #[default]
    Flow,
    /// All descendants are written to one table block.
    Table,
    /// All descendants are written to one code block.
    Code,
}

/// State that an element's descendants inherit.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub mode: Mode,
    /// The block kind assigned to plain text.
    pub kind: BlockKind,
    pub visibility: Visibility,
    pub is_dropped: bool,
    /// Whether newlines in the source are rendered as line breaks.
    pub preserves_newlines: bool,
    /// Whether an ancestor is mobile-only or `aria-hidden`, and so may duplicate other text.
    pub is_possible_duplicate: bool,
    /// Whether an ancestor is a data table. There is one `Grid`, so data tables cannot nest.
    pub is_in_data_table: bool,
    /// Stack index of the innermost list.
    pub list_frame_index: u32,
}

/// The action to run when an element closes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CloseAction {
    NoOp,
    EndSpan,
    /// Ends the link span of a footnote reference and appends `]`.
    EndFootnoteLink,
    AppendChar(char),
    RequestSeparator(Separator),
    EndBlock,
    EndHeading,
    /// Ends the code line that starts at this byte offset in the store's text.
    EndCodeLine(u32),
    EndRow,
    EndCell,
}

/// The stack entry of an open element. With the default layout, `element` is copied unaligned.
#[repr(C)]
pub(super) struct Frame<'t> {
    pub element: Element<'t>,
    pub parent_context: Context,
    pub parent_block_frame_index: u32,
    pub close_action: CloseAction,
    pub sibling_position: u32,
    pub child_count: u32,
    /// The number of records that precede the element's content.
    pub first_record_index: u32,
    /// The marker of a list item, or of a list's next item.
    pub marker: ListMarker,
    /// Container index, allocated when the first descendant block is emitted.
    pub container: Option<u32>,
    /// Whether the element's class or style opened a `Deleted` span.
    pub is_struck: bool,
}

/// The most recently closed element.
#[derive(Clone, Copy)]
pub(super) struct ClosedElement<'t> {
    pub node: Node<'t>,
    pub hints: Hints,
    /// Whether this element, or a descendant that ends at the same offset, likely has a CSS box.
    pub has_css_box: bool,
}
