//! Plays a sound into an audio file.
//!
//! A [`Render`] is checked and completed into a `Plan`. Each pass over the audio, to measure it or
//! to write it, is one `Pass` of that plan.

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
use sough_synth::{Error, Lane, Sound};
pub use stream::Stream;
pub use surround::NamedLayout;

use crate::{OnStatus, Result, recipe};

impl Render {
    /// The render that made the file at `path`, with `options` on top, for a file at `destination`.
    /// A recipe holds no recording, so any that the sound plays must be in `holder`.
    pub fn recall(
        path: &Path,
        holder: Option<&Sound>,
        mut options: Options,
        destination: &Path,
    ) -> Result<Self> {
        recipe::read(path, "render", |recipe| {
            let mut sound = Sound::from_recipe(&recipe.preset.ok_or("it has no preset")?, holder)
                .map_err(|error| match (error, holder) {
                    (Error::Withheld, None) => "it plays a recording that it does not hold; name the preset with that recording beside <from>".into(),
                    (Error::Withheld, _) => "it plays another recording than those in this preset".into(),
                    (error, _) => error.to_string(),
                })?;
            for text in &recipe.automation {
                sound.timeline.push(Lane::parse(text, &sound, None).map_err(|it| it.to_string())?);
            }
            let given = options.clone();
            recipe::fill(&mut options, &recipe.command, destination)?;
            if given.true_peak.is_some() && given.ceiling_db().is_none() {
                (options.rms, options.lufs) = (None, None);
            }
            // A recipe names the channels unless all were played.
            if recipe.command.contains("--midi FILE")
                && options.midi.is_some()
                && options.midi_channels.is_empty()
            {
                options.midi_channels.extend(1..=16);
            }
            match (options.midi == given.midi, options.input == given.input) {
                (false, _) => Err("it lacks its song; add <midi> FILE".into()),
                (_, false) => Err("it lacks its input; add <input> FILE".into()),
                _ if options.sidechain != given.sidechain => {
                    Err("it lacks its sidechain; add <sidechain> FILE".into())
                }
                _ => Ok(Self::new(sound, options)),
            }
        })
    }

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
