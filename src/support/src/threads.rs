//! A parallel map on scoped threads. Unlike a pool's, they never outlive a plugin that is unloaded.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// How many threads a job may use.
#[derive(Clone, Copy, Debug)]
pub struct Threads(usize);

impl Threads {
    /// As many as were `asked` for, or else one for each core.
    pub fn new(asked: Option<NonZeroUsize>) -> Self {
        Self(asked.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from))
    }

    /// At least 1.
    pub fn count(self) -> usize {
        self.0
    }

    /// The result of `work` for each item, in their order. The caller's thread works too.
    pub fn map<T: Send, R: Send>(
        self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let mut slots: Vec<_> = items.into_iter().map(|item| (Some(item), None)).collect();
        let (threads, queue) = (self.0.min(slots.len()), Mutex::new(slots.iter_mut()));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        run(threads, &|| {
            while let Some((item, result)) = next() {
                *result = item.take().map(&work);
            }
        });
        slots.into_iter().filter_map(|(_, result)| result).collect()
    }
}

fn run(threads: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..threads {
            // The others do the share of one that the system refuses.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
