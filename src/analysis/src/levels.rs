//! Plain sums over a stream: RMS, peak, DC and the correlation of its first two channels.

/// Independent running sums, so that the processor can keep several additions in flight.
const LANES: usize = 8;

/// Measures the levels of a stream.
#[derive(Clone, Debug)]
pub struct Levels {
    frames: u64,
    channels: Vec<Sums>,
    /// The summed product of the first two channels.
    product: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    samples: f64,
    squares: f64,
    peak: f32,
}

impl Levels {
    /// A meter for this many channels.
    pub fn new(channels: usize) -> Self {
        Self { frames: 0, channels: vec![Sums::default(); channels], product: 0.0 }
    }

    /// Adds a block: one slice for each channel, all of one length.
    pub fn push(&mut self, channels: &[impl AsRef<[f32]>]) {
        assert_eq!(channels.len(), self.channels.len(), "one slice for each channel");
        for (sums, channel) in self.channels.iter_mut().zip(channels) {
            sums.add(channel.as_ref());
        }
        if let [left, right, ..] = channels {
            self.product += dot(left.as_ref(), right.as_ref());
        }
        self.frames += channels.first().map_or(0, |channel| channel.as_ref().len() as u64);
    }

    /// The frames measured so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The mean square of all channels together.
    pub fn power(&self) -> f64 {
        self.channel_powers().sum::<f64>() / self.channels.len().max(1) as f64
    }

    /// The mean square of each channel.
    pub fn channel_powers(&self) -> impl Iterator<Item = f64> {
        self.channels.iter().map(|sums| self.mean(sums.squares))
    }

    /// The largest magnitude of any sample.
    pub fn peak(&self) -> f64 {
        self.channels.iter().map(|sums| f64::from(sums.peak)).fold(0.0, f64::max)
    }

    /// The mean of the channel whose mean is furthest from zero.
    pub fn dc(&self) -> f64 {
        let means = self.channels.iter().map(|sums| self.mean(sums.samples));
        means.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
    }

    /// Pearson's correlation of the first two channels, if there are two and both vary.
    pub fn correlation(&self) -> Option<f64> {
        let [left, right, ..] = self.channels[..] else { return None };
        let deviation = |sums: Sums| {
            let variance = self.mean(sums.squares) - self.mean(sums.samples).powi(2);
            // Below this, what is left of a constant is rounding.
            (variance > 1e-10 * self.mean(sums.squares)).then(|| variance.sqrt())
        };
        let covariance =
            self.mean(self.product) - self.mean(left.samples) * self.mean(right.samples);
        Some((covariance / (deviation(left)? * deviation(right)?)).clamp(-1.0, 1.0))
    }

    fn mean(&self, sum: f64) -> f64 {
        sum / self.frames.max(1) as f64
    }
}

impl Sums {
    fn add(&mut self, samples: &[f32]) {
        self.samples += sum_pairs(samples, samples, |sample, _| sample);
        self.squares += dot(samples, samples);
        self.peak = self.peak.max(crate::largest(samples));
    }
}

fn dot(left: &[f32], right: &[f32]) -> f64 {
    sum_pairs(left, right, |left, right| left * right)
}

fn sum_pairs(left: &[f32], right: &[f32], term: impl Fn(f64, f64) -> f64) -> f64 {
    let (left, left_rest) = left.as_chunks::<LANES>();
    let (right, right_rest) = right.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            lanes[lane] += term(left[lane].into(), right[lane].into());
        }
    }
    let rest = left_rest.iter().zip(right_rest).map(|(&l, &r)| term(l.into(), r.into()));
    lanes.into_iter().chain(rest).sum()
}
