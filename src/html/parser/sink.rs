//! The `TreeSink` through which html5ever's tree builder fills a [`Tree`].
//!
//! Attributes bypass the tree builder. Those of the current start tag are stored here. A formatting
//! tag, which may be reconstructed later, carries the ID of its attribute list.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, LocalName, Namespace, QualName, local_name};

use super::category::Category;
use super::open_names::OpenNames;
use super::tags::{self, TagInfo};
use super::tree::{AttrList, ElementName, NamespaceKind, NodeId, ROOT, Tree};
use crate::document::{SourceRange, Tag};

/// Reading this many bytes of an attribute takes about as long as one step.
const ATTRIBUTE_BYTES_PER_STEP: usize = 8;

/// The tree builder's reference to an element. It includes the name, which is read very often.
#[derive(Clone)]
pub(super) struct Handle {
    pub id: NodeId,
    pub atom: LocalName,
    namespace_kind: NamespaceKind,
    pub category: Category,
}

impl Handle {
    pub fn new(id: NodeId, atom: LocalName) -> Self {
        Self { id, atom, namespace_kind: NamespaceKind::Html, category: Category::Other }
    }
}

#[derive(Debug)]
pub(super) struct HandleName<'a>(&'a Namespace, &'a LocalName);

impl ElemName for HandleName<'_> {
    #[inline]
    fn ns(&self) -> &Namespace {
        self.0
    }

    #[inline]
    fn local_name(&self) -> &LocalName {
        self.1
    }
}

#[derive(Default)]
pub(super) struct StartTag {
    pub info: TagInfo,
    pub attrs: AttrList,
    pub source: SourceRange,
    /// The tag's element, if the fast path has already created it.
    pub existing_element: Option<NodeId>,
}

/// Counts the events that make tree construction superlinear.
#[derive(Default)]
pub(super) struct ComplexityCounters {
    /// The number of reconstructed formatting elements.
    pub reconstructed_count: usize,
    /// The number of `object`, `applet` and `marquee` elements. Each unclosed one leaves a marker
    /// that the tree builder scans repeatedly.
    pub marker_count: usize,
}

pub(super) struct State<'t, 'a> {
    pub tree: &'t mut Tree<'a>,
    /// The start tag that is being processed.
    pub current: StartTag,
    /// The range of the latest text. In a table, it is inserted only at the next token.
    pub text_source: SourceRange,
    /// The attribute lists of formatting tags, by ID.
    pub attr_lists: Vec<AttrList>,
    pub counters: ComplexityCounters,
    /// Maintained only after an end tag has caused a long search.
    pub open_names: Option<OpenNames>,
}

pub(super) struct Sink<'t, 'a> {
    pub state: RefCell<State<'t, 'a>>,
    /// Elements of this category or a lesser one end the search for an open paragraph.
    pub paragraph_scope_boundary: Cell<Option<Category>>,
    /// The latest inline element to receive a block child, which also ends that search.
    inline_scope_boundary: Cell<NodeId>,
    /// The number of times that the tree builder has examined an element.
    pub step_count: Cell<usize>,
    document: NodeId,
}

impl<'t, 'a> Sink<'t, 'a> {
    pub fn new(tree: &'t mut Tree<'a>, document: NodeId) -> Self {
        let state = State {
            tree,
            current: StartTag::default(),
            text_source: SourceRange::default(),
            attr_lists: Vec::new(),
            counters: ComplexityCounters::default(),
            open_names: None,
        };
        Self {
            state: RefCell::new(state),
            paragraph_scope_boundary: Cell::new(None),
            inline_scope_boundary: Cell::new(ROOT),
            step_count: Cell::new(0),
            document,
        }
    }

    #[inline]
    pub fn add_steps(&self, count: usize) {
        self.step_count.set(self.step_count.get().saturating_add(count));
    }
}

/// Returns the node for `child`; `None` for a comment.
#[inline]
fn resolve_child(state: &mut State, child: NodeOrText<Handle>) -> Option<NodeId> {
    match child {
        NodeOrText::AppendNode(handle) => Some(handle.id).filter(|&id| id != ROOT),
        NodeOrText::AppendText(text) => {
            let span = state.tree.store_text(&text);
            Some(state.tree.create_text(span, state.text_source))
        }
    }
}

impl TreeSink for Sink<'_, '_> {
    type Handle = Handle;
    type Output = ();
    type ElemName<'n>
        = HandleName<'n>
    where
        Self: 'n;

