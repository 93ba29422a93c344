//! Converts the common subset of Markdown to HTML. Unsupported syntax remains as text.

use super::strings::{contains_tags, escape_html};

/// Deeper lists and quotes remain as text.
const MAX_NESTING_DEPTH: usize = 8;
/// After this many unmatched delimiters, the rest of a block is text. Each costs one search.
const MAX_STRAY_DELIMITERS: usize = 64;

/// Whether `text` has a heading, a fence, a list, a quote, a table, a link, code or bold text.
pub(super) fn is_markdown(text: &str) -> bool {
    text.contains("](")
        || text.matches("**").count() >= 2
        || text.matches('`').count() >= 2
        || text.lines().any(|line| starts_block(line) || is_table_delimiter(line))
}

pub(super) fn convert_markdown(text: &str) -> String {
    let front_matter = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    let lines: Vec<_> = front_matter.map_or(text, |(_, body)| body).lines().collect();
    let mut converter = Converter { html: String::new(), has_tags: contains_tags(text) };
    converter.write_blocks(&lines, 0);
    converter.html
}

struct Converter {
    html: String,
    /// Whether `<` before a letter starts an HTML tag.
    has_tags: bool,
}

impl Converter {
    fn write_blocks(&mut self, mut lines: &[&str], depth: usize) {
        while let [first, rest @ ..] = lines {
            let (line, can_nest) = (first.trim(), depth < MAX_NESTING_DEPTH);
            let line_count = if line.is_empty() {
                1
            } else if let Some(fence) = get_fence(line) {
                self.write_code(fence, &line[fence.len()..], rest)
            } else if let Some((level, text)) = parse_heading(line) {
                self.write_inline_element(&format!("h{level}"), text);
                1
            } else if is_rule(line) {
                self.html.push_str("<hr>");
                1
            } else if can_nest && line.starts_with('>') {
                let quoted = lines.iter().map_while(|line| line.trim_start().strip_prefix('>'));
                let quoted: Vec<_> = quoted.map(|it| it.strip_prefix(' ').unwrap_or(it)).collect();
                self.html.push_str("<blockquote>");
                self.write_blocks(&quoted, depth + 1);
                self.html.push_str("</blockquote>");
                quoted.len()
            } else if can_nest && parse_list_marker(first).is_some() {
                self.write_list(lines, depth)
            } else if rest.first().is_some_and(|line| is_table_delimiter(line)) {
                self.write_table(lines)
            } else {
                self.write_paragraph(lines)
            };
            lines = lines.get(line_count..).unwrap_or_default();
        }
    }

    // Each of the following methods returns the number of lines that it consumed.

    fn write_code(&mut self, fence: &str, language: &str, lines: &[&str]) -> usize {
        let line_count =
            lines.iter().take_while(|line| !line.trim_start().starts_with(fence)).count();
        let language = escape_html(language.split_whitespace().next().unwrap_or_default());
        let code = escape_html(&lines[..line_count].join("\n"));
        self.html += &format!("<pre data-lang=\"{language}\"><code>{code}</code></pre>");
        line_count + 2
    }

    fn write_list(&mut self, lines: &[&str], depth: usize) -> usize {
        let first_number = parse_list_marker(lines[0]).and_then(|(_, number)| number);
        self.html +=
            &first_number.map_or("<ul>".to_owned(), |number| format!("<ol start={number}>"));
        let mut index = 0;
        while let Some((width, number)) = lines.get(index).and_then(|line| parse_list_marker(line))
            && number.is_some() == first_number.is_some()
        {
            let (mut item, marker_indent) =
                (vec![&lines[index][width..]], count_indent(lines[index]));
            for line in &lines[index + 1..] {
                let is_lazy =
                    !starts_block(line) && item.last().is_some_and(|last| !last.trim().is_empty());
                if count_indent(line) <= marker_indent && !line.trim().is_empty() && !is_lazy {
                    break;
                }
                item.push(&line[count_indent(line).min(width)..]);
            }
            self.html.push_str("<li>");
            self.write_blocks(&item, depth + 1);
            self.html.push_str("</li>");
            index += item.len();
        }
        self.html.push_str(if first_number.is_some() { "</ol>" } else { "</ul>" });
        index
    }

    fn write_table(&mut self, lines: &[&str]) -> usize {
        let line_count = 2 + lines[2..].iter().take_while(|line| line.contains('|')).count();
        self.html.push_str("<table>");
        for (index, line) in lines[..line_count].iter().enumerate().filter(|(index, _)| *index != 1)
        {
            let line = line.trim().replace("\\|", "&#124;");
            let line = line.strip_prefix('|').unwrap_or(&line);
            self.html.push_str("<tr>");
            for cell in line.split_terminator('|') {
                self.write_inline_element(if index == 0 { "th" } else { "td" }, cell);
            }
        }
        self.html.push_str("</table>");
        line_count
    }

    fn write_paragraph(&mut self, lines: &[&str]) -> usize {
        let underline = lines.get(1).map_or("", |line| line.trim());
        for (marker, tag) in [(b'=', "h1"), (b'-', "h2")] {
            if underline.len() >= 3 && underline.bytes().all(|byte| byte == marker) {
                self.write_inline_element(tag, lines[0]);
                return 2;
            }
        }
        let continues = |line: &&&str| !line.trim().is_empty() && !starts_block(line);
        let line_count = 1 + lines[1..].iter().take_while(continues).count();
        self.write_inline_element("p", &lines[..line_count].join("\n"));
        line_count
    }

    fn write_inline_element(&mut self, tag: &str, text: &str) {
        self.html += &format!("<{tag}>");
        self.write_inlines(text, 0);
        self.html += &format!("</{tag}>");
    }

