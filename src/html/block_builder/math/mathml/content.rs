//! Converts content MathML, which has operators and operands instead of layout.

use super::Converter;
use super::nodes::get_local_name;
use crate::html::block_builder::math::symbols::{self, escape_math};
use crate::html::parser::Node;

impl Converter<'_> {
    /// Converts a content MathML `apply` element.
    pub(super) fn convert_application(self, operator: Node<'_>, operands: &[Node<'_>]) -> String {
        let name = get_local_name(operator);
        let is_relation = !matches!(name, "plus" | "minus" | "times" | "power");
        let convert_operand = |operand: &Node<'_>| match self.convert(*operand) {
            tex if get_local_name(*operand) == "apply" && !is_relation => format!("({tex})"),
            tex => tex,
        };
        let operands: Vec<_> = operands.iter().map(convert_operand).collect();
        match (name, &operands[..], symbols::get_content_operator(name)) {
            ("divide", [numerator, denominator], _) => {
                format!("\\frac{{{numerator}}}{{{denominator}}}")
            }
            ("power", [base, exponent], _) => format!("{base}^{{{exponent}}}"),
            ("root", [radicand], _) => format!("\\sqrt{{{radicand}}}"),
            ("root", [degree, radicand], _) => format!("\\sqrt[{degree}]{{{radicand}}}"),
            ("minus", [operand], _) => format!("-{operand}"),
            (_, _, Some(symbol)) => operands.join(&format!(" {symbol} ")),
            _ if operator.first_child().is_some() => {
                format!("{}({})", self.convert(operator), operands.join(","))
            }
            _ => format!("\\operatorname{{{}}}({})", escape_math(name), operands.join(",")),
        }
    }
}
