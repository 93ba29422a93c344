//! Parses JavaScript literals, of which JSON is a subset. No code is executed: any other expression
//! becomes `null`. The parser never moves backwards, so it takes linear time.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{NULL, State, Value, ValueId, payloads};

/// The recursion limit. A deeper value becomes `null`.
const MAX_DEPTH: usize = 256;
/// The maximum number of times that JSON is decoded from a string inside other JSON.
const MAX_ENCODING_LEVEL: usize = 3;

pub(super) struct Parser<'p, 's> {
    pub state: &'p mut State,
    source: &'s str,
    offset: usize,
    /// The values of the variables and properties that the source has assigned, by path.
    pub variables: HashMap<&'s str, ValueId>,
    /// The number of strings that enclose `source`.
    encoding_level: usize,
    /// The recursion depth, including that of the parsers of the enclosing strings.
    depth: usize,
}

/// Parses `text` if it is a JSON array or object, possibly percent-encoded or with escaped quotes.
/// Returns `NULL` otherwise.
pub(super) fn decode_json(
    state: &mut State,
    text: &str,
    encoding_level: usize,
    depth: usize,
) -> ValueId {
    let json: Cow<'_, str> = match text.trim_ascii().as_bytes() {
        _ if encoding_level > MAX_ENCODING_LEVEL => return NULL,
        [b'%', b'7' | b'5', b'B', ..] => {
            url::form_urlencoded::parse(text.as_bytes()).next().unwrap_or_default().0
        }
        // Angular's transfer state.
        [b'{', b'&', b'q', b';', ..] => {
            let escapes = [("&q;", "\""), ("&s;", "'"), ("&l;", "<"), ("&g;", ">"), ("&a;", "&")];
            escapes.iter().fold(text.to_owned(), |json, (from, to)| json.replace(from, to)).into()
        }
        [b'{', b'&', ..] => htmlize::unescape(text),
        [b'{', .., b'}'] | [b'[', b'{' | b'[' | b'"' | b'\n', .., b']'] => text.into(),
        _ => return NULL,
    };
    let mut parser = Parser { depth, encoding_level, ..Parser::new(state, &json) };
    let value = parser.parse_value();
    if parser.peek().is_some() {
        return NULL;
    }
    payloads::link_flat_array(state, value)
}

impl<'p, 's> Parser<'p, 's> {
    pub fn new(state: &'p mut State, source: &'s str) -> Self {
        Self {
            state,
            source,
            offset: 0,
            variables: HashMap::default(),
            encoding_level: 0,
            depth: 0,
        }
    }

