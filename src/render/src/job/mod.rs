//! Plays a preset or a mix into an audio file.
//!
//! A [`Render`] is checked and completed into a `Plan`. Each pass over the audio, to measure it or
//! to write it, is one `Renderer` of that plan.

mod ending;
mod input;
mod keys;
mod level;
mod looping;
mod part;
mod pipeline;
mod plan;
mod renderer;
mod series;
mod surround;
mod track;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub use level::Level;
use plan::Plan;
use renderer::Renderer;
pub use series::numbered_path;
use sough_library::{Automation, Time, draw_seed};
use sough_support::Threads;
use sough_synth::{Mix, Mode, Patch};
pub use surround::NamedLayout;

use crate::audio::{Container, FileOptions, Format, Layout, Recipe, Writer};
use crate::error::require;
use crate::{DEFAULT_BPM, Length, OnStatus, Progress, Result, Stage, Status};

/// A preset or a mix to play into a file. Times are in seconds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Render {
    /// The sound: one preset or several, with their seeds and tunings.
    pub mix: Mix,
    /// The knobs that move.
    pub automation: Vec<Automation>,
    /// By default 10 s, or that of the input, or of the song or the held notes with their tail.
    pub length: Option<Length>,
    /// Frames each second: by default 48000, or the input's.
    pub rate: Option<u32>,
    /// The channels: by default stereo, or the input's.
    pub layout: Option<Layout>,
    /// In place of `layout`. It also filters an LFE, and encodes ambisonics.
    pub named_layout: Option<NamedLayout>,
    /// What only some kinds of file take.
    pub file: FileOptions,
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
    /// The most threads that make the sound: by default one for each core. It changes no byte.
    pub threads: Option<NonZeroUsize>,
}

impl Render {
    /// A render with every default. If the preset's seed is 0, one is drawn.
    pub fn new(sound: impl Into<Mix>) -> Self {
        let mut mix = sound.into();
        if mix.seed() == 0 {
            mix.parts_mut()[0].preset.patch.set_seed(draw_seed());
        }
        mix.separate_seeds();
        Self {
            mix,
            automation: Vec::new(),
            named_layout: None,
            file: FileOptions::default(),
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
            threads: None,
        }
    }

    /// The tempo for bars and beats. There is none where a song has its own.
    pub fn steady_bpm(&self) -> Option<f64> {
        self.bpm.or(self.midi.is_none().then_some(DEFAULT_BPM))
    }

    /// A time in seconds, at the render's tempo.
    pub fn seconds(&self, time: Time) -> Result<f64> {
        require!(
            self.steady_bpm().is_some() || matches!(time, Time::Seconds(_)),
            "bpm",
            "a song's tempo may change, so with --midi, bars and beats need --bpm"
        );
        Ok(time.seconds(self.steady_bpm().unwrap_or(DEFAULT_BPM)))
    }

    fn threads(&self) -> usize {
        Threads::new(self.threads).count()
    }

    fn patches(&self) -> impl Iterator<Item = &Patch> + Clone {
        self.mix.parts().iter().map(|part| &part.preset.patch)
    }

    fn has_keys(&self) -> bool {
        self.patches().any(|patch| patch.mode() == Mode::Keys)
    }

    /// Beside a part that is played with keys, a drone keeps its pitch.
    fn hears_notes(&self, patch: &Patch) -> bool {
        patch.mode() == Mode::Keys || !self.has_keys()
    }

    /// The longest tail of any part, with each automated knob at its highest.
    fn tail_seconds(&self) -> f64 {
        let tail = |(index, patch): (usize, &Patch)| {
            let mut raised = patch.clone();
            for lane in self.automation.iter().filter(|lane| lane.part == index) {
                raised
                    .set(lane.id, lane.points.iter().map(|point| point.1).fold(f32::MIN, f32::max));
            }
            patch.tail_seconds().max(raised.tail_seconds())
        };
        self.patches().enumerate().map(tail).fold(0.0, f32::max).into()
    }

    /// The names of the parts, or the name and the description of the one preset.
    fn title(&self) -> String {
        let names: Vec<&str> = self.mix.parts().iter().map(|part| part.name.as_str()).collect();
        match (&names[..], &self.mix.first().description) {
            ([name], description) if !description.is_empty() => format!("{name}: {description}"),
            _ => names.join(" + "),
        }
    }

    /// Writes the kind of file that `path` names, where `-` is standard output.
    pub fn write(&self, path: impl AsRef<Path>, on_status: OnStatus) -> Result<()> {
        self.write_to(path.as_ref(), on_status)
    }

    fn write_to(&self, path: &Path, on_status: OnStatus) -> Result<()> {
        let (mut plan, input) = Plan::new(self, Container::of(path), on_status)?;
        if self.length == Some(Length::Auto) {
            plan.spec.frames = Some(ending::find(&plan, on_status)?);
        }
        plan.check_length()?;
        let spec = plan.spec;
        let mut recipe = Recipe::new(plan.command(), self.mix.seed());
        recipe.preset = Some(self.mix.to_toml());
        recipe.automation = self.automation.iter().map(Automation::to_string).collect();
        let mut writer =
            Writer::create_by_name(path, spec, &recipe, self.looped, &self.file, &self.title())?;
        if self.named_layout == Some(NamedLayout::Ambix) && Container::of(path) != Container::Wav {
            let warning =
                "players take four channels of FLAC or Ogg for quad, so import this as ambiX";
            on_status(Status::Warning(warning.into()));
        }
        plan.noise_gain =
            self.snr_db.map(|db| level::noise_gain(db, &plan, on_status)).transpose()?;
        plan.gain = self.level.map(|level| level.gain(&plan, on_status)).transpose()?;

        let mut renderer = Renderer::new(&plan, input)?;
        looping::report(&plan, renderer.rounded(), on_status);
        let is_light = Container::of(path) == Container::Wav && self.file.broadcast.is_none();
        renderer.begin(is_light, on_status)?;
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
        // The output may replace the input, which Windows can refuse while that is open.
        drop(renderer);
        writer.finish(on_status)
    }
}
