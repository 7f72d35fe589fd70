//! A texture's clicks, which are too short for the gains of its bands.
//!
//! Each kind is made into a few waveforms in advance. A part of one is a burst of noise through the
//! minimum-phase filter that has the part's spectrum, so it starts as suddenly as that spectrum allows.

use num_complex::Complex32;
use sough_noise::{Phase, hash};
use sough_support::FftPlanner;

use super::common::{Channel, cycles};
use super::scale::{BANDS, Bands, resonator_at, resonator_hz};
use super::statistics::{CLICK_SLOTS_MS, Click};
use crate::dsp::tape::Tape;
use crate::dsp::{Block, TICK, db_to_gain, halve, lerp, smoothstep};

/// The rate of the waveforms, their length, and the length of the transform that makes them.
const RATE: f64 = 48_000.0;
const FRAMES: usize = 1536;
const SIZE: usize = 4096;
/// The silence before each, which covers the ringing of a change of pitch.
const LEAD: usize = 128;
const VARIANTS: usize = 6;
/// The time constant of the first part's burst, in frames.
const HEAD_FRAMES: f32 = 4.0;
/// The most that sound at once. Beyond that they are a wash, and the oldest gives way.
const SLOTS: usize = 24;
/// The tag of the first kind's random stream. It is frozen.
const TAG: u64 = 0x500;

#[derive(Default)]
pub struct Kinds {
    /// Every waveform, each with an energy of 1 over a second.
    tape: Tape,
    kinds: Vec<Kind>,
    /// Each band's mean power, on the scale of the statistics' `spectrum`.
    pub powers: Vec<(f32, f32)>,
}

struct Kind {
    hz: f64,
    /// The range of the levels in halvings of the amplitude, and the amplitude of the loudest.
    variety: f32,
    gain: f32,
}

impl Kinds {
    /// `noise` is the power of the `spectrum`.
    pub fn new(clicks: &[Click], noise: f32) -> Self {
        if clicks.is_empty() {
            return Self::default();
        }
        let (plans, mut samples, mut kinds) = (FftPlanner::default(), Vec::new(), Vec::new());
        let middle = |band: usize| resonator_hz(2.0 * band as f64 + 0.5) as f32;
        let mut powers = Vec::from_iter((0..BANDS).map(|band| (middle(band), 0.0)));
        for (seed, click) in (0..).zip(clicks) {
            let (rows, energy) =
                (click.shape.rows(), noise * db_to_gain(2.0 * click.energy as f32));
            samples.extend(waveforms(&rows, seed, &plans));
            let width = |band: usize| middle(band + 1) - middle(band);
            let shares: Bands = std::array::from_fn(|band| {
                rows.iter().map(|row| db_to_gain(2.0 * row[band]) * width(band)).sum()
            });
            let scale = energy * click.hz as f32 / shares.iter().sum::<f32>();
            powers.iter_mut().zip(shares).for_each(|(sum, share)| sum.1 += scale * share);
            let nepers = (click.variety as f32 * std::f32::consts::LN_10 / 10.0).max(1e-3);
            let gain = (energy * nepers / -libm::expm1f(-nepers)).sqrt();
            kinds.push(Kind {
                hz: click.hz,
                variety: click.variety as f32 * std::f32::consts::LOG2_10 / 20.0,
                gain,
            });
        }
        Self { tape: Tape::new(&[samples]), kinds, powers }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }
}

