//! Detects XHTML pages, in which `<script/>` is a complete element.

use super::category::Category;
use super::lexer::{Lexer, Token};
use super::tree_builder::ParseContext;
use crate::document::Tag;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// The standard's rules with no recovery of missing end tags, for comparison with scraper.
    #[cfg(test)]
    StandardHtml,
    Html,
    /// An XHTML doctype or namespace. Most such pages are served and written as HTML.
    Xhtml,
    /// An XML declaration.
    Xml,
}

impl Syntax {
    pub fn detect(page: &str) -> Self {
        if page.trim_ascii_start().starts_with("<?xml ") {
            return Self::Xml;
        }
        let mut lexer = Lexer::new(page.as_bytes());
        while let Some(token) = lexer.next_token() {
            match token {
                Token::Doctype(range) if page[range.clone()].contains("XHTML") => {
                    return Self::Xhtml;
                }
                Token::StartTag(_) => break,
                _ => {}
            }
        }
        let mut attributes = std::iter::from_fn(|| lexer.next_attribute());
        let is_xhtml = attributes.any(|attr| &page[attr.value] == "http://www.w3.org/1999/xhtml");
        if is_xhtml { Self::Xhtml } else { Self::Html }
    }

    /// Whether `<tag/>` is a complete element regardless of the end tags that follow it.
    pub fn always_self_closes(self, tag: Tag, category: Category) -> bool {
        match self {
            Self::Xml => true,
            Self::Xhtml => category == Category::Raw || matches!(tag, Tag::Title | Tag::Textarea),
            _ => false,
        }
    }

    /// Whether elements without an end tag are closed before they consume the rest of the page.
    pub fn recovers_end_tags(self, context: ParseContext) -> bool {
        match (self, context) {
            #[cfg(test)]
            (Self::StandardHtml, ParseContext::Document) => false,
            _ => true,
        }
    }
}
