//! The HTML standard's tokenizer, reduced to finding token boundaries.
//!
//! It copies and decodes nothing, and works on bytes so that the encoding prescan can use it. Every
//! returned range starts and ends next to an ASCII byte or at an end of the input.

use std::ops::Range;

use html5ever::tokenizer::TagKind;
use memchr::{memchr, memchr2, memmem};

use crate::util::simd::{Chunk, find_any, find_any_in_pair};

pub(super) enum Token {
    /// Text, and whether it contains an ampersand, a carriage return or a NUL.
    Text(Range<usize>, bool),
    /// A start tag's name. [`Lexer::next_attribute`] and [`Lexer::finish_tag`] read the rest.
    StartTag(Range<usize>),
    /// An end tag's name. [`Lexer::finish_tag`] reads the rest.
    EndTag(Range<usize>),
    /// A complete doctype.
    Doctype(Range<usize>),
    /// `<![CDATA[`. [`Lexer::scan_cdata`] or [`Lexer::skip_past_bracket`] reads the rest.
    Cdata,
    Comment,
    /// `</>`, which produces no node.
    EmptyEndTag,
}

pub(super) struct Attribute {
    pub name: Range<usize>,
    pub value: Range<usize>,
    /// False only if the value contains no ampersand, carriage return or NUL.
    pub escaped: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    bytes: &'a [u8],
    offset: usize,
}

/// The rest of a longer attribute value is searched only for its closing quote.
const MAX_CHECKED_VALUE_BYTES: usize = 256;

const SPACE: u8 = 1;
const SLASH: u8 = 2;
const BRACKET: u8 = 4;
const EQUALS: u8 = 8;
const TAG_NAME_END: u8 = SPACE | SLASH | BRACKET;

