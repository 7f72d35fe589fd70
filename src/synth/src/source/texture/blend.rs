//! The levels of a texture's parts, for the knobs that take them apart and the one that morphs them.

use std::array::from_fn;

use super::gains::Motion;
use super::model::Model;
use super::scale::{BANDS, Bands, RESONATORS};
use super::statistics::Ceiling;
use crate::dsp::{db_to_gain, gain_to_db, lerp};

/// The powers that the knobs give the parts. Each is 1 as recorded.
#[derive(Clone, Copy, PartialEq)]
pub struct Levels {
    pub bed: f32,
    pub events: f32,
    pub rhythm: f32,
    pub hum: f32,
}

impl Levels {
    pub const AS_RECORDED: Self = Self { bed: 1.0, events: 1.0, rhythm: 1.0, hum: 1.0 };
}

/// One place between a layer's two textures.
pub struct Blend {
    /// The `morph` and the power of the rhythm that it is for.
    pub place: [f32; 2],
    pub rms: [f32; RESONATORS],
    /// The share of each band's power that is there between the beats.
    rest: Bands,
    /// For each texture, what brings it to the loudness of this place.
    pub gains: [f32; 2],
    pub ceiling: Option<Ceiling>,
    pub cutoff_hz: f32,
}

impl Blend {
    /// The spectrum and the loudness both run straight in dB.
    pub fn new(first: &Model, morph: f32, rhythm: f32) -> Self {
        let (second, gain) = first.second.as_ref().map_or((first, 1.0), |it| (&it.0, it.1));
        let (mut rms, mut gains) = (first.rms, [1.0, 0.0]);
        if morph > 0.0 {
            let loudness = [first.loudness(), second.loudness() * gain * gain];
            let wanted = loudness[0] * libm::powf(loudness[1] / loudness[0], morph);
            gains = [(wanted / loudness[0]).sqrt(), gain * (wanted / loudness[1]).sqrt()];
            rms = from_fn(|at| libm::exp2f(lerp(first.log_rms[at], second.log_rms[at], morph)));
            let noise = lerp(
                first.weighted(&first.rms) * gains[0] * gains[0],
                second.weighted(&second.rms) * gains[1] * gains[1],
                morph,
            );
            let scale = (noise / first.weighted(&rms).max(1e-30)).sqrt();
            rms = rms.map(|it| it * scale);
        }
        let shares: [f32; RESONATORS] = from_fn(|at| lerp(first.rest[at], second.rest[at], morph));
        let rest: Bands = from_fn(|band| {
            let [a, b] = [2 * band, 2 * band + 1];
            let [low, high] = [a, b].map(|at| rms[at] * rms[at] + 1e-30);
            (shares[a] * low + shares[b] * high) / (low + high)
        });
        // A band's gain follows the rhythm's level, and this sets its two resonators against each other.
        for at in (0..RESONATORS).filter(|_| rhythm != 1.0) {
            rms[at] *= (lerp(shares[at], 1.0, rhythm).max(0.0)
                / lerp(rest[at / 2], 1.0, rhythm).max(1e-9))
            .sqrt()
            .min(4.0);
        }
        let ceiling = first.ceiling.zip(second.ceiling).map(|(from, to)| {
            let [from_db, to_db] = gains.map(|gain| f64::from(gain_to_db(gain.max(1e-9))));
            let between = |from: f64, to: f64| {
                from + from_db + (to + to_db - from - from_db) * f64::from(morph)
            };
            Ceiling {
                loudest: between(from.loudest, to.loudest),
                peak: between(from.peak, to.peak),
            }
        });
        let ceiling = if morph > 0.0 { ceiling } else { first.ceiling };
        Self {
            place: [morph, rhythm],
            rms,
            rest,
            gains,
            ceiling,
            cutoff_hz: lerp(first.cutoff_hz, second.cutoff_hz, morph),
        }
    }

    /// The amplitude of each band's noise, and of the tones in it. `calm` is the motion without the rhythm.
    #[inline(always)]
    pub fn amplitudes(&self, whole: &Motion, calm: &Motion, levels: Levels) -> [Bands; 2] {
        let mut amplitudes = [[0.0; BANDS]; 2];
        for (band, rest) in self.rest.iter().enumerate() {
            let [bed, events] = [calm.bed[band], calm.events[band]].map(|it| it * rest);
            let beats = levels.rhythm * (whole.bed[band] + whole.events[band] - bed - events);
            let noise = levels.bed * bed + levels.events * events + beats;
            amplitudes[0][band] = (noise.max(0.0) / whole.mean[band]).sqrt();
            amplitudes[1][band] =
                (levels.hum * (bed + events + beats).max(0.0) / whole.mean[band]).sqrt();
        }
        amplitudes
    }
}

/// The power of a level knob, which is off at the bottom.
pub fn power(db: f32) -> f32 {
    if db > -96.0 { db_to_gain(2.0 * db) } else { 0.0 }
}
