//! Ends the framework's VST3 worker thread, which on Linux can take the host down.
//!
//! There, nice-plug 0.4 tells the editor of an automated parameter through a worker thread that all
//! instances share. If the editor is just opening, that thread panics, and the last instance to be
//! removed then aborts while joining it. Sough has no use for the thread: an open editor hears
//! through the host's run loop. So a stand-in instance, which is never dropped, keeps the thread
//! from being joined or replaced, and gives it one task that ends it.

use std::cell::Cell;
use std::sync::Once;
use std::sync::mpsc::{Sender, channel};

use nice_plug::prelude::*;
use nice_plug::wrapper::vst3::Wrapper;

use super::Adapter;

#[cfg(panic = "abort")]
compile_error!("the worker thread is ended by unwinding");

/// Its receiver learns when the thread is all but gone.
pub type LastTask = Sender<()>;

thread_local! {
    static IS_STAND_IN: Cell<bool> = const { Cell::new(false) };
    /// Dropped after the thread has unwound.
    static LAST_TASK: Cell<Option<LastTask>> = const { Cell::new(None) };
}

/// Call this as each instance is made, with that instance's `executor`.
pub fn retire<const EFFECT: bool>(executor: &AsyncExecutor<Adapter<EFFECT>>) {
    static RETIRED: [Once; 2] = [Once::new(), Once::new()];
    if IS_STAND_IN.take() {
        let (task, ended) = channel();
        executor.execute_background(task);
        // A host that only scans may unload the library at once.
        let _ = ended.recv();
    } else if cfg!(all(unix, not(target_os = "macos"))) {
        RETIRED[usize::from(EFFECT)].call_once(|| {
            IS_STAND_IN.set(true);
            std::mem::forget(Wrapper::<Adapter<EFFECT>>::new());
        });
    }
}

/// Unwinds without a panic's message.
pub fn end(task: LastTask) {
    LAST_TASK.set(Some(task));
    std::panic::resume_unwind(Box::new(()));
}
