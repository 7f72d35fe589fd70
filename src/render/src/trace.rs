//! Writes a preset's modulators as CSV, as MIDI controllers or as control voltage.

use std::io::{BufWriter, Write};
use std::path::Path;

use midly::num::{u7, u24, u28};
use midly::{Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};
use sough_library::output::{self, Output};
use sough_library::params::{choice, named};
use sough_library::{paths, units};
use sough_synth::{Engine, Event, MODULATORS, Mode, NoteRef, Preset, Setup};

use crate::audio::{BLOCK_FRAMES, Format, Layout, Recipe, Spec, Writer};
use crate::error::{invalid, require};
use crate::transport::{DEFAULT_BPM, DEFAULT_NOTE, MAX_EVENTS, set_tempo};
use crate::{OnStatus, Progress, Result, Stage, Status, seeded};

const RATE: u32 = 48_000;
const DEFAULT_STEP_SECONDS: f64 = 0.01;
/// A seek costs about as much as stepping through this many frames.
const SEEK_FRAMES: u64 = 10 * RATE as u64;
/// A MIDI cable carries 3125 bytes a second, and a controller takes three.
const CONTROLLER_SECONDS: f64 = 3.0 / 3125.0;
/// The first of some controller numbers that MIDI leaves free.
const SPARE_CONTROLLER: u8 = 20;
const TICKS_PER_BEAT: u16 = 960;

/// A record of the modulators to write. Times are in seconds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The sound whose modulators are read.
    pub preset: Preset,
    /// The length.
    pub seconds: f64,
    /// The time between rows of CSV or between controllers. By default it is 10 ms.
    pub step: Option<f64>,
    /// How far into the sound to begin.
    pub start: f64,
    /// The tempo that synced modulators follow.
    pub bpm: f64,
}

impl Trace {
    /// The first ten seconds.
    pub fn new(preset: Preset) -> Self {
        Self { preset: seeded(preset), seconds: 10.0, step: None, start: 0.0, bpm: DEFAULT_BPM }
    }

    /// Writes a `.csv`, `.mid` or `.wav` file, or for `-` CSV on standard output.
    pub fn write(&self, path: impl AsRef<Path>, on_status: OnStatus) -> Result<()> {
        self.write_to(path.as_ref(), on_status)
    }

    fn write_to(&self, path: &Path, on_status: OnStatus) -> Result<()> {
        let (path, step) = (path, self.step.unwrap_or(DEFAULT_STEP_SECONDS));
        let is_resolved = step * f64::from(RATE) >= 1.0 - 1e-3;
        require!(is_resolved, "step", "--step must be at least one frame at {RATE} Hz");
        match paths::extension(path).as_str() {
            "csv" | "" => self.write_csv(path, step, on_status),
            "mid" | "midi" => self.write_midi(path, step, on_status),
            "wav" => self.write_wav(path, on_status),
            _ => Err(invalid!(
                "path",
                "cannot write {}: a trace's name ends in .csv, .mid or .wav",
                path.display()
            )),
        }
    }

    /// The modulators at every `step` from the start, each with its time since then.
    fn readings(
        &self,
        step: f64,
        on_status: OnStatus,
    ) -> Result<impl Iterator<Item = (f64, [f32; MODULATORS])>> {
        // No modulator depends on the layers or the reverb, and without them a seek is quick.
        let mut patch = self.preset.patch.clone();
        named("source").try_for_each(|source| patch.set_text(source.key(), "off"))?;
        patch.set_text("space.mix", "0")?;
        let has_past =
            patch.needs_history() || named("clock").any(|it| choice(&patch, it.key()) == "note");
        let mut engine = Engine::new(Setup::new(RATE as f32), &patch)?;
        let mut position = None;
        let total = units::frames(self.seconds, RATE);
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
        set_tempo(engine, self.bpm);
        if frame > 0 {
            engine.seek(frame);
        }
        if self.preset.patch.mode() == Mode::Keys {
            engine.play(Event::NoteOn(NoteRef::key(DEFAULT_NOTE), 1.0));
        }
        frame
    }

    /// How many steps begin before the end, where one that rounding puts just short of it does not.
    fn count(&self, step: f64) -> u64 {
        (self.seconds / step - 1e-6).ceil().max(1.0) as u64
    }

    fn write_csv(&self, path: &Path, step: f64, on_status: OnStatus) -> Result<()> {
        let mut csv = BufWriter::new(Output::create(path)?);
        let names: String = (1..=MODULATORS).map(|number| format!(",mod{number}")).collect();
        writeln!(csv, "time{names}")?;
        for (seconds, values) in self.readings(step, on_status)? {
            write!(csv, "{}", units::rounded(self.start + seconds, 7))?;
            values.iter().try_for_each(|value| write!(csv, ",{}", value + 0.0))?;
            writeln!(csv)?;
        }
        Ok(csv.into_inner().map_err(|failure| failure.into_error())?.finish()?)
    }

    fn write_wav(&self, path: &Path, on_status: OnStatus) -> Result<()> {
        if self.step.is_some() {
            on_status(Status::Note("a WAV has every frame, so --step does not apply".into()));
        }
        let step = 1.0 / f64::from(RATE);
        let layout = Layout { channels: MODULATORS as u16, mask: 0 };
        let spec = Spec::new(RATE, layout, Format::F32)?.with_frames(Some(self.count(step)));
        let command =
            format!("trace -d {} --start {} --bpm {}", self.seconds, self.start, self.bpm);
        let mut writer =
            Writer::create(path, spec, &Recipe::of_preset(command, &self.preset), None)?;
        let mut readings = self.readings(step, on_status)?.peekable();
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

    fn write_midi(&self, path: &Path, step: f64, on_status: OnStatus) -> Result<()> {
        let controllers = self.controllers(on_status);
        let step = step.max(controllers.len() as f64 * CONTROLLER_SECONDS);
        let tempo = u24::try_from((60e6 / self.bpm).round() as u32)
            .ok_or_else(|| invalid!("bpm", "a MIDI file cannot be slower than 3.6 bpm"))?;
        let tick_at =
            |seconds: f64| (seconds * self.bpm / 60.0 * f64::from(TICKS_PER_BEAT)).round() as u64;
        let last_tick = tick_at(self.seconds);
        let fits = last_tick <= u28::max_value().as_int().into();
        require!(fits, "seconds", "-d is too long for a MIDI file at this tempo");

        let (mut track, mut now) = (Vec::new(), 0);
        let mut add = |tick: u64, kind| {
            require!(
                track.len() < MAX_EVENTS,
                "seconds",
                "that would pass {MAX_EVENTS} events; shorten -d or lengthen --step"
            );
            let delta = u28::new((tick - std::mem::replace(&mut now, tick)) as u32);
            track.push(TrackEvent { delta, kind });
            Ok(())
        };
        add(0, TrackEventKind::Meta(MetaMessage::Tempo(tempo)))?;
        let mut sent = [None; MODULATORS];
        for (seconds, values) in self.readings(step, on_status)? {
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
    fn controllers(&self, on_status: OnStatus) -> Vec<(usize, u7)> {
        let numbers = named("cc").map(|param| u7::new(self.preset.patch.get(param.id()) as u8));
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
