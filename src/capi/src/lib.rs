//! Sough's C interface. `include/sough.h` is generated from this crate, comments and all.
//!
//! # Safety
//!
//! Each pointer that a caller passes is null or valid for what the function's description says.

#![allow(unsafe_code, clippy::missing_safety_doc)]

mod engine;
mod noise;
mod status;

pub use engine::*;
pub use noise::*;
pub use status::{SoughStatus, sough_last_error};

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn sough_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
