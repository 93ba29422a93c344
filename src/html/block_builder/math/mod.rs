//! Writes each formula as one TeX span, from whichever representation the page has.

mod delimited;
mod mathml;
mod symbols;
mod tex;

use std::borrow::Cow;

use self::mathml::{convert_to_tex, get_local_name};
use super::element::{Element, collect_text, iterate_next_siblings, truncate_attribute};
use super::text_buffer::Separator;
use super::{BlockBuilder, Mode};
use crate::document::text::starts_with_ignore_case;
use crate::document::{Extent, Hints, SpanKind, Tag};
use crate::html::attr::{Attr, AttrSet};
use crate::html::parser::{self, Node};
use crate::html::{Reader, parse_class_hints};

/// The [`TEX_ATTRIBUTES`] that mark a formula even on an element without a formula class.
pub(super) const FORMULA_ATTRIBUTES: AttrSet =
    AttrSet::from_attrs(&[Attr::DataLatex, Attr::DataTex, Attr::DataFormula, Attr::DataMath]);

/// Attributes in which editors and renderers store the source of a rendered formula.
const TEX_ATTRIBUTES: [&str; 8] = [
    "data-latex",
    "data-tex",
    "data-formula",
    "data-math",
    "data-equation",
    "data-equation-content",
    "data-expr",
    "data-original-tex",
];

/// File or directory names of services that render the TeX in a URL's query.
const TEX_SERVICE_NAMES: [&str; 6] =
    ["latex", "latex.php", "equation", "mimetex.cgi", "mathtex.cgi", "tex.cgi"];

impl<'t> BlockBuilder<'t> {
    /// Writes one of the formula representations in `wrapper`, unless an adjacent element supplies
    /// it. Returns `false` if `wrapper` is not a formula.
    pub(super) fn write_formula(&mut self, wrapper: &Element<'t>) -> bool {
        let node = wrapper.node;

        // MathJax 2 inserts its output before the script that contains the source.
        let next_elements = iterate_next_siblings(node).take_while(|next| next.tag().is_some());
        if next_elements.take(2).any(is_math_script) {
            return true;
        }
        let math = find_sole_math_element(node);
        let is_display = is_display_element(node) || math.is_some_and(is_display_element);
        if let Some(source) = find_tex_attribute(node) {
            self.write_tex_source(&source, is_display || wrapper.is_block());
        } else if let Some(math) = math {
            self.write_tex(&convert_to_tex(math), is_display);
        } else if wrapper.tag == Tag::Img {
            return self.is_after_formula() || self.write_formula_alt_text(wrapper, is_display);
        } else {
            return self.write_unrendered_formula(wrapper, is_display);
        }
        true
    }

    /// Writes the text of `wrapper` if it is TeX that a script would render.
    fn write_unrendered_formula(&mut self, wrapper: &Element<'t>, is_display: bool) -> bool {
        let is_text = |child: Node<'_>| matches!(child.tag(), None | Some(Tag::Br));
        if !wrapper.node.children().all(|child| is_text(child) && !child.is_dropped()) {
            return false;
        }
        let lines = wrapper.node.children().map(|child| child.tag().map_or(child.text(), |_| "\n"));
        let source: String = lines.collect();
        let is_formula = tex::strip_delimiters(&source).is_some()
            || (source.contains(['\\', '^', '_']) && !tex::contains_delimiters(&source));
        if is_formula {
            self.write_tex_source(&source, is_display || wrapper.is_block());
        }
        is_formula
    }

    fn write_formula_alt_text(&mut self, image: &Element<'t>, is_display: bool) -> bool {
        let alt = image.node.attr(Attr::Alt).unwrap_or_default();
        let is_formula_class = |name: &str| matches!(name, "latex" | "tex" | "math");
        let is_formula = alt.contains(['\\', '^', '_', '='])
            || (!alt.is_empty()
                && image.attribute_matches(Attr::Class, |it| it.split(' ').any(is_formula_class)));
        if is_formula {
            self.write_tex_source(&alt, is_display);
        }
        is_formula
    }

    /// Writes an image without a formula class as TeX, if its `alt` or `url` identifies it as a
    /// formula. Returns whether it did.
    pub(super) fn write_formula_image(&mut self, alt: &str, url: &str) -> bool {
        let has_tex_alt = alt.starts_with(['$', '\\', '{'])
            && match tex::strip_delimiters(alt) {
                Some((tex, _)) => tex.contains('^') || tex::has_tex_syntax(tex),
                None => alt.contains('{') && tex::has_tex_syntax(alt),
            };
        let source = if has_tex_alt { Some(alt.into()) } else { find_tex_in_url(url) };
        source.inspect(|source| self.write_tex_source(source, false)).is_some()
    }

