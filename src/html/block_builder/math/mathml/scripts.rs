//! Converts subscripts, superscripts, limits and accents.

use super::Converter;
use super::nodes::{get_local_name, get_token_text, is_one_of, unwrap_row};
use crate::html::block_builder::math::symbols;
use crate::html::parser::Node;

/// The operators that take limits as scripts, in addition to named functions.
const LARGE_OPERATORS: &str = "∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂";

impl Converter<'_> {
    /// Converts `base` so that a script applies to all of it.
    fn convert_base(self, base: Node<'_>) -> String {
        let (tex, base) = (self.convert(base), unwrap_row(base));
        let is_atom = match get_local_name(base) {
            "mi" | "mn" | "mo" | "mtext" | "mfenced" => !tex.contains(['\'', '^']),
            "mover" | "munder" => tex.ends_with('}') && !tex.contains(['^', '_']),
            "mrow" => tex.ends_with([')', ']']) && tex.starts_with(['(', '[']),
            _ => false,
        };
        if is_atom && !tex.is_empty() { tex } else { format!("{{{tex}}}") }
    }

    fn convert_scripts(self, lower: Option<Node<'_>>, upper: Option<Node<'_>>) -> String {
        let convert =
            |script: Option<Node<'_>>| script.map(|it| self.convert(it)).unwrap_or_default();
        format_scripts(&convert(lower), &convert(upper))
    }

    pub(super) fn attach_scripts(
        self,
        base: Node<'_>,
        lower: Option<Node<'_>>,
        upper: Option<Node<'_>>,
    ) -> String {
        self.convert_base(base) + &self.convert_scripts(lower, upper)
    }

    /// Converts scripts directly below and above `base`: limits, accents or annotations.
    pub(super) fn stack_scripts(
        self,
        base: Node<'_>,
        lower: Option<Node<'_>>,
        upper: Option<Node<'_>>,
    ) -> String {
        let base_text = get_token_text(base).unwrap_or_default();
        let upper_accent =
            upper.and_then(get_token_text).and_then(|it| symbols::get_over_accent(&it));
        let lower_accent =
            lower.and_then(get_token_text).and_then(|it| symbols::get_under_accent(&it));
        let takes_limits =
            is_one_of(&base_text, LARGE_OPERATORS) || symbols::is_function_name(&base_text);
        if takes_limits && upper_accent.is_none() && lower_accent.is_none() {
            return self.attach_scripts(base, lower, upper);
        }
        let mut tex = self.convert(base);
        tex = match (upper_accent, upper) {
            (Some((narrow, _)), _) if base_text.chars().count() == 1 => {
                format!("{narrow}{{{tex}}}")
            }
            (Some((_, wide)), _) => format!("{wide}{{{tex}}}"),
            (None, Some(upper)) => format!("\\overset{{{}}}{{{tex}}}", self.convert(upper)),
            (None, None) => tex,
        };
        match (lower_accent, lower) {
            (Some(command), _) => format!("{command}{{{tex}}}"),
            (None, Some(lower)) => format!("\\underset{{{}}}{{{tex}}}", self.convert(lower)),
            (None, None) => tex,
        }
    }

    pub(super) fn convert_multiscripts(self, base: Node<'_>, scripts: &[Node<'_>]) -> String {
        let mut groups = scripts.splitn(2, |node| get_local_name(*node) == "mprescripts");
        let mut convert_group = || {
            let pairs = groups.next().unwrap_or_default().chunks(2);
            let pairs = pairs.map(|pair| self.convert_scripts(Some(pair[0]), pair.get(1).copied()));
            pairs.collect::<Vec<_>>().join("{}")
        };
        let (postscripts, prescripts) = (convert_group(), convert_group());
        let prefix = if prescripts.is_empty() { "" } else { "{}" };
        format!("{prefix}{prescripts}{}{postscripts}", self.convert_base(base))
    }
}

fn format_scripts(lower: &str, upper: &str) -> String {
    let format_script = |operator, script: &str| match script {
        "" => String::new(),
        _ => format!("{operator}{{{script}}}"),
    };
    // A prime is already a superscript.
    if upper.bytes().all(|byte| byte == b'\'') {
        return upper.to_owned() + &format_script('_', lower);
    }
    format_script('_', lower) + &format_script('^', upper)
}
