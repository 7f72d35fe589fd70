//! The `shots` source: a new variation of a recorded sound on each key, or many scattered in a drone.
//!
//! A variation is one of the examples at a slightly other pitch and tilt, through all-pass filters that
//! change its waveform and keep its spectrum.

use sough_noise::{Phase, hash};

use super::generator::{Controls, Generator, LoopRate, Render, SourceInfo, Start, transposition};
use super::recording::material::Material;
use super::recording::{Narrowing, Prepared, Recording};
use crate::dsp::clocks::Clocks;
use crate::dsp::svf::prewarp;
use crate::dsp::{Stereo, TICK, db_to_gain, semitones_to_ratio};
use crate::params::Fields;
use crate::params::table::Layer;

/// The most that sound at once. A faster pace is slowed to what fills half of them.
const SLOTS: usize = 24;
/// At a `variation` of 1, the treble rises or falls against the bass by up to this much.
const TILT_DB: f32 = 6.0;
/// One all-pass filter lies where each of these shares of the power has been passed.
const SHARES: [f32; 4] = [0.15, 0.4, 0.65, 0.9];
/// A lower one would spread the attack over more than a few milliseconds.
const LOWEST_HZ: f32 = 120.0;
/// Covers the filters' ringing after an example's end.
const TAIL_S: f64 = 0.05;

pub struct Shots {
    seed: u64,
    is_note: bool,
    settings: Settings,
    /// Counts the examples' frames, and the cells in each of which one shot falls.
    clocks: [Clocks<1>; 2],
    /// The first cell whose shot has not started yet.
    cell: Option<i64>,
    shots: [Option<Shot>; SLOTS],
    narrowing: Narrowing,
}

#[derive(Clone, Copy, Default)]
struct Settings {
    pitch: f32,
    semitones: f32,
    variation: f32,
    hz: f32,
    scatter: f32,
    variety_db: f32,
    width: f32,
}

#[derive(Clone, Copy)]
struct Shot {
    /// On the first clock.
    start: Phase,
    /// The example's first and last frame.
    span: [f64; 2],
    speed: f64,
    /// For each side, the gain of the bass and of the treble.
    gains: [[f32; 2]; 2],
    /// The coefficients of first-order all-pass filters. The last one parts the bass from the treble.
    poles: [f32; 2 * SHARES.len() + 1],
    states: [[f32; 2]; 2 * SHARES.len() + 1],
}

impl Generator for Shots {
    const INFO: SourceInfo = SourceInfo {
        has_pitch: true,
        params: &[
            Layer::Variation,
            Layer::PitchJitter,
            Layer::PerMinute,
            Layer::Scatter,
            Layer::Variety,
            Layer::Tune,
            Layer::Follow,
            Layer::ChannelDelay,
            Layer::Seed,
        ],
        rates: &[
            Layer::Variation,
            Layer::PitchJitter,
            Layer::PerMinute,
            Layer::Scatter,
            Layer::Variety,
            Layer::Tune,
            Layer::Follow,
        ],
        ..SourceInfo::PLAIN
    };
    type Data = Recording<true>;
    type Scratch = ();

    fn new(start: &Start) -> Self {
        Self {
            seed: start.pair_seed(),
            is_note: start.voice.note_seed.is_some(),
            settings: Settings::default(),
            clocks: [Clocks::from_origin(0); 2],
            cell: None,
            shots: [None; SLOTS],
            narrowing: Narrowing::default(),
        }
    }

    fn tune(&mut self, side: usize, &Controls { layer, semitones, .. }: &Controls, _: &Prepared) {
        if side == 0 {
            self.settings = Settings {
                pitch: transposition(layer, semitones),
                semitones: layer[Layer::PitchJitter],
                variation: layer[Layer::Variation],
                hz: layer[Layer::PerMinute] / 60.0,
                scatter: layer[Layer::Scatter],
                variety_db: layer[Layer::Variety],
                width: layer[Layer::Width],
            };
        }
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        let Render { block, tables: Prepared { material, .. }, band, streams, .. } = context;
        *out = [[0.0; TICK]; 2];
        let Some(cutting) = material.cuttings.first() else { return };
        let (frame, rate) = (block * TICK as i64, f64::from(band.upsampling.base_rate));
        let step = f64::from(self.settings.pitch) * material.rate / rate;
        let longest = cutting.pieces.iter().map(|&piece| material.frames(piece)).max().unwrap_or(0);
        let slowest = f64::from(semitones_to_ratio(self.settings.semitones / -2.0));
        let life = f64::from(longest) / (step * slowest) + TAIL_S * rate;
        let cells = (f64::from(self.settings.hz) / rate).min((SLOTS / 2) as f64 / life);
        for (clock, rate) in self.clocks.iter_mut().zip([step, cells]) {
            clock.set_rate(frame, rate, 1.0);
            clock.run();
        }
        let [now, place] = self.clocks.map(|clock| clock.at(0, frame));
        if self.is_note && self.cell.replace(0).is_none() {
            self.shots[0] = Some(self.shot(self.seed, Phase(0), 1.0, rate as f32, material));
        }
        while !self.is_note {
            let cell = *self.cell.get_or_insert((place.to_f64() - life * cells) as i64 - 2);
            let seed = hash::mix(self.seed, cell as u64);
            let within = Phase::from_f64((hash::unit(seed, 0) * self.settings.scatter).into());
            let frames = (Phase(i128::from(cell) << 64) + within - place).to_f64() / cells;
            if frames >= TICK as f64 {
                break;
            }
            let shot = self.shot(
                seed,
                now + Phase::from_f64(frames * step),
                (life * cells) as f32,
                rate as f32,
                material,
            );
            self.shots[cell.rem_euclid(SLOTS as i64) as usize] = Some(shot);
            self.cell = Some(cell + 1);
        }
        for slot in &mut self.shots {
            slot.take_if(|shot| !shot.add(now, step, TAIL_S * rate, material, out));
        }
        self.narrowing.process(out, &streams[1], material);
    }

