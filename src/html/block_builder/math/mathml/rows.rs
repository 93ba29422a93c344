//! Converts rows, and the fences, binomials and matrices in them.

use super::nodes::{
    collect_children, get_attribute, get_local_name, get_operator, is_binomial, is_one_of,
    unwrap_row,
};
use super::{Converter, MAX_DEPTH};
use crate::html::block_builder::math::symbols::escape_math;
use crate::html::block_builder::math::tex::append_tex;
use crate::html::parser::Node;

const OPENING_FENCES: &str = "([{|‖∣∥";
const CLOSING_FENCES: &str = ")]}|‖∣∥";

impl Converter<'_> {
    pub(super) fn convert_row(self, mut nodes: &[Node<'_>]) -> String {
        let mut row = String::new();
        while let [first, rest @ ..] = nodes {
            let open = get_operator(*first).filter(|text| is_one_of(text, OPENING_FENCES));
            let close = rest.get(1).and_then(|node| get_operator(*node));
            let close = close.filter(|text| is_one_of(text, CLOSING_FENCES));
            let special = rest.first().zip(open).and_then(|(content, open)| {
                self.convert_fenced_construct(&open, *content, close.as_deref().unwrap_or_default())
            });
            let consumed_count =
                if special.is_some() { 2 + usize::from(close.is_some()) } else { 1 };
            let tex = special.unwrap_or_else(|| self.convert(*first));
            // A prime is a superscript, and two adjacent numbers are not one number.
            let is_digit = |c: char| c.is_ascii_digit();
            if tex.starts_with('\'') && row.ends_with('}') {
                row.push_str("{}");
            } else if get_local_name(*first) == "mn"
                && tex.len() > 1
                && tex.starts_with(is_digit)
                && row.ends_with(is_digit)
            {
                row.push_str("\\,");
            }
            append_tex(&mut row, &tex);
            nodes = &nodes[consumed_count..];
        }
        row
    }

    /// Converts a binomial coefficient, a matrix or a case distinction, whose TeX includes the
    /// fences. Returns `None` for any other `content`.
    fn convert_fenced_construct(
        self,
        open: &str,
        content: Node<'_>,
        close: &str,
    ) -> Option<String> {
        let content = unwrap_row(content);
        let inner = Self { depth: (self.depth + 1).min(MAX_DEPTH), ..self };
        if is_binomial(content) && (open, close) == ("(", ")") {
            let arguments = collect_children(content);
            return (arguments.len() == 2).then(|| inner.apply_command("\\binom", &arguments));
        }
        let environment = match (open, close) {
            ("(", ")") => "pmatrix",
            ("[", "]") => "bmatrix",
            ("{", "}") => "Bmatrix",
            ("|" | "∣", "|" | "∣") => "vmatrix",
            ("‖" | "∥", "‖" | "∥") => "Vmatrix",
            ("{", "") => "cases",
            _ => return None,
        };
        (get_local_name(content) == "mtable")
            .then(|| inner.convert_table(content, Some(environment)))
    }

    pub(super) fn convert_fenced(self, node: Node<'_>, children: &[Node<'_>]) -> String {
        let get_or =
            |name, default: &'static str| get_attribute(node, name).unwrap_or(default.into());
        let (open, close) = (get_or("open", "("), get_or("close", ")"));
        let (open, close) = (open.trim(), close.trim());
        if let [content] = children
            && let Some(tex) = self.convert_fenced_construct(open, *content, close)
        {
            return tex;
        }
        let separators = get_or("separators", ",");
        let mut separators = separators.chars().filter(|c| !c.is_whitespace());
        let (mut tex, mut separator) = (escape_math(open), String::new());
        for child in children {
            append_tex(&mut tex, &separator);
            append_tex(&mut tex, &self.convert(*child));
            // The last separator repeats.
            separator = separators.next().map_or(separator, |c| escape_math(&c.to_string()));
        }
        append_tex(&mut tex, &escape_math(close));
        tex
    }

    /// Converts `table` to `environment`, or else to the one that its column alignment implies.
    pub(super) fn convert_table(self, table: Node<'_>, environment: Option<&str>) -> String {
        let convert_row = |row: Node<'_>| {
            let mut cells = match get_local_name(row) {
                "mtr" | "mlabeledtr" => collect_children(row),
                _ => vec![row],
            };
            // The first child is the equation number. `\tag` is not valid in a nested environment.
            if get_local_name(row) == "mlabeledtr" && !cells.is_empty() {
                cells.rotate_left(1);
            }
            let tex = cells.iter().map(|cell| self.convert(*cell)).collect::<Vec<_>>().join(" & ");
            // `\\` would take a leading bracket as its optional argument.
            if tex.starts_with('[') { format!("{{}}{tex}") } else { tex }
        };
        let rows: Vec<_> = collect_children(table).into_iter().map(convert_row).collect();
        let is_aligned =
            get_attribute(table, "columnalign").is_some_and(|it| it.starts_with("right left"));
        let environment = environment.unwrap_or(if is_aligned { "aligned" } else { "matrix" });
        format!("\\begin{{{environment}}}{}\\end{{{environment}}}", rows.join(" \\\\ "))
    }
}
