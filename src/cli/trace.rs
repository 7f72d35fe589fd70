//! `sough trace`: writes a preset's modulators as CSV, as MIDI controllers or as control voltage.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use midly::num::{u7, u24, u28};
use midly::{Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};
use sough_synth::{Engine, Event, MODULATORS, Mode, NoteRef, Patch, Setup};

use crate::audio::{BLOCK_FRAMES, Format, Layout, Spec, Writer};
use crate::midi::{DEFAULT_BPM, MAX_EVENTS};
use crate::output::{self, Output};
use crate::paths;
use crate::progress::Progress;
use crate::sound::{DEFAULT_NOTE, Sound, SoundArgs, any_is, params_named, set_tempo};
use crate::{say, units};

const RATE: u32 = 48_000;
const DEFAULT_STEP_SECONDS: f64 = 0.01;
/// A MIDI cable carries 3125 bytes a second, and a controller takes three.
const CONTROLLER_SECONDS: f64 = 3.0 / 3125.0;
/// The first of some controller numbers that MIDI leaves free.
const SPARE_CONTROLLER: u8 = 20;
const TICKS_PER_BEAT: u16 = 960;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, or - for CSV on standard output
    #[arg(short, long, value_name = "FILE.csv|.mid|.wav")]
    output: PathBuf,
    /// The length
    #[arg(short, long, value_name = "TIME", default_value = "10", value_parser = units::length)]
    #[arg(allow_hyphen_values = true)]
    duration: f64,
    /// The time between rows of CSV or between controllers [default: 10ms]
    #[arg(long, value_name = "TIME", value_parser = units::length, allow_hyphen_values = true)]
    step: Option<f64>,
    /// Begin this far into the sound
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = units::time)]
    #[arg(allow_hyphen_values = true)]
    start: f64,
    /// The tempo that synced modulators follow
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BPM, value_parser = units::bpm)]
    bpm: f64,
    #[command(flatten)]
    sound: SoundArgs,
}

pub fn run(args: Args) -> Result<()> {
    let write = match paths::extension(&args.output).as_str() {
        "csv" | "" => write_csv,
        "mid" | "midi" => write_midi,
        "wav" => write_wav,
        _ => bail!(
            "cannot write {}: a trace's name ends in .csv, .mid or .wav",
            args.output.display()
        ),
    };
    let step = args.step.unwrap_or(DEFAULT_STEP_SECONDS);
    ensure!(step * f64::from(RATE) >= 1.0 - 1e-3, "--step must be at least one frame at {RATE} Hz");
    let sound = args.sound.load_for_tracing()?;
    sound.announce_seed();
    write(&args, &sound, step)
}

/// The modulators at every `step` from the start, each with its time since then.
fn readings(
    args: &Args,
    patch: &Patch,
    step: f64,
) -> Result<impl Iterator<Item = (f64, [f32; MODULATORS])>> {
    let mut engine = Engine::new(Setup::new(RATE as f32), patch)?;
    set_tempo(&mut engine, args.bpm);
    // Where the past matters, the first reading runs up to the start, without making audio.
    let has_past = patch.needs_history() || any_is(patch, "clock", "note");
    let mut position = if has_past { 0 } else { units::frames(args.start, RATE) };
    if position > 0 {
        engine.seek(position);
    }
    if patch.mode() == Mode::Keys {
        engine.play(Event::NoteOn(NoteRef::key(DEFAULT_NOTE), 1.0));
    }
    let (start, count) = (args.start, count(args.duration, step));
    let mut progress = Progress::new("Tracing", Some(units::frames(args.duration, RATE)), RATE);
    Ok((0..count).map(move |index| {
        let seconds = index as f64 * step;
        let frames = units::frames(start + seconds, RATE).saturating_sub(position);
        position += frames;
        progress.advance(if index == 0 { 0 } else { frames as usize });
        (seconds, engine.trace(frames))
    }))
}

/// How many steps begin before `duration`, where one that rounding puts just short of it does not.
fn count(duration: f64, step: f64) -> u64 {
    (duration / step - 1e-6).ceil().max(1.0) as u64
}

