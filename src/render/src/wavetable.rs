//! Writes an orbit's drift as a wavetable for other synthesizers.
//!
//! The file is mono floats, one cycle after another. Serum's `clm ` chunk gives the cycle's length,
//! and Vital and Surge XT read it too.

use std::path::Path;

use sough_synth::{Preset, Source, preview};

use crate::audio::{Chunk, Format, Layout, Recipe, Spec, Writer};
use crate::error::{invalid, require};
use crate::steady::steady;
use crate::{OnStatus, Result, Status, seeded};

const RATE: u32 = 44_100;
const SAMPLES: usize = 2048;
/// Leaves room for the peaks that a synthesizer's interpolation finds between samples.
const PEAK: f32 = 0.99;
/// The first flag asks for a crossfade between frames. The second marks Serum's own tables.
const FLAGS: &str = "10000000";
/// Frames that differ by less than this, which is −80 dBFS, sound the same.
const SAME: f32 = 1e-4;

/// A wavetable to write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Wavetable {
    /// The sound. Its macros and other steady routes apply.
    pub preset: Preset,
    /// The `orbit` layer to take, counted from 1. By default it is the first.
    pub layer: Option<usize>,
    /// The number of cycles, up to [`MAX_FRAMES`](Self::MAX_FRAMES).
    pub frames: u32,
    /// How far the orbit drifts from one frame to the next, in cells.
    pub step: f64,
}

impl Wavetable {
    /// The most frames that Serum takes.
    pub const MAX_FRAMES: u32 = 256;
    /// A cell of drift is a wholly new timbre, so this step is fine enough to sweep smoothly.
    pub const DEFAULT_STEP: f64 = 1.0 / 32.0;

    /// 64 frames of the preset's first orbit.
    pub fn new(preset: Preset) -> Self {
        Self { preset: seeded(preset), layer: None, frames: 64, step: Self::DEFAULT_STEP }
    }

    /// Writes the file, where `-` is standard output.
    pub fn write(&self, path: impl AsRef<Path>, on_status: OnStatus) -> Result<()> {
        self.write_to(path.as_ref(), on_status)
    }

    fn write_to(&self, path: &Path, on_status: OnStatus) -> Result<()> {
        let (frames, step, most) = (self.frames, self.step, Self::MAX_FRAMES);
        require!((1..=most).contains(&frames), "frames", "--frames takes 1 to {most}");
        require!(step.is_finite(), "step", "--step must be a finite number");
        let (layer, patch) = (self.chosen_layer()?, steady(&self.preset.patch)?.patch);
        let cycle = |frame| preview::cycle(&patch, layer - 1, f64::from(frame) * step, SAMPLES);
        let mut samples: Vec<f32> = (0..frames).flat_map(cycle).collect();
        // One gain for the whole table keeps every frame equally loud.
        let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
        samples.iter_mut().for_each(|sample| *sample = *sample / peak * PEAK);
        let mut against_first = samples.iter().zip(samples[..SAMPLES].iter().cycle());
        if frames > 1 && against_first.all(|(sample, first)| (sample - first).abs() < SAME) {
            on_status(Status::Warning(self.equal_frames_warning(layer)));
        }

        let spec = Spec::new(RATE, Layout::usual(1), Format::F32)?;
        let spec = spec.with_frames(Some(samples.len() as u64));
        let shape = format!("<!>{SAMPLES} {FLAGS} wavetable (Sough)");
        let chosen = self.layer.map_or(String::new(), |layer| format!(" --layer {layer}"));
        let command = format!("wavetable --frames {frames} --step {step}{chosen}");
        let recipe = Recipe::of_preset(command, &self.preset);
        let chunk = Chunk::new(*b"clm ", shape.as_bytes());
        let mut writer = Writer::create(path, spec, &recipe, [chunk])?;
        writer.write(&[samples], 0)?;
        writer.finish()
    }

    /// The `orbit` layers, counted from 1.
    fn orbits(&self) -> impl Iterator<Item = usize> {
        let layers = (1..).zip(self.preset.patch.sources());
        layers.filter(|(_, source)| *source == Source::Orbit).map(|(layer, _)| layer)
    }

    fn chosen_layer(&self) -> Result<usize> {
        let found = self.orbits().find(|&layer| self.layer.is_none_or(|asked| asked == layer));
        found.ok_or_else(|| {
            let (lack, layer) = match self.layer {
                Some(layer) => (format!("layer {layer} is none"), layer),
                None => ("this preset has none".into(), 1),
            };
            invalid!(
                "layer",
                "a wavetable comes from an `orbit` layer, and {lack}; choose another, or add \
                 `--set layer{layer}.source=orbit`"
            )
        })
    }

    fn equal_frames_warning(&self, layer: usize) -> String {
        let advice = match self.orbits().find(|&other| other != layer) {
            _ if self.step < Self::DEFAULT_STEP / 1000.0 => "raise --step".into(),
            Some(other) => format!("try `--layer {other}`"),
            None => format!("lower `layer{layer}.body`"),
        };
        format!("all {} frames of layer {layer} are equal; {advice}", self.frames)
    }
}