    fn remaining_bytes(&self) -> &'s [u8] {
        &self.source.as_bytes()[self.offset..]
    }

    /// Skips whitespace and comments, and returns the next byte.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.remaining_bytes();
            self.offset += match rest {
                [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', ..] => {
                    memchr::memmem::find(rest, b"*/").map_or(rest.len(), |it| it + 2)
                }
                [..=b' ', ..] => 1,
                _ => return rest.first().copied(),
            };
        }
    }

    /// Consumes `byte` if it is next.
    #[inline]
    pub fn consume(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.offset += usize::from(is_next);
        is_next
    }

    /// Consumes the string or the byte that `peek` returned.
    pub fn skip_token(&mut self) {
        match self.remaining_bytes() {
            [b'"' | b'\'' | b'`', ..] => _ = self.scan_string(),
            rest => self.offset += rest.len().min(1),
        }
    }

    /// Consumes a name or number, which may be empty.
    pub fn parse_name(&mut self) -> &'s str {
        self.peek();
        let length = self.remaining_bytes().iter().take_while(|byte| is_name_byte(**byte)).count();
        self.offset += length;
        self.source.get(self.offset - length..self.offset).unwrap_or_default()
    }

    pub fn parse_value(&mut self) -> ValueId {
        if self.depth == MAX_DEPTH {
            return NULL;
        }
        self.depth += 1;
        let value = match self.peek() {
            Some(b'{') => self.parse_object(),
            Some(b'[') => {
                let items = self.parse_list(b']');
                self.state.add_value(Value::Array(items))
            }
            Some(b'"' | b'\'' | b'`') => {
                let text = self.parse_string();
                self.add_string(&text)
            }
            Some(b'-' | b'0'..=b'9') => self.parse_number(),
            Some(b'!') if self.remaining_bytes().starts_with(b"!0") => {
                self.state.add_value(Value::True)
            }
            Some(byte) if is_name_byte(byte) && !self.is_at_function() => self.parse_reference(),
            _ => NULL,
        };
        self.depth -= 1;
        value
    }

    pub fn is_at_function(&self) -> bool {
        let rest = self.remaining_bytes().strip_prefix(b"function");
        rest.is_some_and(|rest| !rest.first().copied().is_some_and(is_name_byte))
    }

    /// Adds a string value, with the JSON that it contains.
    pub fn add_string(&mut self, text: &str) -> ValueId {
        let decoded = decode_json(self.state, text, self.encoding_level + 1, self.depth);
        let text = self.state.add_text(text);
        self.state.add_value(Value::String { text, decoded })
    }

    fn parse_number(&mut self) -> ValueId {
        let is_number_byte =
            |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        let start = self.offset;
        self.offset += self.remaining_bytes().iter().take_while(is_number_byte).count();
        let text = self.state.add_text(&self.source[start..self.offset]);
        self.state.add_value(Value::Number(text))
    }

    /// Parses the items between the next byte and `closing_bracket`.
    pub fn parse_list(&mut self, closing_bracket: u8) -> Vec<ValueId> {
        self.offset += 1;
        let mut items = Vec::new();
        while !self.consume(closing_bracket) {
            items.push(self.parse_value());
            if !self.skip_to_next_item() {
                self.consume(closing_bracket);
                break;
            }
        }
        items
    }

    fn parse_object(&mut self) -> ValueId {
        self.offset += 1;
        let mut members = Vec::new();
        while !self.consume(b'}') {
            let is_quoted = matches!(self.peek(), Some(b'"' | b'\''));
            let key = if is_quoted { self.parse_string() } else { self.parse_name().into() };
            if self.consume(b':') {
                members.push((self.state.add_text(&key), self.parse_value()));
            }
            if !self.skip_to_next_item() {
                self.consume(b'}');
                break;
            }
        }
        self.state.add_value(Value::Object(members))
    }

    /// Skips the rest of an expression. Returns whether a comma follows it, which is consumed.
    fn skip_to_next_item(&mut self) -> bool {
        let mut bracket_depth = 0usize;
        while let Some(byte) = self.peek() {
            match byte {
                b',' | b')' | b']' | b'}' if bracket_depth == 0 => return self.consume(b','),
                b'(' | b'[' | b'{' => bracket_depth += 1,
                b')' | b']' | b'}' => bracket_depth -= 1,
                _ => {}
            }
            self.skip_token();
        }
        false
    }

    /// Parses a keyword, a variable, an assignment, or a call such as `JSON.parse("...")`, whose
    /// value is that of its first argument.
    fn parse_reference(&mut self) -> ValueId {
        let start = self.offset;
        match self.parse_name() {
            "true" => return self.state.add_value(Value::True),
            "null" | "false" | "undefined" | "void" => return NULL,
            "new" | "return" => return self.parse_value(),
            _ => {}
        }
        let (mut parent_end, mut key) =
            (start, self.source.get(start..self.offset).unwrap_or_default());
        while let [accessor @ (b'.' | b'['), ..] = *self.remaining_bytes() {
            parent_end = self.offset;
            self.offset += 1;
            let is_quoted = matches!(self.peek(), Some(b'"' | b'\''));
            key = if is_quoted { self.scan_string() } else { self.parse_name() };
            if accessor == b'[' && !self.consume(b']') {
                return NULL;
            }
        }
        let get_path = |end| self.source.get(start..end).unwrap_or_default();
        let (parent_path, path) = (get_path(parent_end), get_path(self.offset));
        self.peek();
        match self.remaining_bytes() {
            [b'=', next, ..] if !matches!(next, b'=' | b'>') => {
                self.offset += 1;
                let value = self.parse_value();
                self.assign_property(parent_path, key, value);
                self.variables.insert(path, value);
                value
            }
            [b'(', ..] if matches!(key, "parse" | "decodeURIComponent" | "unescape" | "freeze") => {
                self.parse_list(b')').first().copied().unwrap_or(NULL)
            }
            _ => self.variables.get(path).copied().unwrap_or(NULL),
        }
    }

    /// Adds `value` to the variable `parent_path`, or as a root if there is no such variable.
    fn assign_property(&mut self, parent_path: &str, key: &str, value: ValueId) {
        if value == NULL {
            return;
        }
        let is_index = key.bytes().all(|byte| byte.is_ascii_digit());
        let key = self.state.add_text(key);
        let parent = self.variables.get(parent_path).filter(|parent| **parent != NULL);
        match parent.map(|parent| &mut self.state.values[*parent as usize]) {
            Some(Value::Object(members)) => members.push((key, value)),
            Some(Value::Array(items)) => items.push(value),
            Some(parameter @ Value::Null) if is_index => *parameter = Value::Array(vec![value]),
            Some(parameter @ Value::Null) => *parameter = Value::Object(vec![(key, value)]),
            _ => {
                let root = self.state.add_value(Value::Object(vec![(key, value)]));
                self.state.roots.push(root);
            }
        }
    }

    fn parse_string(&mut self) -> Cow<'s, str> {
        unescape_string(self.scan_string())
    }

    /// Consumes a string literal and returns its source without the quotes.
    fn scan_string(&mut self) -> &'s str {
        let (text, length) = split_string(&self.source[self.offset..]);
        self.offset += length;
        text
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Returns the text between the quotes of the string literal at the start of `source`, and the
/// length of that literal.
pub(super) fn split_string(source: &str) -> (&str, usize) {
    let bytes = source.as_bytes();
    let is_unescaped = |end: &usize| {
        bytes[..*end].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 0
    };
    match memchr::memchr_iter(bytes[0], &bytes[1..]).map(|index| index + 1).find(is_unescaped) {
        Some(end) => (&source[1..end], end + 1),
        None => (&source[1..], source.len()),
    }
}

