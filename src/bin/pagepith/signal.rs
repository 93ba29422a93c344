//! Runs a cleanup before SIGINT or SIGTERM ends the process.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The handler only sets a flag, which is all that Windows supports, and a thread polls it.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The number of the last signal received, or 0.
static SIGNAL: AtomicUsize = AtomicUsize::new(0);

/// On a signal, calls `cleanup` on another thread, which the others cannot delay by blocking on
/// input, and then terminates the process.
pub fn install_handler(cleanup: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let watcher = thread::Builder::new().spawn(|| {
        while !is_interrupted() {
            thread::sleep(POLL_INTERVAL);
        }
        cleanup();
        terminate()
    });
    // Without the thread, the default handlers must remain.
    if watcher.is_ok() {
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, &SIGNAL, signal as usize)?;
        }
    }
    Ok(())
}

pub fn is_interrupted() -> bool {
    SIGNAL.load(SeqCst) != 0
}

/// Raises the signal again with its default action, so that a calling shell script also stops.
pub fn terminate() -> ! {
    let signal = SIGNAL.load(SeqCst) as i32;
    // This returns only on failure, and the exit status below is then the shell's equivalent.
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(128 + signal)
}
