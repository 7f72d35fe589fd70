//! The `color` source: noise with any slope, at the nominal level behind any cuts.

use super::band::Band;
use super::generator::{Controls, Density, Generator, Render, SourceInfo, Start};
use super::streams::Streams;
use crate::choices::Response;
use crate::dsp::color_table::{ColorTable, MAX_SLOPE};
use crate::dsp::cuts::Edge;
use crate::dsp::drive::Distortion;
use crate::dsp::memo::Memo;
use crate::dsp::pyramid::{ColorCoefficients, Pyramid};
use crate::dsp::shaping::Shaping;
use crate::dsp::svf::prewarp;
use crate::dsp::{Block, NOMINAL_RMS, Stereo, TICK, lerp, share_of_tick};
use crate::params::table::Layer;

/// The most that is added to make up for the cuts: 60 dB.
const MOST_MAKEUP: f32 = 1000.0;
/// Drive may add 1 dB behind the cuts before the makeup gain allows for it.
const DRIVE_TOLERANCE: f32 = 1.26;
/// The most power in a filter's resonance, against the nominal: 1.5 dB.
const MOST_RESONANT_POWER: f32 = 1.41;

pub struct Color {
    channels: [Channel; 2],
    power: PowerCache,
}

/// The power behind the cuts of the slope, and of white noise.
#[derive(Default)]
struct PowerCache([Memo<(f32, [Edge; 2]), f32>; 2]);

impl Generator for Color {
    const INFO: SourceInfo = SourceInfo {
        has_spectrum: true,
        params: &[
            Layer::Slope,
            Layer::Correlation,
            Layer::ChannelDelay,
            Layer::Seed,
            Layer::Wideband,
        ],
        // A slope pivots over ten octaves. The other two move infrasound that the low cut hides.
        corrected: &[(Layer::Slope, 10.0), (Layer::Width, 20.0), (Layer::Correlation, 20.0)],
        allows_for_resonance: true,
        has_offset: true,
        ..SourceInfo::PLAIN
    };
    type Data = ();
    type Scratch = ();

    fn new(start: &Start) -> Self {
        Self { channels: start.streams.each_ref().map(Channel::new), power: PowerCache::default() }
    }

    fn tune(&mut self, side: usize, controls: &Controls, _: &()) {
        self.channels[side].tune(controls.layer[Layer::Slope], &controls.band.colors);
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        for ((channel, streams), out) in self.channels.iter_mut().zip(context.streams).zip(out) {
            channel.render(context.block, streams, out);
        }
    }

    fn density<'a>(controls: &Controls<'a>, _: &'a ()) -> Option<Density<'a>> {
        let coefficients = controls.band.colors.coefficients(controls.layer[Layer::Slope]);
        let gain = f64::from(makeup(controls, &mut PowerCache::default()));
        Some(Box::new(move |cycles| gain * gain * coefficients.density(cycles)))
    }

    fn makeup(&mut self, controls: &Controls) -> f32 {
        makeup(controls, &mut self.power)
    }

    /// What lies below the default low cut: next to nothing in pink, and 14 dB in brown.
    fn excess_db(&self, controls: &Controls) -> f32 {
        14.0 * (-2.0 * controls.layer[Layer::Slope] / MAX_SLOPE - 1.0).max(0.0)
    }
}

/// Makes up for the cuts, less what drive, resonance or a low sample rate would add.
fn makeup(controls: &Controls, PowerCache([sloped, white]): &mut PowerCache) -> f32 {
    let (Controls { band, shaping, .. }, slope) = (controls, controls.layer[Layer::Slope]);
    let behind_cuts = |(slope, edges)| band.colors.power(slope, edges);
    let mut power = *sloped.get((slope, shaping.edges), behind_cuts);
    if shaping.drive_db > 0.0 {
        let Distortion { floor, treble } = Distortion::of(shaping.drive_db, NOMINAL_RMS);
        let added = if slope > 0.0 {
            floor * white.get((0.0, shaping.edges), behind_cuts)
        } else {
            treble * (slope / MAX_SLOPE) * (slope / MAX_SLOPE) * power * (1.0 - power)
        };
        power = power.max((power + added) / DRIVE_TOLERANCE);
    }
    let gain = (1.0 / power.sqrt()).min(MOST_MAKEUP);
    gain * resonance_trim(slope, gain, band, shaping).min(rate_trim(slope, band, shaping)).sqrt()
}

