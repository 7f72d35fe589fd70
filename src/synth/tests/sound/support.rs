//! Ways to make sound and to measure it.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use proptest::test_runner::{Config, RngSeed};
use realfft::RealFftPlanner;
use sough_analysis::Spectrum;
use sough_synth::recording::{Cut, Take};
use sough_synth::{
    Engine, Event, MAX_VOICES, Mode, NoteRef, ParamId, Part, Patch, Setup, Sound, Source,
};

pub const RATE: f32 = 48_000.0;
pub type Audio = [Vec<f32>; 2];
pub type Formula = fn(f64) -> f64;

/// A drone with seed 1 and these `key=value` words. A key without a dot that is not a global one
/// belongs to the first layer.
pub fn patch(settings: &str) -> Patch {
    let mut patch = Patch::default();
    for setting in format!("mode=drone seed=1 {settings}").split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap();
        let key = if key.ends_with("points") { key } else { id(key).param().key() };
        patch.set_text(if key == "points" { "layer1.points" } else { key }, value).unwrap();
    }
    with_audio(patch)
}

/// A recording at 16 kHz with a cut every `step` frames, and none within that of its ends.
pub fn cut_evenly(channels: Vec<Vec<f32>>, step: usize) -> Take {
    let cut = |nth: usize| Cut {
        frame: (nth * step) as u32,
        room: step as u32 / 4,
        lengths: u16::MAX,
        ends: 0,
    };
    let cuts = Vec::from_iter((1..channels[0].len() / step).map(cut));
    // That of white noise.
    let spectrum = (0..108).map(|band| -0.25 * f64::from(band)).collect();
    Take {
        rate: 16_000,
        channels,
        colors: vec![[0; _]; cuts.len()],
        cuts,
        spectrum,
        hum: Vec::new(),
    }
}

/// Uniform noise at the level of a source.
pub fn hiss(seed: u64, frames: usize) -> Vec<f32> {
    (0..frames as i64)
        .map(|at| (sough_noise::hash::unit(seed, at) - 0.5) * 0.12f32.sqrt())
        .collect()
}

/// Gives two seconds of noise to each layer that plays a recording and has none.
pub fn with_audio(mut patch: Patch) -> Patch {
    let take = || cut_evenly(vec![hiss(1, 32_000), hiss(2, 32_000)], 3000);
    for (layer, source) in patch.sources().into_iter().enumerate() {
        match source {
            Source::Grains if patch.lacks_audio(layer) => {
                patch.set_recording(layer, take()).unwrap()
            }
            Source::Shots if patch.lacks_audio(layer) => patch.set_examples(layer, take()).unwrap(),
            _ => {}
        }
    }
    patch
}

/// The one part of the preset with this text.
pub fn preset(text: &str) -> Result<Part, sough_synth::Error> {
    Sound::from_toml(text).map(|sound| sound.first().clone())
}

pub fn text_of(preset: &Part) -> String {
    Sound::from(preset.clone()).to_toml()
}

/// The preset, once it has been written and read. A file does not store the name of its only part.
pub fn reread(part: &Part) -> Part {
    let mut read = preset(&text_of(part)).unwrap();
    read.name.clone_from(&part.name);
    read
}

/// The same cases in every run. `PROPTEST_CASES` asks for another number of them.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

pub fn id(key: &str) -> ParamId {
    ParamId::find(key).or_else(|_| ParamId::find(&format!("layer1.{key}"))).unwrap()
}

/// The settings of a route.
pub fn route(number: usize, from: &str, to: &str, depth: f32) -> String {
    format!(
        " route{number}.from={from} route{number}.to={} route{number}.depth={depth} ",
        id(to).param().key()
    )
}

pub fn engine(settings: &str, rate: f32) -> Engine {
    let patch = patch(settings);
    let voices = if patch.mode() == Mode::Keys { MAX_VOICES } else { 0 };
    Engine::new(Setup { voices, ..Setup::new(rate) }, &patch).unwrap()
}

