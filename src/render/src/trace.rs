//! Writes a preset's modulators as CSV, as MIDI controllers or as control voltage.

use std::io::{BufWriter, Write};
use std::path::Path;

use midly::num::{u7, u24, u28};
use midly::{Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};
use sough_audio::output::{self, Output};
use sough_audio::{
    BLOCK_FRAMES, Format, Layout, Recipe, Sink, Spec, Writer, invalid, paths, require,
};
use sough_support::units;
use sough_synth::{
    Clock, DEFAULT_BPM, Engine, Event, Global, Layer, MODULATORS, Mode, Modulator, NoteRef, Part,
    Section, Setup, Sound, Transport,
};

use crate::song::MAX_EVENTS;
use crate::{OnStatus, Progress, Result, Stage, Status, recipe};

const RATE: u32 = 48_000;
const DEFAULT_STEP_SECONDS: f64 = 0.01;
/// A seek costs about as much as stepping through this many frames.
const SEEK_FRAMES: u64 = 10 * RATE as u64;
/// A MIDI cable carries 3125 bytes a second, and a controller takes three.
const CONTROLLER_SECONDS: f64 = 3.0 / 3125.0;
/// The first of some controller numbers that MIDI leaves free.
const SPARE_CONTROLLER: u8 = 20;
const TICKS_PER_BEAT: u16 = 960;

/// How to record a preset's modulators.
#[derive(Clone, Debug, clap::Args, serde::Serialize)]
pub struct Trace {
    /// The length
    #[arg(short, long, value_name = "TIME", default_value = "10", value_parser = units::length)]
    #[arg(allow_hyphen_values = true)]
    pub duration: f64,
    /// The time between rows of CSV or between controllers [default: 10ms]
    #[arg(long, value_name = "TIME", value_parser = units::length, allow_hyphen_values = true)]
    pub step: Option<f64>,
    /// Begin this far into the sound
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = units::time)]
    #[arg(allow_hyphen_values = true)]
    pub start: f64,
    /// The tempo that synced modulators follow
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BPM, value_parser = units::bpm)]
    pub bpm: f64,
}

impl Trace {
    /// Writes a `.csv`, `.mid` or `.wav` file of a part, or for `-` CSV on standard output.
    pub fn write(&self, part: &Part, path: &Path, on_status: OnStatus) -> Result<()> {
        let step = self.step.unwrap_or(DEFAULT_STEP_SECONDS);
        let is_resolved = step * f64::from(RATE) >= 1.0 - 1e-3;
        require!(is_resolved, "<step> must be at least one frame at {RATE} Hz");
        match paths::extension(path).as_str() {
            "csv" | "" => self.write_csv(part, path, step, on_status),
            "mid" | "midi" => self.write_midi(part, path, step, on_status),
            "wav" => self.write_wav(part, path, on_status),
            _ => Err(invalid!(
                "cannot write {}: a trace's name ends in .csv, .mid or .wav",
                path.display()
            )),
        }
    }

    /// The modulators at every `step` from the start, each with its time since then.
    fn readings(
        &self,
        part: &Part,
        step: f64,
        on_status: OnStatus,
    ) -> Result<impl Iterator<Item = (f64, [f32; MODULATORS])>> {
        // No modulator depends on the layers or the reverb, and without them a seek is quick.
        let mut patch = part.patch.clone();
        Layer::Source.each().chain([Global::SpaceMix.into()]).for_each(|id| patch.set(id, 0.0));
        let restarts = |id| Clock::from_value(patch.get(id)) == Clock::Note;
        let has_past = patch.needs_history() || Modulator::Clock.each().any(restarts);
        let mut engine =
            Engine::new(Setup::new(RATE as f32), &patch).map_err(|it| invalid!("{it}"))?;
        let mut position = None;
        let total = units::frames(self.duration, RATE);
        let mut progress = Progress::new(Stage::Rendering, Some(total), RATE);
        Ok((0..self.count(step)).map(move |index| {
            let seconds = index as f64 * step;
            let frame = units::frames(self.start + seconds, RATE);
            let from = match position.replace(frame) {
                Some(last) if has_past || frame - last < SEEK_FRAMES => last,
                // Where the past matters, the first reading steps up to the start.
                _ => self.restart(&mut engine, if has_past { 0 } else { frame }),
            };
            let done = units::frames(seconds, RATE);
            if done - progress.frames >= BLOCK_FRAMES as u64 || index == 0 {
                progress.frames = done;
                on_status(Status::Progress(progress));
            }
            (seconds, engine.trace(frame - from))
        }))
    }

    /// Starts the sound afresh at `frame`, and returns that.
    fn restart(&self, engine: &mut Engine, frame: u64) -> u64 {
        engine.reset();
        engine.set_transport(Transport::at_tempo(self.bpm));
        if frame > 0 {
            engine.seek(frame);
        }
        if engine.patch().mode() == Mode::Keys {
            engine.play(Event::NoteOn(NoteRef::MIDDLE_C, 1.0));
        }
        frame
    }

