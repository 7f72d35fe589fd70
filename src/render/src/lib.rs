//! Sough's offline work as a library: presets and test signals to audio files, and audio files to
//! measurements.
//!
//! Each job is a plain struct. Make one with `new`, change its fields, and call `write` with a
//! callback for its [`Status`]. A file appears whole or not at all.
//!
//! ```no_run
#![doc = include_str!("../examples/rain.rs")]
//! ```

pub mod analyze;
pub mod audio;
mod error;
mod fade;
mod job;
mod length;
mod recipe;
pub mod signal;
mod song;
mod status;
mod steady;
mod trace;
mod transport;
mod variation;
mod wavetable;

pub use error::{Error, Result};
pub use job::{Level, NamedLayout, Render, numbered_path};
pub use length::Length;
pub use recipe::RecipeJob;
pub use status::{OnStatus, Progress, Stage, Status};
pub use trace::Trace;
pub use transport::DEFAULT_BPM;
pub use variation::vary;
pub use wavetable::Wavetable;

/// `preset`, with a drawn seed in place of 0, so that a file's recipe can make it again.
fn seeded(mut preset: sough_synth::Preset) -> sough_synth::Preset {
    if preset.patch.seed() == 0 {
        preset.patch.set_seed(sough_library::draw_seed());
    }
    preset
}
