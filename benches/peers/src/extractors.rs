//! The extractors, and the timed call of each.

use std::{borrow::Cow, hint::black_box, panic};

use anyhow::Result;
use clap::ValueEnum;
use cpu_time::ThreadTime;
use dom_smoothie::{Config, Readability, TextMode};
use pagepith::Extractor;

use crate::python::Worker;

/// A page, decoded before timing starts.
pub struct Input<'a> {
    pub html: Cow<'a, str>,
    pub url: Option<&'a str>,
}

/// Seconds of thread CPU time, and the output unless extraction failed.
pub type TimedOutput = (f64, Option<String>);

pub type Runner = Box<dyn FnMut(&[Input]) -> Result<Vec<TimedOutput>>>;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ExtractorKind {
    /// `extract(html)?.markdown()`
    Pagepith,
    /// The same with the page's URL, so that links are resolved
    PagepithUrl,
    Resiliparse,
    Trafilatura,
    #[value(name = "dom_smoothie", alias = "dom-smoothie")]
    DomSmoothie,
    RsTrafilatura,
}

impl ExtractorKind {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no variant is skipped").get_name().to_owned()
    }

    pub fn is_pagepith(self) -> bool {
        matches!(self, Self::Pagepith | Self::PagepithUrl)
    }

    pub fn start(self) -> Result<Runner> {
        let extract: fn(&Input) -> Option<String> = match self {
            Self::Resiliparse | Self::Trafilatura => {
                let mut worker = Worker::start(&self.name())?;
                return Ok(Box::new(move |pages| worker.run(pages)));
            }
            Self::Pagepith => |page| Some(pagepith::extract(&page.html).ok()?.markdown()),
            Self::PagepithUrl => {
                |page| Some(Extractor::new().extract(&page.html, page.url).ok()?.markdown())
            }
            Self::DomSmoothie => run_dom_smoothie,
            Self::RsTrafilatura => run_rs_trafilatura,
        };
        Ok(Box::new(move |pages| {
            Ok(pages.iter().map(|page| time_extraction(extract, page)).collect())
        }))
    }
}

fn time_extraction(extract: fn(&Input) -> Option<String>, page: &Input) -> TimedOutput {
    let start = ThreadTime::now();
    let output = black_box(panic::catch_unwind(|| extract(black_box(page))));
    (start.elapsed().as_secs_f64(), output.ok().flatten())
}

fn run_dom_smoothie(page: &Input) -> Option<String> {
    // Its default text joins neighbouring paragraphs without a space, which would merge words.
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let article = Readability::new(&*page.html, page.url, Some(config)).ok()?.parse().ok()?;
    Some(article.text_content.to_string())
}

fn run_rs_trafilatura(page: &Input) -> Option<String> {
    let options = rs_trafilatura::Options { url: page.url.map(Into::into), ..Default::default() };
    Some(rs_trafilatura::extract_with_options(&page.html, &options).ok()?.content_text)
}
