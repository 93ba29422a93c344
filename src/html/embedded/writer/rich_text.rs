//! Converts node trees to HTML: those of rich-text editors, syntax trees, and React elements.

use super::strings::{convert_inline_text, escape_html};
use super::{Context, Layout, Writer, wrap_html};
use crate::document::Tag;
use crate::html::embedded::state::{State, Value, ValueId};

/// The keys that name a node's type, from the most specific.
const TYPE_KEYS: [&str; 10] = [
    "tagName",
    "tag",
    "listItem",
    "nodeType",
    "style",
    "type",
    "_type",
    "blockName",
    "component",
    "__typename",
];
const CHILD_KEYS: [&str; 10] =
    ["children", "content", "nodes", "items", "rows", "cells", "html", "text", "value", "code"];
/// The keys of the objects in which a node may have its attributes.
const ATTRIBUTE_KEYS: [&str; 11] = [
    "attrs",
    "props",
    "data",
    "properties",
    "attributes",
    "attribs",
    "fields",
    "target",
    "file",
    "image",
    "asset",
];
/// The number of nested objects that are searched for an attribute.
const MAX_ATTRIBUTE_OBJECTS: usize = 8;

/// The bits of Lexical's `format` field.
const FORMAT_BITS: [(u32, &str); 6] =
    [(1, "strong"), (2, "em"), (4, "del"), (16, "code"), (32, "sub"), (64, "sup")];

/// Marks a list that was created for one item, in a format that has no list nodes.
const IMPLIED_LIST_ATTRIBUTE: &str = " data-implied";

/// Whether `id` is `["$", type, key, props]`, an element in React's flight format.
pub(in crate::html::embedded) fn is_react_element(state: &State, id: ValueId) -> bool {
    matches!(*state.get_items(id), [marker, _, _, _, ..] if state.get_text(marker) == Some("$"))
}

/// Appends `sibling` to `html`, and joins the implied lists of consecutive items.
pub(super) fn append_sibling(html: &mut String, sibling: &str) {
    for (start_tag, end_tag) in [("<ul", "</ul>"), ("<ol", "</ol>")] {
        let items =
            sibling.strip_prefix(start_tag).and_then(|it| it.strip_prefix(IMPLIED_LIST_ATTRIBUTE));
        if let Some(items) = items.filter(|_| html.ends_with(end_tag)) {
            html.truncate(html.len() - end_tag.len());
            return html.push_str(&items[">".len()..]);
        }
    }
    html.push_str(sibling);
}

impl<'s> Writer<'s> {
    /// Writes `array` if it is a React element or a JsonML element, `[tag, attributes, ...children]`.
    pub(super) fn write_array_element(
        &mut self,
        array: ValueId,
        context: Context,
    ) -> Option<String> {
        let (state, items) = (self.state, self.state.get_items(array));
        let literal = context.with_layout(Layout::Literal);
        if is_react_element(state, array) {
            let (name, props) = (state.get_text(items[1]).unwrap_or_default(), items[3]);
            let mut html = match state.get(props, "dangerouslySetInnerHTML") {
                Some(inner) => state
                    .find_text(inner, &["__html"])
                    .filter(|it| self.spend_bytes(it.len()))
                    .unwrap_or_default()
                    .to_owned(),
                None => state
                    .get(props, "children")
                    .map(|it| self.write_value(it, literal))
                    .unwrap_or_default(),
            };
            // A client component has no name, and may take its content as any property.
            let has = |key| state.get(props, key).is_some();
            let tag = match name {
                "" if has("href") => "a",
                "" if has("src") && has("alt") => "img",
                "" if html.is_empty() && self.visited.insert(state.resolve(props)) => {
                    let block = Context { is_content: false, ..context.with_layout(Layout::Block) };
                    html = self.write_members(props, block, true);
                    ""
                }
                _ => name,
            };
            return Some(self.write_element(tag, props, html));
        }
        let (name, rest) = items.split_first().filter(|_| context.is_content)?;
        let name = state.get_text(*name).filter(|name| name.len() <= 24)?;
        let has_attributes = rest.first().is_some_and(|it| {
            matches!(state.get_value(*it), Value::Object(_)) && state.get(*it, "children").is_none()
        });
        let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        // The `children` of a React element may start with a word such as `a`.
        let is_child_list = context.layout == Layout::Literal && !context.is_item;
        let is_element = !is_child_list
            && (Tag::from_name(name).is_some() || (is_name && !name.is_empty() && has_attributes));
        is_element.then(|| {
            let html = self.write_items(&rest[usize::from(has_attributes)..], literal);
            self.write_element(name, rest.first().copied().unwrap_or(array), html)
        })
    }

