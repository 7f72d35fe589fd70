//! Plumbing that several of Sough's crates need. No other project should use it.

mod fft;
mod length;
#[cfg(feature = "options")]
mod options;
mod order;
mod text;
mod threads;
pub mod units;

pub use fft::FftPlanner;
pub use length::Length;
#[cfg(feature = "options")]
pub use options::{ThreadLimit, one_of};
pub use order::sort_by_number;
pub use text::{nearest, printable, shorten, word_options};
pub use threads::Threads;
