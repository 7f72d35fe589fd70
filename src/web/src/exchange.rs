//! How the page talks to a module, whose root has the function `answer`. `player/wasm.ts` is the other side.
//!
//! A request is written where `request_buffer` says. `handle` answers it, and the answer lies at
//! `response_buffer`. That is too little to need generated glue.

#![allow(unsafe_code)]

use std::cell::RefCell;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static RESPONSE: RefCell<Vec<u8>> = RefCell::default();
}

#[cfg(target_arch = "wasm32")]
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Tells the page how much of a long request is done, from 0 to 1.
    pub safe fn report_progress(done: f32);
}

/// Outside a browser there is no page to tell.
#[cfg(not(target_arch = "wasm32"))]
pub fn report_progress(_: f32) {}

#[unsafe(no_mangle)]
extern "C" fn request_buffer(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// The length of the answer. If it is negative, the answer is a message that says what is wrong.
#[unsafe(no_mangle)]
extern "C" fn handle() -> isize {
    let answer = REQUEST.with_borrow(|request| crate::answer(request));
    let sign = if answer.is_ok() { 1 } else { -1 };
    RESPONSE.set(answer.unwrap_or_else(|error| error.to_string().into()));
    sign * RESPONSE.with_borrow(Vec::len) as isize
}

#[unsafe(no_mangle)]
extern "C" fn response_buffer() -> *const u8 {
    RESPONSE.with_borrow(|response| response.as_ptr())
}