    /// How many steps begin before the end, where one that rounding puts just short of it does not.
    fn count(&self, step: f64) -> u64 {
        (self.duration / step - 1e-6).ceil().max(1.0) as u64
    }

    fn write_csv(&self, part: &Part, path: &Path, step: f64, on_status: OnStatus) -> Result<()> {
        let mut csv = BufWriter::new(Output::create(path)?);
        let names: String = (1..=MODULATORS).map(|number| format!(",mod{number}")).collect();
        writeln!(csv, "time{names}")?;
        for (seconds, values) in self.readings(part, step, on_status)? {
            write!(csv, "{}", units::rounded(self.start + seconds, 7))?;
            values.iter().try_for_each(|value| write!(csv, ",{}", value + 0.0))?;
            writeln!(csv)?;
        }
        Ok(csv.into_inner().map_err(|failure| failure.into_error())?.finish()?)
    }

    fn write_wav(&self, part: &Part, path: &Path, on_status: OnStatus) -> Result<()> {
        if self.step.is_some() {
            on_status(Status::Note("a WAV has every frame, so <step> does not apply".into()));
        }
        let step = 1.0 / f64::from(RATE);
        let layout = Layout { channels: MODULATORS as u16, mask: 0 };
        let spec = Spec::new(RATE, layout, Format::F32)?.with_frames(Some(self.count(step)));
        let toml = Sound::from(part.clone()).to_recipe();
        let recipe = Recipe::new(recipe::command("trace", self), part.patch.seed(), Some(toml));
        let mut writer = Writer::create(path, spec, &recipe, None)?;
        let mut readings = self.readings(part, step, on_status)?.peekable();
        let mut block: [Vec<f32>; MODULATORS] = Default::default();
        while readings.peek().is_some() {
            block.iter_mut().for_each(Vec::clear);
            for (_, values) in readings.by_ref().take(BLOCK_FRAMES) {
                block.iter_mut().zip(values).for_each(|(channel, value)| channel.push(value));
            }
            writer.write(&block, 0)?;
        }
        drop(readings);
        writer.finish()
    }

    fn write_midi(&self, part: &Part, path: &Path, step: f64, on_status: OnStatus) -> Result<()> {
        let controllers = self.controllers(part, on_status);
        let step = step.max(controllers.len() as f64 * CONTROLLER_SECONDS);
        let tempo = u24::try_from((60e6 / self.bpm).round() as u32)
            .ok_or_else(|| invalid!("a MIDI file cannot be slower than 3.6 bpm"))?;
        let tick_at =
            |seconds: f64| (seconds * self.bpm / 60.0 * f64::from(TICKS_PER_BEAT)).round() as u64;
        let last_tick = tick_at(self.duration);
        let fits = last_tick <= u28::max_value().as_int().into();
        require!(fits, "<duration> is too long for a MIDI file at this tempo");

        let (mut track, mut now) = (Vec::new(), 0);
        let mut add = |tick: u64, kind| {
            require!(
                track.len() < MAX_EVENTS,
                "that would pass {MAX_EVENTS} events; shorten <duration> or lengthen <step>"
            );
            let delta = u28::new((tick - std::mem::replace(&mut now, tick)) as u32);
            track.push(TrackEvent { delta, kind });
            Ok(())
        };
        add(0, TrackEventKind::Meta(MetaMessage::Tempo(tempo)))?;
        let mut sent = [None; MODULATORS];
        for (seconds, values) in self.readings(part, step, on_status)? {
            for &(index, controller) in &controllers {
                let value = u7::new(((values[index] + 1.0) * 63.5).round().min(127.0) as u8);
                if sent[index].replace(value) != Some(value) {
                    let message = MidiMessage::Controller { controller, value };
                    add(tick_at(seconds), TrackEventKind::Midi { channel: 0.into(), message })?;
                }
            }
        }
        add(last_tick, TrackEventKind::Meta(MetaMessage::EndOfTrack))?;

        let timing = Timing::Metrical(TICKS_PER_BEAT.into());
        let mut bytes = Vec::new();
        midly::write_std(&Header::new(midly::Format::SingleTrack, timing), [&track], &mut bytes)?;
        Ok(output::write(path, &bytes)?)
    }

    /// The modulators to send, each with its controller number.
    fn controllers(&self, part: &Part, on_status: OnStatus) -> Vec<(usize, u7)> {
        let numbers = Modulator::Cc.each().map(|id| u7::new(part.patch.get(id) as u8));
        let assigned: Vec<_> = numbers.enumerate().filter(|(_, number)| *number > 0).collect();
        if !assigned.is_empty() {
            return assigned;
        }
        on_status(Status::Note(format!(
            "no modulator has a `cc`, so all are sent, from controller {SPARE_CONTROLLER} up"
        )));
        (SPARE_CONTROLLER..).map(u7::new).enumerate().take(MODULATORS).collect()
    }
}