static BYTE_CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128u8 {
        classes[byte as usize] = match byte {
            b'/' => SLASH,
            b'>' => BRACKET,
            b'=' => EQUALS,
            _ if byte.is_ascii_whitespace() => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn has_class(byte: u8, class: u8) -> bool {
    BYTE_CLASSES[usize::from(byte)] & class != 0
}

impl<'a> Lexer<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    #[inline(always)]
    pub fn with_offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Calls `scan`, which is not inlined, on a copy, so that this lexer can stay in registers.
    #[inline(always)]
    fn scan_out_of_line<T>(&mut self, scan: impl FnOnce(&mut Self) -> T) -> T {
        let mut lexer = *self;
        let result = scan(&mut lexer);
        self.offset = lexer.offset;
        result
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.offset
    }

    #[inline(always)]
    fn remaining(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.offset).copied()
    }

    #[inline(always)]
    fn skip_while(&mut self, skip: impl Fn(u8) -> bool) {
        let mut offset = self.offset;
        while self.bytes.get(offset).is_some_and(|&byte| skip(byte)) {
            offset += 1;
        }
        self.offset = offset;
    }

    /// Advances by `distance` bytes, or to the end if it is `None`, and returns the byte there.
    #[inline(always)]
    fn advance(&mut self, distance: Option<usize>) -> Option<u8> {
        self.offset = distance.map_or(self.bytes.len(), |offset| self.offset + offset);
        self.peek()
    }

    /// Consumes one byte unconditionally, then all bytes before the first of class `end`.
    #[inline(always)]
    fn scan_word(&mut self, end: u8) -> Range<usize> {
        let start = self.offset;
        self.offset += 1;
        self.skip_while(|byte| !has_class(byte, end));
        start..self.offset
    }

    #[inline(always)]
    fn scan_tag_name(&mut self) -> Range<usize> {
        if let Some(window) = self.remaining().first_chunk::<{ Chunk::LEN + 1 }>() {
            let length = (find_name_ends(Chunk::load(window)) as u16).trailing_zeros() as usize;
            if has_class(window[length], TAG_NAME_END) {
                self.offset += length;
                return self.offset - length..self.offset;
            }
        }
        self.scan_word(TAG_NAME_END)
    }

    #[inline(always)]
    pub fn next_token(&mut self) -> Option<Token> {
        Some(match self.remaining() {
            [] => return None,
            [b'<', first, ..] if first.is_ascii_alphabetic() => {
                self.offset += 1;
                Token::StartTag(self.scan_tag_name())
            }
            [b'<', b'/', first, ..] if first.is_ascii_alphabetic() => {
                self.offset += 2;
                Token::EndTag(self.scan_word(TAG_NAME_END))
            }
            remaining if starts_with_markup(remaining) => {
                self.scan_out_of_line(Self::scan_declaration)
            }
            _ => self.scan_text(),
        })
    }

    /// Consumes the next token if it is exactly `</name>`, where `name` is an earlier range of the
    /// input. May return false negatives.
    #[inline(always)]
    pub fn skip_end_tag(&mut self, name: Range<usize>) -> bool {
        let (Some(tag), Some(expected)) =
            (self.remaining().first_chunk::<11>(), self.bytes[name.start..].first_chunk())
        else {
            return false;
        };
        let [b'<', b'/', actual @ .., _] = *tag else { return false };
        let difference = u64::from_le_bytes(actual) ^ u64::from_le_bytes(*expected);
        let length = name.end - name.start;
        let is_match =
            length <= difference.trailing_zeros() as usize / 8 && tag[2 + length] == b'>';
        if is_match {
            self.offset += length + b"</>".len();
        }
        is_match
    }

    #[inline(always)]
    pub fn is_at_end_tag(&self) -> bool {
        self.remaining().starts_with(b"</")
    }

    /// Whether a tag or a comment comes next, so that the preceding text is complete.
    #[inline]
    pub fn is_at_tag(self) -> bool {
        matches!(self.remaining(), [b'<', b'/', first, ..] | [b'<', first, ..] if first.is_ascii_alphabetic())
            || self.remaining().starts_with(b"<!--")
    }

    #[inline(always)]
    fn scan_text(&mut self) -> Token {
        // Most CRLF pairs directly follow a tag, where skipping the CR avoids a copy.
        self.offset += usize::from(self.remaining().starts_with(b"\r\n"));
        let (start, mut escaped, mut rest) = (self.offset, false, self.remaining());
        loop {
            rest = &rest[find_any(*b"<&\r\0", rest).unwrap_or(rest.len())..];
            match rest {
                [byte, following @ ..] if !starts_with_markup(rest) => {
                    (escaped, rest) = (escaped | (*byte != b'<'), following);
                }
                _ => break,
            }
        }
        self.offset = self.bytes.len() - rest.len();
        Token::Text(start..self.offset, escaped)
    }

    #[inline(never)]
    fn scan_declaration(&mut self) -> Token {
        let (start, remaining) = (self.offset, self.remaining());
        if remaining.starts_with(b"<![CDATA[") {
            self.offset += b"<![CDATA[".len();
            return Token::Cdata;
        }
        self.skip_past_bracket();
        if let Some(comment_body) = remaining.strip_prefix(b"<!--") {
            // The dashes of `-->` may be those of `<!--`; the dashes of `--!>` may not.
            while self.offset < self.bytes.len()
                && !remaining[..self.offset - start].ends_with(b"-->")
                && !comment_body[..self.offset - start - 4].ends_with(b"--!>")
            {
                self.skip_past_bracket();
            }
        } else if starts_with_ignoring_case(remaining, b"<!doctype") {
            return Token::Doctype(start..self.offset);
        } else if remaining.starts_with(b"</>") {
            return Token::EmptyEndTag;
        }
        Token::Comment
    }

    pub fn skip_past_bracket(&mut self) {
        self.advance(memchr(b'>', self.remaining()).map(|bracket| bracket + 1));
    }

    /// Returns the text of a CDATA section.
    pub fn scan_cdata(&mut self) -> Range<usize> {
        let start = self.offset;
        self.advance(memmem::find(self.remaining(), b"]]>"));
        let text = start..self.offset;
        self.skip_past_bracket();
        text
    }

    /// Returns the next attribute of the current tag.
    #[inline(always)]
    pub fn next_attribute(&mut self) -> Option<Attribute> {
        // Most attributes have the form ` name="value"`, with a short name.
        let window = match self.remaining().first_chunk::<{ 3 * Chunk::LEN + 4 }>() {
            Some([b'>', ..]) => return None,
            Some([b' ', window @ ..]) => window,
            Some([b'/', b'>', ..]) => return None,
            _ => return self.scan_out_of_line(Self::scan_irregular_attribute),
        };
        let name_length = (find_name_ends(Chunk::load(window)) as u16).trailing_zeros() as usize;
        if name_length == 0 || !window[name_length..].starts_with(b"=\"") {
            if window.starts_with(b"/>") {
                self.offset += 1;
                return None;
            }
            return self.scan_out_of_line(Self::scan_irregular_attribute);
        }
        let name = self.offset + 1..self.offset + 1 + name_length;
        let (value_start, prefix) = (name.end + 2, &window[name_length + 2..]);
        let stop_mask = find_any_in_pair(*b"\"&\r\0", prefix);
        let clean_length = stop_mask.trailing_zeros() as usize;
        self.offset = value_start + clean_length;
        let escaped = if prefix[clean_length] == b'"' {
            self.offset += 1;
            false
        } else {
            self.scan_quoted_value(b'"')?.1
        };
        Some(Attribute { name, value: value_start..self.offset - 1, escaped })
    }

    #[inline(never)]
    fn scan_irregular_attribute(&mut self) -> Option<Attribute> {
        let start = self.offset;
        self.skip_while(|byte| has_class(byte, SPACE | SLASH));
        if self.peek()? == b'>' {
            // Leaves a self-closing slash for `finish_tag`.
            self.offset -= usize::from(self.offset > start && self.bytes[self.offset - 1] == b'/');
            return None;
        }
        let name_start = self.offset;
        self.offset += 1;
        while let Some(chunk) = self.remaining().first_chunk::<{ Chunk::LEN }>()
            && find_name_ends(Chunk::load(chunk)) == 0
        {
            self.offset += Chunk::LEN;
        }
        self.skip_while(|byte| !has_class(byte, TAG_NAME_END | EQUALS));
        let name = name_start..self.offset;
        self.skip_while(|byte| has_class(byte, SPACE));
        if self.peek() != Some(b'=') {
            return Some(Attribute { name, value: self.offset..self.offset, escaped: false });
        }
        self.offset += 1;
        self.skip_while(|byte| has_class(byte, SPACE));
        let (value, escaped) = match self.peek()? {
            quote @ (b'"' | b'\'') => {
                self.offset += 1;
                self.scan_quoted_value(quote)?
            }
            b'>' => (self.offset..self.offset, false),
            _ => (self.scan_word(SPACE | BRACKET), true),
        };
        Some(Attribute { name, value, escaped })
    }

    /// Consumes the rest of a value and its closing `quote`.
    #[inline(always)]
    fn scan_quoted_value(&mut self, quote: u8) -> Option<(Range<usize>, bool)> {
        let start = self.offset;
        let remaining = self.remaining();
        let prefix = &remaining[..remaining.len().min(MAX_CHECKED_VALUE_BYTES)];
        self.offset += find_any([quote, b'&', b'\r', 0], prefix).unwrap_or(prefix.len());
        let escaped = self.peek()? != quote;
        if escaped {
            self.advance(memchr(quote, self.remaining()))?;
        }
        self.offset += 1;
        Some((start..self.offset - 1, escaped))
    }

    /// Skips the rest of a tag and returns whether it is self-closing; `None` if it is truncated.
    #[inline(always)]
    pub fn finish_tag(&mut self) -> Option<bool> {
        if !matches!(self.remaining(), [b'>', ..] | [b'/', b'>', ..]) {
            self.scan_out_of_line(Self::skip_attributes);
        }
        let self_closing = self.peek()? == b'/';
        self.offset += 1 + usize::from(self_closing);
        Some(self_closing)
    }

    #[inline(never)]
    fn skip_attributes(&mut self) {
        while self.next_attribute().is_some() {}
    }

    /// Skips a newline, as after `<pre>`. Returns `false` if the next token may be a newline in
    /// another spelling.
    pub fn skip_leading_newline(&mut self) -> bool {
        match self.remaining() {
            [b'\n', ..] => self.offset += 1,
            [b'\r', b'\n', ..] => self.offset += 2,
            [b'\r' | b'&', ..] | [b'<', b'/', b'>', ..] => return false,
            _ => {}
        }
        true
    }

    /// Consumes the rest of the input.
    pub fn scan_plain_text(&mut self) -> Range<usize> {
        std::mem::replace(&mut self.offset, self.bytes.len())..self.bytes.len()
    }

    /// Returns the text before the end tag of element `name`.
    pub fn scan_raw_text(&mut self, name: &[u8]) -> Range<usize> {
        let start = self.offset;
        while self.advance(memchr(b'<', self.remaining())).is_some()
            && !self.is_at_named_tag(b"</", name)
        {
            self.offset += 1;
        }
        start..self.offset
    }

    /// Returns the text before the next tag, comment or declaration.
    pub fn scan_text_before_markup(&mut self) -> Range<usize> {
        let start = self.offset;
        self.scan_text();
        start..self.offset
    }

    /// Returns the kind of the next tag named `name`, without regard to comments and raw text.
    pub fn find_next_tag(mut self, name: &[u8]) -> Option<TagKind> {
        loop {
            self.advance(memchr(b'<', self.remaining()))?;
            if self.is_at_named_tag(b"</", name) {
                return Some(TagKind::EndTag);
            } else if self.is_at_named_tag(b"<", name) {
                return Some(TagKind::StartTag);
            }
            self.offset += 1;
        }
    }

    /// Returns a script's text. Between `<!--` and `-->`, `<script>` escapes the next `</script>`.
    pub fn scan_script_text(&mut self) -> Range<usize> {
        let (start, mut in_comment, mut in_nested_script) = (self.offset, false, false);
        loop {
            let remaining = self.remaining();
            let distance =
                if in_comment { memchr2(b'<', b'>', remaining) } else { memchr(b'<', remaining) };
            match self.advance(distance) {
                None => break,
                Some(b'>') if self.bytes[..self.offset].ends_with(b"--") => {
                    (in_comment, in_nested_script) = (false, false);
                }
                _ if self.is_at_named_tag(b"</", b"script") => {
                    if !std::mem::take(&mut in_nested_script) {
                        break;
                    }
                }
                _ if in_comment => in_nested_script |= self.is_at_named_tag(b"<", b"script"),
                _ => in_comment = self.remaining().starts_with(b"<!--"),
            }
            self.offset += 1;
        }
        start..self.offset
    }

    #[inline]
    pub fn is_at_named_tag(&self, prefix: &[u8], name: &[u8]) -> bool {
        self.remaining().strip_prefix(prefix).is_some_and(|remaining| {
            remaining.get(name.len()).is_some_and(|&byte| has_class(byte, TAG_NAME_END))
                && starts_with_ignoring_case(remaining, name)
        })
    }
}

/// Matches at least the bytes that end a tag name or an attribute name.
#[inline(always)]
fn find_name_ends(chunk: Chunk) -> u32 {
    chunk.control_or_any_mask(*b"/=>")
}

#[inline(always)]
fn starts_with_markup(bytes: &[u8]) -> bool {
    match bytes {
        [b'<', b'/', _, ..] => true,
        [b'<', second, ..] => second.is_ascii_alphabetic() || matches!(second, b'!' | b'?'),
        _ => false,
    }
}

#[inline]
pub(super) fn starts_with_ignoring_case(bytes: &[u8], prefix: &[u8]) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
