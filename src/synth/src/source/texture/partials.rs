//! A texture's sinusoids: hum, whine and the notes of insects.

use sough_noise::{Phase, hash};

use super::common::{Channel, cycles, fit_to_loop};
use super::model::Model;
use super::scale::Bands;
use crate::dsp::{Block, audible, lerp, share_of_tick, sine, smoothstep};

/// The tag of the first partial's random stream. It is frozen.
const TAG: u64 = 0x400;

/// Adds a block that runs between two `times`, which pass at the rate of the pitch.
#[inline(always)]
pub fn add(
    model: &Model,
    channel: &Channel,
    (times, loop_seconds): ([Phase; 2], Option<f64>),
    (pitch, sample_rate, gain): (f32, f32, f32),
    gains: &[Bands; 3],
    out: &mut Block,
) {
    for (index, partial) in model.partials.iter().enumerate() {
        let peak = gain * partial.peak * audible(partial.hz as f32 * pitch, sample_rate);
        if peak == 0.0 {
            continue;
        }
        let seed = hash::mix(channel.seeds[0], TAG + index as u64);
        // A phase that wanders by about a turn in each cell widens the line to the cells' rate.
        let wander = |time: Phase| {
            let place = cycles(time, partial.width_hz);
            let [from, to] = [0, 1].map(|next| hash::unit(seed, place.cell().wrapping_add(next)));
            lerp(from, to, smoothstep(place.fraction()))
        };
        let wander = [wander(times[0]), wander(times[1])];
        // Two channels a quarter turn apart do not correlate.
        let side = if hash::mix(seed, channel.index.into()) & 1 == 0 { 1.0 } else { -1.0 };
        let apart = side * channel.turns(model.width_exponents[partial.band]);
        // For the same reason, a quarter cycle over keeps the level in a loop's crossfade.
        let hz = fit_to_loop(partial.hz, loop_seconds, 0.25);
        let start = cycles(times[0], hz).fraction() + wander[0] + apart;
        let turns = cycles(times[1] - times[0], hz);
        let turns = turns.cell() as f32 + turns.fraction() + (wander[1] - wander[0]);
        let [a, b, c] = [0, 1, 2].map(|point| peak * gains[point][partial.band]);
        let terms = [(a + b) / 2.0, b - a, ((c - b) - (b - a)) / 2.0];
        for (frame, out) in out.iter_mut().enumerate() {
            let t = share_of_tick(frame);
            *out += (terms[0] + t * (terms[1] + t * terms[2])) * sine(start + turns * t);
        }
    }
}