    fn write_inlines(&mut self, mut text: &str, depth: usize) {
        let mut stray_count = 0;
        while let Some(offset) = text.find(['\\', '`', '*', '_', '~', '[', '!', '<']) {
            let (before, rest) = text.split_at(offset);
            self.html.push_str(before);
            let is_in_word = before.ends_with(char::is_alphanumeric);
            let is_parsed = depth < MAX_NESTING_DEPTH && stray_count < MAX_STRAY_DELIMITERS;
            let length = is_parsed.then(|| self.write_construct(rest, is_in_word, depth));
            let length = length.flatten().unwrap_or_else(|| {
                stray_count += 1;
                let run = rest.bytes().take_while(|byte| *byte == rest.as_bytes()[0]);
                // Only a run of delimiters is literal as a whole.
                let length = if rest.starts_with(['*', '_', '~', '`']) { run.count() } else { 1 };
                self.html += &escape_html(&rest[..length]);
                length
            });
            text = &rest[length..];
        }
        self.html.push_str(text);
    }

    /// Writes the inline construct at the start of `text`, and returns its length.
    fn write_construct(&mut self, text: &str, is_in_word: bool, depth: usize) -> Option<usize> {
        let delimiter =
            &text[..text.bytes().take(3).take_while(|it| *it == text.as_bytes()[0]).count()];
        let find_content =
            || text[delimiter.len()..].split_once(delimiter).map(|(content, _)| content);
        match text.as_bytes() {
            [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => {
                self.html += &format!("&#{escaped};");
                Some(2)
            }
            [b'`', ..] => {
                let code = find_content()?;
                self.html += &format!("<code>{}</code>", escape_html(code));
                Some(code.len() + 2 * delimiter.len())
            }
            [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..]
                if self.has_tags && !text.starts_with("<http") =>
            {
                let tag = &text[..=text.find('>')?];
                self.html.push_str(tag);
                Some(tag.len())
            }
            [b'[', ..] | [b'!', b'[', ..] => self.write_link(text, depth),
            [b'*', ..] | [b'~', b'~', ..] | [b'_', ..] => {
                let content =
                    find_content().filter(|it| !it.is_empty() && it.trim().len() == it.len())?;
                let length = content.len() + 2 * delimiter.len();
                // `snake_case` and `2*3*4` are not emphasis.
                let is_inside_word =
                    is_in_word || text[length..].starts_with(char::is_alphanumeric);
                let tag = match delimiter {
                    "~~" => "del",
                    "**" | "***" => "strong",
                    _ if is_inside_word => return None,
                    "*" | "_" => "em",
                    _ => "strong",
                };
                self.html += &format!("<{tag}>");
                self.write_inlines(content, depth + 1);
                self.html += &format!("</{tag}>");
                Some(length)
            }
            _ => None,
        }
    }

    fn write_link(&mut self, text: &str, depth: usize) -> Option<usize> {
        let label_start = if text.starts_with('!') { 2 } else { 1 };
        let (label, rest) = split_at_closing(&text[label_start..], b'[', b']')?;
        let (destination, rest) = split_at_closing(rest.strip_prefix('(')?, b'(', b')')?;
        let url =
            destination.split_whitespace().next().unwrap_or_default().trim_matches(['<', '>']);
        if text.starts_with('!') {
            self.html +=
                &format!("<img src=\"{}\" alt=\"{}\">", escape_html(url), escape_html(label));
        } else {
            self.html += &format!("<a href=\"{}\">", escape_html(url));
            self.write_inlines(label, depth + 1);
            self.html.push_str("</a>");
        }
        Some(text.len() - rest.len())
    }
}

/// Splits `text` around the first `close` that no `open` matches.
fn split_at_closing(text: &str, open: u8, close: u8) -> Option<(&str, &str)> {
    let mut bracket_depth = 0;
    let end = text.bytes().position(|byte| {
        bracket_depth += i32::from(byte == open) - i32::from(byte == close);
        bracket_depth < 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

fn starts_block(line: &str) -> bool {
    let text = line.trim();
    get_fence(text).is_some()
        || parse_heading(text).is_some()
        || text.starts_with("> ")
        || parse_list_marker(line).is_some()
}

fn get_fence(line: &str) -> Option<&str> {
    let marker = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(marker);
    Some(&line[..line.len() - rest.len()]).filter(|fence| fence.len() >= 3 && !rest.contains('`'))
}

fn parse_heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    ((1..=6).contains(&level) && text.starts_with(' ')).then_some((level, text))
}

/// Returns the width of the indentation and marker of a list item, and its number if it has one.
fn parse_list_marker(line: &str) -> Option<(usize, Option<u32>)> {
    let text = &line[count_indent(line)..];
    let (digits, rest) = text.split_at(text.bytes().take(3).take_while(u8::is_ascii_digit).count());
    let markers: &[char] = if digits.is_empty() { &['-', '*', '+'] } else { &['.', ')'] };
    let content = rest.strip_prefix(markers)?.strip_prefix(' ')?;
    (!is_rule(line)).then(|| (line.len() - content.len(), digits.parse().ok()))
}

fn is_rule(line: &str) -> bool {
    let markers = || line.bytes().filter(|byte| *byte != b' ');
    markers().nth(2).is_some() && b"-*_".iter().any(|marker| markers().all(|byte| byte == *marker))
}

fn is_table_delimiter(line: &str) -> bool {
    line.bytes().all(|byte| b"|-: ".contains(&byte)) && line.contains('|') && line.contains('-')
}

fn count_indent(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}