pub fn take(engine: &mut Engine, frames: usize) -> Audio {
    let (mut left, mut right) = (vec![0.0; frames], vec![0.0; frames]);
    engine.render(&mut left, &mut right);
    [left, right]
}

pub fn left(engine: &mut Engine, frames: usize) -> Vec<f32> {
    let [left, _] = take(engine, frames);
    left
}

/// The left channel of a drone.
pub fn render(settings: &str, rate: f32, seconds: f32) -> Vec<f32> {
    left(&mut engine(settings, rate), (rate * seconds) as usize)
}

/// The left channel of the effect, with `input` in both.
pub fn process(settings: &str, rate: f32, input: &[f32]) -> Vec<f32> {
    let (mut left, mut right) = (input.to_vec(), input.to_vec());
    engine(&format!("source=input low_cut=0 {settings}"), rate).process(&mut left, &mut right);
    left
}

/// The same for an input of one sample at full scale, and then silence.
pub fn impulse_response(settings: &str, rate: f32, seconds: f32) -> Vec<f32> {
    let mut impulse = vec![0.0; (rate * seconds) as usize];
    impulse[0] = 1.0;
    process(settings, rate, &impulse)
}

pub fn on(key: u8) -> Event {
    Event::NoteOn(NoteRef::key(key), 1.0)
}

pub fn off(key: u8) -> Event {
    Event::NoteOff(NoteRef::key(key))
}

/// The left channel of one held note, after `skip` frames.
pub fn note(settings: &str, rate: f32, key: u8, skip: usize, frames: usize) -> Vec<f32> {
    let mut engine = engine(&format!("mode=keys {settings}"), rate);
    engine.play(on(key));
    left(&mut engine, skip + frames).split_off(skip)
}

pub fn key_hz(key: u8) -> f64 {
    440.0 * ((f64::from(key) - 69.0) / 12.0).exp2()
}

pub fn cents(hz: f64, from_hz: f64) -> f64 {
    1200.0 * (hz / from_hz).log2()
}

pub fn db(power: f64) -> f64 {
    10.0 * power.clamp(1e-40, f64::INFINITY).log10()
}

pub fn moment(samples: &[f32], order: i32) -> f64 {
    samples.iter().map(|&sample| f64::from(sample).powi(order)).sum::<f64>() / samples.len() as f64
}

pub fn rms_db(samples: &[f32]) -> f64 {
    db(moment(samples, 2))
}

/// NaN if any sample is, so that no bound holds.
pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample.abs()).max_by(f32::total_cmp).unwrap_or(0.0)
}

pub fn peak_db(samples: &[f32]) -> f64 {
    2.0 * db(peak(samples).into())
}

pub fn combine(a: &[f32], b: &[f32], sign: f32) -> Vec<f32> {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a + sign * b).collect()
}

pub fn correlation(a: &[f32], b: &[f32]) -> f64 {
    (moment(&combine(a, b, 1.0), 2) - moment(&combine(a, b, -1.0), 2))
        / (4.0 * (moment(a, 2) * moment(b, 2)).sqrt())
}

pub fn differences(samples: &[f32]) -> Vec<f32> {
    combine(&samples[1..], &samples[..samples.len() - 1], -1.0)
}

pub fn spectrum(samples: &[f32], rate: f32) -> Spectrum {
    Spectrum::of(samples, rate.into()).unwrap()
}

/// The edges of each third octave from 20 Hz to 20 kHz.
pub fn third_octaves() -> impl Iterator<Item = [f64; 2]> {
    (-17..=13).map(|band| {
        [-0.5, 0.5].map(|edge| (1000.0 * 10f64.powf((f64::from(band) + edge) / 10.0)).min(20_000.0))
    })
}

/// The distance between the highest and the lowest value.
pub fn spread(values: impl Iterator<Item = f64>) -> f64 {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
    high - low
}

