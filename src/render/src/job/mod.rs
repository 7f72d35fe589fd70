//! Plays a sound into an audio file.
//!
//! A [`Render`] is checked and completed into a `Plan`. Each pass over the audio, to measure it or
//! to write it, is one `Pass` of that plan.

mod checks;
mod ending;
mod export;
mod headroom;
mod input;
mod keys;
mod level;
mod limiter;
mod looping;
mod options;
mod pass;
mod plan;
mod recall;
mod render;
mod renderer;
mod series;
mod set;
mod stream;
mod surround;

use std::path::Path;

pub use options::Options;
use plan::Plan;
pub use render::Render;
pub use series::numbered_path;
pub use set::{Member, Steps};
use sough_analysis::decibels;
use sough_audio::{Container, Samples, require};
use sough_synth::Sound;
pub use stream::Stream;
pub use surround::NamedLayout;

use crate::{OnStatus, Result};

impl Render {
    /// Writes the kind of file that `path` names, where `-` is standard output.
    pub fn write(&self, path: &Path, on_status: OnStatus) -> Result<()> {
        export::write(self, path, on_status)
    }

    /// The samples that a file of floats would hold.
    pub fn samples(self, on_status: OnStatus) -> Result<Samples> {
        export::samples(self, on_status)
    }

    /// The sound to save, which by itself has the level that was asked for.
    pub fn leveled_sound(&self, on_status: OnStatus) -> Result<Sound> {
        let mut job = self.clone();
        if self.options.level().is_some() || self.options.snr.is_some() {
            // A saved sound has no fade.
            job.options.fade = None;
            let (mut plan, _) = Plan::new(&job, Container::Wav, on_status)?;
            let gain = headroom::gain_to_keep(&mut plan, on_status)?;
            let left_db = job.sound.amplify(decibels(f64::from(gain).powi(2)) as f32);
            require!(left_db.abs() < 0.1, "<save>: no `volume` gives this sound that level");
        }
        Ok(job.sound)
    }
}
