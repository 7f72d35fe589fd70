//! `sough wavetable`: writes an orbit's drift as a wavetable for other synthesizers.

use std::path::PathBuf;

use anyhow::Result;
use sough_library::no_effect::Purpose;
use sough_library::units;
use sough_render::Wavetable;
use sough_synth::LAYERS;

use crate::sound::SoundArgs;
use crate::{console, destination};

#[derive(clap::Args)]
pub struct Args {
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.wav")]
    output: PathBuf,
    /// The number of cycles, up to 256
    #[arg(long, value_name = "N", default_value_t = 64)]
    #[arg(value_parser = units::whole::<u32>(1..=Wavetable::MAX_FRAMES))]
    frames: u32,
    /// How far the orbit drifts from one frame to the next
    #[arg(long, value_name = "CELLS", default_value_t = Wavetable::DEFAULT_STEP)]
    #[arg(value_parser = units::number(0.0..=1.0, &[]))]
    step: f64,
    /// The orbit layer to take [default: the first]
    #[arg(long, value_name = "N", value_parser = units::whole::<usize>(1..=LAYERS))]
    layer: Option<usize>,
    #[command(flatten)]
    sound: SoundArgs,
}

pub fn run(args: Args) -> Result<()> {
    let advice = "Serum, Vital and Surge XT import a wavetable in that form";
    destination::check_wav(&args.output, advice)?;
    let (preset, drawn_seed) = args.sound.load(Purpose::Audio, &args.output)?;
    let mut table = Wavetable::new(preset);
    (table.layer, table.frames, table.step) = (args.layer, args.frames, args.step);
    console::run(drawn_seed, |status| table.write(&args.output, status))
}
