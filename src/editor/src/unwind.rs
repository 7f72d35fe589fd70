//! Stops a panic where a host or the window system has called us. Beyond that point it would abort
//! the whole program, and a musician's unsaved work with it.

use std::panic::{AssertUnwindSafe, catch_unwind};

#[cfg(panic = "abort")]
compile_error!("a panic must unwind, so that it can be kept from the host");

/// The result of `work`, unless it has panicked.
pub fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
