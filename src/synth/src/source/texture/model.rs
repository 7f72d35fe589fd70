//! A texture's statistics, worked into the tables that the audio thread reads.

use std::array::from_fn;

use sough_support::sort_by_number;

use super::clicks::Kinds;
use super::scale::{BANDS, Bands, RESONATORS, band_at, half_width_hz, resonator_hz, response};
use super::statistics::{
    Ceiling, Modulation, QUANTILE_STEP, QUANTILES, SILENT_DB, Second, Statistics, slot_start,
};
use crate::dsp::{NOMINAL_RMS, db_to_gain, lerp};
use crate::source::spectrum::sliders::BandPowers;

/// Doublings of power in a decibel.
const LOG2_PER_DB: f32 = std::f32::consts::LOG2_10 / 10.0;
/// The contrasts at which the mean gain is tabulated: 0 to 2, in eighths.
const CONTRASTS: usize = 17;
/// Cells of a rate's lattice in a second, over its bandwidth. The windows' spectra then just meet.
const CELLS_PER_HZ: f64 = 1.6;

/// Stands for no cutoff, and lies above any that a morph leads to.
pub const NO_CUTOFF_HZ: f32 = 24_000.0;

/// The statistics of a sound texture, ready to play.
pub struct Model {
    pub(super) spread: f32,
    pub(super) follow: f32,
    pub(super) ceiling: Option<Ceiling>,
    /// Each resonator's center and half bandwidth, in Hz.
    pub(super) resonators: [[f32; RESONATORS]; 2],
    pub(super) rms: [f32; RESONATORS],
    pub(super) log_rms: [f32; RESONATORS],
    /// The share of each resonator's power that is there between the beats of the rhythm.
    pub(super) rest: [f32; RESONATORS],
    pub(super) partials: Vec<Partial>,
    /// The clicks, and the gain that brings them to the level of the rest.
    pub(super) clicks: (Kinds, f32),
    pub(super) cutoff_hz: f32,
    /// The other end of a morph, and its gain.
    pub(super) second: Option<(Box<Self>, f32)>,
    pub(super) cells: BandPowers,
    weights: [f32; RESONATORS],
    other_loudness: f32,
    pub(super) width_exponents: Bands,
    /// For each band, in doublings of power.
    pub(super) quantiles: [[f32; QUANTILES]; BANDS],
    pub(super) rates: Vec<Rate>,
    pub(super) events: Vec<Event>,
    /// The mean power of all events, where that of the rest is 1.
    pub(super) event_power: Bands,
    pub(super) rhythm: Option<Rhythm>,
    /// For each contrast, the mean power that the quantiles give in doublings: without the rhythm, and with it.
    means: [Vec<Bands>; 2],
}

pub struct Partial {
    pub hz: f64,
    pub peak: f32,
    pub width_hz: f64,
    pub band: usize,
}

pub struct Rate {
    pub hz: f64,
    pub cell_hz: f64,
    /// As stored, but scaled so that all rates together give each band a variance of 1.
    pub factors: Vec<Bands>,
}

pub struct Event {
    pub hz: f64,
    /// Its length in cells of its lattice.
    pub cells: f32,
    /// The range of its levels, in doublings of power.
    pub variety: f32,
    /// The power of the loudest one, in each slot.
    pub shape: Vec<Bands>,
}

pub struct Rhythm {
    pub hz: f64,
    pub jitter: f32,
    /// In doublings of power.
    pub shape: Vec<Bands>,
}

fn power(db: f64) -> f32 {
    db_to_gain(2.0 * db as f32)
}