fn write_csv(args: &Args, sound: &Sound, step: f64) -> Result<()> {
    let mut output = Output::create(&args.output)?;
    let mut csv = BufWriter::new(&mut output);
    let names: String = (1..=MODULATORS).map(|number| format!(",mod{number}")).collect();
    writeln!(csv, "time{names}")?;
    for (seconds, values) in readings(args, &sound.preset.patch, step)? {
        write!(csv, "{}", units::rounded(args.start + seconds, 7))?;
        values.iter().try_for_each(|value| write!(csv, ",{}", value + 0.0))?;
        writeln!(csv)?;
    }
    csv.into_inner().map_err(|failure| failure.into_error())?;
    output.finish()
}

fn write_wav(args: &Args, sound: &Sound, _step: f64) -> Result<()> {
    if args.step.is_some() {
        say("note: a WAV has every frame, so --step does not apply");
    }
    let step = 1.0 / f64::from(RATE);
    let layout = Layout { channels: MODULATORS as u16, mask: 0 };
    let spec =
        Spec { rate: RATE, layout, format: Format::F32, frames: Some(count(args.duration, step)) };
    let command = format!("trace -d {} --start {} --bpm {}", args.duration, args.start, args.bpm);
    let mut writer = Writer::create(&args.output, spec, &sound.settings(command), None)?;
    let mut readings = readings(args, &sound.preset.patch, step)?.peekable();
    let mut block: [Vec<f32>; MODULATORS] = Default::default();
    while readings.peek().is_some() {
        block.iter_mut().for_each(Vec::clear);
        for (_, values) in readings.by_ref().take(BLOCK_FRAMES) {
            block.iter_mut().zip(values).for_each(|(channel, value)| channel.push(value));
        }
        writer.write(&block, 0)?;
    }
    writer.finish()
}

fn write_midi(args: &Args, sound: &Sound, step: f64) -> Result<()> {
    let controllers = controllers(&sound.preset.patch);
    let step = step.max(controllers.len() as f64 * CONTROLLER_SECONDS);
    let Some(tempo) = u24::try_from((60e6 / args.bpm).round() as u32) else {
        bail!("a MIDI file cannot be slower than 3.6 bpm");
    };
    let tick_at =
        |seconds: f64| (seconds * args.bpm / 60.0 * f64::from(TICKS_PER_BEAT)).round() as u64;
    let last_tick = tick_at(args.duration);
    ensure!(
        last_tick <= u28::max_value().as_int().into(),
        "-d is too long for a MIDI file at this tempo"
    );

    let (mut track, mut now) = (Vec::new(), 0);
    let mut add = |tick: u64, kind| {
        ensure!(
            track.len() < MAX_EVENTS,
            "that would pass {MAX_EVENTS} events; shorten -d or lengthen --step"
        );
        let delta = u28::new((tick - std::mem::replace(&mut now, tick)) as u32);
        track.push(TrackEvent { delta, kind });
        Ok(())
    };
    add(0, TrackEventKind::Meta(MetaMessage::Tempo(tempo)))?;
    let mut sent = [None; MODULATORS];
    for (seconds, values) in readings(args, &sound.preset.patch, step)? {
        for &(index, controller) in &controllers {
            let value = u7::new(((values[index] + 1.0) * 63.5).round().min(127.0) as u8);
            if sent[index].replace(value) != Some(value) {
                let message = MidiMessage::Controller { controller, value };
                add(tick_at(seconds), TrackEventKind::Midi { channel: 0.into(), message })?;
            }
        }
    }
    add(last_tick, TrackEventKind::Meta(MetaMessage::EndOfTrack))?;

    let header = Header::new(midly::Format::SingleTrack, Timing::Metrical(TICKS_PER_BEAT.into()));
    let mut bytes = Vec::new();
    midly::write_std(&header, [&track], &mut bytes)?;
    output::write(&args.output, &bytes)
}

/// The modulators to send, each with its controller number.
fn controllers(patch: &Patch) -> Vec<(usize, u7)> {
    let numbers = params_named("cc").map(|param| u7::new(patch.get(param.id()) as u8));
    let assigned: Vec<_> = numbers.enumerate().filter(|(_, number)| *number > 0).collect();
    if !assigned.is_empty() {
        return assigned;
    }
    say(format_args!(
        "note: no modulator has a `cc`, so all are sent, from controller {SPARE_CONTROLLER} up"
    ));
    (SPARE_CONTROLLER..).map(u7::new).enumerate().take(MODULATORS).collect()
}