    /// Writes `node` if it is a text node or has a known type.
    pub(super) fn write_node(&mut self, node: ValueId, context: Context) -> Option<String> {
        let state = self.state;
        let type_names = self.collect_type_names(node);
        let text = ["text", "value", "data"]
            .iter()
            .find_map(|key| state.get(node, key).filter(|it| state.get_text(*it).is_some()));
        let tag = type_names.iter().find_map(|name| get_tag(name));
        if let Some(text) =
            text.filter(|_| context.is_inline() && context.is_content && tag.is_none())
        {
            let html = self.write_value(text, context.with_layout(Layout::Literal));
            return Some(self.apply_marks(node, html));
        }
        // Outside content, `type` often describes a record: an image, a link, a table.
        let has_children =
            state.get(node, "children").or_else(|| state.get(node, "content")).is_some();
        let is_text_block = matches!(
            tag,
            Some("p" | "h" | "h2" | "h3" | "h4" | "ul" | "ol" | "blockquote" | "pre")
        );
        let tag = tag
            .filter(|_| context.is_content || has_children || (is_text_block && context.is_item))?;
        let has_type = |names: &[&str]| {
            type_names.iter().any(|it| names.iter().any(|name| it.starts_with(name)))
        };
        let is_ordered = has_type(&["ordered", "number", "olist", "oli"])
            || self.find_attribute_value(node, &["ordered"]).is_some()
            || matches!(
                self.find_attribute(node, &["listType", "list_type", "format", "style"]),
                Some("ordered" | "number")
            );
        let tag = match tag {
            "h" => self.get_heading_tag(node),
            "ul" if is_ordered => "ol",
            "code" if !context.is_inline() => "pre",
            _ => tag,
        };
        let layout = match tag {
            "ul" | "ol" => Layout::List,
            "pre" | "code" => Layout::Literal,
            "div" | "figure" | "table" | "tr" if !context.is_inline() => Layout::Block,
            _ => Layout::Inline,
        };
        if let Some(definitions) = state.get(node, "markDefs") {
            self.mark_definitions = state.get_items(definitions);
        }
        let children = self.find_attribute_value(node, &CHILD_KEYS);
        let html = match children {
            _ if matches!(tag, "img" | "br" | "hr") => String::new(),
            Some(children) => self.write_children(tag, children, context.with_layout(layout)),
            None => self.write_members(node, context.with_layout(layout), true),
        };
        let html = self.write_element(tag, node, html);
        Some(match tag {
            "li" if context.layout != Layout::List => {
                wrap_html(if is_ordered { "ol" } else { "ul" }, IMPLIED_LIST_ATTRIBUTE, html)
            }
            "p" if context.layout == Layout::List => wrap_html("li", "", html),
            _ => html,
        })
    }

    /// Writes the `children` of a node. Those of a table may be plain arrays of rows and cells.
    fn write_children(&mut self, tag: &str, children: ValueId, context: Context) -> String {
        let (state, rows) = (self.state, self.state.get_items(children));
        let is_grid =
            tag == "table" && rows.first().is_some_and(|row| !state.get_items(*row).is_empty());
        if !is_grid {
            return self.write_value(children, context);
        }
        let mut html = String::new();
        for cells in rows.iter().map(|row| state.get_items(*row)) {
            if !self.spend_bytes(1 + cells.len()) {
                break;
            }
            html.push_str("<tr>");
            for &cell in cells {
                html.extend(["<td>", &self.write_value(cell, context.with_layout(Layout::Inline))]);
            }
        }
        html
    }

