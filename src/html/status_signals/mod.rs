//! Collects the markup that indicates a page's content status.

mod markers;
mod redirect;

use memchr::memmem;

use super::attr::Attr;
use super::block_builder::{BuildOutput, MetadataNode};
use super::parse_class_hints;
use super::parser::{Node, Tree};
use crate::document::status_signals::{Redirect, RedirectSource, StatusSignals};
use crate::document::text::collapse_whitespace;
use crate::document::{Hints, Store, Tag, resolve_url};

/// With this many words in sentences, including its template, a page is not an error page.
const MAX_ERROR_PAGE_WORDS: u32 = 1500;
/// With this many, it is not an interstitial, and its tree is not searched.
const MAX_INTERSTITIAL_WORDS: u32 = 250;
/// A block with fewer unlinked words is a label or a link.
const MIN_SENTENCE_WORDS: u32 = 8;
const MAX_TITLE_BYTES: usize = 300;
/// The number of ancestors or descendants that are inspected for one element.
const MAX_INSPECTED_NODES: usize = 32;

/// The ids of the elements that JavaScript frameworks render into.
const ROOT_IDS: [&str; 9] =
    ["root", "app", "__next", "__nuxt", "___gatsby", "react-root", "app-root", "q-app", "svelte"];

pub(super) fn collect_status_signals(tree: &Tree<'_>, output: &BuildOutput<'_>) -> StatusSignals {
    let word_count = count_sentence_words(&output.store);
    let mut signals = StatusSignals::default();
    if word_count >= MAX_ERROR_PAGE_WORDS {
        return signals;
    }
    let mut collector =
        Collector { signals: &mut signals, store: &output.store, has_text_field: false };
    for &MetadataNode { node, .. } in &output.metadata_nodes {
        collector.read_declaration(node);
    }
    if word_count < MAX_INTERSTITIAL_WORDS {
        collector.search_tree(tree);
    }
    signals
}

/// Stops counting at [`MAX_ERROR_PAGE_WORDS`].
fn count_sentence_words(store: &Store) -> u32 {
    let mut total = 0;
    for word_count in store.records.iter().map(|record| record.words - record.linked_words) {
        total += if word_count >= MIN_SENTENCE_WORDS { word_count } else { 0 };
        if total >= MAX_ERROR_PAGE_WORDS {
            break;
        }
    }
    total
}

struct Collector<'a> {
    signals: &'a mut StatusSignals,
    store: &'a Store,
    has_text_field: bool,
}

