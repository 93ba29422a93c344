//! Converts a value of the state to HTML. This module handles records and lists, `rich_text` the
//! node trees of editors and frameworks, and `strings` the text formats.

mod duplicates;
mod markdown;
mod rich_text;
mod strings;

use foldhash::HashSet;

use self::duplicates::DuplicateFilter;
pub(super) use self::rich_text::is_react_element;
use self::strings::{
    convert_block_text, convert_inline_text, escape_html, is_prose, iterate_texts,
};
use super::keys::{Role, classify_key};
use super::page::PageIdentity;
use super::state::{State, Value, ValueId};
use crate::document::text::count_words;

/// The recursion limit. Deeper values are omitted.
const MAX_DEPTH: u32 = 160;
/// The cost of visiting a value, in bytes of the writer's budget.
const VISIT_COST_BYTES: usize = 2;

const POST_START_TAG: &str = "<div class=post>";

const AUTHOR_KEYS: [&str; 7] =
    ["username", "userName", "author_name", "authorName", "author", "user", "creator"];
const NAME_KEYS: [&str; 5] = ["username", "userName", "displayName", "name", "nickname"];
const DATE_KEYS: [&str; 6] =
    ["created_at", "createdAt", "published_at", "publishedAt", "date", "created"];

/// The HTML of a candidate for the page's content.
#[derive(Default)]
pub(super) struct Content {
    pub html: String,
    pub word_count: u32,
}

/// How the strings in a value are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// As blocks of HTML, Markdown or plain text.
    Block,
    /// As list items.
    List,
    /// As inline HTML or plain text.
    Inline,
    /// As plain text, even if they contain tags.
    Literal,
}

/// State that the descendants of a value inherit.
#[derive(Clone, Copy)]
struct Context {
    layout: Layout,
    /// Whether the value is known to be content. Otherwise a string must be long prose.
    is_content: bool,
    /// Whether the value is an item of an array.
    is_item: bool,
    depth: u32,
}

impl Context {
    fn with_layout(self, layout: Layout) -> Self {
        Self { layout, is_content: true, is_item: false, ..self }
    }

    fn is_inline(self) -> bool {
        matches!(self.layout, Layout::Inline | Layout::Literal)
    }
}

pub(super) struct Writer<'s> {
    state: &'s State,
    page: &'s PageIdentity,
    /// The arrays and objects that were written. Each is written once, which ends cycles.
    visited: HashSet<ValueId>,
    /// Limits the output, because a format with references can repeat a string any number of times.
    remaining_bytes: usize,
    duplicate_filter: DuplicateFilter,
    /// The link definitions of the current Portable Text block.
    mark_definitions: &'s [ValueId],
}

impl<'s> Writer<'s> {
    pub fn new(state: &'s State, page: &'s PageIdentity) -> Self {
        Self {
            state,
            page,
            visited: HashSet::default(),
            remaining_bytes: 16 * state.source_bytes,
            duplicate_filter: DuplicateFilter::new(8 * state.source_bytes),
            mark_definitions: &[],
        }
    }

    /// Allows the values that were written to be written again, as parts of another candidate.
    pub fn clear_visited(&mut self) {
        self.visited.clear();
    }

    /// Writes the record, list or element tree `id`, with its title as the headline.
    pub fn write_content(&mut self, id: ValueId) -> Content {
        let context =
            Context { layout: Layout::Block, is_content: false, is_item: false, depth: 0 };
        let mut html = self.write_value(id, context);
        let word_count = iterate_texts(&html).map(count_words).sum();
        if !html.contains("<h1")
            && let Some(title) = self.page.find_title(self.state, id)
        {
            html = format!("<h1>{}</h1>{html}", convert_inline_text(title));
        }
        Content { html, word_count }
    }

    /// Subtracts `byte_count` from the budget. Returns `false` if it is exhausted.
    fn spend_bytes(&mut self, byte_count: usize) -> bool {
        self.remaining_bytes = self.remaining_bytes.saturating_sub(byte_count);
        self.remaining_bytes > 0
    }

    fn write_value(&mut self, id: ValueId, context: Context) -> String {
        let state = self.state;
        // JSON in a text node is a code sample.
        let id = if context.is_inline() { state.resolve(id) } else { state.decode(id) };
        let text = state.get_text(id).unwrap_or_default();
        if context.depth == MAX_DEPTH || !self.spend_bytes(VISIT_COST_BYTES + text.len()) {
            return String::new();
        }
        let context = Context { depth: context.depth + 1, ..context };
        match state.get_value(id) {
            Value::Number(_) if context.is_inline() && context.is_content => text.to_owned(),
            Value::String { .. } if context.is_content || is_prose(text) => match context.layout {
                Layout::Block => convert_block_text(text),
                Layout::List => format!("<li>{}</li>", convert_inline_text(text)),
                Layout::Inline => convert_inline_text(text),
                Layout::Literal => escape_html(text),
            },
            Value::Array(items) if self.visited.insert(id) => self
                .write_array_element(id, context)
                .unwrap_or_else(|| self.write_items(items, context)),
            Value::Object(_) if self.visited.insert(id) => self.write_object(id, context),
            _ => String::new(),
        }
    }

