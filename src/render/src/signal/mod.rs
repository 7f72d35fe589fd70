//! Test signals with exact spectra, for measuring equipment and rooms.

mod definition;
mod multisine;
mod program;

use std::ops::RangeInclusive;
use std::path::Path;

use definition::Definition;
pub use definition::{Kind, PERIODS};
use sough_analysis::{TruePeak, decibels};
use sough_library::units;

use crate::audio::{
    BLOCK_FRAMES, Destination, FileOptions, Format, Labels, Layout, Recipe, Spec, Writer,
};
use crate::error::{invalid, require};
use crate::fade::fade_ends;
use crate::{Length, OnStatus, Progress, Result, Stage, Status};

const DEFAULT_SECONDS: f64 = 10.0;
/// How long each speaker plays when they take turns and no length is given.
const TURN_SECONDS: f64 = 3.0;
/// Keeps a turn from starting and ending with a click.
const TURN_FADE_SECONDS: f64 = 0.005;

/// A test signal to write. A setting that is `None` takes the default of its [`Kind`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signal {
    /// The spectrum and the crest factor.
    pub kind: Kind,
    /// By default, whole periods that last at least 10 s.
    pub length: Option<Length>,
    /// Frames each second.
    pub rate: u32,
    /// The file's channels.
    pub layout: Layout,
    /// Which of them sound.
    pub speakers: Speakers,
    /// How a sample is stored.
    pub format: Format,
    /// The samples after which it repeats, within [`PERIODS`].
    pub period: Option<u32>,
    /// The frequencies to fill, in Hz.
    pub band: Option<RangeInclusive<f64>>,
    /// The level in dBFS of each channel that sounds.
    pub rms_db: Option<f64>,
    /// Cuts `band-pink` off at the ends of its band, in place of Butterworth edges.
    pub steep: bool,
    /// The highest crest factor of the samples, in dB.
    pub crest_db: Option<f64>,
    /// Picks other phases for the same spectrum.
    pub seed: u32,
    /// What only some kinds of file take.
    pub file: FileOptions,
}

/// The channels in which a signal sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Speakers {
    /// All at once.
    All,
    /// One, counted from 1.
    Only(u16),
    /// Each in turn.
    Each,
}

