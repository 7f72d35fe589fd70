//! The ten octave sliders: a steep shelf between each two, and a gain that keeps the level.

use std::array::from_fn;

use crate::dsp::limiter::{Limiter, PowerMeter};
use crate::dsp::memo::Memo;
use crate::dsp::shelf::Shelf;
use crate::dsp::spline::Spline;
use crate::dsp::svf::prewarp;
use crate::dsp::{NOMINAL_RMS, Stereo, TICK, db_to_gain, lerp, smoothstep, sum_lanes, vectorized};
use crate::params::table::Layer;
use crate::source::generator::Controls;

pub const BANDS: [Layer; 10] = [
    Layer::Band1,
    Layer::Band2,
    Layer::Band3,
    Layer::Band4,
    Layer::Band5,
    Layer::Band6,
    Layer::Band7,
    Layer::Band8,
    Layer::Band9,
    Layer::Band10,
];
/// The middle of the octave that each of a layer's `band1` to `band10` moves.
pub const BAND_HZ: [f32; 10] = [31.25, 62.5, 125.0, 250.0, 500.0, 1e3, 2e3, 4e3, 8e3, 16e3];
const SHELVES: usize = BANDS.len() - 1;
/// Eighths of an octave, down from half the base rate to below the lowest shelf.
pub const CELLS: usize = 96;
/// A new curve may move the makeup gain by this factor, 2 dB, before it needs the limiter.
const SAFE_JUMP: f32 = 1.26;
/// An octave may be lifted by this factor, 12 dB, before a sudden start would ring loudly in it.
const SAFE_LIFT: f32 = 4.0;
/// The lowest shelf's ringing falls by over 100 dB in this time.
const LIMITED_S: f32 = 0.4;
/// 3 dB above the level.
const LIMITED_POWER: f32 = 2.0 * NOMINAL_RMS * NOMINAL_RMS;

/// Where a curve has its power.
pub struct BandPowers {
    /// They add up to 1.
    pub fractions: [f32; CELLS],
    /// The prewarped frequency of each cell's center of power.
    pub centroids: [f32; CELLS],
}

impl BandPowers {
    /// Of these bands, each with its frequency in Hz and its power.
    pub fn of(bands: impl IntoIterator<Item = (f32, f32)>, base_rate: f32) -> Self {
        let (mut powers, mut moments) = ([0.0; CELLS], [0.0; CELLS]);
        for (hz, power) in bands.into_iter().filter(|band| band.0 < 0.49 * base_rate) {
            let cell = ((8.0 * libm::log2f(base_rate / 2.0 / hz)) as usize).min(CELLS - 1);
            (powers[cell], moments[cell]) = (powers[cell] + power, moments[cell] + power * hz);
        }
        let total = powers.iter().sum::<f32>().max(1e-30);
        let centroid =
            |cell: usize| prewarp((moments[cell] / powers[cell].max(1e-30)).max(1.0), base_rate);
        Self { fractions: powers.map(|power| power / total), centroids: from_fn(centroid) }
    }

    /// A `share` of the way to `other`, and about `ratio` times as high.
    pub fn moved(&self, other: &Self, share: f32, ratio: f32) -> Self {
        let fraction = |cell: usize| lerp(self.fractions[cell], other.fractions[cell], share);
        let centroid = |cell: usize| self.centroids[cell].max(other.centroids[cell]) * ratio;
        Self { fractions: from_fn(fraction), centroids: from_fn(centroid) }
    }
}

/// The sliders on a source whose spectrum moves. They cost nothing until one is moved.
#[derive(Default)]
pub struct Sliders {
    equalizer: Option<Equalizer>,
    /// The share and the ratio for [`BandPowers::moved`], and what they gave.
    cells: Option<([f32; 2], BandPowers)>,
}

impl Sliders {
    pub fn tune(&mut self, side: usize, controls: &Controls) {
        let levels_db = Layer::BANDS.map(|band| controls.layer[band]);
        if levels_db != [0.0; _] || self.equalizer.is_some() {
            let new = || Equalizer::new(controls.band.upsampling.base_rate);
            self.equalizer.get_or_insert_with(new).tune(side, levels_db);
        }
    }

    pub fn process(&mut self, audio: &mut Stereo, [from, to]: [&BandPowers; 2], place: [f32; 2]) {
        let Some(equalizer) = &mut self.equalizer else { return };
        if self.cells.take_if(|cells| cells.0 != place).is_some() {
            equalizer.makeup = Default::default();
        }
        let (_, cells) =
            self.cells.get_or_insert_with(|| (place, from.moved(to, place[0], place[1])));
        equalizer.process(audio, cells, false);
    }
}

pub struct Equalizer {
    corners: [f32; SHELVES],
    shelves: [Shelf; SHELVES],
    /// Each channel's rise at each shelf, in dB.
    steps_db: [[f32; SHELVES]; 2],
    makeup: [Memo<[f32; SHELVES], f32>; 2],
    gain: [Spline; 2],
    /// The last point of each.
    last_gain: [Option<f32>; 2],
    /// After a new curve, the shelves still ring with the old one while the gain suits the new.
    /// So a limiter runs, for the share of [`LIMITED_S`] that is left.
    limiters: [Option<(Limiter, f32)>; 2],
    base_rate: f32,
    meter_speed: f32,
}

