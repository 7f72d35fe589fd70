//! An attack, decay, sustain and release envelope.
//!
//! Progress through a stage is a whole number, so stepping frame by frame and skipping many
//! frames arrive at the same place.

use super::lerp;

const DONE: u64 = 1 << 44;
/// The shortest release, which keeps the end of a note from clicking.
const SHORTEST_RELEASE_S: f32 = 0.002;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    Attack,
    Decay,
    Sustain,
    Release,
    #[default]
    Over,
}

#[derive(Clone, Copy, Default)]
pub struct Envelope {
    stage: Stage,
    progress: u64,
    /// Progress per frame in the attack, the decay and the release.
    speeds: [u64; 3],
    bend: f32,
    /// The level from which the release falls.
    released_at: f32,
    /// Whether the release follows the decay by itself.
    oneshot: bool,
}

impl Envelope {
    pub fn started(oneshot: bool) -> Self {
        Self { stage: Stage::Attack, oneshot, ..Self::default() }
    }

    /// One that has long been held.
    pub fn sustaining() -> Self {
        Self { stage: Stage::Sustain, ..Self::default() }
    }

    pub fn tune(&mut self, [attack_s, decay_s, release_s]: [f32; 3], bend: f32, sample_rate: f32) {
        let speed =
            |seconds: f32| (DONE as f64 / f64::from(seconds * sample_rate).max(1.0)).ceil() as u64;
        self.speeds = [attack_s, decay_s, release_s.max(SHORTEST_RELEASE_S)].map(speed);
        self.bend = bend;
    }

    pub fn release(&mut self, sustain: f32) {
        if !matches!(self.stage, Stage::Release | Stage::Over) {
            (self.released_at, self.stage, self.progress) =
                (self.level(sustain), Stage::Release, 0);
        }
    }

    pub fn is_oneshot(&self) -> bool {
        self.oneshot
    }

    pub fn is_sustaining(&self) -> bool {
        self.stage == Stage::Sustain
    }

    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    fn speed(&self) -> Option<u64> {
        match self.stage {
            Stage::Attack => Some(self.speeds[0]),
            Stage::Decay => Some(self.speeds[1]),
            Stage::Release => Some(self.speeds[2]),
            Stage::Sustain | Stage::Over => None,
        }
    }

    /// Moves on by up to a few ticks.
    #[inline]
    pub fn skip(&mut self, mut frames: u64, sustain: f32) {
        while let Some(speed) = self.speed().filter(|_| frames > 0) {
            if self.progress + speed * frames <= DONE {
                self.progress += speed * frames;
                return;
            }
            frames -= (DONE - self.progress) / speed;
            (self.progress, self.released_at) = (0, sustain);
            self.stage = match self.stage {
                Stage::Attack => Stage::Decay,
                Stage::Decay if self.oneshot => Stage::Release,
                Stage::Decay => Stage::Sustain,
                _ => Stage::Over,
            };
        }
    }

    #[inline]
    pub fn level(&self, sustain: f32) -> f32 {
        let progress = self.progress as i64 as f32 / DONE as f32;
        match self.stage {
            Stage::Attack => 1.0 - attack_remaining(progress, self.bend),
            Stage::Decay => lerp(sustain, 1.0, remaining(progress, self.bend)),
            Stage::Sustain => sustain,
            Stage::Release => self.released_at * remaining(progress, self.bend),
            Stage::Over => 0.0,
        }
    }
}

/// Falls from 1 to 0. At a bend of 0.5 it is close to e⁻⁵ˣ, yet it arrives.
#[inline]
pub fn remaining(progress: f32, bend: f32) -> f32 {
    let fall = |x: f32| {
        let slowing = 1.0 + 6.0 * bend.abs() * x;
        (1.0 - x) / (slowing * slowing)
    };
    if bend >= 0.0 { fall(progress) } else { 1.0 - fall(1.0 - progress) }
}

/// An attack bends less, or a slow one would not sound slow.
#[inline]
pub fn attack_remaining(progress: f32, bend: f32) -> f32 {
    remaining(progress, bend / 6.0)
}
