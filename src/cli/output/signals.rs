//! Removes unfinished files when a signal ends the process.

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files to remove. A signal waits for as long as this is held.
pub fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static WATCH: Once = Once::new();
    WATCH.call_once(watch_signals);
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the unfinished files, and keeps others from appearing until `exit` has run.
fn clean_up_and(exit: impl FnOnce()) {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        let _ = fs::remove_file(path);
    }
    exit();
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use std::io::IsTerminal;

    // Under `nohup`, which takes the terminal away, a hangup must stay ignored.
    let hangup = std::io::stderr().is_terminal().then_some(SIGHUP);
    let watched = [SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hangup);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else { return };
    std::thread::spawn(move || {
        // Once SIGXFSZ is caught, passing the file size limit is an ordinary write error.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            clean_up_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    });
}

#[cfg(windows)]
fn watch_signals() {
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::set_handler(|| clean_up_and(|| std::process::exit(INTERRUPTED)));
}
