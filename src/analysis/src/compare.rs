//! Compares a spectrum with an expected one, allowing for the scatter of a finite measurement.
//!
//! The power of Gaussian noise in a band of B Hz over T seconds follows a gamma distribution of
//! shape B·T. Channels may be copies of each other, so several are trusted no more than one.

use std::f64::consts::LN_10;
use std::ops::RangeInclusive;

use crate::{Band, DB_PER_OCTAVE, Spectrum, decibels};

/// The width of a confidence interval. Noise that is exactly as expected leaves it in one band of
/// 16,000, and so in some band of one spectrum in 500.
const SIGMAS: f64 = 4.0;
const MIN_BANDS: usize = 2;
/// A band's level depends only slightly on the slope within it, so each pass gains two digits.
const FIT_PASSES: usize = 4;
/// No filter is steeper. The bound keeps powers finite on spectra that are no slope at all.
const MAX_MODEL_SLOPE: f64 = 60.0;
/// Below this share of the strongest band, which is −60 dB, a curve only sets an upper limit.
const STOPBAND_SHARE: f64 = 1e-6;

/// The density, at any gain, of noise with a slope in dB per octave.
pub fn power_law(db_per_octave: f64) -> impl Fn(f64) -> f64 + Copy {
    move |hz| (hz / 1000.0).powf(db_per_octave / DB_PER_OCTAVE)
}

/// The straight line that fits a spectrum best.
#[derive(Clone, Copy, Debug)]
pub struct Slope {
    /// 0 for white noise, −3.01 for pink.
    pub db_per_octave: f64,
    /// The standard deviation of the slope that the measurement's length alone causes.
    pub scatter: f64,
}

/// How far one band lies from what was expected.
#[derive(Clone, Debug)]
pub struct Deviation {
    /// The band as measured.
    pub band: Band,
    /// Its level above the expected one, after [`Comparison::gain_db`].
    pub db: f64,
    /// The confidence interval of `db`: where an endless measurement would put it.
    pub interval_db: RangeInclusive<f64>,
}

/// A spectrum compared with an expected density.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The gain at which the expected density fits best.
    pub gain_db: f64,
    /// The error that scatter cannot explain: half the width of the narrowest corridor around the
    /// expected density that reaches every band's confidence interval.
    pub error_db: f64,
    /// Each third octave, from low to high.
    pub bands: Vec<Deviation>,
}

impl Comparison {
    /// Each band comes with its dB above the expected level, and with how far below and above its
    /// true level scatter may have put it.
    fn new(measured: Vec<(Band, f64, (f64, f64))>) -> Self {
        let floors = measured.iter().map(|(_, db, (_, above))| db - above);
        let ceilings = measured.iter().map(|(_, db, (below, _))| db - below);
        let highest_floor = floors.fold(f64::MIN, f64::max);
        let lowest_ceiling = ceilings.fold(f64::MAX, f64::min);
        let gain_db = (highest_floor + lowest_ceiling) / 2.0;
        let deviation = |(band, db, (below, above)): (Band, f64, (f64, f64))| {
            let db = db - gain_db;
            Deviation { band, db, interval_db: db - above..=db - below }
        };
        Self {
            gain_db,
            error_db: (highest_floor - gain_db).max(0.0),
            bands: measured.into_iter().map(deviation).collect(),
        }
    }
}

