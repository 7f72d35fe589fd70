//! The ten octave sliders: a steep shelf between each two, and a gain that keeps the level.

use std::array::from_fn;

use crate::dsp::memo::Memo;
use crate::dsp::shelf::Shelf;
use crate::dsp::spline::Spline;
use crate::dsp::svf::prewarp;
use crate::dsp::{Stereo, db_to_gain, sum_lanes, vectorized};
use crate::params::table::Layer;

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

/// Where a curve has its power.
pub struct Cells {
    /// They add up to 1.
    pub shares: [f32; CELLS],
    /// The prewarped frequency of each cell's center of power.
    pub places: [f32; CELLS],
}

pub struct Equalizer {
    corners: [f32; SHELVES],
    shelves: [Shelf; SHELVES],
    /// Each channel's rise at each shelf, in dB.
    steps_db: [[f32; SHELVES]; 2],
    makeup: [Memo<[f32; SHELVES], f32>; 2],
    gain: [Spline; 2],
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
        }
    }

    pub fn tune(&mut self, side: usize, levels_db: [f32; BANDS.len()]) {
        self.steps_db[side] = steps_db(levels_db);
    }

    /// `cells_changed` says that the curve is another than in the last block.
    pub fn process(&mut self, audio: &mut Stereo, cells: &Cells, cells_changed: bool) {
        if cells_changed {
            self.makeup = Default::default();
        }
        for (side, steps_db) in self.steps_db.into_iter().enumerate() {
            let gain =
                self.makeup[side].get(steps_db, |steps_db| makeup(steps_db, &self.corners, cells));
            self.gain[side].push(*gain);
            self.shelves.iter_mut().zip(steps_db).for_each(|(shelf, db)| shelf.tune(side, db));
        }
        self.shelves.iter_mut().for_each(|shelf| shelf.process(audio));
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
    cells: &Cells,
    base_rate: f32,
) -> impl Fn(f32) -> f32 + use<> {
    let (steps_db, corners) = (steps_db(levels_db), corners(base_rate));
    let gain = makeup(steps_db, &corners, cells);
    move |cycles| {
        let shelf = |(db, corner)| Shelf::power(db_to_gain(db), prewarp(cycles, 1.0) / corner);
        gain * gain * steps_db.into_iter().zip(corners).map(shelf).product::<f32>()
    }
}

fn corners(base_rate: f32) -> [f32; SHELVES] {
    from_fn(|shelf| prewarp(BAND_HZ[shelf] * std::f32::consts::SQRT_2, base_rate))
}

fn steps_db(levels_db: [f32; BANDS.len()]) -> [f32; SHELVES] {
    from_fn(|shelf| levels_db[shelf + 1] - levels_db[shelf])
}

/// The gain that brings the curve back to its level behind the shelves.
fn makeup(steps_db: [f32; SHELVES], corners: &[f32; SHELVES], cells: &Cells) -> f32 {
    if steps_db == [0.0; SHELVES] {
        return 1.0;
    }
    let mut powers = cells.shares;
    for (db, corner) in steps_db.into_iter().zip(corners).filter(|&(db, _)| db != 0.0) {
        vectorized!(weigh(&mut powers, &cells.places, db_to_gain(db), 1.0 / corner));
    }
    let power: f32 = powers.as_chunks().0.iter().map(|&powers| sum_lanes(powers)).sum();
    // The sliders span 48 dB, so only a curve with no power at all comes below this.
    1.0 / power.max(1e-6).sqrt()
}

#[inline(always)]
fn weigh(powers: &mut [f32; CELLS], places: &[f32; CELLS], gain: f32, per_corner: f32) {
    for (power, place) in powers.iter_mut().zip(places) {
        *power *= Shelf::power(gain, place * per_corner);
    }
}
