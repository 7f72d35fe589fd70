//! Has a fork wait until no job could hold a lock.
//!
//! A pool of workers forks from a thread of its own, while another may be setting up a sound. The child
//! would inherit that job's locks, and nobody there would ever release them.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;

use pyo3::prelude::*;

/// They are counters, since a lock would bring its waiting threads into the child.
static BUSY: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);
const POLL: Duration = Duration::from_micros(200);

/// Holds forks off for as long as it lives.
pub struct Busy(());

impl Busy {
    pub fn begin() -> Self {
        loop {
            BUSY.fetch_add(1, SeqCst);
            if FORKING.load(SeqCst) == 0 {
                return Self(());
            }
            BUSY.fetch_sub(1, SeqCst);
            sleep(POLL);
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.fetch_sub(1, SeqCst);
    }
}

#[pyfunction]
pub fn before_fork(py: Python) {
    FORKING.fetch_add(1, SeqCst);
    while BUSY.load(SeqCst) > 0 {
        py.detach(|| sleep(POLL));
    }
}

#[pyfunction]
pub fn after_fork_in_parent() {
    FORKING.fetch_sub(1, SeqCst);
}

/// Without new `entropy`, the child would draw the same seeds as its siblings.
#[pyfunction]
pub fn after_fork_in_child(entropy: u64) {
    [&BUSY, &FORKING].into_iter().for_each(|count| count.store(0, SeqCst));
    fastrand::seed(entropy);
}
