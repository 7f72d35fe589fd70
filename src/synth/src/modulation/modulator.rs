//! One modulator: its clocks, and its value as a pure function of where they stand.

use std::f32::consts::TAU;

use sough_noise::{Curve, Kind, Phase, hash, octave_weights};

use super::drawing::Drawing;
use crate::dsp::clocks::Clocks;
use crate::dsp::{TICK, lerp, smoothstep};
use crate::params::Fields;
use crate::params::table::{Clock, Modulator as Key, Shape, sync_beats};
use crate::source::basis::Basis;
use crate::timeline::{BEAT, Moment, Timeline};

const CELL: Phase = Phase(1 << 64);
/// Finer octaves fade out between these numbers of cells per tick, where they would only alias.
const TOO_FAST: [f32; 2] = [0.25, 0.5];
/// Tags for what is hashed from each cell, after those of the octaves.
const FIRES: u64 = 100;
const TIMING: u64 = 101;
const HEIGHT: u64 = 102;
const CHANNELS: u64 = 200;

/// The moments from which clocks count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origins {
    pub song: Moment,
    pub note: Moment,
    pub note_seed: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Modulator {
    clocks: Clocks,
    /// The origin and the `sync` value from which the clocks were last set.
    setting: Option<(i64, f32)>,
    seed: u64,
    cells_per_frame: f64,
}

impl Modulator {
    /// `unmodulated_hz` is the `rate` knob. Routes to it scale a synced rate by the same factor.
    pub fn tune(
        &mut self,
        keys: Fields<Key>,
        unmodulated_hz: f32,
        seed: u64,
        origins: &Origins,
        now: Moment,
        timeline: &Timeline,
    ) {
        let (origin, seed) = match Clock::from_value(keys[Key::Clock]) {
            Clock::Timeline => (origins.song, seed),
            Clock::Note => (origins.note, hash::mix(seed, origins.note_seed)),
            Clock::Free => (Moment::default(), seed),
        };
        let setting = (time(keys, origin), keys[Key::Sync]);
        if self.setting.replace(setting) != Some(setting) {
            self.clocks = Clocks::from_origin(setting.0);
        }
        let (hz, sample_rate) = (f64::from(keys[Key::Rate]), f64::from(timeline.sample_rate));
        let per_beat =
            sync_beats(keys[Key::Sync]).map(|beats| hz / f64::from(unmodulated_hz) / beats);
        self.cells_per_frame =
            per_beat.map_or(hz, |cells| cells * timeline.bpm / 60.0) / sample_rate;
        self.clocks.set_rate(
            time(keys, now),
            per_beat.map_or(hz / sample_rate, |cells| cells / BEAT),
            keys[Key::Lacunarity],
        );
        self.seed = seed;
    }

    /// From now on a change of rate glides.
    pub fn run(&mut self) {
        self.clocks.run();
    }

    pub fn cells_per_frame(&self) -> f64 {
        self.cells_per_frame
    }

    /// The output within −1…1 for a channel, `behind` cells before where the clock stands.
    pub fn value(
        &self,
        (keys, drawing): (Fields<Key>, &Drawing),
        now: Moment,
        channel: u32,
        behind: f32,
    ) -> f32 {
        let apart = if channel == 0 { 0.0 } else { keys[Key::Stereo] };
        // A shape has no other path to take, so the right channel of each pair lags behind the left.
        let lag = apart / 2.0 * (channel % 2) as f32;
        let read = |seed: u64, shift: f32| {
            Reading::new(self, keys, time(keys, now), seed, keys[Key::Phase] - behind - shift)
        };
        let value = match Shape::from_value(keys[Key::Shape]) {
            Shape::Noise if apart > 0.0 => {
                let own = hash::mix(self.seed, CHANNELS + u64::from(channel));
                lerp(read(self.seed, 0.0).noise(), read(own, 0.0).noise(), apart)
            }
            Shape::Noise => read(self.seed, 0.0).noise(),
            Shape::Sine => read(self.seed, lag).sine(),
            Shape::Ramp => read(self.seed, lag).ramp(),
            Shape::Swell => read(self.seed, lag).swell(),
            Shape::Drawn => read(self.seed, lag).drawn(drawing),
        };
        match keys[Key::Steps] {
            0.0 => value.clamp(-1.0, 1.0),
            1.0 => 0.0,
            steps => {
                ((value + 1.0) / 2.0 * steps).floor().clamp(0.0, steps - 1.0) / (steps - 1.0) * 2.0
                    - 1.0
            }
        }
    }
}

fn time(keys: Fields<Key>, moment: Moment) -> i64 {
    if keys.is_on(Key::Sync) { moment.beats } else { moment.frames }
}

/// One evaluation of a modulator at a time.
struct Reading<'a> {
    modulator: &'a Modulator,
    keys: Fields<'a, Key>,
    time: i64,
    seed: u64,
    shift: f32,
    /// The first octave's position, held or wrapped as `once` and `loop` ask.
    place: Phase,
    period: i64,
}

