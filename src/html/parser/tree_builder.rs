//! Wraps html5ever's tree builder, and passes it only the attributes that affect tree construction.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use foldhash::HashMap;
use html5ever::tokenizer::{self, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, LocalName, local_name};

use super::category::Category;
use super::insertion_point::{InsertionPoint, Transition};
use super::open_names::OpenNames;
use super::sink::{ComplexityCounters, Handle, Sink, StartTag};
use super::tags::TagInfo;
use super::tree::{AttrList, NodeId, Tree};
use super::{source, tags};
use crate::document::{SourceRange, Tag};
use crate::html::attr::Attr;

/// With fewer open elements than this, a fast path entry is searched for after every tag.
const MAX_SHALLOW_DEPTH: usize = 64;
/// An end tag that takes more steps than this turns on the filter for stray end tags.
const MAX_END_TAG_STEPS: usize = 128;
/// Adding a name to `OpenNames` takes about as long as this many steps.
const STEPS_PER_OPEN_NAME: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ParseContext {
    /// A whole page. Its `noscript` elements contain their markup as text.
    Document,
    /// The text of a `noscript` element, parsed as a fragment.
    Noscript,
}

pub(super) struct Builder<'t, 'a> {
    inner: TreeBuilder<Handle, Sink<'t, 'a>>,
    /// The attribute list ID for each distinct set of formatting attributes.
    attr_list_ids: HashMap<BTreeMap<Cow<'t, str>, Cow<'t, str>>, u32>,
    /// False while a `frameset` may still replace the body.
    body_is_final: bool,
    /// Whether the next token is the text of an element such as `title`.
    in_raw_text: bool,
    /// Whether the last token was part of a text. A table inserts all such tokens together.
    is_in_text: bool,
    /// The number of `find_fast_path_entry` calls to skip, which amortizes the last search.
    skipped_searches: usize,
}

struct Visitor<F>(F);

impl<F: Fn(&Handle)> Tracer for Visitor<F> {
    type Handle = Handle;

    fn trace_handle(&self, handle: &Handle) {
        self.0(handle);
    }
}

impl<'t, 'a> Builder<'t, 'a> {
    pub fn new(tree: &'t mut Tree<'a>, document: NodeId, context: ParseContext) -> Self {
        let sink = Sink::new(tree, document);
        let scripting_enabled = context == ParseContext::Document;
        let options = TreeBuilderOpts { scripting_enabled, ..TreeBuilderOpts::default() };
        let inner = match context {
            ParseContext::Document => TreeBuilder::new(sink, options),
            ParseContext::Noscript => {
                let parent = Handle::new(NodeId::MAX, local_name!("noscript"));
                TreeBuilder::new_for_fragment(sink, parent, None, options)
            }
        };
        Self {
            inner,
            attr_list_ids: HashMap::default(),
            body_is_final: false,
            in_raw_text: false,
            is_in_text: false,
            skipped_searches: 0,
        }
    }