/// Replaces the escape sequences of a JavaScript string. A lone surrogate becomes U+FFFD.
pub(super) fn unescape_string(mut source: &str) -> Cow<'_, str> {
    let mut text = String::new();
    while let Some(offset) = memchr::memchr(b'\\', source.as_bytes()) {
        text.reserve(source.len());
        text.push_str(&source[..offset]);
        let mut chars = source[offset + 1..].chars();
        let escape = chars.next();
        source = chars.as_str();
        text.extend(match escape {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('b' | 'f' | 'v' | '0' | '\n') => None,
            Some('x') => take_hex_digits(&mut source, 2).and_then(char::from_u32),
            Some('u') => {
                Some(take_unicode_escape(&mut source).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            escape => escape,
        });
    }
    if text.capacity() == 0 { source.into() } else { (text + source).into() }
}

fn take_unicode_escape(source: &mut &str) -> Option<char> {
    if let Some(mut rest) = source.strip_prefix('{') {
        let length = rest.bytes().take(7).position(|byte| byte == b'}')?;
        let code_point = take_hex_digits(&mut rest, length)?;
        *source = &rest[1..];
        return char::from_u32(code_point);
    }
    let first_unit = take_hex_digits(source, 4)?;
    char::from_u32(first_unit).or_else(|| {
        let mut rest = source.strip_prefix("\\u")?;
        let units = [first_unit as u16, take_hex_digits(&mut rest, 4)? as u16];
        char::decode_utf16(units).next()?.ok().inspect(|_| *source = rest)
    })
}

fn take_hex_digits(source: &mut &str, digit_count: usize) -> Option<u32> {
    let (digits, rest) = source.split_at_checked(digit_count)?;
    u32::from_str_radix(digits, 16).ok().inspect(|_| *source = rest)
}
