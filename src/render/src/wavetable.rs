//! Writes an orbit's drift as a wavetable for other synthesizers.
//!
//! The file is mono floats, one cycle after another. Serum's `clm ` chunk gives the cycle's length,
//! and Vital and Surge XT read it too.

use std::path::Path;

use sough_audio::{Chunk, Format, Layout, Recipe, Sink, Spec, Writer, invalid};
use sough_support::units;
use sough_synth::{LAYERS, Part, Patch, Sound, Source, preview};

use crate::{OnStatus, Result, Status, recipe};

const RATE: u32 = 44_100;
const SAMPLES: usize = 2048;
/// Leaves room for the peaks that a synthesizer's interpolation finds between samples.
const PEAK: f32 = 0.99;
/// The first flag asks for a crossfade between frames. The second marks Serum's own tables.
const FLAGS: &str = "10000000";
/// Frames that differ by less than this, which is −80 dBFS, sound the same.
const SAME: f32 = 1e-4;
/// A cell of drift is a wholly new timbre, so this step is fine enough to sweep smoothly.
const DEFAULT_STEP: f64 = 1.0 / 32.0;

/// How to write a preset's orbit as a wavetable.
#[derive(Clone, Debug, clap::Args, serde::Serialize)]
pub struct Wavetable {
    /// The number of cycles, up to 256
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = units::whole::<u32>(1..=256))]
    pub frames: u32,
    /// How far the orbit drifts from one frame to the next
    #[arg(long, value_name = "CELLS", default_value_t = DEFAULT_STEP, value_parser = units::number(0.0..=1.0, &[]))]
    pub step: f64,
    /// The orbit layer to take [default: the first]
    #[arg(long, value_name = "N", value_parser = units::whole::<usize>(1..=LAYERS))]
    pub layer: Option<usize>,
}

impl Wavetable {
    /// Writes the file, where `-` is standard output. The part's macros and other steady routes apply.
    pub fn write(&self, part: &Part, path: &Path, on_status: OnStatus) -> Result<()> {
        let (frames, step, (patch, _)) = (self.frames, self.step, part.patch.settled());
        let layer = self.chosen_layer(&patch)?;
        let cycle = |frame| preview::cycle(&patch, layer - 1, f64::from(frame) * step, SAMPLES);
        let mut samples: Vec<f32> = (0..frames).flat_map(cycle).collect();
        // One gain for the whole table keeps every frame equally loud.
        let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
        samples.iter_mut().for_each(|sample| *sample = *sample / peak * PEAK);
        let mut against_first = samples.iter().zip(samples[..SAMPLES].iter().cycle());
        if frames > 1 && against_first.all(|(sample, first)| (sample - first).abs() < SAME) {
            on_status(Status::Warning(self.equal_frames_warning(&patch, layer)));
        }

        let spec = Spec::new(RATE, Layout::usual(1), Format::F32)?;
        let spec = spec.with_frames(Some(samples.len() as u64));
        let shape = format!("<!>{SAMPLES} {FLAGS} wavetable (Sough)");
        let toml = Sound::from(part.clone()).to_recipe();
        let recipe = Recipe::new(recipe::command("wavetable", self), part.patch.seed(), Some(toml));
        let chunk = Chunk::new(*b"clm ", shape.as_bytes());
        let mut writer = Writer::create(path, spec, &recipe, [chunk])?;
        writer.write(&[samples], 0)?;
        writer.finish()
    }

    /// The `orbit` layers, counted from 1.
    fn orbits(patch: &Patch) -> impl Iterator<Item = usize> {
        let layers = (1..).zip(patch.sources());
        layers.filter(|(_, source)| *source == Source::Orbit).map(|(layer, _)| layer)
    }

    fn chosen_layer(&self, patch: &Patch) -> Result<usize> {
        let found =
            Self::orbits(patch).find(|&layer| self.layer.is_none_or(|asked| asked == layer));
        found.ok_or_else(|| {
            let (lack, layer) = match self.layer {
                Some(layer) => (format!("layer {layer} is none"), layer),
                None => ("this preset has none".into(), 1),
            };
            invalid!(
                "a wavetable comes from an `orbit` layer, and {lack}; choose another, or add \
                 `<set> layer{layer}.source=orbit`"
            )
        })
    }

    fn equal_frames_warning(&self, patch: &Patch, layer: usize) -> String {
        let advice = match Self::orbits(patch).find(|&other| other != layer) {
            _ if self.step < DEFAULT_STEP / 1000.0 => "raise <step>".into(),
            Some(other) => format!("try `<layer> {other}`"),
            None => format!("lower `layer{layer}.body`"),
        };
        format!("all {} frames of layer {layer} are equal; {advice}", self.frames)
    }
}
