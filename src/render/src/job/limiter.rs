//! A look-ahead limiter for files.
//!
//! Each sample over the threshold asks for a gain. The lowest that is asked for within a reach on
//! either side is smoothed by two moving averages, which together span that reach again. So the gain
//! at a frame depends only on the samples within two reaches, and comes out the same wherever a
//! render starts. Away from any such sample it is exactly 1. All channels share it.

use std::collections::VecDeque;

use sough_analysis::TruePeak;

use sough_audio::{Block, passes};

/// The longest reach. It bridges the peaks of 20 Hz, so a deep sound is turned down and not bent.
pub const REACH_SECONDS: f64 = 0.012;
/// Reductions of the gain are whole numbers of this many parts, so that their sums are exact.
const PARTS: u64 = 1 << 24;

/// How high a file may go.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    /// Peaks above this are brought down to the target.
    pub threshold: f32,
    pub target: f32,
    /// Whether those between the samples count too.
    pub is_true_peak: bool,
    pub reach_seconds: f64,
}

impl Ceiling {
    /// Touches nothing that fits a file of integers, and brings the rest to −0.1 dBFS.
    pub const FULL_SCALE: Self =
        Self { threshold: 1.0, target: 0.9885, is_true_peak: false, reach_seconds: REACH_SECONDS };
}

/// The frames on either side of a file that can bear on its gain.
pub fn margin(rate: u32) -> u64 {
    2 * reach(REACH_SECONDS, rate) as u64 + TruePeak::LAG_FRAMES as u64
}

fn reach(seconds: f64, rate: u32) -> usize {
    ((seconds * f64::from(rate)) as usize).max(2)
}

pub struct Limiter {
    ceiling: Ceiling,
    reach: usize,
    true_peak: Option<TruePeak>,
    /// How many frames it has seen.
    seen: i64,
    /// Each frame that is too high, with the reduction that it asks for.
    overs: Vec<(i64, u64)>,
    /// The blocks that wait for what follows them, each with its first frame.
    waiting: VecDeque<(i64, Block)>,
    spare: Block,
    /// The largest reduction so far.
    deepest: u64,
}

impl Limiter {
    pub fn new(ceiling: Ceiling, rate: u32, channels: usize) -> Self {
        Self {
            ceiling,
            reach: reach(ceiling.reach_seconds, rate),
            true_peak: ceiling.is_true_peak.then(|| TruePeak::new(channels)),
            seen: 0,
            overs: Vec::new(),
            waiting: VecDeque::new(),
            spare: vec![Vec::new(); channels],
            deepest: 0,
        }
    }

    /// Looks at the next block without keeping it, for one that lies outside the file.
    pub fn watch(&mut self, block: &[Vec<f32>]) {
        let Ceiling { threshold, target, .. } = self.ceiling;
        let mut found = |frame: i64, peak: f32| {
            let reduction = (1.0 - f64::from(target) / f64::from(peak)) * PARTS as f64;
            self.overs.push((frame, reduction.ceil() as u64));
        };
        match &mut self.true_peak {
            Some(meter) => meter.find_overs(block, threshold, &mut found),
            None => {
                for samples in block.iter().filter(|samples| passes(samples, threshold)) {
                    let frames = (self.seen..).zip(samples.iter().map(|sample| sample.abs()));
                    frames.filter(|it| it.1 > threshold).for_each(|(at, peak)| found(at, peak));
                }
            }
        }
        self.seen += block[0].len() as i64;
    }

    /// Takes the next block of the file, and leaves buffers to use again in its place.
    pub fn push(&mut self, block: &mut [Vec<f32>]) {
        let first = self.seen;
        self.watch(block);
        let mut kept = std::mem::take(&mut self.spare);
        kept.resize(block.len(), Vec::new());
        kept.swap_with_slice(block);
        self.waiting.push_back((first, kept));
    }

    /// Tells it that only silence follows.
    pub fn end(&mut self) {
        let channels = self.waiting.front().map_or(0, |(_, block)| block.len());
        if channels > 0 {
            self.watch(&vec![vec![0.0; self.look_ahead() as usize]; channels]);
        }
    }

    /// Whether it has seen enough to give the next block.
    pub fn is_ready(&self) -> bool {
        let end = |(first, block): &(i64, Block)| first + block[0].len() as i64;
        self.waiting.front().is_some_and(|front| end(front) + self.look_ahead() <= self.seen)
    }

    /// The oldest block that waits, limited.
    pub fn pop(&mut self) -> Option<&mut Block> {
        let (first, mut block) = self.waiting.pop_front()?;
        let (frames, margin) = (block[0].len(), 2 * self.reach);
        self.overs.retain(|&(frame, _)| frame >= first - margin as i64);
        if !self.overs.is_empty() {
            let mut asked = vec![0; frames + 2 * margin];
            for &(frame, reduction) in &self.overs {
                if let Some(most) = asked.get_mut((frame - first + margin as i64) as usize) {
                    *most = reduction.max(*most);
                }
            }
            let length = self.reach + 1;
            let sums =
                moving_sums(&moving_sums(&moving_maxima(&asked, margin + 1), length), length);
            let whole = (length * length) as u64;
            self.deepest = sums.iter().map(|sum| sum / whole).fold(self.deepest, u64::max);
            let gain = |&sum: &u64| (1.0 - sum as f64 / (whole * PARTS) as f64) as f32;
            let gains: Vec<f32> = sums.iter().map(gain).collect();
            for samples in &mut block {
                samples.iter_mut().zip(&gains).for_each(|(sample, gain)| *sample *= gain);
            }
        }
        self.spare = block;
        Some(&mut self.spare)
    }

    /// Whether any frame so far was too high.
    pub fn has_acted(&self) -> bool {
        self.deepest > 0 || !self.overs.is_empty()
    }

    /// By how much it has turned the sound down at most.
    pub fn reduction_db(&self) -> f64 {
        -20.0 * (1.0 - self.deepest as f64 / PARTS as f64).max(1e-9).log10()
    }

    fn look_ahead(&self) -> i64 {
        (2 * self.reach + TruePeak::LAG_FRAMES) as i64
    }
}

/// The largest value in each window of this `length`.
fn moving_maxima(values: &[u64], length: usize) -> Vec<u64> {
    // The places of the values that no later one has matched, so that they fall.
    let mut leaders = VecDeque::<usize>::new();
    let maxima = values.iter().enumerate().map(|(at, &value)| {
        while leaders.pop_back_if(|leader| values[*leader] <= value).is_some() {}
        leaders.push_back(at);
        leaders.pop_front_if(|leader| *leader + length <= at);
        values[leaders[0]]
    });
    maxima.collect::<Vec<_>>().split_off(length - 1)
}

fn moving_sums(values: &[u64], length: usize) -> Vec<u64> {
    let mut sum: u64 = values[..length - 1].iter().sum();
    let window = |(coming, leaving): (&u64, &u64)| {
        let whole = sum + coming;
        sum = whole - leaving;
        whole
    };
    values[length - 1..].iter().zip(values).map(window).collect()
}
