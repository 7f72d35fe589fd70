//! `sough render`: plays a preset into a WAV file or a pipe.

mod feed;
mod keys;
mod level;
mod performance;
mod plan;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use sough_synth::Rounded;

use crate::audio::{Chunk, Format, MAX_CHANNELS, Writer};
use crate::length::Length;
use crate::progress::Progress;
use crate::sound::SoundArgs;
use crate::{say, units};
pub use keys::parse as parse_key;
use level::LevelArgs;
use performance::Performance;
use plan::Plan;

/// The share by which a loop may move a rate before the sound is no longer the preset's.
const MAX_QUIET_ROUNDING: f64 = 0.2;
/// The engine closes no shorter loop.
const SHORTEST_LOOP_SECONDS: f64 = 0.1;

#[derive(clap::Args)]
#[command(
    after_help = "Times read as 90, 1.5s, 250ms, 10m, 8h, 30d or 1:30:00. -d also takes frames: 48000smp."
)]
pub struct Args {
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    /// The length, or inf for a pipe without end [default: 10 s, or that of --hold, --midi or --input]
    #[arg(short, long, value_name = "TIME|inf", allow_hyphen_values = true)]
    #[arg(value_parser = Length::parse)]
    duration: Option<Length>,
    #[command(flatten)]
    sound: SoundArgs,
    /// The sample rate, from 8000 to 384000 [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = units::sample_rate)]
    rate: Option<u32>,
    /// The number of channels, up to 64 [default: 2]
    #[arg(long, value_name = "N", value_parser = units::whole::<u16>(1..=MAX_CHANNELS))]
    channels: Option<u16>,
    /// Dithered integers of 16, 24 or 32 bits, or floats [default: s24]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    level: LevelArgs,
    /// Fade in and out over this time
    #[arg(long, value_name = "TIME", value_parser = units::time, allow_hyphen_values = true)]
    fade: Option<f64>,
    /// Begin this far into the sound
    #[arg(long, value_name = "TIME", value_parser = units::time, allow_hyphen_values = true)]
    start: Option<f64>,
    /// Make a drone repeat with no seam
    #[arg(long = "loop", conflicts_with_all = ["fade", "start", "note", "hold", "midi", "input"])]
    looped: bool,
    /// Hold these keys, as in 60, F#3 or C4,E4,G4; may be repeated [default: C4 for a keys preset]
    #[arg(long, value_name = "N", value_parser = parse_key, value_delimiter = ',')]
    #[arg(conflicts_with = "midi", allow_negative_numbers = true)]
    note: Vec<u8>,
    /// Release the keys after this time [default: never]
    #[arg(long, value_name = "TIME", value_parser = units::length, allow_hyphen_values = true)]
    #[arg(conflicts_with = "midi")]
    hold: Option<f64>,
    /// Play a MIDI file
    #[arg(long, value_name = "FILE")]
    midi: Option<PathBuf>,
    /// The tempo, in place of the MIDI file's [default: 120]
    #[arg(long, value_name = "N", value_parser = units::bpm)]
    bpm: Option<f64>,
    /// Tune the keys to a Scala scale
    #[arg(long, value_name = "FILE.scl")]
    scale: Option<PathBuf>,
    /// Lay the scale out with a Scala keyboard map
    #[arg(long, value_name = "FILE.kbm")]
    keymap: Option<PathBuf>,
    /// Run an effect preset on this audio, or on - for standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    Writer::check_destination(&args.output, args.duration == Some(Length::Endless))?;
    let (plan, input) = Plan::new(&args)?;
    let spec = plan.spec;
    let mut performance = Performance::new(&plan, input)?;
    let region =
        spec.frames.filter(|_| args.looped).and_then(|all| Chunk::whole_loop(spec.rate, all));
    let settings = plan.sound.settings(plan.command(&args));
    let mut writer = Writer::create(&args.output, spec, &settings, region)?;
    plan.sound.announce_seed();
    for rounded in performance.rounded() {
        report_rounding(rounded, spec.frames.unwrap_or(0) as f64 / f64::from(spec.rate));
    }

    let gain = args.level.gain(&plan)?;
    performance.skip_to_start()?;
    let mut progress = Progress::new("Rendering", spec.frames, spec.rate);
    let (mut position, mut is_silent) = (plan.start, true);
    while let Some(block) = performance.next()? {
        if let Some(gain) = gain {
            amplify(block, gain);
        }
        is_silent = is_silent && block.iter().flatten().all(|&sample| sample == 0.0);
        writer.write(block, position)?;
        position += block[0].len() as u64;
        progress.advance(block[0].len());
    }
    drop(progress);
    ensure!(
        position > plan.start,
        "there is nothing to render: the input ends before the file would begin"
    );
    for flaw in performance.input_flaws() {
        say(format_args!("warning: {flaw}"));
    }
    if is_silent {
        say("warning: the render is entirely silent");
    }
    if !plan.is_scaled {
        writer.note_peak(performance.peak());
    }
    writer.finish()
}

/// Tells what moved to close a loop of `seconds`.
fn report_rounding(rounded: &Rounded, seconds: f64) {
    let (key, unit) = (rounded.id.param().key(), rounded.id.param().domain().unit().symbol());
    let [from, to] = [rounded.from, rounded.to].map(|value| value as f32);
    let change = format!("to close the loop, {key} moved from {from} to {to} {unit}");
    let (change, ratio) = (change.trim_end(), rounded.to / rounded.from);
    if (ratio - 1.0).abs() <= MAX_QUIET_ROUNDING {
        return say(change);
    }
    // As many cycles as the loop has now, at their own rate.
    let cycles = seconds * ratio;
    let fitting = units::rounded(cycles * (SHORTEST_LOOP_SECONDS / cycles).ceil(), 4);
    say(format_args!("warning: {change}; `-d {fitting}` or a multiple of it fits that rate"));
}

fn amplify(block: &mut [Vec<f32>], gain: f32) {
    for samples in block {
        samples.iter_mut().for_each(|sample| *sample *= gain);
    }
}
