//! Sough's offline work as a library: sounds and test signals to audio files, and audio files to
//! measurements.
//!
//! Each job has one struct of options. It declares the command's flags, and is recorded in each file
//! as its recipe. Fill it in, and call `write` with a callback for the job's [`Status`], or `samples`
//! to keep the audio in memory. A file appears whole or not at all.
//! Messages name an option as `<name>`, for a front end to
//! [word](sough_support::word_options).
//!
//! ```no_run
#![doc = include_str!("../examples/rain.rs")]
//! ```

pub mod analyze;
mod edits;
mod fade;
mod file_options;
mod fill;
mod job;
mod learn;
mod recipe;
pub mod signal;
mod song;
mod status;
mod trace;
mod wavetable;

pub use edits::{Edits, load_preset_or_recording};
pub use file_options::FileOptions;
pub use fill::Fill;
pub use job::{Member, NamedLayout, Options, Render, Steps, Stream, numbered_path};
pub use learn::{Learn, recording_as_sound};
pub use sough_audio::{Error, Result};
pub use sough_support::Length;
pub use status::{OnStatus, Progress, Stage, Status};
pub use trace::Trace;
pub use wavetable::Wavetable;