/// Compares each band of `span` at 96 and 192 kHz with the same one at 44.1 kHz.
pub fn assert_bands_ignore_the_rate(settings: &str, span: RangeInclusive<f64>, tolerance_db: f64) {
    let bands = |rate| spectrum(&render(settings, rate, 30.0), rate).bands(span.clone());
    let lowest = bands(44_100.0);
    for rate in [96_000.0, 192_000.0] {
        for (band, reference) in bands(rate).iter().zip(&lowest) {
            near!(band.db, reference.db, tolerance_db, "{settings} at {} of {rate} Hz", band.hz);
        }
    }
}

pub fn sine(hz: f64, rate: f32, frames: usize) -> Vec<f32> {
    (0..frames)
        .map(|frame| (0.5 * (TAU * hz * frame as f64 / f64::from(rate)).sin()) as f32)
        .collect()
}

/// The squared size of each bin of an FFT with no window.
pub fn fft(mut samples: Vec<f64>) -> Vec<f64> {
    let plan = RealFftPlanner::new().plan_fft_forward(samples.len());
    let mut bins = plan.make_output_vec();
    plan.process(&mut samples, &mut bins).unwrap();
    bins.iter().map(|bin| bin.norm_sqr()).collect()
}

/// One FFT under the eighth power of a sine, whose skirts are 130 dB down at [`FineSpectrum::WIDTH`].
pub struct FineSpectrum {
    pub power: Vec<f64>,
    pub bin_hz: f64,
}

impl FineSpectrum {
    pub const WIDTH: f64 = 12.0;

    pub fn of(samples: &[f32], rate: f32) -> Self {
        let window =
            |frame: usize| (0.5 - 0.5 * (TAU * frame as f64 / samples.len() as f64).cos()).powi(4);
        let windowed =
            samples.iter().enumerate().map(|(frame, &sample)| f64::from(sample) * window(frame));
        Self { power: fft(windowed.collect()), bin_hz: f64::from(rate) / samples.len() as f64 }
    }

    /// The share of the power at the frequencies that `chosen` picks, in dB.
    pub fn share_db(&self, chosen: impl Fn(f64) -> bool) -> f64 {
        let picked =
            self.power.iter().enumerate().filter(|&(bin, _)| chosen(bin as f64 * self.bin_hz));
        db(picked.map(|(_, power)| power).sum::<f64>() / self.power.iter().sum::<f64>())
    }

    pub fn inharmonic_db(&self, fundamental_hz: f64) -> f64 {
        self.share_db(|hz| {
            (hz - (hz / fundamental_hz).round().max(1.0) * fundamental_hz).abs()
                > Self::WIDTH * self.bin_hz
        })
    }

    /// The center of the strongest line.
    pub fn pitch_hz(&self) -> f64 {
        let top =
            (0..self.power.len()).max_by(|&a, &b| self.power[a].total_cmp(&self.power[b])).unwrap();
        let near = || top.saturating_sub(8)..(top + 9).min(self.power.len());
        near().map(|bin| bin as f64 * self.power[bin]).sum::<f64>()
            / near().map(|bin| self.power[bin]).sum::<f64>()
            * self.bin_hz
    }
}

/// The pitch of the next third of a second at 48 kHz.
pub fn pitch_hz(engine: &mut Engine) -> f64 {
    FineSpectrum::of(&left(engine, 1 << 14), RATE).pitch_hz()
}

/// Fails with the value and a description, unless the value lies within `tolerance` of `wanted`.
macro_rules! near {
    ($value:expr, $wanted:expr, $tolerance:expr, $($what:tt)+) => {{
        let (value, wanted, tolerance): (f64, f64, f64) = ($value, $wanted, $tolerance);
        let what = format!($($what)+);
        assert!(approx::abs_diff_eq!(value, wanted, epsilon = tolerance), "{what}: {value} is not {wanted} ± {tolerance}");
    }};
}

/// Fails with the value and a description, unless the value lies below `bound`.
macro_rules! below {
    ($value:expr, $bound:expr, $($what:tt)+) => {{
        let (value, bound): (f64, f64) = ($value, $bound);
        assert!(value < bound, "{}: {value} is not below {bound}", format!($($what)+));
    }};
}
pub(crate) use {below, near};
