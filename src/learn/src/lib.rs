//! Learns a preset from a recording: a room's steady tone, a texture such as rain, grains or one-shots.
//! It also [fills](Filler) the gaps in a take with that take's ambience.
//!
//! It takes samples and knows no files. The work takes seconds, so keep it off the audio thread.
//!
//! ```
//! use std::ops::ControlFlow;
//! use sough_learn::{Learner, Method};
//!
//! let hiss: Vec<f32> = (0..48_000).map(|_| 0.01 * (fastrand::f32() - 0.5)).collect();
//! let mut learner = Learner::new(Method::Steady, 16_000.0, 1, &[])?;
//! learner.push(&[hiss]);
//! let learned = learner.finish("Hiss", |_done| ControlFlow::Continue(()))?;
//! assert!(learned.sound.to_toml().contains("points"));
//! # Ok::<(), sough_learn::Error>(())
//! ```

mod ambience;
mod cleaner;
mod error;
mod fft;
mod fit;
mod hum;
mod learner;
mod levels;
mod lines;
mod macros;
mod method;
mod outcome;
mod periodogram;
mod sampled;
mod selection;
mod stats;
mod steady;
mod texture;
mod tracks;
mod verdict;

pub use ambience::{Filled, Filler};
pub use error::Error;
pub use learner::Learner;
pub use method::Method;
pub use outcome::Match;
pub use selection::Selection;
pub use verdict::WorstBand;