impl Signal {
    /// The signal in both channels of a 24-bit file at 48 kHz.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            length: None,
            rate: 48_000,
            layout: Layout::usual(2),
            speakers: Speakers::All,
            format: Format::S24,
            period: None,
            band: None,
            rms_db: None,
            steep: false,
            crest_db: None,
            seed: 1,
            file: FileOptions::default(),
        }
    }

    /// Writes the kind of file that `path` names, where `-` is standard output.
    pub fn write(&self, path: impl AsRef<Path>, on_status: OnStatus) -> Result<()> {
        self.write_to(path.as_ref(), on_status)
    }

    fn write_to(&self, path: &Path, on_status: OnStatus) -> Result<()> {
        let (rate, channels) = (self.rate, self.layout.channels);
        let spec = Spec::new(rate, self.layout, self.format)?;
        if let Speakers::Only(n) = self.speakers {
            require!(n <= channels, "speakers", "--channel {n} needs `--channels {n}` or more");
        }
        let turns = self.turns();
        let seconds = self.length.map(|length| length.seconds(rate));
        let asked = seconds.filter(|seconds| seconds.is_finite()).map(|s| units::frames(s, rate));
        let is_long_enough = asked.is_none_or(|frames| frames >= turns);
        require!(is_long_enough, "length", "-d is shorter than one frame for each turn");
        let usual = units::frames(if turns > 1 { TURN_SECONDS } else { DEFAULT_SECONDS }, rate);
        let asked_turn = asked.map(|frames| frames.div_ceil(turns));

        let definition = Definition::new(self, asked_turn.unwrap_or(usual))?;
        let (samples, crest_factors) = self.one_period(&definition, on_status)?;
        let period = samples.len() as u64;
        let is_whole = turns == 1 || self.kind != Kind::Smpte;
        let turn =
            asked_turn.unwrap_or(if is_whole { usual.next_multiple_of(period) } else { usual });
        let frames = asked.or(self.length.is_none().then_some(turn * turns));

        let is_loop = frames.is_some_and(|frames| turns == 1 && frames % period == 0);
        let (spec, recipe) =
            (spec.with_frames(frames), Recipe::new(self.command(&definition), self.seed));
        let title = self.kind.description().to_owned();
        let labels = Labels { recipe, is_loop, title, take: Default::default() };
        let mut destination = Destination::new(path, spec, labels, &self.file, on_status)?;
        let encoded =
            destination.encode(|writer| self.play(&samples, turn, frames, writer, on_status))?;
        if let Some(over_db) = encoded.decoded.map(|it| it.peak_db).filter(|&db| db > 0.0) {
            let rms_db = definition.rms_db;
            let most = (rms_db - over_db - 0.5).floor();
            return Err(invalid!(
                "rms_db",
                "--rms {rms_db} would clip once Ogg is decoded; try {most}"
            ));
        }
        encoded.keep()?;
        on_status(crest_factors);
        Ok(())
    }

    /// Writes one period's `samples` again and again. Each speaker's `turn` lasts so many frames.
    fn play(
        &self,
        samples: &[f32],
        turn: u64,
        frames: Option<u64>,
        writer: &mut Writer,
        on_status: OnStatus,
    ) -> Result<()> {
        let (rate, channels, period, turns) =
            (self.rate, self.layout.channels, samples.len() as u64, self.turns());
        let mut progress = Progress::new(Stage::Rendering, frames, rate);
        let end = frames.unwrap_or(u64::MAX);
        while progress.frames < end {
            // A block lies within one period, and the dither repeats with the signal.
            let position = progress.frames;
            let (phase, in_turn) = (position % period, position % turn);
            let count =
                (end - position).min(period - phase).min(turn - in_turn).min(BLOCK_FRAMES as u64);
            let mut sounding = samples[phase as usize..][..count as usize].to_vec();
            if turns > 1 {
                let this_turn = turn.min(end - (position - in_turn));
                fade_ends(
                    &mut sounding,
                    in_turn,
                    this_turn,
                    units::frames(TURN_FADE_SECONDS, rate),
                );
            }
            let silent = vec![0.0; sounding.len()];
            let sounds = |number: u16| match self.speakers {
                Speakers::All => true,
                Speakers::Only(only) => number == only,
                Speakers::Each => u64::from(number - 1) == position / turn % turns,
            };
            let block: Vec<_> =
                (1..=channels).map(|n| if sounds(n) { &sounding } else { &silent }).collect();
            writer.write(&block, phase)?;
            progress.advance(count as usize, on_status);
        }
        Ok(())
    }

    fn turns(&self) -> u64 {
        if self.speakers == Speakers::Each { self.layout.channels.into() } else { 1 }
    }

    /// The samples, and a note of their crest factors.
    fn one_period(
        &self,
        definition: &Definition,
        on_status: OnStatus,
    ) -> Result<(Vec<f32>, Status)> {
        let Definition { period, rms_db, max_crest_db, .. } = *definition;
        let max_peak = 10f64.powf(max_crest_db / 20.0);
        // A little short of the limit, so that rounding and dither cannot pass it.
        let wave =
            multisine::build(period, self.seed, 0.99 * max_peak, |bin| definition.power(bin));
        let wave = wave.ok_or_else(|| {
            invalid!("band", "no FFT bin lies in the band; widen --band or lengthen --period")
        })?;
        let crest_db = decibels(wave.peak.powi(2));
        if wave.peak > max_peak {
            on_status(Status::Warning(format!(
                "this band and period allow no crest factor below {crest_db:.1} dB"
            )));
        }
        let loudest = (-crest_db * 100.0).floor() / 100.0;
        require!(rms_db <= loudest, "rms_db", "--rms {rms_db} would clip; the most is {loudest}");
        let gain = 10f64.powf(rms_db / 20.0);
        let samples: Vec<f32> = wave.samples.iter().map(|sample| (sample * gain) as f32).collect();

        let true_peak_db = decibels(TruePeak::of_period(&samples).powi(2));
        let true_crest_db = true_peak_db - rms_db;
        if true_peak_db > 0.0 {
            on_status(Status::Warning(format!(
                "--rms {rms_db} clips between the samples, with a true peak of {true_peak_db:+.2} \
                 dBTP; the most that does not is {}",
                (-true_crest_db * 100.0).floor() / 100.0
            )));
        }
        let note = format!(
            "the crest factor is {crest_db:.2} dB at the samples, and the true one is \
             {true_crest_db:.2} dB, for a true peak of {true_peak_db:.2} dBTP"
        );
        Ok((samples, Status::Note(note)))
    }

    fn command(&self, definition: &Definition) -> String {
        let Self { rate, layout: Layout { channels, .. }, format, .. } = *self;
        let speaker = match self.speakers {
            Speakers::All => String::new(),
            Speakers::Only(number) => format!(" --channel {number}"),
            Speakers::Each => " --channel each".to_owned(),
        };
        let crest = self.crest_db.map_or(String::new(), |db| format!(" --crest {db}"));
        let length = self.length.map_or(String::new(), |it| format!(" -d {}", it.seconds(rate)));
        format!(
            "signal {definition}{crest} --rate {rate} --channels {channels}{speaker} --format {format}{length}"
        ) + &self.file.recorded()
    }
}
