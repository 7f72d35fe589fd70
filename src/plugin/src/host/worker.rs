//! Ends the framework's VST3 worker thread, which on Linux can take the host down.
//!
//! There, nice-plug 0.4 tells the editor of an automated parameter through a worker thread that all
//! instances share. If the editor is just opening, that thread panics, and the last instance to be
//! removed then aborts while joining it. Sough has no use for the thread: an open editor hears
//! through the host's run loop. So a stand-in instance, which is never dropped, keeps the thread
//! from being joined or replaced, and gives it one task that ends it.

use std::cell::Cell;
use std::sync::Once;

use nice_plug::prelude::*;
use nice_plug::wrapper::vst3::Wrapper;

use super::Adapter;
use super::farewell::{self, Farewell};

#[cfg(panic = "abort")]
compile_error!("the worker thread is ended by unwinding");

thread_local! {
    static IS_STAND_IN: Cell<bool> = const { Cell::new(false) };

}

/// Call this as each instance is made, with that instance's `executor`.
pub fn retire<const EFFECT: bool>(executor: &AsyncExecutor<Adapter<EFFECT>>) {
    static RETIRED: [Once; 2] = [Once::new(), Once::new()];
    if IS_STAND_IN.take() {
        let (farewell, wait) = farewell::pair();
        executor.execute_background(farewell);
        wait.finish();
    } else if farewell::IS_NEEDED {
        RETIRED[usize::from(EFFECT)].call_once(|| {
            IS_STAND_IN.set(true);
            std::mem::forget(Wrapper::<Adapter<EFFECT>>::new());
        });
    }
}

/// Unwinds without a panic's message.
pub fn end(farewell: Farewell) {
    farewell.say_at_thread_end();
    std::panic::resume_unwind(Box::new(()));
}
