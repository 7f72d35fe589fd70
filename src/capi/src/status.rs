//! Errors as codes with a message, and the checks of what C passes in.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What became of a call.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoughStatus {
    /// It worked.
    Ok = 0,
    /// A pointer is null, text is not UTF-8, or a number is out of range.
    InvalidArgument = 1,
    /// No preset or parameter has this name.
    NotFound = 2,
    /// A preset's text or a typed value cannot be read.
    InvalidText = 3,
    /// A fault in Sough. Free the engine.
    InternalError = 4,
}

const MESSAGE_BYTES: usize = 512;

thread_local! {
    /// Of a fixed size, so that failing on an audio thread allocates nothing.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Why this thread's last failed call failed. The text lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn sough_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

impl SoughStatus {
    /// Leaves the message for `sough_last_error`, cut off between two characters if it is too long.
    pub(crate) fn because(self, message: impl Display) -> Self {
        let mut bytes = [0; MESSAGE_BYTES];
        let _ = write!(&mut bytes[..MESSAGE_BYTES - 1], "{message}");
        let whole = bytes.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
        bytes[whole..].fill(0);
        MESSAGE.set(bytes);
        self
    }
}

pub(crate) type Outcome<T = ()> = Result<T, SoughStatus>;

/// Runs a call from C, into which no panic may cross.
pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> SoughStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(outcome) => outcome.err().unwrap_or(SoughStatus::Ok),
        Err(_) => SoughStatus::InternalError.because("Sough has failed inside"),
    }
}

pub(crate) fn require(holds: bool, message: impl Display) -> Outcome {
    if holds { Ok(()) } else { Err(SoughStatus::InvalidArgument.because(message)) }
}

/// The argument called `name`, unless it is null.
pub(crate) unsafe fn place<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    Ok(&mut unsafe { slice_mut(pointer, 1, name) }?[0])
}

/// An empty one may be null.
pub(crate) unsafe fn slice_mut<'a, T>(
    to: *mut T,
    count: usize,
    name: &str,
) -> Outcome<&'a mut [T]> {
    require(!to.is_null() || count == 0, format_args!("`{name}` is null"))?;
    Ok(if count == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(to, count) } })
}

pub(crate) unsafe fn slice<'a, T>(from: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    require(!from.is_null() || count == 0, format_args!("`{name}` is null"))?;
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(from, count) } })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    require(!pointer.is_null(), format_args!("`{name}` is null"))?;
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| SoughStatus::InvalidArgument.because(format_args!("`{name}` is not UTF-8")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> &'static str {
        unsafe { CStr::from_ptr(sough_last_error()) }.to_str().unwrap()
    }

    #[test]
    fn a_panic_becomes_a_code_and_a_long_message_stays_text() {
        assert_eq!(guard(|| std::panic::resume_unwind(Box::new(()))), SoughStatus::InternalError);
        assert_eq!(last_error(), "Sough has failed inside");
        SoughStatus::NotFound.because("é".repeat(300));
        assert_eq!(last_error(), "é".repeat(255));
    }
}