    /// Writes the TeX in an attribute of `svg`, or in the `title` that MathJax gives it. Returns
    /// whether it did.
    pub(super) fn write_svg_formula(&mut self, svg: Node<'t>) -> bool {
        let has_attribute = svg.has_any(FORMULA_ATTRIBUTES);
        let find_title = || {
            svg.attr(Attr::AriaLabelledby).filter(|id| id.starts_with("MathJax"))?;
            Some(collect_text(svg.children().take(2).find(|child| child.name() == "title")?).into())
        };
        let source = if has_attribute { find_tex_attribute(svg) } else { find_title() };
        let source = source.filter(|_| !svg.is_dropped() && self.context.mode != Mode::Code);
        source.inspect(|source| self.write_tex_source(source, false)).is_some()
    }

    /// Writes the source in a MathJax 2 script. Ignores other scripts.
    pub(super) fn write_tex_script(&mut self, script: Node<'t>) {
        if !is_math_script(script) || self.context.mode == Mode::Code {
            return;
        }
        let script_type = script.attr(Attr::Type).unwrap_or_default();
        if !script_type.contains("mml") {
            return self.write_tex_source(&collect_text(script), script_type.contains("display"));
        }
        let source = script.script_text();
        let Reader { limits, selectors, .. } = Reader::default();
        if let Ok(tree) = parser::parse(&source, &limits, &selectors)
            && let Some(math) = tree.root().descendants().find(|node| is_math_element(*node))
        {
            self.write_tex(&convert_to_tex(math), is_display_element(math));
        }
    }

    pub(super) fn write_mathml(&mut self, math: Node<'t>) {
        self.write_tex(&convert_to_tex(math), is_display_element(math));
    }

    fn is_after_formula(&self) -> bool {
        self.buffer.separator < Separator::SourceNewline
            && self.buffer.ends_with_span(&self.output.store, SpanKind::Math)
    }

    /// Writes TeX from the page. Delimiters in `source`, if any, override `is_display`.
    fn write_tex_source(&mut self, source: &str, is_display: bool) {
        let is_display = tex::strip_delimiters(source).map_or(is_display, |(_, it)| it);
        self.write_tex(&tex::normalize_source(source), is_display);
    }

    fn write_tex(&mut self, tex: &str, is_display: bool) {
        if tex.is_empty() {
            return;
        }
        let is_separate_block =
            is_display && self.context.mode == Mode::Flow && self.pending_record.level == 0;
        if is_separate_block {
            self.flush_block();
        }
        if is_display || self.is_after_formula() {
            self.buffer.request_separator(Separator::Space);
        }
        let is_new_display =
            is_display && self.buffer.open_span(SpanKind::Display, Extent::default());
        let is_new_span = self.buffer.open_span(SpanKind::Math, Extent::default());
        self.buffer.push_normalized(&mut self.output.store, tex);
        self.include_opened_element();
        for _ in 0..u8::from(is_new_display) + u8::from(is_new_span) {
            self.buffer.close_span(&mut self.output.store);
        }
        if is_separate_block {
            self.flush_block();
        }
    }
}

/// Whether `node` is a MathML root, with or without a namespace prefix.
fn is_math_element(node: Node<'_>) -> bool {
    get_local_name(node) == "math"
}

fn is_math_script(node: Node<'_>) -> bool {
    let is_math_type =
        |it: Cow<'_, str>| ["math/tex", "math/mml"].iter().any(|p| starts_with_ignore_case(&it, p));
    node.tag() == Some(Tag::Script) && node.attr(Attr::Type).is_some_and(is_math_type)
}

/// Whether the `display` attribute or a class of `node` declares display math.
fn is_display_element(node: Node<'_>) -> bool {
    let is_display_class = |name: &str| {
        let name = name.to_ascii_lowercase();
        (name.ends_with("display") || name.ends_with("block") || name.contains("displayed"))
            && !name.contains("inline")
    };
    let class = node.attr(Attr::Class).unwrap_or_default();
    node.attr(Attr::Display).is_some_and(|value| matches!(&*value, "block" | "true" | ""))
        || truncate_attribute(&class).split_ascii_whitespace().any(is_display_class)
}

