//! Integrated loudness after ITU-R BS.1770: K-weighted power in blocks of 400 ms, gated at
//! −70 LUFS and then at 10 LU below the mean. Also the loudness range after EBU Tech 3342: the
//! spread of that power in blocks of 3 s, gated at 20 LU below their mean.

use std::array::from_fn;
use std::f64::consts::PI;

use crate::decibels;

/// Cancels the K-weighting's gain at 997 Hz.
const OFFSET_DB: f64 = -0.691;
const ABSOLUTE_GATE_LUFS: f64 = -70.0;
const RELATIVE_GATE: f64 = 0.1;
const STEPS_PER_SECOND: f64 = 10.0;
const STEPS_PER_BLOCK: usize = 4;
const RANGE_GATE: f64 = 0.01;
const STEPS_PER_RANGE_BLOCK: usize = 30;
/// The range lies between these shares of the blocks, so that a fade or one bang does not count.
const RANGE_SHARES: [f64; 2] = [0.1, 0.95];
/// Blocks are gathered by level to keep memory constant. Their power is summed exactly, so the
/// classes only blur the relative gate, by 0.01 LU.
const CLASSES_PER_LU: f64 = 100.0;
const CLASSES: usize = 10_000;
/// Below this rate the weighting's shelf does not fit under half the sample rate.
const MIN_RATE: f64 = 8000.0;

/// Measures the integrated loudness and the loudness range of a stream.
#[derive(Clone, Debug)]
pub struct Loudness {
    rate: f64,
    weighting: KWeighting,
    channels: usize,
    pairs: Vec<Pair>,
    step_frames: usize,
    /// The frames that the current step still lacks.
    missing: usize,
    steps: usize,
    /// The weighted energy of the latest steps, by step number modulo their count.
    energies: [f64; STEPS_PER_RANGE_BLOCK],
    blocks: Histogram,
    range_blocks: Histogram,
}

/// For each class of level above the absolute gate, the number of blocks and their summed power.
#[derive(Clone, Debug)]
struct Histogram(Vec<(u64, f64)>);

impl Histogram {
    fn new() -> Self {
        Self(vec![(0, 0.0); CLASSES])
    }

    fn add(&mut self, power: f64) {
        let above_gate = OFFSET_DB + decibels(power) - ABSOLUTE_GATE_LUFS;
        if above_gate > 0.0 {
            let class = &mut self.0[((above_gate * CLASSES_PER_LU) as usize).min(CLASSES - 1)];
            *class = (class.0 + 1, class.1 + power);
        }
    }

    /// The classes whose power is above `gate`, the quietest first.
    fn above(&self, gate: f64) -> impl Iterator<Item = (u64, f64)> {
        self.0.iter().copied().filter(move |&(blocks, sum)| sum > gate * blocks as f64)
    }