/// A filter keeps the loudness of a wide spectrum, but gathers too much from one that the cuts or
/// the slope have packed around its cutoff. This is the share of the power to keep.
fn resonance_trim(slope: f32, gain: f32, band: &Band, shaping: &Shaping) -> f32 {
    let Shaping { filter, tuning, edges, .. } = shaping;
    let peak = filter.peak_power(tuning);
    if peak <= MOST_RESONANT_POWER {
        return 1.0;
    }
    let sample_rate = band.upsampling.sample_rate;
    let hz = shaping.cutoff_hz.clamp(1.0, 0.49 * sample_rate);
    let density = gain
        * gain
        * band.colors.share_per_hz(slope, hz)
        * Edge::power(*edges, prewarp(hz, sample_rate));
    let share = density * 0.5 * sample_rate / filter.time_constant(tuning);
    (MOST_RESONANT_POWER * (1.0 + share) / (peak * share)).min(1.0)
}

/// A low sample rate packs the power into fewer Hz, so a filter passes more of it. This is the
/// share to keep, so that the layer is no louder than at the reference rate.
fn rate_trim(slope: f32, band: &Band, shaping: &Shaping) -> f32 {
    let Some(reference) = &band.reference else { return 1.0 };
    if shaping.filter.response == Response::Off && shaping.edges[1].wet == 0.0 {
        return 1.0;
    }
    let passed = |colors: &ColorTable| {
        let [cut, filtered] = colors.filtered_power(slope, shaping);
        filtered / cut.max(1.0 / (MOST_MAKEUP * MOST_MAKEUP))
    };
    (passed(reference) / passed(&band.colors)).min(1.0)
}

struct Channel {
    slope: Option<f32>,
    coefficients: ColorCoefficients,
    /// The stream that all channels share, and this channel's own.
    pyramids: [Pyramid; 2],
    /// Their gains at the end of the last block.
    gains: Option<[f32; 2]>,
}

impl Channel {
    fn new(streams: &Streams) -> Self {
        Self {
            slope: None,
            coefficients: ColorCoefficients::default(),
            pyramids: streams.seeds.map(Pyramid::new),
            gains: None,
        }
    }

    fn tune(&mut self, slope: f32, colors: &ColorTable) {
        if self.slope.replace(slope) != Some(slope) {
            self.coefficients = colors.coefficients(slope);
        }
    }

    fn render(&mut self, block: i64, streams: &Streams, out: &mut Block) {
        let next = streams.gains;
        let last = self.gains.replace(next).unwrap_or(next);
        if let Some(alone) = next.iter().position(|&gain| gain == 1.0).filter(|_| last == next) {
            return self.pyramids[alone].render(block, &self.coefficients, out);
        }
        let mut own = [0.0; TICK];
        self.pyramids[0].render(block, &self.coefficients, out);
        self.pyramids[1].render(block, &self.coefficients, &mut own);
        for (frame, out) in out.iter_mut().enumerate() {
            let gain = |stream: usize| lerp(last[stream], next[stream], share_of_tick(frame));
            *out = *out * gain(0) + own[frame] * gain(1);
        }
    }
}

/// One channel of the source with no engine around it, for benchmarks. Each call gives a tick.
pub fn bare_color(slope: f32, sample_rate: f32) -> impl FnMut(&mut Block) {
    let (streams, mut block) = (Streams::new(1, 0), 0);
    let mut color = Channel::new(&streams);
    color.tune(slope, &Band::new(sample_rate, true).colors);
    move |out| {
        color.render(block, &streams, out);
        block += 1;
    }
}
