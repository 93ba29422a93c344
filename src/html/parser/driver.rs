//! Dispatches each token from the lexer to the fast path or to the tree builder.

use std::borrow::Cow;
use std::ops::Range;

use html5ever::local_name;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self, TokenSinkResult};

use super::category::Category;
use super::complexity_limit::{Abort, ComplexityLimit};
use super::fast_path::{self, FastPath, ParsedTag};
use super::lexer::{Lexer, Token};
use super::sink::StartTag;
use super::syntax::Syntax;
use super::tag_reader::{Markup, TagReader};
use super::tags::{Content, TagInfo};
use super::tree::{ElementName, Node, NodeId, Tree};
use super::tree_builder::{Builder, ParseContext};
use super::unclosed::{self, SelfClosingTags};
use super::{Limits, Selectors, doctype, text};
use crate::Error;
use crate::document::Tag;

/// Parses a page and the content of its `noscript` elements.
pub(super) struct Parser<'s> {
    syntax: Syntax,
    complexity_limit: ComplexityLimit,
    reader: TagReader<'s>,
}

impl<'s> Parser<'s> {
    pub fn new(tree: &Tree, syntax: Syntax, limits: &Limits, selectors: &'s Selectors) -> Self {
        let complexity_limit = ComplexityLimit::new(tree.text_len(), limits);
        Self { syntax, complexity_limit, reader: TagReader::new(selectors) }
    }

    /// Parses `markup`, and returns the resulting `html` element.
    pub fn parse(
        &mut self,
        tree: &mut Tree,
        markup: Markup,
        context: ParseContext,
    ) -> Result<NodeId, Error> {
        let initial_node_count = tree.len();
        loop {
            let (attrs, source) = Default::default();
            let document = tree.create_element(ElementName::html(Tag::Other), attrs, source);
            let driver = Driver {
                recovers_end_tags: self.syntax.recovers_end_tags(context),
                parser: self,
                builder: Builder::new(tree, document, context),
                fast_path: FastPath::default(),
                lexer: Lexer::new(markup.text.as_bytes()),
                markup,
                self_closing_tags: SelfClosingTags::default(),
                decoded_text: String::new(),
            };
            match driver.run() {
                Ok(()) => return Ok(tree.node(document).first_child().map_or(document, Node::id)),
                Err(Abort::Rejected(error)) => return Err(error),
                Err(Abort::RetryWithoutReconstruction) => self.reader.disable_reconstruction(),
            }
            tree.truncate(initial_node_count);
        }
    }
}

/// The state of one pass over `markup`.
struct Driver<'t, 'a, 's> {
    parser: &'t mut Parser<'s>,
    builder: Builder<'t, 'a>,
    fast_path: FastPath,
    lexer: Lexer<'t>,
    markup: Markup<'t>,
    recovers_end_tags: bool,
    self_closing_tags: SelfClosingTags<'t>,
    /// A buffer that is reused for each text with character references.
    decoded_text: String,
}

/// How the content after a start tag is tokenized.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ContentModel {
    Markup,
    /// SVG markup on the fast path.
    Foreign,
    /// Text with character references, up to the end tag.
    Escaped,
    Raw,
    Script,
    /// Text, to the end of the page.
    Plain,
}

/// The conversion from source text to node text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TextDecoding {
    Verbatim,
    /// Normalizes newlines and NUL.
    Raw,
    /// Also decodes character references.
    Escaped,
}

