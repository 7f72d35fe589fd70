//! Prepares one channel for learning: it takes away DC, and makes digital silence exact.

/// The corner of the filter that takes away DC, which a spectrum would otherwise count as rumble.
const DC_CORNER_HZ: f64 = 1.5;
/// No sample counts as louder than this: +60 dBFS.
const LOUDEST: f32 = 1000.0;
/// A channel is silent once it has held one value, or nothing but dither, for so long.
const SILENT_SECONDS: f64 = 0.02;
/// One step of 16 bits, and a little more than one of 24.
const COARSE_STEP: f32 = 1.0 / 32_768.0;
const FINE_STEP: f32 = 1.5 / 8_388_608.0;

#[derive(Clone)]
pub struct Cleaner {
    /// The share of its output that the filter keeps from one sample to the next.
    keep: f64,
    last: Option<f32>,
    output: f64,
    /// For how many samples it has seemed silent, and how many make that sure.
    still: usize,
    enough: usize,
}

impl Cleaner {
    pub fn new(rate: f64) -> Self {
        let (keep, enough) =
            (1.0 - std::f64::consts::TAU * DC_CORNER_HZ / rate, (SILENT_SECONDS * rate) as usize);
        Self { keep, last: None, output: 0.0, still: enough, enough }
    }

    pub fn next(&mut self, sample: f32) -> f32 {
        let sample = bounded(sample);
        let last = self.last.replace(sample).unwrap_or(sample);
        let is_still = sample == last || sample.abs() <= FINE_STEP || sample.abs() == COARSE_STEP;
        self.still = if is_still { self.still.saturating_add(1) } else { 0 };
        self.output = match self.still < self.enough {
            true => self.keep * self.output + (f64::from(sample) - f64::from(last)),
            false => 0.0,
        };
        self.output as f32
    }
}

/// A sample that is not a finite number counts as 0.
pub fn bounded(sample: f32) -> f32 {
    if sample.is_finite() { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 }
}
