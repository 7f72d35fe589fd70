//! Work that takes too long for a frame, on a thread of its own.

use std::thread::{self, JoinHandle};

/// Dropping it waits for the thread, so that a host may unload the plugin.
pub struct Task<T>(Option<JoinHandle<Result<T, String>>>);

impl<T: Send + 'static> Task<T> {
    pub fn start(
        name: &str,
        work: impl FnOnce() -> Result<T, String> + Send + 'static,
    ) -> std::io::Result<Self> {
        Ok(Self(Some(thread::Builder::new().name(name.into()).spawn(work)?)))
    }

    /// Never waits.
    pub fn take_outcome(&mut self) -> Option<Result<T, String>> {
        let outcome = self.0.take_if(|thread| thread.is_finished())?.join();
        Some(outcome.unwrap_or_else(|_| Err("an internal error stopped the work".into())))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        // Nobody is left to read its outcome.
        let _ = self.0.take().map(JoinHandle::join);
    }
}
