//! Copies the microdata elements of a tree in one traversal.

use crate::document::structured_data::microdata::{Content, Element, Microdata};
use crate::document::{Extent, Tag};
use crate::html::attr::Attr;
use crate::html::block_builder::{get_text_or_separator, truncate_attribute};
use crate::html::parser::Node;

/// The maximum size of the copied attributes. The parser reopens an unclosed formatting element in
/// every paragraph, so they could otherwise dwarf the input.
const MAX_STRINGS_BYTES: usize = 16 << 20;

/// Collects the microdata below `root`.
pub(super) fn collect_microdata(root: Node<'_>) -> Microdata {
    let mut collector = Collector::default();
    collector.traverse_tree(root);
    // Few pages use `itemref`, so the others do not pay for copying ids.
    if collector.has_references {
        collector = Collector { with_ids: true, ..Collector::default() };
        collector.traverse_tree(root);
    }
    collector.microdata
}

#[derive(Default)]
struct Collector<'t> {
    microdata: Microdata,
    /// The open microdata elements, with their indices.
    open_elements: Vec<(Node<'t>, usize)>,
    /// The number of open properties whose value is their text.
    open_text_count: usize,
    with_ids: bool,
    has_references: bool,
}

impl<'t> Collector<'t> {
    fn traverse_tree(&mut self, root: Node<'t>) {
        let mut next = root.first_child();
        while let Some(mut node) = next {
            self.append_text(node);
            next = node.tag().and_then(|tag| {
                let is_relevant = |attr| {
                    matches!(attr, Attr::Itemscope | Attr::Itemprop)
                        || attr == Attr::Id && self.with_ids
                };
                if node.attrs().any(is_relevant) {
                    self.open_element(node, tag);
                }
                node.first_child()
                    .filter(|_| !matches!(tag, Tag::Script | Tag::Template | Tag::Svg))
            });
            while next.is_none() {
                if self.open_elements.last().is_some_and(|open| open.0 == node) {
                    self.close_element();
                }
                if self.open_text_count > 0 && node.tag().is_some() {
                    self.append_text(node);
                }
                next = node.next_sibling();
                match node.parent().filter(|_| next.is_none()) {
                    Some(parent) => node = parent,
                    None => break,
                }
            }
        }
    }

    #[inline]
    fn append_text(&mut self, node: Node<'_>) {
        if self.open_text_count > 0 {
            self.microdata.text.push_str(get_text_or_separator(node));
        }
    }

    /// Copies the value of `attr`, if `node` has it.
    fn copy_attribute(&mut self, node: Node<'_>, attr: Attr) -> Option<Extent> {
        let (value, strings) = (node.attr(attr)?, &mut self.microdata.strings);
        let start = strings.len();
        // `content` may hold a whole article.
        strings.push_str(if attr == Attr::Content { &value } else { truncate_attribute(&value) });
        Some(Extent::new(start, strings.len()))
    }

    #[inline(never)]
    fn open_element(&mut self, node: Node<'t>, tag: Tag) {
        if self.microdata.strings.len() > MAX_STRINGS_BYTES {
            return;
        }
        let id = self.with_ids.then(|| self.copy_attribute(node, Attr::Id)).flatten();
        let names = self.copy_attribute(node, Attr::Itemprop);
        let content = if node.has(Attr::Itemscope) {
            let [types, item_id, references] = [Attr::Itemtype, Attr::Itemid, Attr::Itemref]
                .map(|attr| self.copy_attribute(node, attr).unwrap_or_default());
            self.has_references |= !references.range().is_empty();
            Content::Item { types, item_id, references }
        } else if names.is_none() {
            Content::Attribute(Extent::default())
        } else {
            self.copy_value(node, tag).unwrap_or_else(|| {
                self.open_text_count += 1;
                Content::Text(Extent::new(self.microdata.text.len(), 0))
            })
        };
        self.open_elements.push((node, self.microdata.elements.len()));
        let (id, names) = (id.unwrap_or_default(), names.unwrap_or_default());
        self.microdata.elements.push(Element { end: 0, id, names, content });
    }

    /// Copies the value of a property from its attributes. Returns `None` if its text is the value.
    fn copy_value(&mut self, node: Node<'_>, tag: Tag) -> Option<Content> {
        // The standard reads `content` on `meta` only, but schema.org's examples use it anywhere.
        if let Some(content) = self.copy_attribute(node, Attr::Content) {
            return Some(Content::Attribute(content));
        }
        let url_attr = match if tag == Tag::Span { "" } else { node.name() } {
            "a" | "area" | "link" => Attr::Href,
            "audio" | "embed" | "iframe" | "img" | "source" | "track" | "video" => Attr::Src,
            "object" => Attr::Data,
            "time" => return self.copy_attribute(node, Attr::Datetime).map(Content::Attribute),
            "data" | "meter" | "input" => {
                return self.copy_attribute(node, Attr::Value).map(Content::Attribute);
            }
            _ => return None,
        };
        // A lazily loaded image has a placeholder in `src`.
        let lazy_url =
            (tag == Tag::Img).then(|| self.copy_attribute(node, Attr::DataSrc)).flatten();
        Some(Content::Url(
            lazy_url.or_else(|| self.copy_attribute(node, url_attr)).unwrap_or_default(),
        ))
    }

    fn close_element(&mut self) {
        let Some((_, index)) = self.open_elements.pop() else { return };
        let Microdata { elements, text, .. } = &mut self.microdata;
        elements[index].end = elements.len() as u32;
        if let Content::Text(extent) = &mut elements[index].content {
            extent.end = text.len() as u32;
            self.open_text_count -= 1;
        }
    }
}
