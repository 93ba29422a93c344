//! List item markers: numbers, counter styles and task states.

use super::element::{Element, find_first_text, iterate_next_siblings};
use super::fallback::Visibility;
use super::style::parse_style_hints;
use super::{BlockBuilder, Mode};
use crate::document::{Hints, ListMarker, Numbering, Tag};
use crate::html::attr::Attr;
use crate::html::parse_class_hints;
use crate::html::parser::Node;

impl<'t> BlockBuilder<'t> {
    /// Opens `list`. The marker of its frame is that of its next item.
    pub(super) fn open_list(&mut self, list: &Element<'t>) {
        self.context.list_frame_index = self.block_frame_index;
        let numbering = parse_numbering(list);
        if list.tag == Tag::Ol || numbering.is_some() {
            let (number, numbering) =
                (Some(compute_start_number(list)), numbering.unwrap_or_default());
            self.top_frame_mut().marker = ListMarker { number, numbering, checked: None };
        }
    }

    pub(super) fn assign_item_marker(&mut self, item: &Element<'t>) {
        let list = &mut self.stack[self.context.list_frame_index as usize];
        if list.element.attribute_matches(Attr::Style, hides_markers)
            && let Some(marker) = parse_typed_marker(item.node)
        {
            return self.top_frame_mut().marker = marker;
        }
        let Some(next_number) = list.marker.number else { return };
        let number = item.parse_integer_attribute(Attr::Value).unwrap_or(next_number);
        let step = if list.element.has_attribute(Attr::Reversed) { -1 } else { 1 };
        if !item.is_hidden() || self.context.visibility == Visibility::Visible {
            list.marker.number = Some(number.saturating_add_signed(step));
        }
        let numbering = parse_numbering(item).unwrap_or(list.marker.numbering);
        self.top_frame_mut().marker = ListMarker { number: Some(number), numbering, checked: None };
    }

    /// Makes the current list item a task if `input` is a checkbox at its start.
    pub(super) fn detect_task(&mut self, input: Node<'t>) {
        if self.context.mode != Mode::Flow
            || self.buffer.has_text(&self.output.store)
            || !input.attr(Attr::Type).is_some_and(|kind| kind.eq_ignore_ascii_case("checkbox"))
        {
            return;
        }
        let has_task_class = |node: Node<'_>| {
            let is_task = |class: &str| class.contains("task") || class.contains("todo");
            node.attr(Attr::Class).is_some_and(|class| is_task(super::truncate_attribute(&class)))
        };
        let mut frames = self.stack.iter_mut().rev().take(4);
        let Some(item) = frames.find(|frame| frame.element.tag == Tag::Li) else { return };
        // The state of a form field, such as a filter, is not content.
        let is_form_field = [Attr::Name, Attr::Id, Attr::Value, Attr::Class]
            .into_iter()
            .any(|attr| input.has(attr))
            && !input.has(Attr::Disabled)
            && !has_task_class(input)
            && !has_task_class(item.element.node);
        let is_toggle =
            !has_task_class(item.element.node) && !has_task_class(input) && is_toggle(input);
        if item.container.is_none() && !is_form_field && !is_toggle {
            item.marker.checked = Some(input.has(Attr::Checked));
        }
    }
}

/// Whether the checkbox `input` only holds the state of a panel that CSS shows and hides.
fn is_toggle(input: Node<'_>) -> bool {
    let style_hints =
        parse_style_hints(super::truncate_attribute(&input.attr(Attr::Style).unwrap_or_default()));
    let toggle_hints = Hints::HIDDEN | Hints::OFFSCREEN | Hints::COLLAPSED | Hints::MENU;
    let is_toggle_attribute =
        |name: &str| matches!(name, "hidden" | "aria-controls" | "aria-expanded" | "aria-haspopup");
    let has_sibling = |tags: &[Tag]| {
        iterate_next_siblings(input).filter_map(Node::tag).any(|tag| tags.contains(&tag))
    };
    let panel_tags = [Tag::Ul, Tag::Ol, Tag::Div, Tag::Nav, Tag::Section, Tag::P];
    (style_hints | parse_class_hints(input)).intersects(toggle_hints)
        || input.all_attributes().any(|(name, _)| is_toggle_attribute(&name))
        || (!input.has(Attr::Disabled) && has_sibling(&[Tag::Label]) && has_sibling(&panel_tags))
}

/// Yields the keywords of the `list-style` or `list-style-type` declaration in `style`.
fn iterate_list_style(style: &str) -> impl Iterator<Item = &str> {
    let declaration =
        super::truncate_attribute(style).split_once("list-style").unwrap_or_default().1;
    declaration.split(';').take(1).flat_map(|declaration| declaration.split([':', ' ']))
}

fn hides_markers(style: &str) -> bool {
    iterate_list_style(style).any(|keyword| keyword == "none")
}

/// If the text of `item` starts with a label such as `3.`, `(b)` or `2.1`, returns the marker that
/// adds nothing to that label.
fn parse_typed_marker(item: Node<'_>) -> Option<ListMarker> {
    let label =
        find_first_text(item)?.split_whitespace().next().filter(|label| label.len() <= 8)?;
    let is_label = label.ends_with(')')
        || (label.len() == 2 && label.ends_with('.'))
        || (label.contains('.') && label.starts_with(|c: char| c.is_ascii_digit()));
    let number = label.strip_suffix(['.', ')']).and_then(|digits| digits.parse().ok());
    is_label.then(|| ListMarker { number, ..ListMarker::default() })
}

/// Returns the counter style that the inline style or the `type` of `element` sets, if any.
#[inline]
fn parse_numbering(element: &Element<'_>) -> Option<Numbering> {
    let get_attribute = |attr| element.has_attribute(attr).then(|| element.node.attr(attr))?;
    let from_style = get_attribute(Attr::Style).and_then(|style| {
        iterate_list_style(&style).find_map(|keyword| match keyword {
            "decimal" => Some(Numbering::Decimal),
            "lower-alpha" | "lower-latin" => Some(Numbering::LowerAlpha),
            "upper-alpha" | "upper-latin" => Some(Numbering::UpperAlpha),
            "lower-roman" => Some(Numbering::LowerRoman),
            "upper-roman" => Some(Numbering::UpperRoman),
            _ => None,
        })
    });
    from_style.or_else(|| Numbering::from_name(&get_attribute(Attr::Type)?))
}

fn compute_start_number(list: &Element<'_>) -> u32 {
    let count_items =
        || list.node.children().filter(|child| child.tag() == Some(Tag::Li)).count() as u32;
    list.parse_integer_attribute(Attr::Start)
        .unwrap_or_else(|| if list.has_attribute(Attr::Reversed) { count_items() } else { 1 })
}
