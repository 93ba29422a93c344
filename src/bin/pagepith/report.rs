//! Diagnostics on standard error: progress, failures and the final summary.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use pagepith::ContentStatus;
use pagepith::archive::SkipReason;

use crate::input::{InputError, Origin};

const BAR_TEMPLATE: &str = "{prefix} {wide_bar} {bytes}/{total_bytes}, {msg}, {eta} left";
const SPINNER_TEMPLATE: &str = "{prefix} {spinner} {bytes}, {msg}, {elapsed}";

type StatusCounts = BTreeMap<ContentStatus, u64>;

#[derive(Default)]
struct Counts {
    pages: u64,
    /// The part of `pages` that is truncated.
    truncated: u64,
    /// The part of `pages` whose status is not `ok`.
    flagged: StatusCounts,
    /// The pages that `--only-content` dropped.
    dropped: StatusCounts,
    already_written: u64,
    other_languages: u64,
    failed: u64,
    skipped: HashMap<SkipReason, u64>,
}

pub struct Report {
    bar: ProgressBar,
    start_time: Instant,
    prints_failures: bool,
    counts: Counts,
    last_location: String,
    integrity_warnings: Vec<String>,
}

impl Report {
    /// The progress bar counts up to `total_bytes`, and is drawn only on a terminal.
    pub fn new(task: &'static str, total_bytes: Option<u64>, show_bar: bool) -> Self {
        let target =
            if show_bar { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let template = if total_bytes.is_some() { BAR_TEMPLATE } else { SPINNER_TEMPLATE };
        let bar = ProgressBar::with_draw_target(total_bytes, target)
            .with_style(ProgressStyle::with_template(template).expect("both templates are valid"))
            .with_finish(ProgressFinish::AndClear)
            .with_prefix(task)
            .with_message("0 pages");
        Self {
            bar,
            start_time: Instant::now(),
            prints_failures: true,
            counts: Counts::default(),
            last_location: String::new(),
            integrity_warnings: Vec::new(),
        }
    }

    /// Counts failures without printing them, because a later pass reads the same inputs.
    pub fn suppress_failures(self) -> Self {
        Self { prints_failures: false, ..self }
    }

    pub fn progress_bar(&self) -> ProgressBar {
        self.bar.clone()
    }

    pub fn page_count(&self) -> u64 {
        self.counts.pages
    }

    pub fn has_failures(&self) -> bool {
        self.counts.failed > 0
    }

    pub fn count<T>(&mut self, origin: &Origin, result: &Result<T, InputError>) {
        self.last_location.clone_from(&origin.location);
        match result {
            Ok(_) => {
                self.counts.pages += 1;
                self.counts.truncated += u64::from(origin.is_truncated);
                origin.warnings.iter().for_each(|warning| self.print_problem(origin, warning));
                if !self.bar.is_hidden() {
                    self.bar.set_message(format_page_count(self.counts.pages));
                }
            }
            Err(InputError::OtherLanguage) => self.counts.other_languages += 1,
            Err(InputError::AlreadyWritten) => self.counts.already_written += 1,
            Err(InputError::Skipped(reason)) => {
                *self.counts.skipped.entry(*reason).or_default() += 1
            }
            Err(InputError::Failed { message, integrity_warning }) => {
                self.counts.failed += 1;
                self.integrity_warnings.extend(integrity_warning.clone());
                self.print_problem(origin, message);
            }
        }
    }

    pub fn count_status(&mut self, status: ContentStatus, is_dropped: bool) {
        if status != ContentStatus::Ok {
            let Counts { flagged, dropped, .. } = &mut self.counts;
            *if is_dropped { dropped } else { flagged }.entry(status).or_default() += 1;
        }
    }

    fn print_problem(&self, origin: &Origin, message: &str) {
        if self.prints_failures {
            let url = origin.url.as_ref().map(|url| format!(" ({url})")).unwrap_or_default();
            self.bar.suspend(|| print_message(&format!("{}{url}: {message}", origin.location)));
        }
    }

    /// Prints the summary, unless the input was a single, complete page with content.
    pub fn print_summary(&self) {
        self.bar.finish_and_clear();
        let Counts { pages, truncated, already_written, other_languages, failed, skipped, .. } =
            &self.counts;
        if pages + failed != 1
            || truncated + already_written + other_languages > 0
            || !(skipped.is_empty()
                && self.counts.flagged.is_empty()
                && self.counts.dropped.is_empty())
        {
            print_message(&self.format_summary());
        }
    }

    pub fn print_interruption(&self, is_resumable: bool) {
        self.bar.finish_and_clear();
        let position = match self.last_location.as_str() {
            "" => "before the first page".to_owned(),
            location => format!("after {location}"),
        };
        print_message(&format!("interrupted {position}: {}", self.format_summary()));
        if is_resumable {
            print_message("to continue, repeat the command with --resume");
        }
    }

    /// Names the files whose rows were written before their compression proved to be corrupt.
    pub fn print_integrity_warnings(&self) {
        self.integrity_warnings.iter().for_each(|warning| print_message(warning));
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.has_failures() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }

    fn format_summary(&self) -> String {
        let Counts { pages, truncated, already_written, other_languages, failed, skipped, .. } =
            &self.counts;
        let [not_html, http_status, revisits, other_records] = [
            SkipReason::NotHtml,
            SkipReason::HttpStatus,
            SkipReason::Revisit,
            SkipReason::OtherRecord,
        ]
        .map(|reason| skipped.get(&reason).copied().unwrap_or(0));
        let format_nonzero = |count: u64, label: &str| match count {
            0 => String::new(),
            _ => format!(", {count} {label}"),
        };
        let seconds = self.start_time.elapsed().as_secs_f64();
        let rate = *pages as f64 / seconds;
        let skipped_count = not_html + http_status + revisits;
        let mut summary =
            format!("{} in {seconds:.1} s ({rate:.0} a second)", format_page_count(*pages));
        summary += &format_nonzero(*truncated, "truncated");
        summary += &format_statuses(&self.counts.flagged, "flagged");
        summary += &format_statuses(&self.counts.dropped, "dropped for no content");
        summary += &format_nonzero(*already_written, "already written");
        summary += &format_nonzero(*other_languages, "in other languages");
        summary += &format!(", {failed} failed, {skipped_count} skipped");
        if skipped_count > 0 {
            let revisits = format_nonzero(revisits, "revisits");
            summary += &format!(
                " ({not_html} not HTML, {http_status} redirects or HTTP errors{revisits})"
            );
        }
        summary + &format_nonzero(other_records, "other records")
    }
}

/// For example `, 3 flagged (2 not-found, 1 paywall)`. Empty if `counts` is.
fn format_statuses(counts: &StatusCounts, label: &str) -> String {
    let parts: Vec<_> = counts.iter().map(|(status, count)| format!("{count} {status}")).collect();
    match counts.values().sum::<u64>() {
        0 => String::new(),
        total => format!(", {total} {label} ({})", parts.join(", ")),
    }
}

pub fn format_page_count(count: u64) -> String {
    format!("{count} page{}", if count == 1 { "" } else { "s" })
}

/// Prints a line on standard error.
pub fn print_message(message: &str) {
    // A failure to write to standard error cannot be reported.
    let _ = writeln!(io::stderr(), "pagepith: {}", escape_control_characters(message));
}

/// Escapes untrusted text, so that it cannot inject terminal control sequences.
pub fn escape_control_characters(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect()
}