    /// Writes the element `name` around `html`, with the attributes of `node` that affect extraction.
    fn write_element(&mut self, name: &str, node: ValueId, html: String) -> String {
        let Some(tag) =
            Tag::from_name(name).filter(|tag| !matches!(tag, Tag::Html | Tag::Body | Tag::Main))
        else {
            return html;
        };
        let mut attributes = String::new();
        let keys: &[(&str, &[&str])] = match tag {
            Tag::Script
            | Tag::Style
            | Tag::Svg
            | Tag::Head
            | Tag::Title
            | Tag::Meta
            | Tag::Link
            | Tag::Base => {
                return String::new();
            }
            Tag::A => &[("href", &["href", "url", "uri"])],
            Tag::Img | Tag::Iframe => {
                &[("src", &["src", "url"]), ("alt", &["alt", "altText", "alt_text"])]
            }
            Tag::Pre => &[("data-lang", &["language", "lang"])],
            Tag::Td | Tag::Th => {
                &[("colspan", &["colspan", "colSpan"]), ("rowspan", &["rowspan", "rowSpan"])]
            }
            Tag::Ol => &[("start", &["start"])],
            _ => &[],
        };
        for (attribute, keys) in keys.iter().chain(&[("class", &["className", "class"][..])]) {
            if let Some(value) = self.find_attribute(node, keys) {
                attributes += &format!(" {attribute}=\"{}\"", escape_html(value));
            }
        }
        match tag {
            Tag::Img => match self.find_attribute(node, &["caption"]).map(convert_inline_text) {
                Some(caption) => {
                    format!("<figure><img{attributes}><figcaption>{caption}</figcaption></figure>")
                }
                None => format!("<img{attributes}>"),
            },
            Tag::Br | Tag::Hr => format!("<{name}>"),
            Tag::Td | Tag::Th | Tag::Iframe => format!("<{name}{attributes}>{html}</{name}>"),
            _ => wrap_html(name, &attributes, html),
        }
    }

    /// Wraps `html` in the inline elements that the marks, flags or format bits of `node` denote.
    fn apply_marks(&mut self, node: ValueId, mut html: String) -> String {
        let state = self.state;
        let format =
            state.find_text(node, &["format"]).and_then(|it| it.parse::<u32>().ok()).unwrap_or(0);
        let flags = state
            .iterate_members(node)
            .take(16)
            .filter(|it| matches!(state.get_value(it.1), Value::True));
        let flag_tags = flags.filter_map(|(key, _)| get_tag(&normalize_type_name(key)));
        let format_tags = FORMAT_BITS.iter().filter(|(bit, _)| format & bit != 0).map(|it| it.1);
        let own_type =
            self.collect_type_names(node).into_iter().find(|it| it == "inlinecode").map(|_| "code");
        for tag in flag_tags.chain(format_tags).chain(own_type) {
            html = wrap_html(tag, "", html);
        }
        let marks =
            state.get(node, "marks").map(|marks| state.get_items(marks)).unwrap_or_default();
        for &mark in marks.iter().take(8) {
            let name = state.get_text(mark).or_else(|| state.find_text(mark, &["type", "_type"]));
            let tag = name.and_then(|name| get_tag(&normalize_type_name(name)));
            // A Portable Text mark may be the key of a link that the enclosing block defines.
            let definition = || {
                let mut definitions = self.mark_definitions.iter().take(64).copied();
                definitions.find(|it| name.is_some() && state.find_text(*it, &["_key"]) == name)
            };
            if let Some((tag, mark)) =
                tag.map(|tag| (tag, mark)).or_else(|| Some(("a", definition()?)))
            {
                html = self.write_element(tag, mark, html);
            }
        }
        html
    }

    fn collect_type_names(&self, node: ValueId) -> Vec<String> {
        // htmlparser2 and Markdoc have the tag in `name`, which in other formats is free text.
        let has_tag_name =
            ["attribs", "$$mdtype"].iter().any(|key| self.state.get(node, key).is_some());
        let keys = has_tag_name.then_some("name").into_iter().chain(TYPE_KEYS);
        let names = keys.filter_map(|key| Some((key, self.state.find_text(node, &[key])?)));
        names
            .flat_map(|(key, name)| {
                let item = (key == "listItem").then(|| "li".to_owned());
                item.into_iter().chain([normalize_type_name(name)])
            })
            .collect()
    }