impl<'a> Reading<'a> {
    fn new(
        modulator: &'a Modulator,
        keys: Fields<'a, Key>,
        time: i64,
        seed: u64,
        shift: f32,
    ) -> Self {
        let (mut place, period) =
            (modulator.clocks.at(0, time) + Phase::from_f64(shift.into()), keys[Key::Loop] as i64);
        if keys.is_on(Key::Once) {
            place = place.clamp(Phase(0), CELL - Phase(1 << 32));
        } else if period > 0 {
            place = place - CELL * (place.cell().div_euclid(period) * period);
        }
        Self { modulator, keys, time, seed, shift, place, period }
    }

    /// A number from 0 to 1 for this cell, or for one `ahead` of it.
    fn draw(&self, tag: u64, ahead: i64) -> f32 {
        let cell = self.place.cell().wrapping_add(ahead);
        hash::unit(
            hash::mix(self.seed, tag),
            if self.period > 0 { cell % self.period } else { cell },
        )
    }

    /// 1 if the cell fires, or else 0.
    fn gate(&self, ahead: i64) -> f32 {
        let chance = self.keys[Key::Chance];
        f32::from(chance == 1.0 || self.draw(FIRES, ahead) < chance)
    }

    fn height(&self, ahead: i64) -> f32 {
        1.0 - 0.6 * self.keys[Key::Jitter] * self.draw(HEIGHT, ahead)
    }

    /// The place in the cell, moved earlier or later by jitter, with both ends where they were.
    fn uneven(&self) -> f32 {
        let (t, push) =
            (self.place.fraction(), self.keys[Key::Jitter] * (2.0 * self.draw(TIMING, 0) - 1.0));
        t + 4.0 * push * (t * (1.0 - t)) * (t * (1.0 - t))
    }

    fn sine(&self) -> f32 {
        let height = lerp(self.height(0), self.height(1), smoothstep(self.place.fraction()));
        libm::sinf(TAU * self.uneven()) * height * self.gate(0)
    }

    fn ramp(&self) -> f32 {
        2.0 * self.uneven() * self.height(0) * self.gate(0) - 1.0
    }

    /// Jitter shortens the swell to as little as half its cell, and places it anywhere within.
    fn swell(&self) -> f32 {
        let slack = 0.5 * self.keys[Key::Jitter];
        let t = (self.place.fraction() - slack * self.draw(TIMING, 0)) / (1.0 - slack);
        let peak = self.keys[Key::Skew].clamp(1e-4, 1.0 - 1e-4);
        2.0 * smoothstep((t / peak).min((1.0 - t) / (1.0 - peak))) * self.height(0) * self.gate(0)
            - 1.0
    }

    fn drawn(&self, drawing: &Drawing) -> f32 {
        (drawing.at(self.place.fraction()) + 1.0) * self.gate(0) - 1.0
    }

    fn noise(&self) -> f32 {
        let keys = self.keys;
        let mut basis = Basis::from_values(keys[Key::Kind], keys[Key::Curve], keys[Key::Fractal]);
        if basis.kind == Kind::White {
            // At a rate, white noise is a new value in each cell.
            (basis.kind, basis.curve) = (Kind::Value, Curve::Hold);
        }
        let (mut sum, mut total, mut ratio) = (0.0, 0.0, 1.0);
        for (index, weight) in octave_weights(keys[Key::Octaves], keys[Key::Roughness]).enumerate()
        {
            let speed = (self.modulator.cells_per_frame * ratio) as f32 * TICK as f32;
            let kept = if index == 0 {
                1.0
            } else {
                smoothstep((TOO_FAST[1] - speed) / (TOO_FAST[1] - TOO_FAST[0]))
            };
            if kept > 0.0 {
                sum += weight * kept * self.octave(basis, index, ratio);
            }
            total += weight;
            ratio *= f64::from(keys[Key::Lacunarity]);
        }
        if keys[Key::Chance] == 1.0 {
            return sum / total;
        }
        let blend =
            if basis.curve == Curve::Hold { 0.0 } else { smoothstep(self.place.fraction()) };
        sum / total * lerp(self.gate(0), self.gate(1), blend)
    }

    /// The octave that runs `ratio` times as fast as the first.
    fn octave(&self, basis: Basis, index: usize, ratio: f64) -> f32 {
        let octave = basis.octave(hash::mix(self.seed, index as u64));
        // Steps stay on the beat. Smooth octaves are set apart, or they would all pause together.
        let apart =
            Phase(if index == 0 || basis.curve == Curve::Hold { 0 } else { octave.seed.into() });
        if self.period > 0 {
            let cells = (self.period as f64 * ratio).round().min(u32::MAX.into());
            let place = Phase::from_f64(self.place.to_f64() * cells / self.period as f64);
            octave.at_wrapped(place + apart, cells as u32)
        } else if self.keys.is_on(Key::Once) {
            octave.at(Phase::from_f64(self.place.to_f64() * ratio) + apart)
        } else {
            octave.at(self.modulator.clocks.at(index, self.time)
                + Phase::from_f64(f64::from(self.shift) * ratio)
                + apart)
        }
    }
}
