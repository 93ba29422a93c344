//! Converts MathML to TeX with the same meaning.

mod content;
mod nodes;
mod rows;
mod scripts;

pub(super) use self::nodes::get_local_name;
use self::nodes::{collect_children, get_attribute, is_binomial, is_void_element};
use super::symbols::{self, escape_math, escape_text};
use super::tex;
use crate::document::text::collapse_whitespace;
use crate::html::attr::Attr;
use crate::html::block_builder::collect_text;
use crate::html::parser::Node;

/// The recursion limit. Deeper MathML is converted as one token.
const MAX_DEPTH: usize = 48;

/// Returns the TeX of the `math` element: the page's own source if it has one, and otherwise a
/// conversion of the elements.
pub(super) fn convert_to_tex(math: Node<'_>) -> String {
    let alt_text = math.attr(Attr::Alttext).unwrap_or_default();
    let has_annotation =
        || collect_children(math).into_iter().any(|it| find_annotation(it).is_some());
    if let Some(source) = math.attr(Attr::DataLatex).filter(|source| !source.trim().is_empty()) {
        return tex::normalize_source(&source);
    }
    if tex::has_tex_syntax(&alt_text) && !has_annotation() {
        return tex::normalize_source(&alt_text);
    }
    let converted = Converter { depth: 0, variant: None }.convert(math);
    // `alttext` is free text, so a value such as `x^2` is only a last resort.
    if converted.is_empty() && alt_text.contains(['^', '_', '=']) {
        return tex::normalize_source(&alt_text);
    }
    collapse_whitespace(converted.trim_end_matches("\\ "))
}

/// The state that an element's descendants inherit.
#[derive(Clone, Copy)]
struct Converter<'v> {
    depth: usize,
    /// The value of the nearest `mathvariant` attribute.
    variant: Option<&'v str>,
}

impl Converter<'_> {
    fn convert(self, node: Node<'_>) -> String {
        let name = get_local_name(node);
        let variant = matches!(name, "mi" | "mn" | "mtext" | "mstyle" | "math")
            .then(|| get_attribute(node, "mathvariant"))
            .flatten();
        let inner =
            Converter { depth: self.depth + 1, variant: variant.as_deref().or(self.variant) };
        match name {
            "mi" | "mn" | "mo" | "ci" | "cn" | "" => inner.convert_token(node),
            _ if self.depth == MAX_DEPTH => inner.convert_token(node),
            "mtext" | "ms" => inner.convert_text(node),
            "mspace" => convert_space(node).to_owned(),
            "mglyph" => escape_math(&node.attr(Attr::Alt).unwrap_or_default()),
            "pi" => "\\pi".to_owned(),
            "infinity" => "\\infty".to_owned(),
            "annotation" | "annotation-xml" | "mphantom" => String::new(),
            _ if is_void_element(node) => String::new(),
            _ => find_annotation(node).unwrap_or_else(|| inner.convert_layout(node)),
        }
    }

    fn convert_layout(self, node: Node<'_>) -> String {
        let children = collect_children(node);
        match (get_local_name(node), &children[..]) {
            ("mfrac", &[numerator, denominator]) => {
                let command = if is_binomial(node) { "\\genfrac{}{}{0pt}{}" } else { "\\frac" };
                self.apply_command(command, &[numerator, denominator])
            }
            ("msqrt", _) => format!("\\sqrt{{{}}}", self.convert_row(&children)),
            ("mroot", &[base, degree]) => {
                let degree =
                    self.convert(degree).replace('[', "\\lbrack ").replace(']', "\\rbrack ");
                self.apply_command(&format!("\\sqrt[{degree}]"), &[base])
            }
            ("msub", &[base, lower]) => self.attach_scripts(base, Some(lower), None),
            ("msup", &[base, upper]) => self.attach_scripts(base, None, Some(upper)),
            ("msubsup", &[base, lower, upper]) => {
                self.attach_scripts(base, Some(lower), Some(upper))
            }
            ("munder", &[base, lower]) => self.stack_scripts(base, Some(lower), None),
            ("mover", &[base, upper]) => self.stack_scripts(base, None, Some(upper)),
            ("munderover", &[base, lower, upper]) => {
                self.stack_scripts(base, Some(lower), Some(upper))
            }
            ("mmultiscripts", [base, scripts @ ..]) => self.convert_multiscripts(*base, scripts),
            ("mfenced", _) => self.convert_fenced(node, &children),
            ("menclose", _) => convert_enclosure(node, self.convert_row(&children)),
            ("mtable", _) => self.convert_table(node, None),
            ("semantics" | "maction", [first, ..]) => self.convert(*first),
            ("apply", [operator, operands @ ..]) => self.convert_application(*operator, operands),
            _ => self.convert_row(&children),
        }
    }

    /// Converts an identifier, a number, an operator or bare text.
    fn convert_token(self, node: Node<'_>) -> String {
        let text = collapse_whitespace(&collect_text(node));
        let is_word = text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
        let font = self.variant.and_then(symbols::get_font_command);
        match (get_local_name(node), font) {
            (_, None | Some("\\mathrm")) if symbols::is_function_name(&text) => format!("\\{text}"),
            ("mo", _) if text == "mod" => "\\bmod".to_owned(),
            ("mo", _) if is_word => format!("\\operatorname{{{text}}}"),
            ("mo", _) => escape_math(&text),
            ("mi", None) if is_word && self.variant.is_none() => format!("\\mathrm{{{text}}}"),
            (_, Some("\\mathrm")) if !text.contains(|c: char| c.is_ascii_alphabetic()) => {
                escape_math(&text)
            }
            // `\mathbf` has no lowercase Greek letters.
            (_, Some("\\mathbf")) if !text.is_ascii() => {
                format!("\\boldsymbol{{{}}}", escape_math(&text))
            }
            (_, Some(font)) if !text.is_empty() => format!("{font}{{{}}}", escape_math(&text)),
            _ => escape_math(&text),
        }
    }

    fn convert_text(self, node: Node<'_>) -> String {
        let source = collect_text(node);
        // A space at either end separates the text from the formula, unless it is indentation.
        let padding = |is_padded: bool| if is_padded { " " } else { "" };
        let text = escape_text(&collapse_whitespace(&source));
        let before = padding(source.starts_with(char::is_whitespace) && !source.starts_with('\n'));
        let after = padding(source.ends_with(char::is_whitespace) && !source.contains('\n'));
        match (get_local_name(node), self.variant) {
            ("ms", _) => format!("\\text{{\"{text}\"}}"),
            _ if text.is_empty() => if source.is_empty() { "" } else { "\\ " }.to_owned(),
            (_, Some("bold")) => format!("\\textbf{{{before}{text}{after}}}"),
            (_, Some("italic")) => format!("\\textit{{{before}{text}{after}}}"),
            _ => format!("\\text{{{before}{text}{after}}}"),
        }
    }

    fn apply_command(self, command: &str, arguments: &[Node<'_>]) -> String {
        arguments.iter().fold(command.to_owned(), |tex, it| tex + "{" + &self.convert(*it) + "}")
    }
}

