//! Makes the presets that hold a recording's own audio: grains and one-shots.

mod cuts;
pub mod grains;
pub mod shots;

use realfft::num_complex::Complex32;
use sough_analysis::{Spectrum, decibels};
use sough_support::FftPlanner;
use sough_synth::recording::{MAX_RATE, Take};
use sough_synth::{Layer, Patch, Section, Source};

use crate::fft::fft;
use crate::fit::NOMINAL_POWER;
use crate::stats::round;

/// Brings a recording to a rate that a preset holds, and returns by what factor that is lower.
fn lower_rate(channels: &mut Vec<Vec<f32>>, rate: f64, plans: &FftPlanner) -> usize {
    if channels.first() == channels.last() {
        channels.truncate(1);
    }
    let factor = (rate / f64::from(MAX_RATE)).ceil() as usize;
    for samples in channels.iter_mut().filter(|_| factor > 1) {
        let frames = samples.len() / factor;
        let size = (frames + 1024).next_power_of_two();
        samples.resize(size * factor, 0.0);
        let mut bins = fft(plans, samples);
        bins.truncate(size / 2 + 1);
        // The top tenth fades out, so that a click does not ring.
        for (from_top, bin) in bins.iter_mut().rev().enumerate() {
            *bin *= (20.0 * from_top as f32 / size as f32).min(1.0) / (size * factor) as f32;
        }
        bins[0] = Complex32::from(bins[0].re);
        *samples = vec![0.0; size];
        plans.inverse(size).process(&mut bins, samples).expect("the lengths are the plan's");
        samples.truncate(frames);
    }
    factor
}

/// Makes the first layer play a take that has this `power`, at the level that it had.
fn set_layer(patch: &mut Patch, source: Source, take: &mut Take, power: f64, spectrum: &Spectrum) {
    patch.set(Layer::Source.of(0), source.into());
    patch.set(Layer::LowCut.of(0), 0.0);
    patch.set(Layer::Level.of(0), round(decibels(power / NOMINAL_POWER), 2) as f32);
    let gain = 10f64.powf(f64::from(patch.get(Layer::Level.of(0))) / -20.0);
    take.channels.iter_mut().flatten().for_each(|sample| *sample *= gain as f32);
    for line in &mut take.hum {
        (line[1], line[3]) = (round(line[1] * gain, 7), round(line[3] * gain, 7));
    }
    let edge = |step: i32| f64::from(take.rate) / 2.0 * (f64::from(step) / -12.0).exp2();
    let total = spectrum.power().iter().sum::<f64>().max(1e-30);
    let band = |step| {
        round(decibels(spectrum.power_between(edge(step + 1), edge(step)) / total).max(-150.0), 0)
    };
    take.spectrum = (0..).take_while(|&step| edge(step) > 15.0).map(band).collect();
}
