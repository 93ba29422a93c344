//! An explanation as one page. The toggles are checkboxes that the style sheet reads.

use std::fmt;

use htmlize::escape_text;

use super::{Explanation, Row, format_pass, plot};
use crate::{HiddenText, Method};

const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<style>\n",
    include_str!("style.css"),
);

const MIN_FOLDED_BLOCKS: usize = 8;

pub(super) struct Html<'a>(pub &'a Explanation<'a>);

impl fmt::Display for Html<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explanation { title, properties, rows, hidden_texts } = self.0;
        let (title, counts) = (escape_text(title), self.0.count_by_pass());
        out.write_str(HEAD)?;
        for count in &counts {
            let (name, color) = (format_pass(count.pass), get_color(count.pass));
            writeln!(out, ".{name} {{ --pass: {color}; }}")?;
            writeln!(out, "body:has(#{name}:not(:checked)) main .{name} {{ display: none; }}")?;
        }
        writeln!(out, "</style>\n<title>Explained: {title}</title>")?;
        writeln!(out, "<header>\n<h1 dir=\"auto\">{title}</h1>\n<dl>")?;
        for (name, value) in properties {
            writeln!(out, "<dt>{name}</dt><dd>{}</dd>", escape_text(value))?;
        }
        writeln!(out, "</dl>\n</header>\n<nav>")?;
        for count in &counts {
            let (name, blocks, words) = (format_pass(count.pass), count.blocks, count.words);
            writeln!(
                out,
                "<label class=\"{name}\"><input type=\"checkbox\" id=\"{name}\" checked> {name} \
                 <b>{blocks}</b> <small>{words} words</small></label>"
            )?;
        }
        plot::write_plot(out, self.0)?;
        writeln!(out, "</nav>\n<main>")?;
        write_rows(out, rows)?;
        writeln!(out, "</main>")?;
        write_hidden_texts(out, hidden_texts)?;
        write!(out, "</html>")
    }
}

fn write_hidden_texts(out: &mut fmt::Formatter<'_>, hidden_texts: &[HiddenText]) -> fmt::Result {
    if hidden_texts.is_empty() {
        return Ok(());
    }
    writeln!(out, "<section>\n<h2>Text that is in no block</h2>\n<dl>")?;
    for HiddenText { text, reason, block } in hidden_texts {
        writeln!(
            out,
            "<dt>{reason}, at <a href=\"#b{block}\">block {block}</a></dt><dd dir=\"auto\">{}</dd>",
            escape_text(text)
        )?;
    }
    writeln!(out, "</dl>\n</section>")
}

/// Writes the rows, with each long run of removed blocks folded.
fn write_rows(out: &mut fmt::Formatter<'_>, rows: &[Row<'_>]) -> fmt::Result {
    let mut start = 0;
    for run in rows.chunk_by(|left, right| left.removal.is_some() == right.removal.is_some()) {
        let is_folded = run[0].removal.is_some() && run.len() >= MIN_FOLDED_BLOCKS;
        if is_folded {
            let mut passes: Vec<_> = run.iter().map(Row::pass).collect();
            passes.sort_unstable();
            passes.dedup();
            let passes = passes.into_iter().map(format_pass).collect::<Vec<_>>().join(", ");
            let words: usize = run.iter().map(|row| row.block.words()).sum();
            writeln!(
                out,
                "<details><summary>{} blocks with {words} words, removed by {passes}</summary>",
                run.len()
            )?;
        }
        (start..).zip(run).try_for_each(|(index, row)| write_row(out, index, row))?;
        if is_folded {
            writeln!(out, "</details>")?;
        }
        start += run.len();
    }
    Ok(())
}

fn write_row(out: &mut fmt::Formatter<'_>, index: usize, row: &Row<'_>) -> fmt::Result {
    let (name, kind) = (format_pass(row.pass()), row.block.kind());
    writeln!(
        out,
        "<div id=\"b{index}\" class=\"{name}\"><span>{index}</span>\
         <span title=\"the model's probability\">{}</span><span title=\"value\">{}</span>\
         <p class=\"{kind}\" dir=\"auto\">{}</p>\
         <aside><b>{name}</b> {}<small>{}</small><small>{kind} in {}</small></aside></div>",
        row.format_probability(),
        row.format_value(),
        escape_text(row.format_content()),
        escape_text(row.reason()),
        escape_text(row.format_rules()),
        escape_text(row.format_path()),
    )
}

/// Only kept blocks are green, and no pass is red, for readers with red-green color blindness.
fn get_color(pass: Option<Method>) -> &'static str {
    let Some(pass) = pass else { return "#14875a" };
    match pass {
        Method::Selector => "#5b5b66",
        Method::Custom => "#7a6a55",
        Method::Landmarks => "#3b6fd4",
        Method::Comments => "#8e4fc7",
        Method::MainLandmark => "#1b8fb3",
        Method::ArticleElement => "#5a5fb0",
        Method::ArticleBody => "#64809c",
        Method::SiteChrome => "#c2479b",
        Method::LinkDensity => "#9a7b12",
        Method::SentenceDensity => "#94623d",
        Method::ShortFragments => "#a3707e",
        Method::Boilerplate => "#b3541e",
        Method::Duplicates => "#7d6bd1",
        _ => "#d9730d",
    }
}
