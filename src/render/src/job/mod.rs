//! Plays a preset into an audio file.
//!
//! A [`Render`] is checked and completed into a `Plan`. Each pass over the audio, to measure it or
//! to write it, is one `Renderer` of that plan.

mod input;
mod keys;
mod level;
mod looping;
mod plan;
mod renderer;

use std::path::{Path, PathBuf};

pub use level::Level;
use plan::Plan;
use renderer::Renderer;
use sough_synth::Preset;

use crate::audio::{Chunk, Format, Layout, Recipe, Writer};
use crate::error::require;
use crate::{Length, OnStatus, Progress, Result, Stage, Status, seeded};

/// A preset to play into a file. Times are in seconds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Render {
    /// The sound, with its seed and its tuning.
    pub preset: Preset,
    /// By default 10 s, or that of the input, or of the song or the held notes with their tail.
    pub length: Option<Length>,
    /// Frames each second: by default 48000, or the input's.
    pub rate: Option<u32>,
    /// The channels: by default stereo, or the input's.
    pub layout: Option<Layout>,
    /// By default 24 bits, or floats for an input that needs more.
    pub format: Option<Format>,
    /// Scales the whole file to this level.
    pub level: Option<Level>,
    /// The length of a raised-cosine fade at both ends.
    pub fade: f64,
    /// How far into the sound to begin.
    pub start: f64,
    /// Makes a drone repeat with no seam.
    pub looped: bool,
    /// The MIDI keys to hold. With none, a `keys` preset holds middle C.
    pub notes: Vec<u8>,
    /// When to release those keys. By default they stay down.
    pub hold: Option<f64>,
    /// A Standard MIDI File to play in their place.
    pub midi: Option<PathBuf>,
    /// The tempo, in place of the song's.
    pub bpm: Option<f64>,
    /// An audio file for the preset's `input` layers, or `-` for standard input.
    pub input: Option<PathBuf>,
    /// Adds the preset to the input, this many dB below it by RMS.
    pub snr_db: Option<f64>,
}

impl Render {
    /// A render with every default. If the preset's seed is 0, one is drawn.
    pub fn new(preset: Preset) -> Self {
        Self {
            preset: seeded(preset),
            length: None,
            rate: None,
            layout: None,
            format: None,
            level: None,
            fade: 0.0,
            start: 0.0,
            looped: false,
            notes: Vec::new(),
            hold: None,
            midi: None,
            bpm: None,
            input: None,
            snr_db: None,
        }
    }

    /// Writes the file, where `-` is standard output.
    pub fn write(&self, path: impl AsRef<Path>, on_status: OnStatus) -> Result<()> {
        let (mut plan, input) = Plan::new(self, on_status)?;
        let spec = plan.spec;
        let region =
            spec.frames.filter(|_| self.looped).and_then(|all| Chunk::whole_loop(spec.rate, all));
        let recipe = Recipe::of_preset(plan.command(), &self.preset);
        let mut writer = Writer::create(path.as_ref(), spec, &recipe, region)?;
        plan.noise_gain =
            self.snr_db.map(|db| level::noise_gain(db, &plan, on_status)).transpose()?;
        plan.gain = self.level.map(|level| level.gain(&plan, on_status)).transpose()?;

        let mut renderer = Renderer::new(&plan, input)?;
        looping::report(renderer.rounded(), plan.seconds(), on_status);
        renderer.skip_to_start(on_status)?;
        let mut progress = Progress::new(Stage::Rendering, spec.frames, spec.rate);
        let mut is_silent = true;
        while let Some(block) = renderer.next()? {
            is_silent = is_silent && block.iter().flatten().all(|&sample| sample == 0.0);
            writer.write(block, plan.start + progress.frames)?;
            progress.advance(block[0].len(), on_status);
        }
        require!(
            progress.frames > 0,
            "start",
            "there is nothing to render: the input ends before the file would begin"
        );
        let silence = is_silent.then(|| "the render is entirely silent".to_owned());
        for warning in renderer.input_flaws()?.into_iter().chain(silence) {
            on_status(Status::Warning(warning));
        }
        if !plan.is_scaled() {
            writer.note_peak(renderer.peak());
        }
        writer.finish(on_status)
    }
}
