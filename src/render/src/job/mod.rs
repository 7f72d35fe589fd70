//! Plays a preset or a mix into an audio file.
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
mod part;
mod pass;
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
pub use series::numbered_path;
use sough_analysis::decibels;
use sough_library::{Automation, Inputs, Time, draw_seed};
use sough_support::Threads;
use sough_synth::{Mix, Mode, Patch};
pub use surround::NamedLayout;

use crate::audio::{Container, FileOptions, Format, Layout};
use crate::error::require;
use crate::{DEFAULT_BPM, Length, OnStatus, Result};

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
    /// A true peak in dBTP that a limiter keeps the file under.
    pub ceiling_db: Option<f64>,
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
    /// Its channels to play, counted from 1. With none, all are played but General MIDI's drums.
    pub midi_channels: Vec<u8>,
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
            ceiling_db: None,
            midi_channels: Vec::new(),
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
            for lane in self.automation.iter().filter(|lane| lane.knob.part() == Some(index)) {
                raised.set(
                    lane.knob.param().id(),
                    lane.points.iter().map(|point| point.1).fold(f32::MIN, f32::max),
                );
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
        export::write(self, path.as_ref(), on_status)
    }

    /// The files that it reads, which no output may replace.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        self.input.iter().for_each(|path| inputs.add("input", path));
        self.midi.iter().for_each(|path| inputs.add("song", path));
        inputs
    }

    /// The sound to save, which by itself has the level that was asked for.
    pub fn leveled_mix(&self, on_status: OnStatus) -> Result<Mix> {
        let mut mix = self.mix.clone();
        if self.level.is_some() || self.snr_db.is_some() {
            // A saved sound has neither of these.
            let job = Self { fade: 0.0, automation: Vec::new(), ..self.clone() };
            let (mut plan, _) = Plan::new(&job, Container::Wav, on_status)?;
            let gain = headroom::gain_to_keep(&mut plan, on_status)?;
            let left_db = mix.amplify(decibels(f64::from(gain).powi(2)) as f32);
            require!(
                left_db.abs() < 0.1,
                "level",
                "--save: no `volume` gives this sound that level"
            );
        }
        Ok(mix)
    }
}
