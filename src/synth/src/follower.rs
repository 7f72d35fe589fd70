//! Follows the level of the input or the sidechain within a band, and finds its transients.

use crate::dsp::cuts::HIGH_CUT_OFF_HZ;
use crate::dsp::svf::{StereoPair, Svf, SvfCoefficients, prewarp};
use crate::dsp::{TICK, clipper, db_to_gain, gain_to_db, lerp};
use crate::params::Values;
use crate::params::table::{Followed, Global};

/// A transient's peak is so many times the peaks before it, which fade with the time constant below.
const TRANSIENT: f32 = 1.8;
const PEAK_FADE_S: f32 = 0.1;
/// Those lie at least so many ticks back, so that a hit which takes a moment to rise is not its own past.
const LOOK_BACK: usize = 4;
/// No note is shorter, and no two follow each other sooner.
const SHORTEST_NOTE_S: f32 = 0.05;
/// A note ends once the peaks have fallen to this share of its highest.
const NOTE_END: f32 = 0.25;
/// The velocity of a transient at the threshold.
const SOFTEST: f32 = 0.3;

/// The audio that a follower may listen to, each with both sides.
#[derive(Clone, Copy, Default)]
pub struct Feeds<'a> {
    pub input: Option<[&'a [f32]; 2]>,
    pub sidechain: Option<[&'a [f32]; 2]>,
}

#[derive(Default)]
pub struct Follower {
    sample_rate: f32,
    /// Whether it has heard anything since the last reset.
    is_used: bool,
    /// The low cut and the high cut, where they are on.
    cuts: [Option<(f32, SvfCoefficients, Svf)>; 2],
    /// Of the present tick.
    energy: f32,
    peak: f32,
    power: f32,
    held_power: f32,
    level: f32,
    /// The fading peak after each of the last ticks, the newest first.
    peaks: [f32; LOOK_BACK],
    /// The age in seconds and the highest peak of the note that sounds.
    note: Option<(f32, f32)>,
}

impl Follower {
    pub fn new(sample_rate: f32) -> Self {
        Self { sample_rate, ..Self::default() }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.sample_rate);
    }

    /// From 0 at the threshold to 1 at full scale.
    pub fn level(&self) -> f32 {
        self.level
    }

    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// Takes frames that lie within one tick.
    pub fn push(&mut self, feeds: Feeds, values: &Values) {
        let feed = match Followed::from_value(values[Global::FollowerSource]) {
            Followed::Input => feeds.input,
            Followed::Sidechain => feeds.sidechain,
        };
        let Some([left, right]) = feed else { return };
        self.is_used = true;
        self.tune_cuts([values[Global::FollowerLowCut], values[Global::FollowerHighCut]]);
        for (&left, &right) in left.iter().zip(right) {
            let mut pair = StereoPair([left, right].map(|it| clipper::sanitize(it).into()));
            for (index, cut) in self.cuts.iter_mut().enumerate() {
                if let Some((_, tuning, filter)) = cut {
                    let outputs = filter.step(pair, tuning);
                    pair = if index == 0 { outputs.high } else { outputs.low };
                }
            }
            let [left, right] = pair.0.map(|it| it as f32);
            self.energy += left * left + right * right;
            self.peak = self.peak.max(left.abs()).max(right.abs());
        }
    }

    fn tune_cuts(&mut self, edges_hz: [f32; 2]) {
        for (cut, hz) in self.cuts.iter_mut().zip(edges_hz) {
            let tuned = |filter: Svf| {
                let gain = StereoPair::both(prewarp(hz, self.sample_rate).into());
                Some((
                    hz,
                    SvfCoefficients::new(gain, StereoPair::both(std::f64::consts::SQRT_2)),
                    filter,
                ))
            };
            *cut = match cut.take() {
                _ if hz == 0.0 || hz >= HIGH_CUT_OFF_HZ => None,
                Some(same) if same.0 == hz => Some(same),
                other => tuned(other.map(|it| it.2).unwrap_or_default()),
            };
        }
    }

    /// Ends a tick. Returns the velocity of a note that starts now, or 0 for one that ends.
    pub fn measure(&mut self, values: &Values) -> Option<f32> {
        if !self.is_used {
            return None;
        }
        self.cuts.iter_mut().flatten().for_each(|cut| cut.2.flush());
        let speed = |seconds: f32| -libm::expm1f(-(TICK as f32) / (seconds * self.sample_rate));
        let (attack, release) = (values[Global::FollowerAttack], values[Global::FollowerRelease]);
        // The floor keeps a long silence from ending in subnormal numbers.
        let power = (std::mem::take(&mut self.energy) / (2 * TICK) as f32).max(1e-12);
        self.power = lerp(
            self.power,
            power,
            speed(if power > self.power { attack } else { attack.min(release) }),
        );
        self.held_power = self.power.max(lerp(self.held_power, self.power, speed(release)));
        let threshold_db = values[Global::FollowerThreshold];
        self.level = (1.0 + 10.0 * libm::log10f(self.held_power) / -threshold_db).clamp(0.0, 1.0);

        let (peak, before) = (std::mem::take(&mut self.peak), self.peaks[LOOK_BACK - 1]);
        self.peaks.rotate_right(1);
        self.peaks[0] = peak.max(self.peaks[1] * (1.0 - speed(PEAK_FADE_S))).max(1e-9);
        self.note = self
            .note
            .map(|(age, highest)| (age + TICK as f32 / self.sample_rate, highest.max(peak)));
        let (is_on, is_young) = (
            values[Global::FollowerTrigger] > 0.0,
            self.note.is_some_and(|it| it.0 < SHORTEST_NOTE_S),
        );
        if is_on && !is_young && peak > db_to_gain(threshold_db).max(TRANSIENT * before) {
            self.note = Some((0.0, peak));
            return Some(lerp(1.0, SOFTEST, gain_to_db(peak) / threshold_db).min(1.0));
        }
        self.note.take_if(|it| !is_on || !is_young && self.peaks[0] < NOTE_END * it.1).map(|_| 0.0)
    }
}
