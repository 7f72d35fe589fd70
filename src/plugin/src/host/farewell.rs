//! Waits for a thread of the framework's, which cannot be joined from here.
//!
//! A host may unload the library, or exit, as soon as a call into it has returned. A thread that is
//! still running its code would then crash.

use std::cell::Cell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// Whether the framework has the threads in question, as it does wherever it uses X11.
pub const IS_NEEDED: bool = cfg!(all(unix, not(target_os = "macos")));
/// A thread that is stuck must not hang the host too.
const PATIENCE: Duration = Duration::from_secs(5);

/// The thread's half.
pub struct Farewell {
    _sender: Sender<()>,
}

/// The half of whoever waits.
pub struct Wait(Receiver<()>);

pub fn pair() -> (Farewell, Wait) {
    let (_sender, receiver) = channel();
    (Farewell { _sender }, Wait(receiver))
}

impl Farewell {
    /// Keeps it until the present thread ends.
    pub fn say_at_thread_end(self) {
        thread_local!(static KEPT: Cell<Option<Farewell>> = const { Cell::new(None) });
        KEPT.set(Some(self));
    }
}

impl Wait {
    /// Returns once the other half has been dropped.
    pub fn finish(self) {
        let _ = self.0.recv_timeout(PATIENCE);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use super::*;

    #[test]
    fn the_wait_outlasts_all_that_the_thread_does() {
        let ((farewell, wait), done) = (pair(), Arc::new(AtomicBool::new(false)));
        let flag = done.clone();
        std::thread::spawn(move || {
            farewell.say_at_thread_end();
            std::thread::sleep(Duration::from_millis(50));
            flag.store(true, SeqCst);
        });
        wait.finish();
        assert!(done.load(SeqCst));
    }
}