    #[inline]
    pub fn tree(&mut self) -> &mut Tree<'a> {
        self.inner.sink.state.get_mut().tree
    }

    pub fn counters(&mut self) -> &mut ComplexityCounters {
        &mut self.inner.sink.state.get_mut().counters
    }

    #[inline]
    pub fn step_count(&self) -> usize {
        self.inner.sink.step_count.get()
    }

    fn open_names(&mut self) -> &mut Option<OpenNames> {
        &mut self.inner.sink.state.get_mut().open_names
    }

    pub fn is_in_foreign_content(&self) -> bool {
        self.inner.adjusted_current_node_present_but_not_in_html_namespace()
    }

    /// Visits the document, the open elements, the active formatting elements, the head and the
    /// open form, in this order.
    pub fn visit_handles(&self, visit: impl Fn(&Handle)) {
        self.inner.trace_handles(&Visitor(visit));
    }

    /// Returns the current insertion point if the fast path can continue from it.
    pub fn find_fast_path_entry(&mut self) -> Option<InsertionPoint> {
        if self.skipped_searches > 0 {
            self.skipped_searches -= 1;
            return None;
        }
        let (point, entry_point, handle_count) =
            (Cell::new(InsertionPoint::default()), Cell::new(None), Cell::new(0));
        self.visit_handles(|handle| {
            if handle.category == Category::Head {
                entry_point.set(Some(point.get()));
            } else if handle.category == Category::Form {
                entry_point.set(entry_point.get().map(InsertionPoint::with_open_form));
            }
            point.set(point.get().enter(handle.id, Transition::from_category(handle.category)));
            handle_count.set(handle_count.get() + 1);
        });
        // In the head there are 4 handles: the document, `html`, and `head` twice (as an open
        // element and as the head element pointer).
        let is_in_head = |point: &InsertionPoint| handle_count.get() == 4 && point.is_head();
        let entry_point = entry_point
            .get()
            .filter(|point| (self.body_is_final && point.allows_fast_path()) || is_in_head(point));
        self.skipped_searches = handle_count.get() / MAX_SHALLOW_DEPTH * MAX_SHALLOW_DEPTH / 4;
        entry_point
    }

    pub fn process_text(&mut self, text: &str, source: SourceRange) {
        let text_source = &mut self.inner.sink.state.get_mut().text_source;
        if !self.is_in_text {
            *text_source = SourceRange::default();
        }
        text_source.include(source);
        if !self.body_is_final && !self.in_raw_text {
            self.body_is_final = !text.trim_ascii_start().is_empty();
        }
        self.process_token(Token::CharacterTokens(text.into()));
    }

    /// Processes any token except a start tag: only start tags have a result that matters.
    pub fn process_token(&mut self, token: Token) {
        self.in_raw_text = false;
        self.is_in_text = match token {
            Token::CharacterTokens(_) => true,
            Token::NullCharacterToken | Token::ParseError(_) => self.is_in_text,
            _ => false,
        };
        let _ = self.inner.process_token(token, 1);
    }

    /// The tree builder searches all open elements for a stray end tag. After one long search, end
    /// tags that match no open element are handled here in constant time.
    pub fn process_end_tag(&mut self, name: LocalName) {
        // `</br>` is parsed as `<br>`.
        let is_stray = self.open_names().as_ref().is_some_and(|names| !names.contains(&name));
        if is_stray && name != local_name!("br") {
            return self.process_stray_end_tag(name);
        }
        let initial_step_count = self.step_count();
        self.process_token(create_tag_token(TagKind::EndTag, name, false, Vec::new()));
        if self.step_count() - initial_step_count > MAX_END_TAG_STEPS {
            let names = RefCell::new(OpenNames::default());
            self.visit_handles(|handle| {
                names.borrow_mut().insert(&handle.atom);
                self.inner.sink.add_steps(STEPS_PER_OPEN_NAME);
            });
            *self.open_names() = Some(names.into_inner());
        }
    }

    #[cold]
    fn process_stray_end_tag(&mut self, name: LocalName) {
        if name != local_name!("p") {
            // Like an ignored end tag, a comment flushes pending table text.
            return self.process_token(Token::CommentToken("".into()));
        }
        // A stray `</p>` is an empty paragraph.
        let info = TagInfo::resolve("p", self.tree(), true);
        let _ = self.process_start_tag(StartTag { info, ..StartTag::default() }, false, "");
        self.process_token(create_tag_token(TagKind::EndTag, name.clone(), false, Vec::new()));
        if let Some(names) = self.open_names() {
            names.remove(&name);
        }
    }

    /// `attr_source` is the markup from the end of the tag name onward.
    pub fn process_start_tag(
        &mut self,
        mut start: StartTag,
        self_closing: bool,
        attr_source: &'t str,
    ) -> TokenSinkResult<Handle> {
        let (tag, category) = (start.info.name.tag, start.info.category);
        self.body_is_final |= matches!(tag, Tag::Body | Tag::Br | Tag::Img | Tag::Li | Tag::Table);
        let attrs = match tag {
            _ if category.is_formatting() => {
                self.create_proxy_attributes(tag, std::mem::take(&mut start.attrs), attr_source)
            }
            // A hidden `input` stays in a table, while other inputs are foster-parented.
            Tag::Input => {
                let input_type = self.tree().get_value(start.attrs, Attr::Type);
                Vec::from_iter(
                    input_type
                        .map(|input_type| tags::create_attribute(local_name!("type"), &input_type)),
                )
            }
            _ => Vec::new(),
        };
        let token =
            create_tag_token(TagKind::StartTag, start.info.atom.clone(), self_closing, attrs);
        self.inner.sink.paragraph_scope_boundary.set(category.paragraph_scope_boundary());
        self.inner.sink.state.get_mut().current = start;
        let result = self.inner.process_token(token, 1);
        self.inner.sink.paragraph_scope_boundary.set(None);
        self.inner.sink.state.get_mut().current = StartTag::default();
        self.is_in_text = false;
        self.in_raw_text = matches!(result, TokenSinkResult::RawData(_));
        result
    }

    /// Returns the attributes that represent a formatting tag's real ones. The tree builder
    /// reconstructs at most three identical tags, so equal attribute sets get equal IDs.
    fn create_proxy_attributes(
        &mut self,
        tag: Tag,
        attrs: AttrList,
        attr_source: &'t str,
    ) -> Vec<Attribute> {
        let attr_lists_by_id = &mut self.inner.sink.state.get_mut().attr_lists;
        let mut allocate_id = || {
            attr_lists_by_id.push(attrs);
            attr_lists_by_id.len() as u32 - 1
        };
        // A link closes the previous link, so links are never compared.
        if tag == Tag::A {
            return vec![tags::encode_attr_list_id(allocate_id())];
        }
        let attributes = source::parse_attributes(attr_source);
        if attributes.is_empty() {
            return Vec::new();
        }
        // One of these makes `font` an HTML element even inside SVG.
        let is_styled = ["color", "face", "size"].iter().any(|name| attributes.contains_key(*name));
        let id_attribute = tags::encode_attr_list_id(
            *self.attr_list_ids.entry(attributes).or_insert_with(allocate_id),
        );
        let style = is_styled.then(|| tags::create_attribute(local_name!("color"), ""));
        std::iter::once(id_attribute).chain(style).collect()
    }
}

fn create_tag_token(
    kind: TagKind,
    name: LocalName,
    self_closing: bool,
    attrs: Vec<Attribute>,
) -> Token {
    let had_duplicate_attributes = false;
    Token::TagToken(tokenizer::Tag { kind, name, self_closing, attrs, had_duplicate_attributes })
}