    fn mean_above(&self, gate: f64) -> Option<f64> {
        let (blocks, sum) = self.above(gate).fold((0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        (blocks > 0).then(|| sum / blocks as f64)
    }

    /// The power below which `share` of the blocks above `gate` lie.
    fn quantile_above(&self, gate: f64, share: f64) -> Option<f64> {
        let last = self.above(gate).map(|(blocks, _)| blocks).sum::<u64>().checked_sub(1)?;
        let (rank, mut passed) = ((last as f64 * share).round() as u64, 0);
        self.above(gate).find_map(|(blocks, sum)| {
            passed += blocks;
            (passed > rank).then(|| sum / blocks as f64)
        })
    }
}

/// Two channels. A last, single channel is paired with itself, at no weight.
#[derive(Clone, Debug)]
struct Pair {
    weights: [f64; 2],
    /// The last two values before, between and after the two filters.
    history: [[f64; 2]; 6],
}

impl Loudness {
    /// A meter with a weight for each channel: 1 in front, 1.41 at the sides, 0 for the LFE.
    pub fn new(rate: f64, weights: &[f64]) -> Self {
        let step_frames = ((rate / STEPS_PER_SECOND).round() as usize).max(1);
        let pair = |weights: &[f64]| Pair {
            weights: from_fn(|i| weights.get(i).copied().unwrap_or(0.0)),
            history: Default::default(),
        };
        Self {
            rate,
            weighting: KWeighting::new(rate.max(MIN_RATE)),
            channels: weights.len(),
            pairs: weights.chunks(2).map(pair).collect(),
            step_frames,
            missing: step_frames,
            steps: 0,
            energies: [0.0; STEPS_PER_RANGE_BLOCK],
            blocks: Histogram::new(),
            range_blocks: Histogram::new(),
        }
    }

    /// Adds a block: one slice for each channel, all of one length.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        assert_eq!(channels.len(), self.channels, "one slice for each channel");
        let frames = channels.first().map_or(0, |channel| channel.as_ref().len());
        let mut start = 0;
        while start < frames {
            let end = frames.min(start + self.missing);
            for (pair, both) in self.pairs.iter_mut().zip(channels.chunks(2)) {
                let [left, right] = [0, both.len() - 1].map(|i| &both[i].as_ref()[start..end]);
                self.energies[self.steps % STEPS_PER_RANGE_BLOCK] +=
                    self.weighting.energy(pair, left, right);
            }
            self.missing -= end - start;
            if self.missing == 0 {
                self.end_step();
            }
            start = end;
        }
    }

    fn end_step(&mut self) {
        self.steps += 1;
        self.missing = self.step_frames;
        for (histogram, steps) in
            [(&mut self.blocks, STEPS_PER_BLOCK), (&mut self.range_blocks, STEPS_PER_RANGE_BLOCK)]
        {
            if let Some(first) = self.steps.checked_sub(steps) {
                let energies =
                    (first..self.steps).map(|n| self.energies[n % STEPS_PER_RANGE_BLOCK]);
                histogram.add(energies.sum::<f64>() / (steps * self.step_frames) as f64);
            }
        }
        self.energies[self.steps % STEPS_PER_RANGE_BLOCK] = 0.0;
        // Filter state that decayed into subnormal numbers would slow the filters many times over.
        let values = self.pairs.iter_mut().flat_map(|pair| pair.history.as_flattened_mut());
        values.filter(|value| value.abs() < 1e-60).for_each(|value| *value = 0.0);
    }

    /// The loudness in LUFS. `None` for less than 400 ms, for sound that stays under −70 LUFS, and
    /// at sample rates below 8 kHz.
    pub fn lufs(&self) -> Option<f64> {
        let power = self.blocks.mean_above(RELATIVE_GATE * self.blocks.mean_above(0.0)?)?;
        (self.rate >= MIN_RATE).then(|| OFFSET_DB + decibels(power))
    }

    /// The loudness of the loudest 400 ms. `None` wherever [`lufs`](Self::lufs) is.
    pub fn max_momentary_lufs(&self) -> Option<f64> {
        (self.rate >= MIN_RATE)
            .then_some(OFFSET_DB + decibels(self.blocks.quantile_above(0.0, 1.0)?))
    }

    /// The loudness range in LU. `None` for less than 3 s, and wherever [`lufs`](Self::lufs) is.
    pub fn range_lu(&self) -> Option<f64> {
        let gate = RANGE_GATE * self.range_blocks.mean_above(0.0)?;
        let [low, high] = RANGE_SHARES.map(|share| self.range_blocks.quantile_above(gate, share));
        (self.rate >= MIN_RATE).then_some(decibels(high? / low?))
    }
}

/// The K-weighting: a 4 dB shelf for the head, then a high-pass. The standard gives coefficients
/// for 48 kHz only. These are the analog filters whose bilinear transforms they are.
#[derive(Clone, Debug)]
struct KWeighting {
    shelf_zeros: [f64; 3],
    shelf_poles: [f64; 2],
    high_pass_poles: [f64; 2],
}

impl KWeighting {
    fn new(rate: f64) -> Self {
        // The bilinear transform of (a·s² + b·s/q + 1), with s = 1 at `hz`.
        let quadratic = |hz: f64, q: f64, a: f64, b: f64| {
            let k = (PI * hz / rate).tan();
            [a + b * k / q + k * k, 2.0 * (k * k - a), a - b * k / q + k * k]
        };
        let (shelf_hz, shelf_q) = (1_681.974_450_955_533, 0.707_175_236_955_419_6);
        let gain = 10f64.powf(3.999_843_853_973_347 / 20.0);
        let zeros = quadratic(shelf_hz, shelf_q, gain, gain.powf(0.499_666_774_154_541_6));
        let shelf = quadratic(shelf_hz, shelf_q, 1.0, 1.0);
        let high_pass = quadratic(38.135_470_876_024_44, 0.500_327_037_323_877_3, 1.0, 1.0);
        Self {
            shelf_zeros: zeros.map(|zero| zero / shelf[0]),
            shelf_poles: [shelf[1] / shelf[0], shelf[2] / shelf[0]],
            high_pass_poles: [high_pass[1] / high_pass[0], high_pass[2] / high_pass[0]],
        }
    }

    /// Filters two channels side by side, which costs no more than one, and returns their weighted
    /// sum of squares.
    fn energy(&self, pair: &mut Pair, left: &[f32], right: &[f32]) -> f64 {
        let Self { shelf_zeros: b, shelf_poles: a, high_pass_poles: c } = *self;
        let [mut x1, mut x2, mut y1, mut y2, mut z1, mut z2] = pair.history;
        let mut energy = [0.0; 2];
        for (&left, &right) in left.iter().zip(right) {
            let x = [f64::from(left), f64::from(right)];
            // The newest output comes last in each sum, since the next sample must wait for it.
            let y: [f64; 2] = from_fn(|i| {
                b[0] * x[i] + b[1] * x1[i] + b[2] * x2[i] - a[1] * y2[i] - a[0] * y1[i]
            });
            let z: [f64; 2] =
                from_fn(|i| (y[i] - y1[i]) - (y1[i] - y2[i]) - c[1] * z2[i] - c[0] * z1[i]);
            (x1, x2, y1, y2, z1, z2) = (x, x1, y, y1, z, z1);
            energy = from_fn(|i| energy[i] + z[i] * z[i]);
        }
        pair.history = [x1, x2, y1, y2, z1, z2];
        pair.weights[0] * energy[0] + pair.weights[1] * energy[1]
    }
}
