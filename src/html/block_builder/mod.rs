//! Builds blocks in one depth-first traversal of a parsed tree.
//!
//! This module contains the traversal. `flow` handles block-level elements, `inline` handles all
//! others, and `emit` writes the records.

mod anchor;
mod button;
mod caption;
mod child_order;
mod code;
mod code_language;
mod dropped;
mod element;
mod emit;
mod fallback;
mod flow;
mod footnote;
mod frame;
mod inline;
mod json_ld_body;
mod list;
mod math;
mod media;
mod numbers;
mod screening;
mod style;
mod superscript;
mod table;
mod text_buffer;
mod visibility;

use self::child_order::ChildOrder;
use self::element::{Element, is_textless};
pub(super) use self::element::{
    collect_text, get_text_or_separator, iterate_content_nodes, truncate_attribute,
};
use self::fallback::Visibility;
pub(super) use self::fallback::resolve_visibility;
use self::footnote::Footnotes;
use self::frame::{CloseAction, ClosedElement, Context, Frame, Mode};
use self::screening::Screening;
use self::table::Grid;
use self::text_buffer::{Separator, TextBuffer};
use super::attr::{Attr, AttrSet};
use super::parser::{Node, Tree};
use crate::document::{Extent, Hints, ListMarker, ROOT, Record, Store, Tag};

const METADATA_ATTRIBUTES: AttrSet = AttrSet::from_attrs(&[
    Attr::Itemprop,
    Attr::Itemtype,
    Attr::Rel,
    Attr::Property,
    Attr::Datetime,
]);

/// An element that may contain page metadata: `meta`, `link`, `title`, `base`, `script`, `time`,
/// `html`, and any element with `itemprop`, `itemtype`, `rel`, `property`, `datetime` or an author
/// or date class.
#[derive(Clone, Copy)]
pub(super) struct MetadataNode<'t> {
    pub node: Node<'t>,
    /// Hints derived from the element's class.
    pub hints: Hints,
    /// Byte offset of the element in the store's text, which locates it relative to the blocks.
    pub offset: u32,
}

/// The result of [`build_blocks`].
pub(super) struct BuildOutput<'t> {
    pub store: Store,
    /// The visibility of each record, by record index.
    visibilities: Vec<Visibility>,
    /// Whether the caller's selectors drop a script that may contain the JSON-LD `articleBody`.
    is_json_ld_dropped: bool,
    /// In document order.
    pub metadata_nodes: Vec<MetadataNode<'t>>,
    /// Each visible link, with a byte offset into the store's text that is inside its block.
    pub anchors: Vec<(Node<'t>, u32)>,
}

struct BlockBuilder<'t> {
    output: BuildOutput<'t>,
    /// The text that source ranges refer to.
    source: &'t str,
    stack: Vec<Frame<'t>>,
    context: Context,
    /// Stack index of the innermost block-level element. Not a field of `Context`, because copying
    /// that struct directly after a partial write is slow.
    block_frame_index: u32,
    buffer: TextBuffer,
    /// The partially filled record of the current block.
    pending_record: Record,
    grid: Grid,
    child_order: ChildOrder<'t>,
    footnotes: Footnotes<'t>,
    /// The URL of the last link, which the parser may reopen in every following paragraph.
    last_link_url: Extent,
    /// The parent of the last hidden element that was recognized as an answer.
    last_answer_parent: Option<Node<'t>>,
    /// Nodes in the current block that the caller's selectors drop.
    dropped_nodes: Vec<Node<'t>>,
    with_anchors: bool,
    /// The open link, until its first text or image is written.
    pending_anchor: Option<Node<'t>>,
    last_opened: Node<'t>,
    /// The last element closed since the previous text node.
    last_closed: Option<ClosedElement<'t>>,
    /// Whether the last content was an image, in which case a `noscript` image is its fallback.
    is_after_image: bool,
}

/// Builds the blocks of `tree`. Links outside code are recorded only if `with_anchors` is set.
pub(super) fn build_blocks<'t>(tree: &'t Tree<'t>, with_anchors: bool) -> BuildOutput<'t> {
    let mut store = Store::with_capacity(tree.len());
    let root = Element::from_node(tree.root(), Tag::Other, &mut store);
    let mut builder = BlockBuilder {
        output: BuildOutput {
            visibilities: Vec::with_capacity(store.records.capacity()),
            is_json_ld_dropped: false,
            metadata_nodes: Vec::with_capacity(128),
            anchors: Vec::new(),
            store,
        },
        source: tree.source(),
        last_opened: tree.root(),
        stack: Vec::with_capacity(64),
        context: Context::default(),
        block_frame_index: 0,
        buffer: TextBuffer::default(),
        pending_record: Record::default(),
        grid: Grid::default(),
        child_order: ChildOrder::default(),
        footnotes: Footnotes::default(),
        last_link_url: Extent::default(),
        last_answer_parent: None,
        dropped_nodes: Vec::new(),
        with_anchors,
        pending_anchor: None,
        last_closed: None,
        is_after_image: false,
    };
    builder.push_frame(root);
    builder.top_frame_mut().container = Some(ROOT);
    builder.traverse_tree(tree.root());
    builder.flush_block();
    builder.output
}

