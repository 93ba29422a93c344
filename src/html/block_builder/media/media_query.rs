//! Evaluates media queries for a wide screen with a light color scheme.

const VIEWPORT_WIDTH_PIXELS: f32 = 1440.0;
const VIEWPORT_HEIGHT_PIXELS: f32 = 900.0;

/// Whether any query in the comma-separated `queries` matches. An unknown feature does not match.
pub(super) fn matches_viewport(queries: &str) -> bool {
    queries.to_ascii_lowercase().split(',').any(|query| {
        let query = query.trim().trim_start_matches("only ");
        let negated = query.strip_prefix("not ");
        let mut alternatives = negated.unwrap_or(query).split(" or ");
        alternatives.any(|it| it.split(" and").all(matches_condition)) != negated.is_some()
    })
}

fn matches_condition(condition: &str) -> bool {
    let condition = condition.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ')');
    let Some((feature, value)) = condition.split_once(':') else {
        return matches!(condition, "" | "all" | "screen" | "color" | "hover")
            || matches_range(condition).unwrap_or(false);
    };
    let (feature, value) = (feature.trim().trim_start_matches("-webkit-"), value.trim());
    let compare = |feature| evaluate_operand(feature)?.partial_cmp(&evaluate_operand(value)?);
    match feature.split_at_checked(4) {
        Some(("min-", feature)) => compare(feature).is_some_and(|order| order.is_ge()),
        Some(("max-", feature)) => compare(feature).is_some_and(|order| order.is_le()),
        _ => matches!(value, "light" | "landscape" | "no-preference" | "hover" | "fine"),
    }
}

/// Evaluates range syntax such as `400px < width <= 800px`. Returns `None` if it is invalid.
fn matches_range(range: &str) -> Option<bool> {
    let is_operator = |c: char| matches!(c, '<' | '>' | '=');
    let (left, mut rest) = range.split_at(range.find(is_operator)?);
    let (mut left, mut is_match) = (evaluate_operand(left)?, true);
    while !rest.is_empty() {
        let (operator, operands) = rest.split_at(rest.find(|c| !is_operator(c))?);
        let right;
        (right, rest) = operands.split_at(operands.find(is_operator).unwrap_or(operands.len()));
        let right = evaluate_operand(right)?;
        is_match &= (operator.contains('<') && left < right)
            || (operator.contains('>') && left > right)
            || (operator.contains('=') && left == right);
        left = right;
    }
    Some(is_match)
}

/// Returns the value of a feature name, a length in pixels, a resolution in dppx, or a ratio.
fn evaluate_operand(operand: &str) -> Option<f32> {
    let operand = operand.trim();
    let parse_number = |number: &str| number.trim().parse::<f32>().ok();
    match operand.trim_start_matches("device-") {
        "width" => Some(VIEWPORT_WIDTH_PIXELS),
        "height" => Some(VIEWPORT_HEIGHT_PIXELS),
        "aspect-ratio" => Some(VIEWPORT_WIDTH_PIXELS / VIEWPORT_HEIGHT_PIXELS),
        "resolution" | "pixel-ratio" => Some(1.0),
        _ => {
            if let Some((numerator, denominator)) = operand.split_once('/') {
                return Some(parse_number(numerator)? / parse_number(denominator)?);
            }
            let number = operand.trim_end_matches(char::is_alphabetic);
            let scale = match &operand[number.len()..] {
                "em" | "rem" => 16.0,
                "dpi" => 1.0 / 96.0,
                _ => 1.0,
            };
            Some(parse_number(number)? * scale)
        }
    }
}