    fn write_items(&mut self, items: &[ValueId], context: Context) -> String {
        let mut html = String::new();
        for &item in items {
            let item_html = self.write_value(item, Context { is_item: true, ..context });
            rich_text::append_sibling(&mut html, &item_html);
        }
        html
    }

    fn write_object(&mut self, object: ValueId, context: Context) -> String {
        if let Some(translation) = self.page.select_translation(self.state, object) {
            return self.write_value(translation, context);
        }
        if let Some(html) = self.write_node(object, context) {
            return html;
        }
        let is_root = context.depth == 1;
        // Inside a body, a record with a title and a slug may be a section.
        let is_section = context.is_content
            && ["body", "content", "text"].iter().any(|key| self.state.get(object, key).is_some());
        if !is_root && !is_section && self.page.is_other_page(self.state, object) {
            return String::new();
        }
        let html = self.write_members(object, context, !is_root);
        match context.layout {
            _ if html.is_empty() => html,
            Layout::List => format!("<li>{html}</li>"),
            Layout::Block if context.is_item && !context.is_content => self.wrap_post(object, html),
            _ => html,
        }
    }

    /// Writes the members of `record` that are content, and its title if `with_title` is set.
    fn write_members(&mut self, record: ValueId, context: Context, with_title: bool) -> String {
        let members = self.state.iterate_members(record);
        let mut members: Vec<_> =
            members.map(|(key, id)| (classify_member(key, context), id)).collect();
        members.sort_by_key(|(role, _)| *role);
        let layout = if context.is_inline() { Layout::Inline } else { Layout::Block };
        let (mut title, mut parts) = (None, Vec::new());
        for (role, id) in members {
            let unknown = Context { is_content: false, ..context.with_layout(layout) };
            parts.push(match role {
                Role::Title => {
                    title = title.or(self.page.unwrap_text(self.state, id));
                    continue;
                }
                Role::Summary | Role::Body => self.write_value(id, context.with_layout(layout)),
                Role::List if !self.state.get_items(id).is_empty() => {
                    wrap_html("ul", "", self.write_value(id, context.with_layout(Layout::List)))
                }
                Role::List => self.write_value(id, context.with_layout(layout)),
                Role::Unknown => self.write_value(id, unknown),
                Role::Comments => {
                    wrap_html("section", " class=comments", self.write_value(id, unknown))
                }
                Role::Metadata | Role::Unrelated => break,
            });
        }
        let html = self.duplicate_filter.join_distinct(parts);
        let is_section = !html.is_empty() || (context.is_content && context.is_item);
        match title.filter(|it| with_title && is_section && self.spend_bytes(it.len())) {
            Some(title) if context.is_inline() && html.is_empty() => convert_inline_text(title),
            Some(title) if !context.is_inline() && !self.page.matches_title(title) => {
                format!("<h2>{}</h2>{html}", convert_inline_text(title))
            }
            _ => html,
        }
    }

    /// Wraps `html` as a post with a byline, if `record` names an author.
    fn wrap_post(&mut self, record: ValueId, html: String) -> String {
        let state = self.state;
        let author =
            AUTHOR_KEYS.iter().filter_map(|key| state.get(record, key)).find_map(|author| {
                self.page.unwrap_text(state, author).or_else(|| state.find_text(author, &NAME_KEYS))
            });
        let Some(author) = author.filter(|author| self.spend_bytes(author.len())) else {
            return html;
        };
        let date = state.find_text(record, &DATE_KEYS).and_then(|date| date.get(..10));
        let date = date.filter(|date| date.contains('-')).map(escape_html).unwrap_or_default();
        format!(
            "{POST_START_TAG}<div class=post-byline><span class=author>{}</span> <time>{date}</time></div>\
             <div class=post-body>{html}</div></div>",
            escape_html(author)
        )
    }
}

/// Classifies `key`. Generic keys are content only inside content.
fn classify_member(key: &str, context: Context) -> Role {
    match key {
        "value" | "children" | "items" | "data" if context.is_content => Role::Body,
        "settings" | "config" | "metadata" if context.is_item => Role::Unknown,
        _ => classify_key(key),
    }
}

/// Wraps `html` in the element `tag`, unless it is empty. `attributes` starts with a space.
fn wrap_html(tag: &str, attributes: &str, html: String) -> String {
    if html.is_empty() { html } else { format!("<{tag}{attributes}>{html}</{tag}>") }
}
