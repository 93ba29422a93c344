//! One block of an explanation, with its entries from the log.

use std::borrow::Cow;

use super::sanitize_line;
use crate::document::{AttributeKind, Container};
use crate::select::{Event, LogEntry};
use crate::{Block, Extraction, Method, Removal};

/// The caller chooses the names of its functions, which are also their reasons.
const MAX_NAME_CHARS: usize = 100;

pub(super) struct Row<'a> {
    pub block: &'a Block,
    pub removal: Option<Removal>,
    pub value: Option<f32>,
    probability: Option<f32>,
    is_title: bool,
    log: Vec<LogEntry>,
}

pub(super) fn build_rows(page: &Extraction) -> Vec<Row<'_>> {
    let selection = page.selection();
    let build_row = |(index, block)| Row {
        block,
        removal: None,
        value: selection.values[index],
        probability: selection.probabilities[index],
        is_title: selection.title_block == Some(index),
        log: Vec::new(),
    };
    let mut rows: Vec<Row<'_>> =
        page.document().blocks().iter().enumerate().map(build_row).collect();
    selection.removals.iter().for_each(|removal| rows[removal.block].removal = Some(*removal));
    selection.log.iter().for_each(|entry| rows[entry.block as usize].log.push(*entry));
    rows
}

impl Row<'_> {
    /// The pass that removed the block.
    pub fn pass(&self) -> Option<Method> {
        self.removal.map(|removal| removal.method)
    }

    pub fn reason(&self) -> String {
        let reason = match self.removal {
            Some(removal) => removal.reason,
            None if self.is_title => "the title",
            None => "",
        };
        sanitize_line(reason, MAX_NAME_CHARS)
    }

    pub fn format_value(&self) -> String {
        self.value.map(|value| format!("{value:+.1}")).unwrap_or_default()
    }

    pub fn format_probability(&self) -> String {
        self.probability.map(|probability| format!("{probability:.2}")).unwrap_or_default()
    }

    /// Every rule that changed the block, in order. A final removal by a pass itself is omitted,
    /// because [`pass`](Self::pass) and [`reason`](Self::reason) state it.
    pub fn format_rules(&self) -> String {
        let rules = self.log.iter().filter_map(|&LogEntry { rule, event, .. }| match event {
            Event::Removed(_) if self.pass() == Some(rule) => None,
            Event::Removed(_) => Some(format!("removed by {rule}")),
            Event::Protected(name) => {
                Some(format!("kept by {}", sanitize_line(name, MAX_NAME_CHARS)))
            }
            Event::Restored if matches!(rule, Method::Protect | Method::Custom) => None,
            Event::Restored => Some(format!("restored by {rule}")),
            Event::Adjusted(probability) => Some(format!("{probability:.2} by {rule}")),
        });
        rules.collect::<Vec<_>>().join(", ")
    }

    /// The block's text, or else the descriptions or URLs of its images and embeds.
    pub fn format_content(&self) -> Cow<'_, str> {
        if !self.block.text().is_empty() {
            return self.block.text().into();
        }
        let strings = &self.block.store.strings;
        let labels = self.block.span_records().iter().map(|span| {
            let label = if span.alt.range().is_empty() { span.url } else { span.alt };
            format!("[{}]", sanitize_line(&strings[label.range()], 100))
        });
        labels.collect::<Vec<_>>().join(" ").into()
    }

    /// The three innermost elements around the block, as a CSS selector.
    pub fn format_path(&self) -> String {
        let store = &self.block.store;
        let format_element = |(_, container): (u32, &Container)| {
            let get_first =
                |kind| store.attributes.text(container.attribute(kind)).split_whitespace().next();
            let id = get_first(AttributeKind::Id).map(|id| ("#", id));
            let class = get_first(AttributeKind::Class).map(|class| (".", class));
            let (prefix, name) = id.or(class).unwrap_or_default();
            format!(
                "{}{prefix}{}",
                sanitize_line(store.tag_name(container), 30),
                sanitize_line(name, 30)
            )
        };
        let ancestors = store.ancestors(self.block.record().container);
        let mut elements: Vec<_> = ancestors.take(3).map(format_element).collect();
        elements.reverse();
        elements.join(" > ")
    }
}