impl Equalizer {
    pub fn new(base_rate: f32) -> Self {
        let (corners, makeup, gain) = (corners(base_rate), Default::default(), Default::default());
        Self {
            corners,
            shelves: corners.map(Shelf::new),
            steps_db: [[0.0; SHELVES]; 2],
            makeup,
            gain,
            last_gain: [None; 2],
            limiters: [None; 2],
            base_rate,
            meter_speed: PowerMeter::speed(base_rate),
        }
    }

    pub fn tune(&mut self, side: usize, levels_db: [f32; BANDS.len()]) {
        self.steps_db[side] = steps_db(levels_db);
    }

    /// `cells_changed` says that the curve has changed since the last block.
    pub fn process(&mut self, audio: &mut Stereo, cells: &BandPowers, cells_changed: bool) {
        if cells_changed {
            self.makeup = Default::default();
        }
        for (side, steps_db) in self.steps_db.into_iter().enumerate() {
            let gain =
                self.makeup[side].get(steps_db, |steps_db| makeup(steps_db, &self.corners, cells));
            self.gain[side].push(*gain);
            let last = self.last_gain[side].replace(*gain);
            if (cells_changed || last.is_none()) && may_overshoot(last, *gain, steps_db) {
                self.limiters[side].get_or_insert_default().1 = 1.0;
            }
            self.shelves.iter_mut().zip(steps_db).for_each(|(shelf, db)| shelf.tune(side, db));
        }
        self.shelves.iter_mut().for_each(|shelf| shelf.process(audio));
        for ((slot, audio), gain) in self.limiters.iter_mut().zip(&mut *audio).zip(&self.gain) {
            if let Some((limiter, left)) = slot {
                let threshold = LIMITED_POWER / smoothstep(8.0 * *left).max(1e-6);
                limiter.process(audio, gain, threshold, self.meter_speed);
                *left -= TICK as f32 / (LIMITED_S * self.base_rate);
            }
            slot.take_if(|(_, left)| *left <= 0.0);
        }
        for (audio, gain) in
            audio.iter_mut().zip(self.gain).filter(|(_, gain)| gain.steady() != Some(1.0))
        {
            audio.iter_mut().enumerate().for_each(|(frame, sample)| *sample *= gain.at(frame));
        }
    }
}

/// The power that the sliders and their makeup gain pass, by cycles per frame.
pub fn response(
    levels_db: [f32; BANDS.len()],
    cells: &BandPowers,
    base_rate: f32,
) -> impl Fn(f32) -> f32 + use<> {
    let (steps_db, corners) = (steps_db(levels_db), corners(base_rate));
    let gain = makeup(steps_db, &corners, cells);
    move |cycles| {
        let shelf = |(db, corner)| Shelf::power(db_to_gain(db), prewarp(cycles, 1.0) / corner);
        gain * gain * steps_db.into_iter().zip(corners).map(shelf).product::<f32>()
    }
}

/// Whether the start of a curve needs the limiter. `last_gain` is the makeup gain of the one before.
fn may_overshoot(last_gain: Option<f32>, gain: f32, steps_db: [f32; SHELVES]) -> bool {
    let jump = last_gain.map_or(1.0, |last| (gain / last).max(last / gain));
    let (_, highest_db) = steps_db
        .iter()
        .fold((0.0, 0f32), |(db, highest), step| (db + step, highest.max(db + step)));
    jump > SAFE_JUMP || gain * db_to_gain(highest_db) > SAFE_LIFT
}

fn corners(base_rate: f32) -> [f32; SHELVES] {
    from_fn(|shelf| prewarp(BAND_HZ[shelf] * std::f32::consts::SQRT_2, base_rate))
}

fn steps_db(levels_db: [f32; BANDS.len()]) -> [f32; SHELVES] {
    from_fn(|shelf| levels_db[shelf + 1] - levels_db[shelf])
}

/// The gain that brings the curve back to its level behind the shelves.
fn makeup(steps_db: [f32; SHELVES], corners: &[f32; SHELVES], cells: &BandPowers) -> f32 {
    if steps_db == [0.0; SHELVES] {
        return 1.0;
    }
    let mut powers = cells.fractions;
    for (db, corner) in steps_db.into_iter().zip(corners).filter(|&(db, _)| db != 0.0) {
        vectorized!(weigh(&mut powers, &cells.centroids, db_to_gain(db), 1.0 / corner));
    }
    let power: f32 = powers.as_chunks().0.iter().map(|&powers| sum_lanes(powers)).sum();
    // The sliders span 48 dB, so only a curve with no power at all comes below this.
    1.0 / power.max(1e-6).sqrt()
}

#[inline(always)]
fn weigh(powers: &mut [f32; CELLS], centroids: &[f32; CELLS], gain: f32, per_corner: f32) {
    for (power, centroid) in powers.iter_mut().zip(centroids) {
        *power *= Shelf::power(gain, centroid * per_corner);
    }
}