    fn get_heading_tag(&mut self, node: ValueId) -> &'static str {
        let level = self.find_attribute(node, &["level", "depth", "size"]).unwrap_or("2");
        get_tag(&format!("h{}", level.trim_start_matches('h'))).unwrap_or("h2")
    }

    /// Returns the first of `keys` in `node`, or else in the objects that contain its attributes.
    fn find_attribute_value(&self, node: ValueId, keys: &[&str]) -> Option<ValueId> {
        let (state, mut objects, mut index) = (self.state, vec![node], 0);
        while let Some(&object) = objects.get(index).filter(|_| index < MAX_ATTRIBUTE_OBJECTS) {
            if let Some(value) = keys.iter().find_map(|key| state.get(object, key)) {
                return Some(value);
            }
            objects.extend(ATTRIBUTE_KEYS.iter().filter_map(|key| state.get(object, key)));
            index += 1;
        }
        None
    }

    fn find_attribute(&mut self, node: ValueId, keys: &[&str]) -> Option<&'s str> {
        let text = self.state.get_text(self.find_attribute_value(node, keys)?)?;
        (!text.is_empty() && self.spend_bytes(text.len())).then_some(text)
    }
}

/// Returns the lower-case letters and digits of `name`, without a namespace such as `core/`.
fn normalize_type_name(name: &str) -> String {
    let name = name
        .get(..name.len().min(48))
        .unwrap_or_default()
        .rsplit(['/', '.'])
        .next()
        .unwrap_or_default();
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Returns the HTML element for the normalized type `name`. `h` is a heading without a level.
fn get_tag(name: &str) -> Option<&'static str> {
    let level = ["heading", "header", "h"].iter().find_map(|prefix| name.strip_prefix(prefix));
    Some(match (name, level.unwrap_or_default()) {
        (_, "1" | "one") => "h1",
        (_, "2" | "two") => "h2",
        (_, "3" | "three") => "h3",
        (_, "4" | "four") => "h4",
        (_, "5" | "five") => "h5",
        (_, "6" | "six") => "h6",
        _ => match name
            .strip_suffix("block")
            .filter(|it| !matches!(*it, "" | "code"))
            .unwrap_or(name)
        {
            "heading" | "header" | "subheading" | "subhead" | "crosshead" => "h",
            "p" | "paragraph" | "unstyled" | "normal" | "block" => "p",
            "ul" | "list" | "bulletlist" | "bulletedlist" | "unorderedlist" => "ul",
            "ol" | "orderedlist" | "numberedlist" => "ol",
            "li" | "listitem" | "olistitem" | "orderedlistitem" | "unorderedlistitem" | "uli"
            | "oli" => "li",
            "blockquote" | "quote" | "pullquote" | "bq" => "blockquote",
            "pre" | "codeblock" | "preformatted" => "pre",
            "code" => "code",
            "a" | "link" | "hyperlink" | "autolink" => "a",
            "img" | "image" | "embeddedasset" => "img",
            "br" | "break" | "hardbreak" | "linebreak" => "br",
            "hr" | "horizontalrule" | "thematicbreak" | "divider" | "delimiter" => "hr",
            "table" => "table",
            "tr" | "tablerow" => "tr",
            "td" | "tablecell" => "td",
            "th" | "tableheader" | "tableheadercell" => "th",
            "strong" | "b" | "bold" => "strong",
            "em" | "i" | "italic" | "emphasis" => "em",
            "del" | "s" | "strike" | "strikethrough" | "delete" => "del",
            "sup" | "superscript" => "sup",
            "sub" | "subscript" => "sub",
            "div" | "codeline" => "div",
            "figure" => "figure",
            "figcaption" => "figcaption",
            "script" | "style" | "ad" | "advert" | "advertisement" | "newsletter" | "related" => {
                "script"
            }
            _ => return None,
        },
    })
}