    #[inline]
    fn elem_name<'n>(&'n self, target: &'n Handle) -> HandleName<'n> {
        // Before each block, the tree builder searches the open elements for a paragraph, up to a
        // scope boundary such as `button`. An open block has already closed any paragraph around
        // it, so blocks report the name `button`, which makes nesting them linear instead of
        // quadratic.
        static BUTTON: LocalName = local_name!("button");
        self.add_steps(1);
        let is_boundary = self.paragraph_scope_boundary.get().is_some_and(|fence| {
            target.category <= fence
                || (fence == Category::Block && target.id == self.inline_scope_boundary.get())
        });
        HandleName(
            target.namespace_kind.namespace(),
            if is_boundary { &BUTTON } else { &target.atom },
        )
    }

    #[inline]
    fn create_element(&self, name: QualName, attrs: Vec<Attribute>, _: ElementFlags) -> Handle {
        let State { tree, current, attr_lists, counters, open_names, .. } =
            &mut *self.state.borrow_mut();
        let (namespace_kind, atom) = (NamespaceKind::from_namespace(&name.ns), name.local);
        if let Some(open_names) = open_names {
            open_names.insert(&atom);
        }
        let is_current = atom == current.info.atom;
        let (name, category) = match (is_current, namespace_kind, current.info.name) {
            (true, NamespaceKind::Html, name) => (name, current.info.category),
            (true, _, name @ ElementName { tag: Tag::Other, .. }) => {
                (ElementName { namespace_kind, ..name }, Category::SpecialMode)
            }
            _ => {
                let name = tree.resolve_name(&atom, namespace_kind);
                (
                    name,
                    if namespace_kind == NamespaceKind::Html {
                        Category::from_tag(name.tag, &atom)
                    } else {
                        Category::SpecialMode
                    },
                )
            }
        };
        let attrs = match tags::decode_attr_list_id(&attrs) {
            Some(list_id) => attr_lists[list_id],
            // The tree builder renames `image`, and SVG elements that have capitals.
            None if is_current || name.tag == Tag::Img || namespace_kind == NamespaceKind::Svg => {
                current.attrs
            }
            None => AttrList::default(),
        };
        let source = if is_current || name.tag == Tag::Img {
            current.source
        } else {
            SourceRange::default()
        };
        if is_current {
            // A start tag creates at most one element.
            current.info.atom = local_name!("");
            counters.marker_count += usize::from(category == Category::Object);
        } else {
            counters.reconstructed_count += usize::from(category.is_formatting());
            // Later stages read the shared attributes again for each copy of the element.
            self.add_steps(tree.count_value_bytes(attrs) / ATTRIBUTE_BYTES_PER_STEP);
        }
        let existing_element = current.existing_element.take().inspect(|&id| tree.detach(id));
        Handle {
            id: existing_element.unwrap_or_else(|| tree.create_element(name, attrs, source)),
            atom,
            namespace_kind,
            category,
        }
    }

    #[inline]
    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        if let (Some(_), Category::Inline | Category::Formatting, NodeOrText::AppendNode(child)) =
            (self.paragraph_scope_boundary.get(), parent.category, &child)
            && child.category.paragraph_scope_boundary().is_some()
        {
            self.inline_scope_boundary.set(parent.id);
        }
        let state = &mut *self.state.borrow_mut();
        if let Some(child) = resolve_child(state, child) {
            state.tree.append(parent.id, child);
        }
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let state = &mut *self.state.borrow_mut();
        if let Some(child) = resolve_child(state, child) {
            state.tree.detach(child);
            state.tree.insert_before(sibling.id, child);
        }
    }

    fn append_based_on_parent_node(
        &self,
        table: &Handle,
        previous_element: &Handle,
        child: NodeOrText<Handle>,
    ) {
        if self.state.borrow().tree.node(table.id).parent().is_some() {
            self.append_before_sibling(table, child);
        } else {
            self.append(previous_element, child);
        }
    }

    fn add_attrs_if_missing(&self, target: &Handle, _: Vec<Attribute>) {
        let state = &mut *self.state.borrow_mut();
        state.tree.merge_attrs(target.id, state.current.attrs);
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.state.borrow_mut().tree.detach(target.id);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        self.state.borrow_mut().tree.move_children(node.id, new_parent.id);
    }

    fn get_document(&self) -> Handle {
        Handle::new(self.document, local_name!(""))
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    #[inline]
    fn same_node(&self, x: &Handle, y: &Handle) -> bool {
        self.add_steps(1);
        x.id == y.id
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        Handle::new(ROOT, local_name!(""))
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    #[inline]
    fn parse_error(&self, _: Cow<'static, str>) {}

    fn finish(self) {}
}
