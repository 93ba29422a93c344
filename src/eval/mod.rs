//! Scores extraction against a corpus, in aggregate, by page type and by language.
//!
//! [`Report::of`] scores an extractor on a [`Corpus`], and [`Report::new`] scores [`Prediction`]s
//! from anywhere. A [`Comparison`] pairs two reports, and a [`Study`] several. [`Floors`] and a
//! [`Summary`] detect regressions.
//!
//! ```
//! use pagepith::eval::{Comparison, Corpus, Measure, Report};
//! use pagepith::Extractor;
//!
//! let corpus = Corpus::load("fixtures/corpus")?;
//! let unselected = Report::of(&Extractor::new().main_content(false), &corpus);
//! let selected = Report::of(&Extractor::new(), &corpus);
//! assert!(selected.overall(Measure::Precision) > unselected.overall(Measure::Precision));
//! println!("{}", Comparison::new(&unselected, &selected)?);
//! # Ok::<(), pagepith::Error>(())
//! ```

mod bootstrap;
mod compare;
mod conventions;
mod corpus;
mod diff;
mod display;
mod experiment;
mod extraction;
mod files;
mod floors;
mod group;
mod language;
mod metric;
mod mix;
mod passages;
mod plot;
mod prediction;
mod records;
mod report;
mod run;
mod samples;
mod score;
mod site;
mod stability;
mod summary;
mod table;
mod text;

pub use bootstrap::{Estimate, Row};
pub use compare::{Comparison, Reversal};
pub use conventions::Omissions;
pub use corpus::{Corpus, Page, Reference};
pub use diff::{Gap, PageDiff};
pub use display::format_overview;
pub use experiment::Study;
pub use floors::Floors;
pub use group::Group;
pub use language::Language;
pub use metric::Measure;
pub use mix::Mix;
pub use prediction::Prediction;
pub use records::{PostFields, Ratio, RecordReference};
pub use report::{CalibrationBin, Report, Setup, Training};
pub use score::{PageScore, Snippets, Verdict};
pub use summary::Summary;
pub use text::{Overlap, Tokenizer, markdown_similarity, words};
