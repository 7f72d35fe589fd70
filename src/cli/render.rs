//! `sough render`: plays a preset into a WAV file or a pipe.

mod feed;
mod level;
mod performance;
mod plan;

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use crate::audio::{Chunk, Format, MAX_CHANNELS, Writer};
use crate::progress::Progress;
use crate::sound::SoundArgs;
use crate::{say, units};
use level::LevelArgs;
use performance::Performance;
use plan::Plan;

#[derive(clap::Args)]
#[command(after_help = "Times read as 90, 1.5s, 250ms, 10m, 8h, 30d or 1:30:00.")]
pub struct Args {
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav|-")]
    output: PathBuf,
    /// The length, or inf for a pipe without end [default: 10 s, or that of --midi or --input]
    #[arg(short, long, value_name = "TIME|inf", allow_hyphen_values = true)]
    #[arg(value_parser = units::length_or_endless)]
    duration: Option<f64>,
    #[command(flatten)]
    sound: SoundArgs,
    /// The sample rate, from 8000 to 384000 [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = units::sample_rate)]
    rate: Option<u32>,
    /// The number of channels, up to 64 [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MAX_CHANNELS)))]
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
    #[arg(long = "loop", conflicts_with_all = ["fade", "start", "note", "midi", "input"])]
    looped: bool,
    /// Hold this MIDI key [default: 60 for a keys preset]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=127))]
    #[arg(conflicts_with = "midi")]
    note: Option<u8>,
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
    Writer::check_destination(&args.output, args.duration == Some(f64::INFINITY))?;
    let (plan, input) = Plan::new(&args)?;
    let spec = plan.spec;
    let mut performance = Performance::new(&plan, input)?;
    let region =
        spec.frames.filter(|_| args.looped).and_then(|all| Chunk::whole_loop(spec.rate, all));
    let settings = plan.sound.settings(plan.command(&args));
    let mut writer = Writer::create(&args.output, spec, &settings, region)?;
    plan.sound.announce_seed();
    for rounded in performance.rounded() {
        let (key, unit) = (rounded.id.param().key(), rounded.id.param().domain().unit().symbol());
        let [from, to] = [rounded.from, rounded.to].map(|value| value as f32);
        say(format!("to close the loop, {key} moved from {from} to {to} {unit}").trim_end());
    }

    let gain = args.level.gain(&plan)?;
    performance.skip_to_start()?;
    let mut progress = Progress::new("Rendering", spec.frames, spec.rate);
    let mut position = plan.start;
    while let Some(block) = performance.next()? {
        if let Some(gain) = gain {
            amplify(block, gain);
        }
        writer.write(block, position)?;
        position += block[0].len() as u64;
        progress.advance(block[0].len());
    }
    drop(progress);
    for flaw in performance.input_flaws() {
        say(format_args!("warning: {flaw}"));
    }
    writer.finish()
}

fn amplify(block: &mut [Vec<f32>], gain: f32) {
    for samples in block {
        samples.iter_mut().for_each(|sample| *sample *= gain);
    }
}
