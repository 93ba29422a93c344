//! Inline markup, as ranges of a block's text.

use std::ops::Range;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Extent, Store, resolve_url};

/// Inline markup on a range of a block's text. Spans nest, and an outer span precedes its children.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// The byte range in [`Block::text`](super::Block::text). Empty for an image or embed.
    #[serde(flatten)]
    pub range: Range<usize>,
    /// The markup of that range.
    #[serde(flatten)]
    pub style: Style,
}

/// The serialized fields of a span. `serde(flatten)` would buffer and copy each of them.
#[derive(Deserialize)]
struct StoredSpan {
    start: usize,
    end: usize,
    style: SpanKind,
    url: Option<String>,
    #[serde(alias = "title")]
    alt: Option<String>,
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredSpan { start, end, style: kind, url, alt } =
            StoredSpan::deserialize(deserializer)?;
        if url.is_none() && (kind == SpanKind::Link || kind.is_object()) {
            return Err(D::Error::missing_field("url"));
        }
        let style = Style::from_parts(kind, || url.unwrap_or_default(), || alt.unwrap_or_default());
        Ok(Self { range: start..end, style })
    }
}

/// A kind of inline markup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "style", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// Bold.
    Strong,
    /// Italic.
    Emphasis,
    /// Strikethrough.
    Deleted,
    /// Superscript.
    Superscript,
    /// Subscript.
    Subscript,
    /// Inline code.
    Code,
    /// A formula, as TeX.
    Math,
    /// Encloses a formula that is displayed on a line of its own.
    Display,
    /// A line break in a table cell. It covers the space that represents it in the text.
    LineBreak,
    /// A hyperlink.
    Link {
        /// The link target; absolute if the page URL is known. Empty if the URL is unsafe.
        url: String,
    },
    /// An image.
    Image {
        /// The image URL; absolute if the page URL is known.
        url: String,
        /// The `alt` text.
        alt: String,
    },
    /// Embedded video, audio or an iframe.
    Embed {
        /// The source URL; absolute if the page URL is known.
        url: String,
        /// The `title` text.
        title: String,
    },
}

/// The discriminant of a [`Style`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SpanKind {
    Strong,
    Emphasis,
    Deleted,
    Superscript,
    Subscript,
    Code,
    Math,
    Display,
    LineBreak,
    Link,
    Image,
    Embed,
}

impl SpanKind {
    /// Whether the span is an image or embed, which has an offset but covers no text.
    pub fn is_object(self) -> bool {
        matches!(self, Self::Image | Self::Embed)
    }
}

/// The representation of a span in the store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpanRecord {
    pub mark: SpanKind,
    /// Relative to the block's text.
    pub text: Extent,
    /// The unresolved URL, in `Store::strings`.
    pub url: Extent,
    /// The `alt` of an image or the `title` of an embed, in `Store::strings`.
    pub alt: Extent,
}

impl Store {
    /// Returns the resolved URL of `span`; `None` if it is invalid or unsafe.
    pub(crate) fn resolve_span_url(&self, span: &SpanRecord) -> Option<String> {
        resolve_url(self.base.as_ref(), &self.strings[span.url.range()])
    }

    pub(super) fn to_resolved_span(&self, span: &SpanRecord) -> Span {
        self.build_span(span, || self.resolve_span_url(span).unwrap_or_default())
    }

    /// Converts `span` without resolving its URL, because selection reads the unresolved form.
    pub(super) fn to_unresolved_span(&self, span: &SpanRecord) -> Span {
        self.build_span(span, || self.strings[span.url.range()].to_owned())
    }

    fn build_span(&self, span: &SpanRecord, get_url: impl FnOnce() -> String) -> Span {
        let get_alt = || self.strings[span.alt.range()].to_owned();
        let style = Style::from_parts(span.mark, get_url, get_alt);
        Span { range: span.text.range(), style }
    }

    pub(super) fn add_span(&mut self, span: &Span) {
        let (kind, url, alt) = span.style.to_parts();
        let (url, alt) =
            (self.add_string(url), self.add_string(&super::text::collapse_whitespace(alt)));
        let text = Extent::new(span.range.start, span.range.end);
        self.spans.push(SpanRecord { mark: kind, text, url, alt });
    }
}

impl Style {
    fn from_parts(
        kind: SpanKind,
        get_url: impl FnOnce() -> String,
        get_alt: impl FnOnce() -> String,
    ) -> Self {
        match kind {
            SpanKind::Strong => Self::Strong,
            SpanKind::Emphasis => Self::Emphasis,
            SpanKind::Deleted => Self::Deleted,
            SpanKind::Superscript => Self::Superscript,
            SpanKind::Subscript => Self::Subscript,
            SpanKind::Code => Self::Code,
            SpanKind::Math => Self::Math,
            SpanKind::Display => Self::Display,
            SpanKind::LineBreak => Self::LineBreak,
            SpanKind::Link => Self::Link { url: get_url() },
            SpanKind::Image => Self::Image { url: get_url(), alt: get_alt() },
            SpanKind::Embed => Self::Embed { url: get_url(), title: get_alt() },
        }
    }

    pub(super) fn to_parts(&self) -> (SpanKind, &str, &str) {
        match self {
            Self::Strong => (SpanKind::Strong, "", ""),
            Self::Emphasis => (SpanKind::Emphasis, "", ""),
            Self::Deleted => (SpanKind::Deleted, "", ""),
            Self::Superscript => (SpanKind::Superscript, "", ""),
            Self::Subscript => (SpanKind::Subscript, "", ""),
            Self::Code => (SpanKind::Code, "", ""),
            Self::Math => (SpanKind::Math, "", ""),
            Self::Display => (SpanKind::Display, "", ""),
            Self::LineBreak => (SpanKind::LineBreak, "", ""),
            Self::Link { url } => (SpanKind::Link, url, ""),
            Self::Image { url, alt } => (SpanKind::Image, url, alt),
            Self::Embed { url, title } => (SpanKind::Embed, url, title),
        }
    }
}