/// Returns the TeX in an attribute of `wrapper`, unless its content is something else than the
/// rendered formula, as in a spreadsheet cell with `data-formula`.
fn find_tex_attribute(wrapper: Node<'_>) -> Option<Cow<'_, str>> {
    // The parser reopens formatting elements, which would repeat the formula.
    let is_wrapper_tag = matches!(
        wrapper.tag()?,
        Tag::Span
            | Tag::Div
            | Tag::P
            | Tag::Section
            | Tag::Figure
            | Tag::Img
            | Tag::Svg
            | Tag::Other
    );
    let is_flag =
        |value: &str| matches!(value, "" | "true" | "false" | "inline" | "display" | "block");
    let mut attributes = is_wrapper_tag.then(|| wrapper.all_attributes())?;
    let Some((_, source)) = attributes
        .find(|(name, value)| TEX_ATTRIBUTES.contains(&&**name) && !is_flag(value.trim()))
    else {
        // MathJax 4 stores the source on the child of its container.
        let child = wrapper.first_child().filter(|_| wrapper.name() == "mjx-container")?;
        return child.attr(Attr::DataLatex);
    };
    let is_rendered = |node: Node<'_>| {
        node.tag() == Some(Tag::Svg) || parse_class_hints(node).intersects(Hints::FORMULA)
    };
    let leading_nodes = || std::iter::once(wrapper).chain(wrapper.descendants().take(8));
    (leading_nodes().any(is_rendered)
        || leading_nodes().all(|node| node.text().trim().is_empty())
        || tex::has_tex_syntax(&source))
    .then_some(source)
}

/// Returns the TeX in the query of `url`, if that is the URL of a formula rendering service.
fn find_tex_in_url(url: &str) -> Option<Cow<'_, str>> {
    let (path, query) = url.split_at(memchr::memchr(b'?', url.as_bytes())?);
    let query = &query[1..];
    let is_service = path.contains("//latex.")
        || TEX_SERVICE_NAMES.iter().any(|name| {
            path.strip_suffix(name).is_some_and(|directory| directory.ends_with(['/', '.']))
        });
    if !is_service {
        return None;
    }
    let decode = |query: &str| -> Vec<(String, String)> {
        url::form_urlencoded::parse(query.as_bytes()).into_owned().collect()
    };
    let is_tex_parameter = |name: &str| matches!(name, "latex" | "tex" | "formula" | "math");
    let parameter = decode(query).into_iter().find(|(name, _)| is_tex_parameter(name));
    // Otherwise the whole query is the formula, in which `+` and `&` are literal.
    let decode_whole_query = || {
        let query = query.replace("&space;", " ").replace("&plus;", "+");
        decode(&format!("={}", query.replace('+', "%2B").replace('&', "%26"))).pop()
    };
    let has_parameters = path.ends_with("equation") || path.ends_with(".php");
    parameter.or_else(|| decode_whole_query().filter(|_| !has_parameters)).map(|it| it.1.into())
}

/// Returns the `math` element of `wrapper`, if it contains one formula and no other text.
fn find_sole_math_element(wrapper: Node<'_>) -> Option<Node<'_>> {
    let contains_math = |child: &Node<'_>| {
        std::iter::once(*child).chain(child.descendants().take(6)).any(is_math_element)
    };
    let is_wrapper = |child: &Node<'_>| {
        use Tag::{Div, Img, Math, Meta, Nobr, Other, Span, Svg};
        matches!(child.tag(), Some(Span | Div | Math | Other | Img | Svg | Nobr | Meta))
    };
    let mut node = wrapper;
    // Renderers nest it at most 4 levels deep, as the only sibling of the rendered output.
    for _ in 0..4 {
        if is_math_element(node) {
            break;
        }
        let children = node
            .children()
            .filter(|child| child.tag().is_some() || !child.text().trim().is_empty());
        let children: Vec<_> = children.take(3).collect();
        if children.len() > 2 || !children.iter().all(is_wrapper) {
            return None;
        }
        let (with_math, siblings): (Vec<_>, Vec<_>) = children.into_iter().partition(contains_math);
        let [child] = with_math[..] else { return None };
        if child.is_dropped() || !siblings.into_iter().all(is_rendered_output) {
            return None;
        }
        node = child;
    }
    is_math_element(node).then_some(node)
}

/// Whether `sibling` of a MathML element is its rendering, as opposed to an equation number.
fn is_rendered_output(sibling: Node<'_>) -> bool {
    !matches!(sibling.tag(), Some(Tag::Span | Tag::Div))
        || sibling.has(Attr::AriaHidden)
        || parse_class_hints(sibling).intersects(Hints::FORMULA)
        || sibling.descendants().nth(8).is_some()
        || collect_text(sibling).trim().is_empty()
}
