//! A parallel map over a stream, with ordered results and bounded memory.
//!
//! There is no dedicated reader or writer thread: each worker writes, inflates ahead of the reader,
//! reads or processes, in that priority. A run with one thread therefore uses one core, and workers
//! never wait for a descheduled reader. Library implementations such as pariter bound the number of
//! items in flight, but not their size.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use pagepith::archive::InflateQueue;

/// Limits on items that are read but not yet written.
const MAX_ITEMS_PER_THREAD: usize = 64;
const MAX_BYTES_PER_THREAD: usize = 16 << 20;

/// Items queued for each additional thread, so that it rarely blocks on the reader.
const READ_AHEAD_ITEMS: usize = 4;

/// One reader cannot consume the output of more inflating threads.
const MAX_INFLATE_JOBS: usize = 32;

/// Creates the queue for the reader of [`run`]. A single thread gains nothing from reading ahead.
pub fn create_inflate_queue(thread_count: NonZeroUsize) -> InflateQueue {
    InflateQueue::new(match thread_count.get() {
        1 => 0,
        count => (count + 1).min(MAX_INFLATE_JOBS),
    })
}

/// Calls `process` on each of `items`, which are paired with their size in bytes, and `write` on
/// the results in order. Stops at the first error of `write`. Reading `items` may add jobs to
/// `inflate_queue`.
pub fn run<T: Send, R: Send, E: Send>(
    thread_count: NonZeroUsize,
    inflate_queue: &InflateQueue,
    items: impl Iterator<Item = (T, usize)> + Send,
    process: impl Fn(T, Turn<'_>) -> R + Sync,
    write: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let pipeline = Pipeline {
        thread_count: thread_count.get(),
        inflate_queue: inflate_queue.clone(),
        state: Monitor::new(State {
            reader: Some(items),
            writer: Some(write),
            pending_items: VecDeque::new(),
            completed_results: BTreeMap::new(),
            read_count: 0,
            written_count: 0,
            bytes_in_flight: 0,
            is_input_exhausted: false,
            is_stopped: false,
        }),
        turns: Monitor::default(),
    };
    thread::scope(|scope| {
        let run_worker = || pipeline.run_worker(&process);
        // If spawning fails, the threads that exist process all items.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, run_worker).ok();
        let workers: Vec<_> = (1..thread_count.get()).map_while(spawn).collect();
        let result = run_worker();
        let join = |worker: thread::ScopedJoinHandle<'_, _>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        workers.into_iter().map(join).fold(result, Result::and)
    })
}

struct Pipeline<I, W, T, R> {
    thread_count: usize,
    inflate_queue: InflateQueue,
    state: Monitor<State<I, W, T, R>>,
    turns: Monitor<Turns>,
}

struct State<I, W, T, R> {
    /// `reader` and `writer` are `None` while a worker uses them.
    reader: Option<I>,
    writer: Option<W>,
    /// `(index, item, size in bytes)`. `completed_results` has the same index and size.
    pending_items: VecDeque<(usize, T, usize)>,
    completed_results: BTreeMap<usize, (R, usize)>,
    read_count: usize,
    written_count: usize,
    /// The total size of the items that are read but not yet written.
    bytes_in_flight: usize,
    is_input_exhausted: bool,
    is_stopped: bool,
}

impl<I, W, T, R, E> Pipeline<I, W, T, R>
where
    I: Iterator<Item = (T, usize)>,
    W: FnMut(R) -> Result<(), E>,
{
    fn run_worker(&self, process: &impl Fn(T, Turn<'_>) -> R) -> Result<(), E> {
        // Wakes the other workers on every exit: completion, error or panic.
        let _stop_guard = OnDrop(|| self.state.update(|state| state.is_stopped = true));
        loop {
            let mut state = self.state.wait_until(|state| {
                state.is_finished()
                    || state.can_write()
                    || !self.inflate_queue.is_empty()
                    || self.can_read(state)
                    || state.can_process()
            });
            if state.is_finished() {
                return Ok(());
            } else if state.can_write() {
                let (Some(mut write), Some((_, (result, size)))) =
                    (state.writer.take(), state.completed_results.pop_first())
                else {
                    continue;
                };
                drop(state);
                write(result)?;
                self.state.update(|state| state.complete_write(write, size));
            } else if !self.inflate_queue.is_empty() {
                drop(state);
                self.inflate_queue.run_job();
            } else if self.can_read(&state) {
                let Some(mut reader) = state.reader.take() else { continue };
                drop(state);
                let item = reader.next();
                self.state.update(|state| state.complete_read(reader, item));
            } else if let Some((index, item, size)) = state.pending_items.pop_front() {
                drop(state);
                let result = process(item, Turn { turns: &self.turns, index });
                self.state
                    .update(|state| drop(state.completed_results.insert(index, (result, size))));
            }
        }
    }

    fn can_read(&self, state: &State<I, W, T, R>) -> bool {
        state.reader.is_some()
            && state.pending_items.len() <= READ_AHEAD_ITEMS * (self.thread_count - 1)
            && state.read_count - state.written_count < MAX_ITEMS_PER_THREAD * self.thread_count
            && state.bytes_in_flight < MAX_BYTES_PER_THREAD.saturating_mul(self.thread_count)
    }
}

impl<I, W, T, R> State<I, W, T, R> {
    fn is_finished(&self) -> bool {
        self.is_stopped || (self.is_input_exhausted && self.written_count == self.read_count)
    }

    fn can_write(&self) -> bool {
        self.writer.is_some() && self.completed_results.contains_key(&self.written_count)
    }

    fn can_process(&self) -> bool {
        !self.pending_items.is_empty()
    }

    fn complete_write(&mut self, writer: W, size: usize) {
        self.writer = Some(writer);
        self.written_count += 1;
        self.bytes_in_flight -= size;
    }

    fn complete_read(&mut self, reader: I, item: Option<(T, usize)>) {
        let Some((item, size)) = item else {
            self.is_input_exhausted = true;
            return;
        };
        self.reader = Some(reader);
        self.pending_items.push_back((self.read_count, item, size));
        self.read_count += 1;
        self.bytes_in_flight += size;
    }
}

/// An item's position in the input order, for a step that depends on the preceding items.
pub struct Turn<'a> {
    turns: &'a Monitor<Turns>,
    index: usize,
}

#[derive(Default)]
struct Turns {
    next: usize,
    /// Indices after `next` whose `Turn` is already dropped.
    completed: BTreeSet<usize>,
}

impl Turn<'_> {
    /// Runs `step` after the `Turn` of every preceding item is consumed or dropped.
    pub fn run_in_order<T>(self, step: impl FnOnce() -> T) -> T {
        drop(self.turns.wait_until(|turns| turns.next == self.index));
        step()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.turns.update(|turns| {
            turns.completed.insert(self.index);
            while turns.completed.remove(&turns.next) {
                turns.next += 1;
            }
        });
    }
}

