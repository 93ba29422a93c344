//! An explanation for a terminal, with a line for each block.

use std::fmt;

use super::{Explanation, Row, format_pass, sanitize_line};

pub(super) struct Text<'a>(pub &'a Explanation<'a>);

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explanation { title, properties, rows, hidden_texts } = self.0;
        writeln!(out, "{:8} {title}", "title")?;
        for (name, value) in properties {
            writeln!(out, "{name:8} {value}")?;
        }
        writeln!(out, "\n{:16} {:>6} {:>7}", "", "blocks", "words")?;
        for count in self.0.count_by_pass() {
            writeln!(out, "{:16} {:6} {:7}", format_pass(count.pass), count.blocks, count.words)?;
        }
        let width = rows.iter().map(|row| format_decision(row).len()).max().unwrap_or(0).max(8);
        write!(out, "\n  block  model   value  {:width$}  {:9}  text", "decision", "kind")?;
        for (index, row) in rows.iter().enumerate() {
            let line = format!(
                "{} {index:5} {:>6} {:>7}  {:width$}  {:9}  {}",
                if row.removal.is_none() { '+' } else { '-' },
                row.format_probability(),
                row.format_value(),
                format_decision(row),
                row.block.kind(),
                sanitize_line(&row.format_content(), 60),
            );
            write!(out, "\n{}", line.trim_end())?;
            let rules = row.format_rules();
            if !rules.is_empty() {
                write!(out, "\n{:26}{rules}", "")?;
            }
        }
        if !hidden_texts.is_empty() {
            write!(out, "\n\n  block  {:10}  text that is in no block", "reason")?;
        }
        for hidden in *hidden_texts {
            let text = sanitize_line(&hidden.text, 100);
            write!(out, "\n~ {:5}  {:10}  {text}", hidden.block, hidden.reason)?;
        }
        Ok(())
    }
}

fn format_decision(row: &Row<'_>) -> String {
    match row.reason().as_str() {
        "" => format_pass(row.pass()).to_owned(),
        reason => format!("{}: {reason}", format_pass(row.pass())),
    }
}