impl Collector<'_> {
    fn read_declaration(&mut self, node: Node<'_>) {
        match node.tag() {
            Some(Tag::Title) if self.signals.title.is_none() => {
                let text = node.first_child().map(Node::text);
                let text = text.filter(|text| text.trim_ascii().len() <= MAX_TITLE_BYTES);
                self.signals.title = text.map(collapse_whitespace);
            }
            Some(Tag::Meta) => self.read_meta(node),
            // The tree has the text of JSON-LD, but not of JavaScript.
            Some(Tag::Script) => {
                let json = node.first_child().map(Node::text);
                self.signals.declares_paywall |= json.is_some_and(is_declared_as_paid);
            }
            _ => {}
        }
    }

    fn read_meta(&mut self, node: Node<'_>) {
        let has_content = |expected| has_value(node, Attr::Content, expected);
        if has_value(node, Attr::HttpEquiv, "refresh") {
            // In `noscript`, it leads to a version of the same page or to a notice.
            if node.parent().and_then(Node::tag) != Some(Tag::Noscript) {
                let content = node.attr(Attr::Content).unwrap_or_default();
                self.add_redirect(redirect::parse_refresh(&content), RedirectSource::MetaRefresh);
            }
        } else if has_value(node, Attr::Itemprop, "isAccessibleForFree") {
            self.signals.declares_paywall |= has_content("false");
        } else if has_value(node, Attr::Property, "article:content_tier") {
            self.signals.declares_paywall |= has_content("locked");
        }
    }

    fn add_redirect(&mut self, href: Option<&str>, source: RedirectSource) {
        let base = self.store.base.as_ref();
        let url = href.filter(|href| !href.starts_with('#')).and_then(|it| resolve_url(base, it));
        let url = url.filter(|url| base.is_none_or(|base| base.as_str() != url));
        if self.signals.redirect.is_none() {
            self.signals.redirect = url.map(|url| Redirect { url, source });
        }
    }

    fn search_tree(&mut self, tree: &Tree<'_>) {
        let mut markup = markers::MarkupSample::default();
        for node in tree.root().descendants() {
            match node.tag() {
                Some(Tag::Script) => self.read_script(node, &mut markup),
                Some(Tag::Iframe) => markup.add_attribute(node, Attr::Src),
                Some(Tag::Input) => self.read_input(node),
                Some(Tag::Textarea) => {
                    self.has_text_field |=
                        !node.attr(Attr::Name).is_some_and(|name| name.contains("captcha"));
                }
                Some(Tag::Div | Tag::Form | Tag::Main) => {
                    let Some(id) = node.attr(Attr::Id) else { continue };
                    markup.add_text(&id);
                    self.signals.has_empty_root |= ROOT_IDS.contains(&&*id) && is_empty(node);
                }
                Some(Tag::Other) if node.name() == "app-root" => {
                    self.signals.has_empty_root |= is_empty(node);
                }
                _ => {}
            }
        }
        markup.find_markers(self.signals);
        if self.has_text_field || self.signals.has_password_field {
            self.signals.captcha = None;
        }
    }

    fn read_script(&mut self, node: Node<'_>, markup: &mut markers::MarkupSample) {
        let is_code = |script_type: &str| {
            matches!(script_type, "" | "module") || script_type.ends_with("script")
        };
        markup.add_attribute(node, Attr::Id);
        if node.attr(Attr::Type).is_none_or(|name| is_code(&name.to_ascii_lowercase())) {
            let source = node.script_source().unwrap_or_default();
            self.signals.has_script = true;
            markup.add_attribute(node, Attr::Src);
            markup.add_text(source);
            let href = redirect::parse_script_redirect(source);
            self.add_redirect(href.as_deref(), RedirectSource::Script);
        }
    }

    fn read_input(&mut self, node: Node<'_>) {
        if has_value(node, Attr::Type, "password") {
            let ancestors = std::iter::successors(node.parent(), |node| node.parent());
            self.signals.has_password_field |=
                !ancestors.take(MAX_INSPECTED_NODES).any(is_beside_content);
        } else {
            self.has_text_field |= has_value(node, Attr::Type, "email");
        }
    }
}

fn has_value(node: Node<'_>, attr: Attr, expected: &str) -> bool {
    node.attr(attr).is_some_and(|value| value.trim_ascii().eq_ignore_ascii_case(expected))
}

/// Whether any `isAccessibleForFree` in `json` is false, as a boolean or as a string.
fn is_declared_as_paid(json: &str) -> bool {
    const KEY: &str = "isAccessibleForFree\"";
    memmem::find_iter(json.as_bytes(), KEY).any(|offset| {
        let value =
            json[offset + KEY.len()..].trim_start_matches([' ', '\t', '\r', '\n', ':', '"']);
        value.starts_with("false") || value.starts_with("False")
    })
}

fn is_empty(node: Node<'_>) -> bool {
    let mut descendants = node.descendants();
    descendants.by_ref().take(MAX_INSPECTED_NODES).all(|it| it.text().trim_ascii().is_empty())
        && descendants.next().is_none()
}

/// Whether `node` is a part of the template in which sites put a login box.
fn is_beside_content(node: Node<'_>) -> bool {
    match node.tag() {
        Some(Tag::Header | Tag::Nav | Tag::Aside | Tag::Footer | Tag::Dialog | Tag::Template) => {
            true
        }
        Some(Tag::Html | Tag::Body) => false,
        _ => {
            let hints = Hints::SIDEBAR | Hints::OVERLAY | Hints::NAVIGATION | Hints::HIDDEN;
            let has_display_none = |style: &str| style.replace(' ', "").contains("display:none");
            node.has(Attr::Hidden)
                || node.attr(Attr::Style).is_some_and(|it| has_display_none(&it))
                || parse_class_hints(node).intersects(hints)
        }
    }
}