fn convert_enclosure(node: Node<'_>, content: String) -> String {
    let notations = get_attribute(node, "notation").unwrap_or("longdiv".into());
    notations.split_whitespace().take(4).fold(content, |tex, notation| {
        let command = match notation {
            "box" | "roundedbox" | "circle" => "\\boxed",
            "updiagonalstrike" | "horizontalstrike" | "verticalstrike" => "\\cancel",
            "downdiagonalstrike" => "\\bcancel",
            "top" | "actuarial" => "\\overline",
            "bottom" => "\\underline",
            "radical" => "\\sqrt",
            "longdiv" => return format!("\\overline{{){tex}}}"),
            _ => return tex,
        };
        format!("{command}{{{tex}}}")
    })
}

fn convert_space(node: Node<'_>) -> &'static str {
    let width = node.attr(Attr::Width).unwrap_or_default();
    match width.strip_suffix("em").and_then(|number| number.parse::<f32>().ok()) {
        _ if get_attribute(node, "linebreak").is_some_and(|it| it == "newline") => "\\quad",
        Some(1.0..) => "\\quad",
        Some(..=0.0) => "",
        _ if width.is_empty() || width.starts_with(['-', 'n']) => "",
        _ => "\\,",
    }
}

/// Returns the normalized TeX annotation of `node`, if it is a `semantics` element with one.
fn find_annotation(node: Node<'_>) -> Option<String> {
    let is_tex_annotation = |child: &Node<'_>| {
        get_local_name(*child) == "annotation"
            && !child.is_dropped()
            && child.attr(Attr::Encoding).is_some_and(|it| it.to_ascii_lowercase().ends_with("tex"))
    };
    let annotation = (get_local_name(node) == "semantics")
        .then(|| node.children().find(is_tex_annotation))??;
    Some(tex::normalize_source(&collect_text(annotation))).filter(|tex| !tex.is_empty())
}
