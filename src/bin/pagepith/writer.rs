//! Writes and counts the results of a run, and closes the output however the run ends.

use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use pagepith::{ContentStatus, Extraction};

use crate::input::{InputError, Inputs, Origin};
use crate::output::{Output, is_broken_pipe};
use crate::report::{Report, print_message};
use crate::signal;

/// How long a signal waits for a write in progress, which blocks indefinitely on a full pipe.
const WRITE_TIMEOUT: Duration = Duration::from_secs(3);

pub struct PageOutput {
    pub status: ContentStatus,
    /// `None` if `--only-content` drops the page.
    pub content: Option<Vec<u8>>,
}

impl PageOutput {
    pub fn new(page: &Extraction, content: Vec<u8>) -> Self {
        Self { status: page.content_status(), content: Some(content) }
    }
}

struct State {
    /// `None` once it is closed.
    output: Option<Output>,
    report: Report,
}

pub struct Writer(Arc<Mutex<State>>);

impl Writer {
    pub fn start(output: Output, report: Report) -> Result<Self> {
        let state = Arc::new(Mutex::new(State { output: Some(output), report }));
        let shared_state = Arc::clone(&state);
        signal::install_handler(move || {
            let deadline = Instant::now() + WRITE_TIMEOUT;
            while Instant::now() < deadline {
                match shared_state.try_lock() {
                    Ok(mut state) => state.interrupt(),
                    Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
                    Err(TryLockError::Poisoned(_)) => break,
                }
            }
        })?;
        Ok(Self(state))
    }

    pub fn write(&self, origin: &Origin, result: Result<PageOutput, InputError>) -> Result<()> {
        let State { output, report } = &mut *self.lock();
        if let Ok(page) = &result {
            report.count_status(page.status, page.content.is_none());
        }
        let Some(result) = result.map(|page| page.content).transpose() else { return Ok(()) };
        if let Some(output) = output {
            output.write(origin, &result)?;
        }
        report.count(origin, &result);
        Ok(())
    }

    /// Closes the output after the pass that ended with `result`, and prints the last messages.
    /// `print_summary` is called only after a complete run.
    pub fn finish(
        self,
        result: Result<()>,
        inputs: &Inputs,
        print_summary: impl FnOnce(&Report),
    ) -> Result<ExitCode> {
        let State { output, report } = &mut *self.lock();
        report.progress_bar().finish_and_clear();
        let close_result = output.take().map_or(Ok(()), |output| output.close(result.is_ok()));
        let result = result.and(close_result);
        match &result {
            Ok(()) => print_summary(report),
            // The run may not have reached a missing input yet.
            Err(error) if is_broken_pipe(error) && !report.has_failures() => {
                for (origin, error) in inputs.list_unreadable() {
                    report.count(&origin, &Err::<(), _>(error));
                }
            }
            Err(_) => {}
        }
        report.print_integrity_warnings();
        match result {
            Err(error) if !is_broken_pipe(&error) => Err(error),
            _ => Ok(report.exit_code()),
        }
    }

    /// Does not return after a signal. Ctrl-C also kills the writer of an input pipe, and the
    /// resulting partial row or end of input must not be taken for the real one.
    fn lock(&self) -> MutexGuard<'_, State> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if signal::is_interrupted() {
            state.interrupt();
        }
        state
    }
}

impl State {
    fn interrupt(&mut self) -> ! {
        if let Some(output) = self.output.take() {
            self.report.print_interruption(output.is_resumable());
            if let Err(error) = output.close(false) {
                print_message(&format!("{error:#}"));
            }
            self.report.print_integrity_warnings();
        }
        signal::terminate()
    }
}
