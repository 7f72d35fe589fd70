//! Keeps one channel of a layer from getting much louder than its level says.
//!
//! Two things could make it so, and each sets the threshold of one limiter. At all other times the
//! limiter is off, and changes no bit.
//!
//! - A gain that corrects the level is right only once the filters have settled. While a setting
//!   moves faster than they forget, they still hold what was meant for another gain.
//! - Resonance gathers a tone, and drive fills the gaps between drops. Where the source cannot
//!   allow for that, the output is held to a little more than the source's own recent power.

use crate::choices::Response;
use crate::dsp::limiter::{Limiter, PowerMeter};
use crate::dsp::spline::Spline;
use crate::dsp::{Block, NOMINAL_RMS, TICK, gain_to_db, smoothstep};
use crate::params::table::Layer as Key;
use crate::source::generator::{Controls, MOST_CORRECTED, SourceInfo};
use crate::source::slot::Levels;

const NOMINAL_POWER: f32 = NOMINAL_RMS * NOMINAL_RMS;
/// A little less than the 8.7 dB by which a filter's memory falls in its time constant.
const FORGOTTEN_DB: f32 = 7.0;
/// The sources' own memory, in blocks at the base rate.
const SHORTEST_MEMORY_BLOCKS: usize = 8;
/// Between these swings, the threshold comes down from no limit to [`MOVING_POWER`].
const SWING_DB: [f32; 2] = [2.0, 6.0];
/// 3 dB above the level.
const MOVING_POWER: f32 = 2.0 * NOMINAL_POWER;
/// A resonance stores up to this much more power than a wide filter.
const RESONANCE_DB: f32 = 22.0;
/// With more makeup gain than the first, a moving cutoff can bring out what the cuts had hidden.
/// With more than the second, so can the filters' start from silence.
const SAFE_MAKEUP_DB: [f32; 2] = [6.0, 12.0];
/// What the output may have over the source's power, for the delay between them: 2.5 dB.
const MARGIN: f32 = 1.78;
/// The most that resonance may add, margin included: 7 dB. Factory presets use 6.5.
const MOST_BOOST: f32 = 5.0;

/// The range of a value in dB over the time that a filter remembers.
#[derive(Clone, Copy, Default)]
struct Swing(Option<[f32; 2]>);

impl Swing {
    /// `forgotten_db` is how far each end of the range closes in during a tick.
    fn follow(&mut self, db: f32, forgotten_db: f32) -> f32 {
        let [low, high] = self.0.unwrap_or([db; 2]);
        let [low, high] = *self.0.insert([db.min(low + forgotten_db), db.max(high - forgotten_db)]);
        high - low
    }

    fn highest_db(&self) -> f32 {
        self.0.map_or(0.0, |[_, high]| high)
    }
}

#[derive(Clone, Default)]
pub struct OvershootGuard {
    corrected: [Swing; MOST_CORRECTED],
    resonance: Swing,
    cutoff: Swing,
    makeup_swing: Swing,
    excess: Swing,
    /// The sum of the swings, which is 0 once all has settled.
    swing_db: f32,
    makeup: Spline,
    /// The threshold that moving settings call for.
    moving_power: Option<f32>,
    /// The factor on the source's power that resonance and drive call for.
    boost: Option<f32>,
    /// They exist only while there is a threshold.
    source: Option<PowerMeter>,
    limiter: Option<Limiter>,
}

impl OvershootGuard {
    /// Whether it needs more control points although no setting moves.
    pub fn is_settling(&self) -> bool {
        self.swing_db > 0.0
    }

    pub fn tune(&mut self, info: &SourceInfo, controls: &Controls, levels: &Levels) {
        let Controls { layer, shaping, band, .. } = controls;
        let has_filter = shaping.filter.response != Response::Off;
        let cuts_frames = shaping.edges[0].time_constant()
            + shaping.edges[1].time_constant()
            + (SHORTEST_MEMORY_BLOCKS * TICK * band.upsampling.factor) as f32;
        let [by_cuts, by_all] = [0.0, shaping.filter.time_constant(&shaping.tuning)]
            .map(|frames| FORGOTTEN_DB * TICK as f32 / (cuts_frames + frames));
        let resonance_db = if has_filter { layer[Key::Resonance] * RESONANCE_DB } else { 0.0 };
        self.swing_db = self.resonance.follow(resonance_db, by_all);
        let released_db = self.resonance.highest_db() - resonance_db;
        self.makeup.push(levels.makeup);

        let peak = shaping.filter.peak_power(&shaping.tuning);
        let fills_gaps = shaping.drive_db > 0.0 && levels.sounding_rms > NOMINAL_RMS;
        let may_boost = peak > MARGIN.sqrt() || fills_gaps || released_db > SWING_DB[0];
        self.boost = (may_boost && !info.allows_for_resonance)
            .then_some((peak.max(1.0) * MARGIN).min(MOST_BOOST));
        if info.corrected.is_empty() {
            return;
        }

        let mut widest = 0f32;
        for (swing, &(key, db)) in self.corrected.iter_mut().zip(info.corrected) {
            widest = widest.max(swing.follow(layer[key] * db, by_all));
        }
        let makeup_db = gain_to_db(levels.makeup);
        self.makeup_swing.0.get_or_insert([makeup_db.min(SAFE_MAKEUP_DB[1]), makeup_db]);
        widest = widest.max(self.makeup_swing.follow(makeup_db, by_cuts));
        if has_filter {
            let swing_db = self.cutoff.follow(gain_to_db(shaping.cutoff_hz), by_all);
            widest = widest.max(swing_db.min(makeup_db - SAFE_MAKEUP_DB[0]));
        }
        self.swing_db += widest + self.excess.follow(levels.excess_db, by_all);
        // No swing can bring out more than the source has, times its makeup gain.
        let possible_db = self.excess.highest_db() + self.makeup_swing.highest_db();
        let overshoot_db = released_db + widest.min(possible_db).max(0.0);
        let share = smoothstep((overshoot_db - SWING_DB[0]) / (SWING_DB[1] - SWING_DB[0]));
        self.moving_power = (share > 1e-6).then(|| MOVING_POWER / share);
    }

    /// Takes a tick of the source, before drive. `speed` is [`PowerMeter::speed`].
    pub fn measure(&mut self, source: &Block, speed: f32) {
        match self.boost {
            Some(_) => _ = self.source.get_or_insert_default().push(source, speed),
            None => self.source = None,
        }
    }

    /// Limits the same tick behind the cuts, before the makeup gain.
    pub fn limit(&mut self, audio: &mut Block, speed: f32) {
        let boosted = self
            .boost
            .zip(self.source)
            .map(|(boost, source)| boost * source.held().max(NOMINAL_POWER));
        match boosted.into_iter().chain(self.moving_power).reduce(f32::min) {
            Some(threshold) => {
                self.limiter.get_or_insert_default().process(audio, &self.makeup, threshold, speed)
            }
            None => self.limiter = None,
        }
    }
}