impl Model {
    /// The statistics must have passed their check.
    pub fn new(statistics: &Statistics, base_rate: f32) -> Self {
        let centers: [f64; RESONATORS] = from_fn(|index| resonator_hz(index as f64));
        let powers: [f32; RESONATORS] = from_fn(|index| match statistics.spectrum.get(index) {
            Some(&db) => power(db),
            None if statistics.partials.is_empty() => pink(centers[index]),
            None => 0.0,
        });
        let clicks = Kinds::new(&statistics.clicks, powers.iter().sum());
        let total = powers.iter().sum::<f32>()
            + statistics.partials.iter().map(|partial| power(partial[1])).sum::<f32>()
            + clicks.powers.iter().map(|band| band.1).sum::<f32>();
        let rms = |power: f32| NOMINAL_RMS * (power / total).sqrt();
        let partial = |&[hz, db, width_hz]: &[f64; 3]| Partial {
            hz,
            peak: rms(2.0 * power(db)),
            width_hz,
            band: band_at(hz),
        };
        // With no modulation the gains stand still, and their distribution has no meaning.
        let rows =
            if statistics.modulation.is_empty() { Vec::new() } else { statistics.quantiles.rows() };
        let quantiles =
            from_fn(|band| from_fn(|at| rows.get(at).map_or(0.0, |row| row[band] * LOG2_PER_DB)));
        let rhythm = statistics.rhythm.as_ref().map(|rhythm| Rhythm {
            hz: 1.0 / rhythm.seconds,
            jitter: rhythm.jitter as f32,
            shape: rhythm.shape.rows().iter().map(|row| row.map(|db| db * LOG2_PER_DB)).collect(),
        });
        let (events, event_power) = events(statistics);
        let second = |it: &Second| {
            (Box::new(Self::new(&it.texture, base_rate)), db_to_gain(it.level as f32))
        };
        let mut model = Self {
            log_rms: powers.map(|power| libm::log2f(rms(power).max(1e-7))),
            rest: rest(statistics, rhythm.as_ref()),
            clicks: (clicks, rms(1.0)),
            cutoff_hz: statistics.cutoff.map_or(NO_CUTOFF_HZ, |hz| hz as f32),
            second: statistics.second.as_deref().map(second),
            cells: BandPowers::of([], base_rate),
            weights: [0.0; RESONATORS],
            other_loudness: 0.0,
            resonators: [centers.map(|hz| hz as f32), centers.map(|hz| half_width_hz(hz) as f32)],
            rms: powers.map(rms),
            partials: statistics.partials.iter().map(partial).collect(),
            width_exponents: from_fn(|band| statistics.width.get(band).map_or(1.0, |&x| x as f32)),
            means: [None, rhythm.as_ref()].map(|rhythm| means(&quantiles, rhythm)),
            rates: rates(&statistics.modulation),
            quantiles,
            events,
            event_power,
            rhythm,
            spread: statistics.spread as f32,
            follow: statistics.follow as f32,
            ceiling: statistics.ceiling,
        };
        model.cells = BandPowers::of(model.noise().chain(model.others()), base_rate);
        model.weights = model.resonators[0].map(k_weight);
        model.other_loudness = model.others().map(|(hz, power)| power * k_weight(hz)).sum();
        model
    }

    /// Each resonator's frequency and power.
    fn noise(&self) -> impl Iterator<Item = (f32, f32)> {
        self.resonators[0].into_iter().zip(self.rms.map(|rms| rms * rms))
    }

    /// The same of the partials, and of the clicks' bands.
    fn others(&self) -> impl Iterator<Item = (f32, f32)> {
        let tones = self.partials.iter().map(|tone| (tone.hz as f32, tone.peak * tone.peak / 2.0));
        tones.chain(
            self.clicks
                .0
                .powers
                .iter()
                .map(|&(hz, power)| (hz, power * self.clicks.1 * self.clicks.1)),
        )
    }

    /// The power of resonators at these levels, weighted as loudness is.
    pub(super) fn weighted(&self, rms: &[f32; RESONATORS]) -> f32 {
        rms.iter().zip(&self.weights).map(|(rms, weight)| rms * rms * weight).sum()
    }

    /// That of all of it.
    pub(super) fn loudness(&self) -> f32 {
        (self.weighted(&self.rms) + self.other_loudness).max(1e-20)
    }

    /// The mean power in one hertz at `hz`. A partial is drawn as wide as a resonator.
    pub(super) fn density(&self, hz: f64) -> f64 {
        let all = self.noise().chain(self.others()).filter(|_| hz < self.cutoff_hz.into());
        all.map(|(center, power)| f64::from(power) * response(center.into(), hz)).sum()
    }

    /// What must be taken from each band's gain, in doublings of power, to keep its mean at 1.
    pub(super) fn mean_at(&self, contrast: f32, has_rhythm: bool) -> Bands {
        let place = contrast * ((CONTRASTS - 1) / 2) as f32;
        let below = (place as usize).min(CONTRASTS - 2);
        let [from, to] = [below, below + 1].map(|row| &self.means[usize::from(has_rhythm)][row]);
        from_fn(|band| lerp(from[band], to[band], place - below as f32))
    }
}

/// Close to the weighting of ITU-R BS.1770: a high-pass, and a shelf of 4 dB.
fn k_weight(hz: f32) -> f32 {
    let (low, high) = ((hz / 38.0).powi(2), (hz / 1500.0).powi(4));
    (low / (1.0 + low)).powi(2) * (1.0 + 2.5 * high) / (1.0 + high)
}

