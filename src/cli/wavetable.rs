//! `sough wavetable`: writes an orbit's drift as a wavetable for other synthesizers.
//!
//! The file is mono floats, one cycle after another. Serum's `clm ` chunk gives the cycle's length,
//! and Vital and Surge XT read it too.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sough_synth::{Source, preview};

use crate::audio::{Chunk, Format, Layout, Spec, Writer};
use crate::sound::SoundArgs;
use crate::units;

const SAMPLES: usize = 2048;
/// The most frames that Serum takes.
const MAX_FRAMES: u32 = 256;
/// A cell of drift is a wholly new timbre, so this step is fine enough to sweep through smoothly.
const CELLS_PER_FRAME: f64 = 1.0 / 32.0;
/// Leaves room for the peaks that a synthesizer's interpolation finds between samples.
const PEAK: f32 = 0.99;
/// The first flag asks for a crossfade between frames. The second marks Serum's own tables.
const FLAGS: &str = "10000000";

#[derive(clap::Args)]
pub struct Args {
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav")]
    output: PathBuf,
    /// The number of cycles, up to 256
    #[arg(long, value_name = "N", default_value_t = 64)]
    #[arg(value_parser = units::whole::<u32>(1..=MAX_FRAMES))]
    frames: u32,
    /// How far the orbit drifts from one frame to the next
    #[arg(long, value_name = "CELLS", default_value_t = CELLS_PER_FRAME)]
    #[arg(value_parser = units::number(0.0..=1.0, &[]))]
    step: f64,
    #[command(flatten)]
    sound: SoundArgs,
}

pub fn run(args: Args) -> Result<()> {
    Writer::check_destination(&args.output, false)?;
    let sound = args.sound.load()?;
    let patch = &sound.preset.patch;
    let layer = patch.sources().iter().position(|source| *source == Source::Orbit).context(
        "a wavetable comes from an `orbit` layer, and this preset has none; \
         choose another, or add `--set layer1.source=orbit`",
    )?;
    let cycle = |frame| preview::cycle(patch, layer, f64::from(frame) * args.step, SAMPLES);
    let mut samples: Vec<f32> = (0..args.frames).flat_map(cycle).collect();
    // One gain for the whole table keeps every frame equally loud.
    let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
    samples.iter_mut().for_each(|sample| *sample = *sample / peak * PEAK);

    let frames = Some(samples.len() as u64);
    let spec = Spec { rate: 44_100, layout: Layout::usual(1), format: Format::F32, frames };
    let shape = format!("<!>{SAMPLES} {FLAGS} wavetable (Sough)");
    let settings =
        sound.settings(format!("wavetable --frames {} --step {}", args.frames, args.step));
    let mut writer =
        Writer::create(&args.output, spec, &settings, [Chunk::new(*b"clm ", shape.as_bytes())])?;
    sound.announce_seed();
    writer.write(&[samples], 0)?;
    writer.finish()
}
