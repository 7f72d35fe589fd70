//! Test signals with exact spectra, for measuring equipment and rooms.

mod definition;
mod multisine;
mod options;
mod program;

use std::path::Path;

use clap::ValueEnum;
use definition::Definition;
pub use definition::Kind;
pub use options::{PERIODS, Signal, Speakers};
use sough_analysis::{TruePeak, decibels};
use sough_audio::{
    BLOCK_FRAMES, Destination, Labels, Recipe, Samples, Sink, Spec, invalid, require,
};
use sough_support::units;
use sough_synth::{DEFAULT_BPM, MAX_SEED};

use crate::fade::fade_ends;
use crate::{Length, OnStatus, Progress, Result, Stage, Status, recipe};

const DEFAULT_SECONDS: f64 = 10.0;
/// How long each speaker plays when they take turns and no length is given.
const TURN_SECONDS: f64 = 3.0;
/// Keeps a turn from starting and ending with a click.
const TURN_FADE_SECONDS: f64 = 0.005;

/// A signal with every default filled in.
struct Plan {
    spec: Spec,
    definition: Definition,
    period: Vec<f32>,
    /// The frames for which each speaker sounds.
    turn: u64,
    crest_factors: Status,
}

impl Signal {
    /// Lays the options that made the file at `path` under these, for a file at `destination`, and
    /// returns its kind.
    pub fn recall(&mut self, path: &Path, destination: &Path) -> Result<Kind> {
        recipe::read(path, "signal", |Recipe { command, seed, .. }, broadcast| {
            self.seed.get_or_insert(seed.min(MAX_SEED));
            recipe::fill(self, &command, destination)?;
            self.file.keep_broadcast(broadcast, destination);
            let kind = command.split(' ').nth(1).and_then(|name| Kind::from_str(name, false).ok());
            kind.ok_or("this Sough does not know its signal; a newer one may".into())
        })
    }

    /// Writes the kind of file that `path` names, where `-` is standard output.
    pub fn write(&self, kind: Kind, path: &Path, on_status: OnStatus) -> Result<()> {
        let encoding = self.file.encoding(path)?;
        let plan = self.plan(kind, on_status)?;
        let (spec, period) = (plan.spec, plan.period.len() as u64);
        let is_loop = self.turns(spec.layout.channels) == 1
            && spec.frames.is_some_and(|frames| frames % period == 0);
        let file = self.file.of(&spec, self.file.duration);
        let (recorded, (name, title)) =
            (Self { file, ..plan.definition.options(self) }, kind.words());
        let recipe =
            Recipe::new(recipe::command(&format!("signal {name}"), &recorded), self.seed(), None);
        let labels = Labels { recipe, is_loop, title, take: Default::default() };
        let mut destination = Destination::new(path, spec, labels, encoding, &mut |_| {})?;
        let encoded = destination.encode(|writer| self.play(&plan, writer, on_status))?;
        if let Some(over_db) = encoded.decoded.map(|it| it.peak_db).filter(|&db| db > 0.0) {
            let rms_db = plan.definition.rms_db;
            let most = (rms_db - over_db - 0.5).floor();
            return Err(invalid!("<rms> {rms_db} would clip once Ogg is decoded; try {most}"));
        }
        encoded.keep()?;
        on_status(plan.crest_factors);
        Ok(())
    }

    /// The samples that a file of floats would hold.
    pub fn samples(&self, kind: Kind, on_status: OnStatus) -> Result<Samples> {
        let plan = self.plan(kind, on_status)?;
        let mut samples = Samples::with_room(plan.spec)?;
        self.play(&plan, &mut samples, on_status)?;
        on_status(plan.crest_factors);
        Ok(samples)
    }

    fn plan(&self, kind: Kind, on_status: OnStatus) -> Result<Plan> {
        let (spec, length) = (self.file.spec(None)?, self.file.duration);
        let (rate, channels) = (spec.rate, spec.layout.channels);
        require!(length != Some(Length::Auto), "a test signal never ends by itself; give a length");
        if let Some(Speakers::Only(n)) = self.channel {
            require!(n <= channels, "<channel> {n} needs `<channels> {n}` or more");
        }
        let turns = self.turns(channels);
        let seconds = length.map(|length| length.seconds(rate, DEFAULT_BPM));
        let asked = seconds.filter(|seconds| seconds.is_finite()).map(|s| units::frames(s, rate));
        let is_long_enough = asked.is_none_or(|frames| frames >= turns);
        require!(is_long_enough, "<duration> is shorter than one frame for each turn");
        let usual = units::frames(if turns > 1 { TURN_SECONDS } else { DEFAULT_SECONDS }, rate);
        let asked_turn = asked.map(|frames| frames.div_ceil(turns));

        let definition = Definition::new(self, kind, rate, asked_turn.unwrap_or(usual))?;
        let (samples, crest_factors) = self.one_period(&definition, on_status)?;
        let period = samples.len() as u64;
        let is_whole = turns == 1 || kind != Kind::Smpte;
        let turn =
            asked_turn.unwrap_or(if is_whole { usual.next_multiple_of(period) } else { usual });
        let frames = asked.or(length.is_none().then_some(turn * turns));

        Ok(Plan {
            spec: spec.with_frames(frames),
            definition,
            period: samples,
            turn,
            crest_factors,
        })
    }

    /// Writes the period again and again.
    fn play(&self, plan: &Plan, sink: &mut impl Sink, on_status: OnStatus) -> Result<()> {
        let Plan { spec: Spec { rate, layout, frames, .. }, period: ref samples, turn, .. } = *plan;
        let (channels, period, turns) =
            (layout.channels, samples.len() as u64, self.turns(layout.channels));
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
            let sounds = |number: u16| match self.channel {
                None => true,
                Some(Speakers::Only(only)) => number == only,
                Some(Speakers::Each) => u64::from(number - 1) == position / turn % turns,
            };
            let block: Vec<_> =
                (1..=channels).map(|n| if sounds(n) { &sounding } else { &silent }).collect();
            sink.write(&block, phase)?;
            progress.advance(count as usize, on_status);
        }
        Ok(())
    }

    fn turns(&self, channels: u16) -> u64 {
        if self.channel == Some(Speakers::Each) { channels.into() } else { 1 }
    }

    fn seed(&self) -> u32 {
        self.seed.unwrap_or(1)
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
            multisine::build(period, self.seed(), 0.99 * max_peak, |bin| definition.power(bin));
        let wave = wave.ok_or_else(|| {
            invalid!("no FFT bin lies in the band; widen <band> or lengthen <period>")
        })?;
        let crest_db = decibels(wave.peak.powi(2));
        if wave.peak > max_peak {
            on_status(Status::Warning(format!(
                "this band and period allow no crest factor below {crest_db:.1} dB"
            )));
        }
        let loudest = (-crest_db * 100.0).floor() / 100.0;
        require!(rms_db <= loudest, "<rms> {rms_db} would clip; the most is {loudest}");
        let gain = 10f64.powf(rms_db / 20.0);
        let samples: Vec<f32> = wave.samples.iter().map(|sample| (sample * gain) as f32).collect();

        let true_peak_db = decibels(TruePeak::of_period(&samples).powi(2));
        let true_crest_db = true_peak_db - rms_db;
        if true_peak_db > 0.0 {
            on_status(Status::Warning(format!(
                "<rms> {rms_db} clips between the samples, with a true peak of {true_peak_db:+.2} \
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
}