impl Spectrum {
    /// Fits a slope to the third octaves in `range`, each counting the same. `None` if fewer than
    /// two are resolved or all are silent.
    pub fn slope(&self, range: RangeInclusive<f64>) -> Option<Slope> {
        let bands = self.usable_bands(range)?;
        let octaves: Vec<f64> = bands.iter().map(|b| (b.low_hz * b.high_hz).log2() / 2.0).collect();
        let center = octaves.iter().sum::<f64>() / octaves.len() as f64;
        let spread: f64 = octaves.iter().map(|octave| (octave - center).powi(2)).sum();
        let weighted = || bands.iter().zip(octaves.iter().map(|octave| (octave - center) / spread));

        let mut db_per_octave = 0f64;
        for _ in 0..FIT_PASSES {
            let model = db_per_octave.clamp(-MAX_MODEL_SLOPE, MAX_MODEL_SLOPE);
            let rest =
                weighted().map(|(band, weight)| weight * self.excess(band, power_law(model)));
            db_per_octave = model + rest.sum::<f64>();
        }
        let variance: f64 = weighted().map(|(band, w)| w * w / self.shape(band)).sum();
        Some(Slope { db_per_octave, scatter: 10.0 / LN_10 * variance.sqrt() })
    }

    /// Compares the third octaves in `range` with `density`, the expected power per Hz at each
    /// frequency. `None` if fewer than two are resolved or all are silent.
    pub fn compare(
        &self,
        range: RangeInclusive<f64>,
        density: impl Fn(f64) -> f64,
    ) -> Option<Comparison> {
        let bands = self.usable_bands(range)?;
        let measure =
            |band| (band, self.excess(&band, &density), gamma_interval_db(self.shape(&band)));
        Some(Comparison::new(bands.into_iter().map(measure).collect()))
    }

    /// Like [`compare`](Self::compare), for a density with edges, peaks and notches. A band that it
    /// fills unevenly may scatter more. One that it puts more than 60 dB below the strongest is a
    /// stopband, and need only be that far down.
    pub fn compare_to_curve(
        &self,
        range: RangeInclusive<f64>,
        density: impl Fn(f64) -> f64,
    ) -> Option<Comparison> {
        let bands = self.usable_bands(range)?;
        let powers: Vec<f64> = bands.iter().map(|band| self.expected(band, &density)).collect();
        let floor = STOPBAND_SHARE * powers.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let measure = |(band, power): (Band, f64)| {
            let squares = self.expected(&band, |hz| (density(hz) / power.max(floor)).powi(2));
            // An even band of 1/squares Hz scatters as much. A single line is one bin wide.
            let width_hz = squares.recip().clamp(self.bin_hz(), band.high_hz - band.low_hz);
            let (below, above) = gamma_interval_db(width_hz * self.seconds());
            let below = if power < floor { f64::NEG_INFINITY } else { below };
            (band, band.db - 10.0 * power.max(floor).log10(), (below, above))
        };
        Some(Comparison::new(bands.into_iter().zip(powers).map(measure).collect()))
    }

    fn usable_bands(&self, range: RangeInclusive<f64>) -> Option<Vec<Band>> {
        let bands = self.bands(range);
        let sounds = bands.iter().any(|band| band.db > decibels(0.0));
        (sounds && bands.len() >= MIN_BANDS).then_some(bands)
    }

    /// A band's level in dB above what `density` puts into the same bins.
    fn excess(&self, band: &Band, density: impl Fn(f64) -> f64) -> f64 {
        band.db - 10.0 * self.expected(band, density).max(f64::MIN_POSITIVE).log10()
    }

    /// The power that `density` puts into a band's bins.
    fn expected(&self, band: &Band, density: impl Fn(f64) -> f64) -> f64 {
        let in_bin = |bin: usize| density(bin as f64 * self.bin_hz()) * self.bin_hz();
        self.integrate(band.low_hz, band.high_hz, in_bin)
    }

    fn shape(&self, band: &Band) -> f64 {
        (band.high_hz - band.low_hz) * self.seconds()
    }
}

/// How far below and above its mean a gamma variable may fall, in dB. Its cube root is close to
/// normal, with mean 1 − 1/(9k) and variance 1/(9k) for shape k (Wilson and Hilferty).
fn gamma_interval_db(shape: f64) -> (f64, f64) {
    let variance = 1.0 / (9.0 * shape);
    let quantile = |sigmas: f64| decibels((1.0 - variance + sigmas * variance.sqrt()).powi(3));
    (quantile(-SIGMAS), quantile(SIGMAS))
}