impl Driver<'_, '_, '_> {
    fn run(mut self) -> Result<(), Abort> {
        while let Some(token) = self.find_next_token() {
            match token {
                Token::Text(range, true) => self.process_text(range, TextDecoding::Escaped),
                Token::Text(range, false) => self.insert_text(range, TextDecoding::Verbatim),
                Token::StartTag(name) => self.process_start_tag(name),
                Token::EndTag(name) => self.process_end_tag(name),
                Token::Doctype(range) => {
                    self.process_token(doctype::parse_doctype(&self.markup.text[range]))
                }
                Token::Cdata => self.process_cdata(),
                Token::Comment => self.process_comment(),
                Token::EmptyEndTag => self.process_token(tokenizer::ParseError("".into())),
            }
            self.parser
                .complexity_limit
                .check(&mut self.builder, self.fast_path.open_elements.len())?;
        }
        self.builder.process_token(tokenizer::EOFToken);
        self.parser.complexity_limit.record_steps(&self.builder);
        Ok(())
    }

    /// Returns the next token that the loop of the fast path does not consume.
    fn find_next_token(&mut self) -> Option<Token> {
        if self.fast_path.point.is_none() {
            return self.lexer.next_token();
        }
        let mut offset = self.lexer.offset();
        let token = fast_path::consume_regular_tokens(
            &mut self.fast_path,
            self.builder.tree(),
            &mut self.parser.reader,
            self.markup,
            &mut offset,
            self.parser.complexity_limit.next_check(),
        );
        self.lexer = self.lexer.with_offset(offset);
        token
    }

    /// Switches to the tree builder, and replays the start tags of the fast path's open elements.
    fn leave_fast_path(&mut self) {
        self.fast_path.point = None;
        if !self.fast_path.open_elements.is_empty() {
            self.replay_open_elements();
        }
    }

    #[inline(never)]
    fn replay_open_elements(&mut self) {
        let mut open = std::mem::take(&mut self.fast_path.open_elements);
        for open_element in open.drain(..) {
            let (name, element) = (open_element.name.range(), open_element.element);
            let attr_source = &self.markup.text[name.end..];
            let info = match open_element.is_implied {
                true => TagInfo::resolve("tbody", self.builder.tree(), true),
                false => self.resolve_tag(name).clone(),
            };
            let (tag, attrs) = (info.name.tag, self.builder.tree().node(element).attr_list());
            let start =
                StartTag { info, attrs, existing_element: Some(element), ..StartTag::default() };
            let _ = self.builder.process_start_tag(start, false, attr_source);
            // The leading newline has been dropped already.
            if tag == Tag::Pre {
                self.builder.process_token(tokenizer::CommentToken(StrTendril::new()));
            }
        }
        self.fast_path.open_elements = open;
    }

    fn process_token(&mut self, token: tokenizer::Token) {
        self.leave_fast_path();
        self.builder.process_token(token);
    }

    fn process_comment(&mut self) {
        if self.fast_path.point.is_none() {
            self.process_token(tokenizer::CommentToken(StrTendril::new()));
        }
    }

    fn process_cdata(&mut self) {
        self.leave_fast_path();
        if self.parser.syntax == Syntax::Xml || self.builder.is_in_foreign_content() {
            let range = self.lexer.scan_cdata();
            self.process_text(range, TextDecoding::Raw);
        } else {
            self.lexer.skip_past_bracket();
            self.process_comment();
        }
    }

    /// Processes text that may contain NUL, whose handling depends on the insertion mode.
    fn process_text(&mut self, range: Range<usize>, decoding: TextDecoding) {
        let mut start = range.start;
        for nul_offset in memchr::memchr_iter(0, &self.markup.text.as_bytes()[range.clone()]) {
            // In a table, the text before and after a NUL is foster-parented together.
            self.leave_fast_path();
            self.insert_text(start..range.start + nul_offset, decoding);
            self.process_token(tokenizer::NullCharacterToken);
            start = range.start + nul_offset + 1;
        }
        self.insert_text(start..range.end, decoding);
    }

    #[inline(never)]
    fn insert_text(&mut self, range: Range<usize>, decoding: TextDecoding) {
        if range.is_empty() {
            return;
        }
        let (source, source_range) = (&self.markup.text[range.clone()], self.markup.locate(&range));
        let text = match decoding {
            TextDecoding::Verbatim => Cow::Borrowed(source),
            TextDecoding::Raw => text::normalize_text(source),
            TextDecoding::Escaped => {
                let mut text = std::mem::take(&mut self.decoded_text);
                text.clear();
                text::append_decoded(&mut text, source, |part| htmlize::unescape(part));
                Cow::Owned(text)
            }
        };
        let is_complete_whitespace =
            || self.lexer.is_at_tag() && text.trim_ascii_start().is_empty();
        if let Some(point) =
            self.fast_path.point.filter(|it| it.accepts_text(is_complete_whitespace))
        {
            let tree = self.builder.tree();
            let span = match &text {
                Cow::Owned(text) => tree.store_text(text),
                Cow::Borrowed(_) => self.markup.to_span(&range),
            };
            tree.append_text(point.element, span, source_range);
        } else {
            self.leave_fast_path();
            self.builder.process_text(&text, source_range);
        }
        if let Cow::Owned(text) = text {
            self.decoded_text = text;
        }
    }

    /// Records that the tag that was just read ends `element`.
    fn record_end_tag(&mut self, element: NodeId) {
        let end = self.markup.offset + self.lexer.offset() as u32;
        self.builder.tree().set_end_tag(element, end);
    }

    fn resolve_tag(&mut self, name: Range<usize>) -> &TagInfo {
        self.parser.reader.resolve_tag(self.builder.tree(), self.markup, name)
    }

    fn process_end_tag(&mut self, name: Range<usize>) {
        if self.lexer.finish_tag().is_some() {
            self.close_element(name);
        }
    }

    fn close_element(&mut self, name: Range<usize>) {
        let (markup, current) = (self.markup.text, self.fast_path.open_elements.last());
        let name_text = &markup[name.clone()];
        if current.is_some_and(|it| markup[it.name.range()].eq_ignore_ascii_case(name_text))
            && let Some((element, parent)) = self.fast_path.close_element()
        {
            self.fast_path.point = Some(parent);
            return self.record_end_tag(element);
        }
        let (point, node_count) = (self.fast_path.point, self.builder.tree().len());
        let TagInfo { atom, category, .. } = self.resolve_tag(name).clone();
        let is_cell = atom == local_name!("td") || atom == local_name!("th");
        self.leave_fast_path();
        self.builder.process_end_tag(atom);
        let tree = self.builder.tree();
        // The end tag of a misnested formatting element closes a copy of that element.
        let current = point.filter(|_| tree.len() == node_count).map(|point| point.element);
        let current = current.unwrap_or(tree.len() as NodeId - 1);
        if let Some(element) = tree.find_open_element(current, name_text) {
            self.record_end_tag(element);
        }
        if category != Category::SpecialMode && (category != Category::Flow || is_cell) {
            self.fast_path.point = self.builder.find_fast_path_entry();
        }
    }

    fn process_start_tag(&mut self, name: Range<usize>) {
        let info = self.resolve_tag(name.clone()).clone();
        let (tag, category, tree) = (info.name.tag, info.category, self.builder.tree());
        let parsed =
            self.parser.reader.read_start_tag(tree, self.markup, &mut self.lexer, name.clone());
        let Some(parsed) = parsed else { return };
        let content = self.open_with_fast_path(&info, &parsed);
        let content = content.unwrap_or_else(|| self.open_with_tree_builder(info, &parsed));
        if parsed.is_self_closing
            && category.has_html_content()
            && content != ContentModel::Foreign
            && self.is_complete_element(tag, category, name.clone())
        {
            return self.close_element(name);
        }
        let range = match content {
            ContentModel::Markup | ContentModel::Foreign => return,
            ContentModel::Escaped | ContentModel::Raw
                if self.recovers_end_tags && unclosed::is_unclosed(self.lexer, tag.name()) =>
            {
                let range = self.lexer.scan_text_before_markup();
                self.insert_text(range, TextDecoding::Escaped);
                return self.close_element(name);
            }
            ContentModel::Escaped | ContentModel::Raw => {
                self.lexer.scan_raw_text(self.markup.text[name].as_bytes())
            }
            ContentModel::Script => self.lexer.scan_script_text(),
            ContentModel::Plain => self.lexer.scan_plain_text(),
        };
        if content == ContentModel::Script {
            self.builder.tree().set_script_source(self.markup.to_span(&range));
        }
        if self.builder.tree().retains_text(tag, parsed.attrs) {
            let decoding = if content == ContentModel::Escaped {
                TextDecoding::Escaped
            } else {
                TextDecoding::Raw
            };
            self.insert_text(range, decoding);
        }
    }

    /// Whether the self-closing tag that was just opened needs a synthesized end tag.
    fn is_complete_element(&mut self, tag: Tag, category: Category, name: Range<usize>) -> bool {
        // The tree builder closes SVG and MathML elements itself.
        if tag == Tag::Math || self.builder.is_in_foreign_content() {
            return false;
        }
        let (markup, lexer) = (self.markup.text, self.lexer);
        self.parser.syntax.always_self_closes(tag, category)
            || (self.recovers_end_tags
                && self.self_closing_tags.lacks_end_tag(markup, lexer, &markup[name]))
    }

    /// Returns `None` if the tag needs the tree builder.
    fn open_with_fast_path(&mut self, info: &TagInfo, parsed: &ParsedTag) -> Option<ContentModel> {
        let tree = self.builder.tree();
        self.fast_path.apply_implied_tags(tree, info.name.tag, info.category);
        let point = self.fast_path.point?;
        let element_type = info.find_type(point)?;
        let content = match (element_type.content, element_type.name.tag) {
            (Content::Foreign, _) => ContentModel::Foreign,
            (Content::Markup | Content::Void, _) => ContentModel::Markup,
            (Content::Special, Tag::Pre) if parsed.is_self_closing => return None,
            (Content::Special, Tag::Pre) => {
                self.lexer.skip_leading_newline().then_some(ContentModel::Markup)?
            }
            (Content::Special, Tag::Script) => ContentModel::Script,
            (Content::Special, Tag::Title) => ContentModel::Escaped,
            (Content::Special, _) => ContentModel::Raw,
        };
        self.fast_path.point = Some(self.fast_path.open_element(tree, point, element_type, parsed));
        Some(content)
    }

    fn open_with_tree_builder(&mut self, info: TagInfo, parsed: &ParsedTag) -> ContentModel {
        let start =
            StartTag { info, attrs: parsed.attrs, source: parsed.source, existing_element: None };
        self.leave_fast_path();
        // The tree builder must see the token after these tags, for example to drop a leading
        // newline.
        let needs_next_token = start.info.category.has_special_mode()
            || matches!(start.info.name.tag, Tag::Pre | Tag::Listing);
        let attr_source = &self.markup.text[parsed.name.range().end..];
        match self.builder.process_start_tag(start, parsed.is_self_closing, attr_source) {
            TokenSinkResult::RawData(RawKind::ScriptData) => return ContentModel::Script,
            TokenSinkResult::RawData(RawKind::Rcdata) => return ContentModel::Escaped,
            TokenSinkResult::RawData(_) => return ContentModel::Raw,
            TokenSinkResult::Plaintext => return ContentModel::Plain,
            _ if needs_next_token => {}
            _ => self.fast_path.point = self.builder.find_fast_path_entry(),
        }
        ContentModel::Markup
    }
}