impl<'t> BlockBuilder<'t> {
    fn traverse_tree(&mut self, root: Node<'t>) {
        let mut next_node = root.first_child();
        loop {
            next_node = match self.choose_next_child(next_node) {
                Some(node) => match node.tag() {
                    Some(tag) if self.open_element(node, tag) => node.first_child(),
                    Some(_) => node.next_sibling(),
                    None => {
                        self.visit_text(node);
                        node.next_sibling()
                    }
                },
                None if self.stack.len() == 1 => return,
                None => self.close_element().next_sibling(),
            };
        }
    }

    #[inline(always)]
    fn top_frame_mut(&mut self) -> &mut Frame<'t> {
        self.stack.last_mut().expect("the stack always contains the root frame")
    }

    #[inline(always)]
    fn push_frame(&mut self, Element { node, tag, class, hints }: Element<'t>) {
        let sibling_position = self.stack.last().map_or(0, |parent| parent.child_count);
        self.stack.push(Frame {
            // Field by field: a wide copy directly after the narrow writes of the fields would stall.
            element: Element { node, tag, class, hints },
            parent_context: self.context,
            parent_block_frame_index: self.block_frame_index,
            close_action: CloseAction::NoOp,
            sibling_position,
            child_count: 0,
            first_record_index: self.output.store.records.len() as u32,
            marker: ListMarker::default(),
            is_struck: false,
            container: None,
        });
    }

    /// Handles the start of an element. Returns whether to traverse its children.
    #[inline(always)]
    fn open_element(&mut self, node: Node<'t>, tag: Tag) -> bool {
        self.last_opened = node;
        self.top_frame_mut().child_count += 1;
        if is_textless(tag) {
            self.visit_textless_element(node, tag);
            return false;
        }
        let element = Element::from_node(node, tag, &mut self.output.store);
        self.record_metadata_node(&element);
        if self.needs_screening(&element) {
            match self.screen_element(element) {
                Screening::Skipped => return false,
                Screening::Opened => return true,
                Screening::Regular => {}
            }
        } else {
            self.push_frame(element);
        }
        let close_action = match self.context.mode {
            Mode::Flow if element.is_block() => self.open_block(&element),
            Mode::Code => self.open_in_code(&element),
            Mode::Table if element.is_block() => self.open_in_table(&element),
            Mode::Flow | Mode::Table => self.open_inline(&element),
        };
        self.finish_opening(close_action, CloseAction::NoOp)
    }

    /// Sets the `close_action` of the top frame. If it is `None`, closes the frame with
    /// `skip_action` and returns `false`.
    #[inline(always)]
    fn finish_opening(
        &mut self,
        close_action: Option<CloseAction>,
        skip_action: CloseAction,
    ) -> bool {
        self.top_frame_mut().close_action = close_action.unwrap_or(skip_action);
        let node = self.last_opened;
        if close_action.is_none() {
            self.close_skipped_element();
        } else if self.is_in_shadow_host() && node.name() == "slot" {
            self.fill_slot(node);
        }
        close_action.is_some()
    }

    #[inline(never)]
    fn close_skipped_element(&mut self) {
        self.close_element();
    }

    #[inline(always)]
    fn close_element(&mut self) -> Node<'t> {
        let Frame {
            element,
            close_action,
            first_record_index,
            is_struck,
            parent_context,
            parent_block_frame_index,
            ..
        } = *self.top_frame_mut();
        let store = &mut self.output.store;
        if !self.buffer.is_empty(store) && first_record_index as usize == store.records.len() {
            self.pending_record.source.include(element.node.source_range());
        }
        match close_action {
            CloseAction::NoOp => {}
            CloseAction::EndSpan => self.buffer.close_span(store),
            CloseAction::EndFootnoteLink => {
                self.buffer.close_span(store);
                self.append_suffix("]");
            }
            CloseAction::AppendChar(c) => self.append_suffix(c.encode_utf8(&mut [0; 4])),
            CloseAction::RequestSeparator(separator) => self.buffer.request_separator(separator),
            CloseAction::EndBlock => self.flush_block(),
            CloseAction::EndHeading => {
                self.flush_block();
                self.pending_record.level = 0;
            }
            CloseAction::EndCodeLine(start) => self.close_code_line(&element, start),
            CloseAction::EndCell => self.close_cell(element.node),
            CloseAction::EndRow => self.grid.end_row(&mut self.buffer, store),
        }
        if is_struck {
            self.buffer.close_span(&mut self.output.store);
        }
        if !self.buffer.is_empty(&self.output.store) {
            self.record_inline_element(&element);
        }
        if self.with_anchors && element.tag == Tag::A {
            self.pending_anchor = None;
        }
        if element.tag == Tag::Pre && self.context.mode == Mode::Table {
            self.buffer.request_separator(Separator::CellBreak);
        }
        self.is_after_image &= element.tag != Tag::Noscript;
        let has_css_box =
            element.has_css_box() | self.last_closed.is_some_and(|inner| inner.has_css_box);
        self.last_closed =
            Some(ClosedElement { node: element.node, hints: element.hints, has_css_box });
        (self.context, self.block_frame_index) = (parent_context, parent_block_frame_index);
        self.stack.pop();
        element.node
    }

    /// Records an element that ends inside the current block.
    #[inline(always)]
    fn record_inline_element(&mut self, element: &Element<'t>) {
        self.pending_record.protected |= element.node.is_protected();
        let store = &mut self.output.store;
        let id = element.intern_attribute(Attr::Id, store);
        store.inline_elements.add_tag(element.tag);
        store.inline_elements.add_symbol(element.class);
        store.inline_elements.add_symbol(id);
        if element.tag == Tag::Other {
            store.inline_elements.add_symbol(store.attributes.intern(element.node.name()));
        }
    }

    #[inline(always)]
    fn visit_text(&mut self, node: Node<'t>) {
        let has_default_context = (self.context.mode != Mode::Code)
            & !self.context.preserves_newlines
            & !node.is_dropped();
        if has_default_context && node.is_indentation() {
            self.last_closed = None;
            self.buffer.request_separator(Separator::SourceNewline);
        } else {
            self.write_text(node);
        }
    }

    #[inline(never)]
    fn write_text(&mut self, node: Node<'t>) {
        let last_closed = self.last_closed.take();
        if !self.context.is_dropped && node.is_dropped() {
            return self.defer_dropped_node(node);
        }
        if self.context.mode == Mode::Code {
            return self.push_code_text(node, last_closed.map(|closed| closed.node));
        }
        if let Some(last_closed) = last_closed {
            self.separate_numbers(Some(last_closed.node), node);
        }
        let (text, previous_length) = (node.text(), self.output.store.text.len());
        if self.context.preserves_newlines {
            self.push_multiline_text(node);
        } else if !self.duplicates_block_text(text) {
            self.buffer.push_text(&mut self.output.store, text);
        }
        if self.output.store.text.len() > previous_length {
            if !self.context.preserves_newlines {
                self.pending_record.source.include(node.source_range());
            }
            self.is_after_image = false;
            self.pending_record.protected |= node.is_protected();
            self.record_anchor();
        }
    }

    #[inline(never)]
    fn visit_textless_element(&mut self, node: Node<'t>, tag: Tag) {
        if matches!(tag, Tag::Meta | Tag::Link | Tag::Title | Tag::Base | Tag::Script) {
            let offset = self.output.store.text.len() as u32;
            self.output.metadata_nodes.push(MetadataNode { node, hints: Hints::empty(), offset });
        }
        match tag {
            // The parser retains script text only for JSON-LD and TeX.
            Tag::Script if self.context.is_dropped || node.is_dropped() => {
                self.output.is_json_ld_dropped |= node.first_child().is_some();
            }
            Tag::Script => self.write_tex_script(node),
            Tag::Input => {
                self.detect_task(node);
                self.buffer.request_separator(Separator::WordBoundary)
            }
            Tag::Svg if self.write_svg_formula(node) => {}
            Tag::Svg | Tag::Select | Tag::Textarea => {
                self.buffer.request_separator(Separator::WordBoundary)
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn record_metadata_node(&mut self, element: &Element<'t>) {
        if element.hints.intersects(Hints::AUTHOR | Hints::DATE)
            | matches!(element.tag, Tag::Time | Tag::Html)
            | element.node.has_any(METADATA_ATTRIBUTES)
        {
            let offset = self.output.store.text.len() as u32;
            self.output.metadata_nodes.push(MetadataNode {
                node: element.node,
                hints: element.hints,
                offset,
            });
        }
    }

    /// Adds the element that is being opened to the source range of the current block.
    fn include_opened_element(&mut self) {
        self.pending_record.source.include(self.last_opened.source_range());
    }

    fn record_anchor(&mut self) {
        if self.with_anchors
            && let Some(anchor) = self.pending_anchor.take()
        {
            self.output.anchors.push((anchor, self.output.store.text.len() as u32));
        }
    }
}
