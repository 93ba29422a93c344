//! One pass over the inputs: parses and processes every page, and writes the results in order.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use anyhow::Result;
use indicatif::ProgressBar;
use pagepith::{Document, Extractor};

use crate::input::{Entry, InputError, Inputs, Origin};
use crate::pipeline::{self, Turn};
use crate::resume::CompletedEntries;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct BatchArgs {
    /// How many threads to use; 0 for one on each core. The output is the same for any number
    #[arg(long, short = 'j', value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    /// Print no progress and no summary, only failures
    #[arg(long, short)]
    pub quiet: bool,
}

pub struct Batch<'a> {
    pub inputs: &'a Inputs,
    pub extractor: &'a Extractor,
    pub args: BatchArgs,
}

/// The part of the inputs that an interrupted run has written.
#[derive(Default)]
pub struct Resumption {
    pub completed: CompletedEntries,
    /// Whether `process` is also called for those pages, to restore state that depends on them.
    pub replays_pages: bool,
}

impl Batch<'_> {
    /// Calls `process` for each page on any thread, and `write` for each result in input order.
    pub fn for_each<R: Send>(
        &self,
        progress_bar: &ProgressBar,
        mut resumption: Resumption,
        process: impl Fn(&Origin, Document, Turn<'_>) -> Result<R, InputError> + Sync,
        mut write: impl FnMut(&Origin, Result<R, InputError>) -> Result<()> + Send,
    ) -> Result<()> {
        progress_bar.reset_elapsed();
        let queue = pipeline::create_inflate_queue(self.thread_count());
        let entries = self.inputs.entries(progress_bar, &queue).map(|mut entry| {
            resumption.completed.match_entry(&mut entry, resumption.replays_pages);
            let size = entry.buffered_bytes();
            (entry, size)
        });
        let process = |Entry { mut origin, payload }, turn: Turn<'_>| {
            // A panic on one page must not abort the batch.
            let result = catch_unwind(AssertUnwindSafe(|| {
                let document =
                    payload.parse(&mut origin, self.extractor, self.inputs.max_bytes())?;
                process(&origin, document, turn)
            }));
            origin.strip_credentials();
            let report_panic = |_| Err(InputError::failed("internal error; please report it"));
            (origin, result.unwrap_or_else(report_panic))
        };
        pipeline::run(self.thread_count(), &queue, entries, process, |(origin, result)| {
            write(&origin, result)
        })
    }

    fn thread_count(&self) -> NonZeroUsize {
        let core_count = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        NonZeroUsize::new(self.args.threads.into()).unwrap_or_else(core_count)
    }
}