/// A mutex paired with a condition variable.
#[derive(Default)]
struct Monitor<T> {
    value: Mutex<T>,
    changed: Condvar,
}

impl<T> Monitor<T> {
    fn new(value: T) -> Self {
        Self { value: Mutex::new(value), changed: Condvar::new() }
    }

    fn wait_until(&self, is_ready: impl Fn(&T) -> bool) -> MutexGuard<'_, T> {
        let value = self.value.lock().unwrap_or_else(PoisonError::into_inner);
        let value = self.changed.wait_while(value, |value| !is_ready(value));
        value.unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, mutate: impl FnOnce(&mut T)) {
        mutate(&mut self.wait_until(|_| true));
        self.changed.notify_all();
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    const THREAD_COUNT: NonZeroUsize = NonZeroUsize::new(4).unwrap();

    #[test]
    fn results_and_ordered_steps_follow_input_order() {
        let (turns, mut results) = (Mutex::new(Vec::new()), Vec::new());
        let process = |item: usize, turn: Turn<'_>| {
            (0..item % 7).for_each(|_| thread::yield_now());
            if item.is_multiple_of(3) {
                turn.run_in_order(|| turns.lock().unwrap().push(item));
            }
            item
        };
        let write = |item| -> Result<(), ()> {
            results.push(item);
            Ok(())
        };
        run(THREAD_COUNT, &InflateQueue::new(0), (0..2000).map(|item| (item, 1)), process, write)
            .unwrap();
        assert!(results.into_iter().eq(0..2000));
        assert!(turns.into_inner().unwrap().into_iter().eq((0..2000).step_by(3)));
    }

    #[test]
    fn read_ahead_is_bounded_and_a_write_error_stops_the_run() {
        let read = AtomicUsize::new(0);
        let items = std::iter::repeat_with(|| (read.fetch_add(1, SeqCst), MAX_BYTES_PER_THREAD));
        let write = |item: usize| {
            thread::yield_now();
            assert!(read.load(SeqCst) <= item + THREAD_COUNT.get());
            if item == 500 { Err("full") } else { Ok(()) }
        };
        assert_eq!(
            run(THREAD_COUNT, &InflateQueue::new(0), items, |item, _| item, write),
            Err("full")
        );
    }
}