fn waveforms(rows: &[Bands], seed: u64, plans: &FftPlanner) -> Vec<f32> {
    let (forward, inverse) = (plans.forward(SIZE), plans.inverse(SIZE));
    let transform = |mut samples: Vec<f32>| {
        let mut bins = forward.make_output_vec();
        forward.process(&mut samples, &mut bins).expect("the lengths are the plan's");
        bins
    };
    let restore = |mut bins: Vec<Complex32>| {
        let mut samples = inverse.make_output_vec();
        (bins[0].im, bins[SIZE / 2].im) = (0.0, 0.0);
        inverse.process(&mut bins, &mut samples).expect("the lengths are the plan's");
        samples
    };
    let places = Vec::from_iter(
        (0..=SIZE / 2)
            .map(|bin| ((resonator_at(bin as f64 * RATE / SIZE as f64) - 0.5) / 2.0) as f32),
    );
    let mut sums = vec![vec![Complex32::ZERO; SIZE / 2 + 1]; VARIANTS];
    for (slot, row) in rows.iter().enumerate() {
        let nepers = |&place: &f32| {
            let below = (place as usize).min(BANDS - 2);
            // Beyond the bands it falls away.
            let beyond = (place - (BANDS - 1) as f32).max(-2.0 * place).max(0.0);
            let db = lerp(row[below], row[below + 1], (place - below as f32).clamp(0.0, 1.0))
                - 12.0 * beyond;
            Complex32::from(db * std::f32::consts::LN_10 / 20.0 / SIZE as f32)
        };
        // Folding the cepstrum onto its first half gives the minimum phase.
        let mut cepstrum = restore(places.iter().map(nepers).collect());
        cepstrum[1..SIZE / 2].iter_mut().for_each(|it| *it *= 2.0);
        cepstrum[SIZE / 2 + 1..].fill(0.0);
        let filter = transform(cepstrum);
        let [from, to] = [slot.checked_sub(1), Some(slot)]
            .map(|at| at.map_or(0.0, |at| CLICK_SLOTS_MS[at] * RATE / 1e3) as f32);
        let burst = |variant: u64| {
            let sample = |frame: usize| {
                let fall = if slot == 0 {
                    frame as f32 / HEAD_FRAMES
                } else {
                    (frame as f32 - from) / (to - from)
                };
                let noise =
                    hash::unit(hash::mix(hash::mix(seed, variant), slot as u64), frame as i64)
                        - 0.5;
                if (from..to).contains(&(frame as f32)) { noise * halve(fall) } else { 0.0 }
            };
            transform((0..SIZE).map(sample).collect())
        };
        let bursts = Vec::from_iter((0..VARIANTS as u64).map(burst));
        for (bin, filter) in filter.into_iter().enumerate() {
            // Each burst has a color of its own, and together they are white.
            let power: f32 = bursts.iter().map(|burst| burst[bin].norm_sqr()).sum();
            let gain = Complex32::new(libm::cosf(filter.im), libm::sinf(filter.im))
                * libm::expf(filter.re)
                / (power + 1e-12).sqrt();
            sums.iter_mut().zip(&bursts).for_each(|(sum, burst)| sum[bin] += gain * burst[bin]);
        }
    }
    let mut all = Vec::new();
    for samples in sums.into_iter().map(restore) {
        let faded =
            |frame: usize| samples[frame] * smoothstep(4.0 - 4.0 * frame as f32 / FRAMES as f32);
        all.extend([0.0; LEAD].into_iter().chain((0..FRAMES).map(faded)));
    }
    let gain = (VARIANTS as f32 * RATE as f32
        / all.iter().map(|it| it * it).sum::<f32>().max(1e-30))
    .sqrt();
    all.into_iter().map(|sample| gain * sample).collect()
}

#[derive(Clone, Copy)]
struct Sounding {
    /// On the tape.
    position: f64,
    start: f64,
    gain: f32,
}

/// The clicks of one channel.
#[derive(Default)]
pub struct Clicks {
    sounding: [Option<Sounding>; SLOTS],
    started: usize,
}

/// What one block asks of them.
pub struct Request {
    /// On the clock of the events, at its start and its end.
    pub times: [Phase; 2],
    /// The tape's frames in one of the block, at the recorded pitch.
    pub step: f64,
    pub gain: f32,
    /// The share of the clicks that are played, and how far the channels' levels part.
    pub kept: f32,
    pub apart: f32,
}

impl Clicks {
    pub fn step(pitch: f32, sample_rate: f32) -> f64 {
        f64::from(pitch) * RATE / f64::from(sample_rate)
    }

    pub fn add(&mut self, kinds: &Kinds, channel: &Channel, request: &Request, out: &mut Block) {
        for (index, kind) in kinds.kinds.iter().enumerate() {
            let seed = hash::mix(channel.seeds[0], TAG + index as u64);
            let [from, to] = request.times.map(|time| cycles(time, kind.hz) + Phase(seed.into()));
            for cell in from.cell()..=to.cell() {
                let bits = hash::mix(seed, cell as u64);
                let place = Phase(i128::from(cell) << 64) + Phase(bits.into());
                if !(from..to).contains(&place) || hash::unit(bits, -1) >= request.kept {
                    continue;
                }
                let frame = ((place - from).to_f64() / (to - from).to_f64() * TICK as f64).floor();
                // In a wide texture the other channels hear it louder or softer, and as another waveform.
                let side = 2.0 * hash::unit(bits, channel.index.into()) - 1.0;
                let is_own = hash::unit(bits, -2) < channel.independence().powi(2);
                let variant =
                    hash::mix(bits, if is_own { 1 + u64::from(channel.index) } else { 1 });
                let sign =
                    if (variant >> 32 & 1 == 0) == (channel.width > 1.0) { 1.0 } else { -1.0 };
                let start = ((index * VARIANTS + variant as u32 as usize % VARIANTS)
                    * (LEAD + FRAMES)) as f64;
                let gain = sign
                    * request.gain
                    * kind.gain
                    * halve(hash::unit(bits, -3) * kind.variety)
                    * (1.0 + side * request.apart.sqrt()).sqrt();
                self.sounding[self.started % SLOTS] =
                    Some(Sounding { position: start - frame * request.step, start, gain });
                self.started += 1;
            }
        }
        for slot in &mut self.sounding {
            let Some(Sounding { position, start, gain }) = slot else { continue };
            let [audio, _] = kinds.tape.read(*position, request.step);
            let [first, end] = [0, LEAD + FRAMES].map(|frames| {
                (((*start + frames as f64 - *position) / request.step).ceil() as usize).min(TICK)
            });
            out[first..end]
                .iter_mut()
                .zip(&audio[first..])
                .for_each(|(out, sample)| *out += *gain * sample);
            *position += request.step * TICK as f64;
            slot.take_if(|_| end < TICK);
        }
    }
}