    fn loop_rate(layer: Fields<Layer>, _: f32) -> Option<LoopRate> {
        let pulse = LoopRate {
            param: Layer::PerMinute,
            hz: layer[Layer::PerMinute] / 60.0,
            is_pitch: false,
        };
        (layer[Layer::Scatter] < 1.0).then_some(pulse)
    }
}

impl Shots {
    /// Where a `crowd` of several sound at once, they share the level of one.
    fn shot(&self, seed: u64, start: Phase, crowd: f32, rate: f32, material: &Material) -> Shot {
        let Settings { pitch, semitones, variation, variety_db, width, .. } = self.settings;
        let (pieces, swing) =
            (&material.cuttings[0].pieces, |tag| 2.0 * hash::unit(seed, tag) - 1.0);
        let piece = pieces[(hash::mix(seed, 1) % pieces.len() as u64) as usize];
        let speed = semitones_to_ratio(swing(2) * semitones / 2.0);
        let pole = |hz: f32| {
            let warped = prewarp((hz * pitch * speed).max(LOWEST_HZ).min(0.45 * rate), rate);
            (1.0 - warped) / (1.0 + warped)
        };
        let middle_hz = hz_above(material, 0.5);
        let mut poles = [pole(middle_hz); 2 * SHARES.len() + 1];
        for (tag, (pole_at, share)) in
            (8..).zip(poles.iter_mut().zip(SHARES.iter().cycle()).take(2 * SHARES.len()))
        {
            // A pole at 0 only delays by a frame.
            let is_used = hash::unit(seed, tag + 8) < variation;
            *pole_at = if is_used {
                pole(hz_above(material, *share) * libm::exp2f(2.0 * swing(tag)))
            } else {
                0.0
            };
        }
        let treble = db_to_gain(swing(3) * variation * TILT_DB);
        let powers = material.spectrum.iter().map(|&(hz, power)| {
            let square = (hz / middle_hz.max(LOWEST_HZ)).powi(2);
            [power, power * (1.0 + square * treble * treble) / (1.0 + square)]
        });
        let [plain, tilted] =
            powers.fold([1e-30; 2], |sums, it| [sums[0] + it[0], sums[1] + it[1]]);
        // A slower example lasts longer, so it is turned down to keep its energy.
        let mut gain = (speed * plain / tilted / crowd.max(1.0)).sqrt();
        let pan = if self.is_note { 0.0 } else { swing(4) * width };
        gain *= if self.is_note { 1.0 } else { db_to_gain(-hash::unit(seed, 5) * variety_db) };
        // The near side keeps its level, so that no shot passes its example's peak by its place.
        let sides = [1.0 - pan, 1.0 + pan].map(|power| gain * (power / (1.0 + pan.abs())).sqrt());
        Shot {
            start,
            span: [piece.from, piece.to].map(|cut| material.cuts[cut].frame.into()),
            speed: speed.into(),
            gains: sides.map(|gain| [gain, gain * treble]),
            poles,
            states: Default::default(),
        }
    }
}

/// The frequency below which a recording has this share of its power.
fn hz_above(material: &Material, share: f32) -> f32 {
    let mut left = share * material.spectrum.iter().map(|band| band.1).sum::<f32>();
    let reached = material.spectrum.iter().rev().find(|(_, power)| {
        left -= power;
        left <= 0.0
    });
    reached.map_or(1000.0, |band| band.0)
}

impl Shot {
    /// Adds a tick, unless it ended more than `tail` frames ago.
    fn add(
        &mut self,
        now: Phase,
        step: f64,
        tail: f64,
        material: &Material,
        out: &mut Stereo,
    ) -> bool {
        let (position, step) =
            (self.span[0] + (now - self.start).to_f64() * self.speed, step * self.speed);
        if position > self.span[1] + tail * step {
            return false;
        }
        let audio = material.tape.read(position, step);
        for frame in 0..TICK {
            let is_inside =
                (self.span[0]..self.span[1]).contains(&(position + step * frame as f64));
            // The offset keeps subnormal numbers out of the filters.
            let mut signal =
                audio.each_ref().map(|side| if is_inside { side[frame] } else { 1e-20 });
            let mut before = signal;
            for (pole, state) in self.poles.iter().zip(&mut self.states) {
                before = signal;
                signal = [0, 1].map(|side| state[side] - pole * before[side]);
                *state = [0, 1].map(|side| before[side] + pole * signal[side]);
            }
            for (side, [bass, treble]) in self.gains.into_iter().enumerate() {
                out[side][frame] +=
                    (before[side] * (bass + treble) + signal[side] * (bass - treble)) / 2.0;
            }
        }
        true
    }
}
