//! What Sough's own crates share. Nothing here is for other programs, and any of it may change.

mod fft;
mod threads;

pub use fft::FftPlanner;
pub use threads::Threads;
