//! Plumbing that several of Sough's crates need. No other project should use it.

mod fft;
mod length;
mod text;
mod threads;
pub mod units;

pub use fft::FftPlanner;
pub use length::Length;
pub use text::{nearest, printable, shorten, word_options};
pub use threads::Threads;