/// Where a rhythm does not say what lies between its beats, the quietest quarter of its cycle does.
fn rest(statistics: &Statistics, rhythm: Option<&Rhythm>) -> [f32; RESONATORS] {
    from_fn(|at| match (statistics.rhythm.as_ref().and_then(|it| it.rest.get(at)), rhythm) {
        (Some(&db), _) => power(db),
        (None, Some(rhythm)) => {
            let mut steps =
                Vec::from_iter(rhythm.shape.iter().map(|step| libm::exp2f(step[at / 2])));
            sort_by_number(&mut steps, |&step| step);
            steps[steps.len() / 4] * steps.len() as f32 / steps.iter().sum::<f32>()
        }
        (None, None) => 1.0,
    })
}

/// With no statistics the source plays steady pink noise.
fn pink(center_hz: f64) -> f32 {
    (half_width_hz(center_hz) / center_hz) as f32
}

/// The value that lies `deviations` from the median of a Gaussian.
#[inline(always)]
pub fn quantile(quantiles: &[f32; QUANTILES], deviations: f32) -> f32 {
    let last = (QUANTILES - 1) as f32;
    let place = (deviations / QUANTILE_STEP + last / 2.0).clamp(0.0, last);
    let below = (place as i32).min(QUANTILES as i32 - 2);
    lerp(quantiles[below as usize], quantiles[below as usize + 1], place - below as f32)
}

fn means(quantiles: &[[f32; QUANTILES]; BANDS], rhythm: Option<&Rhythm>) -> Vec<Bands> {
    let gaussian: Vec<(f32, f32)> =
        (-32..=32).map(|n| n as f32 / 8.0).map(|z| (z, libm::expf(-z * z / 2.0))).collect();
    let mut means = vec![[0.0; BANDS]; CONTRASTS];
    let mut add = |band: usize, gains: Vec<(f32, f32)>| {
        let total: f64 = gains.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let mut sums = [0.0; CONTRASTS];
        for (gain, weight) in gains {
            let step = libm::exp2(f64::from(gain) * 2.0 / (CONTRASTS - 1) as f64);
            sums.iter_mut().fold(f64::from(weight), |power, sum| {
                *sum += power;
                power * step
            });
        }
        for (row, sum) in means.iter_mut().zip(sums) {
            row[band] += libm::log2(sum / total) as f32;
        }
    };
    for (band, quantiles) in quantiles.iter().enumerate() {
        add(band, gaussian.iter().map(|&(z, weight)| (quantile(quantiles, z), weight)).collect());
        if let Some(rhythm) = rhythm {
            add(band, rhythm.shape.iter().map(|step| (step[band], 1.0)).collect());
        }
    }
    means
}

fn rates(modulation: &[Modulation]) -> Vec<Rate> {
    let mut rates: Vec<Rate> = (modulation.iter())
        .map(|rate| Rate {
            hz: (rate.hz[0] + rate.hz[1]) / 2.0,
            cell_hz: (rate.hz[1] - rate.hz[0]) * CELLS_PER_HZ,
            factors: rate.factors.rows(),
        })
        .collect();
    for band in 0..BANDS {
        let rows = rates.iter().flat_map(|rate| &rate.factors);
        let deviation = rows.map(|row| row[band] * row[band]).sum::<f32>().sqrt().max(1e-9);
        rates.iter_mut().flat_map(|rate| &mut rate.factors).for_each(|row| row[band] /= deviation);
    }
    rates
}

fn events(statistics: &Statistics) -> (Vec<Event>, Bands) {
    let mut total = [0.0; BANDS];
    let prepare = |event: &super::statistics::Event| {
        let mean = |db: f32| if db > SILENT_DB + 1.0 { power(db.into()) } else { 0.0 };
        let shape: Vec<Bands> = event.shape.rows().iter().map(|row| row.map(mean)).collect();
        let cells = (event.hz * event.seconds) as f32;
        for (slot, row) in shape.iter().enumerate() {
            let duty = cells * (slot_start(slot + 1) - slot_start(slot));
            total.iter_mut().zip(row).for_each(|(total, power)| *total += duty * power);
        }
        let variety = event.variety as f32 * LOG2_PER_DB;
        let nepers = (variety * std::f32::consts::LN_2).max(1e-3);
        let loudest = nepers / -libm::expm1f(-nepers);
        let shape = shape.iter().map(|row| row.map(|power| power * loudest)).collect();
        Event { hz: event.hz, cells, variety, shape }
    };
    (statistics.events.iter().map(prepare).collect(), total)
}
