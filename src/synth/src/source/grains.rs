//! The `grains` source: a recording without end, as its own pieces in an order that noise chooses.
//!
//! The learner has found where it may be cut, and taken out its hum. That plays on through every join.

mod playlist;

use std::array::from_fn;

use sough_noise::{Phase, hash};

use self::playlist::{Grain, Playlist, Program};
use super::generator::{Controls, Generator, Render, SourceInfo, Start, transposition};
use super::recording::material::Material;
use super::recording::stored::{LENGTHS, piece_seconds};
use super::recording::{Narrowing, Prepared, Recording};
use super::spectrum::sliders::Sliders;
use crate::dsp::clocks::Clocks;
use crate::dsp::{
    Stereo, TICK, audible, db_to_gain, lerp, share_of_tick, sine, smoothstep, vectorized,
};
use crate::params::table::Layer;

/// Half of a crossfade takes the first time, and the second more for each squared dB by which its sides
/// differ, where the cuts leave room for that.
const FADE_S: [f64; 2] = [0.01, 0.015];
const LONGEST_FADE_S: f64 = 0.4;
/// The fewest pieces that `focus` leaves.
const FEWEST_PIECES: usize = 3;

pub struct Grains {
    seed: u64,
    /// In frames at the base rate.
    loop_frames: Option<f64>,
    program: Program,
    pitch: f64,
    level_range_db: [f32; 2],
    /// Counts the recording's frames. A loop makes it run faster by `stretch`.
    clock: Clocks<1>,
    stretch: f64,
    playing: Option<Playing>,
    narrowing: Narrowing,
    sliders: Sliders,
}

struct Playing {
    list: Playlist,
    grain: Grain,
    /// Once the join is near: the grain that follows, and half the frames of the crossfade.
    following: Option<(Grain, f64)>,
}

impl Generator for Grains {
    const INFO: SourceInfo = SourceInfo {
        has_pitch: true,
        params: &[
            Layer::Piece,
            Layer::PitchJitter,
            Layer::LevelJitter,
            Layer::Position,
            Layer::Focus,
            Layer::Tune,
            Layer::Follow,
            Layer::ChannelDelay,
            Layer::Seed,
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
        ],
        rates: &[
            Layer::Piece,
            Layer::PitchJitter,
            Layer::Position,
            Layer::Focus,
            Layer::Tune,
            Layer::Follow,
        ],
        closes_loops: true,
        ..SourceInfo::PLAIN
    };
    type Data = Recording<false>;
    type Scratch = ();

    fn new(start: &Start) -> Self {
        let factor = start.band.upsampling.factor as f64;
        Self {
            seed: start.pair_seed(),
            loop_frames: start.voice.loop_frames.map(|frames| frames as f64 / factor),
            program: Program::default(),
            pitch: 1.0,
            level_range_db: [0.0; 2],
            clock: Clocks::from_origin(0),
            stretch: 1.0,
            playing: None,
            narrowing: Narrowing::default(),
            sliders: Sliders::default(),
        }
    }

    fn tune(&mut self, side: usize, controls: &Controls, Prepared { material, .. }: &Prepared) {
        let layer = controls.layer;
        self.sliders.tune(side, controls);
        let steps = 2.0 * libm::log2(f64::from(layer[Layer::Piece]) / piece_seconds(0));
        let length = (steps.round() as usize).min(LENGTHS - 1);
        let Some(cutting) = material.cuttings.get(length).filter(|_| side == 0) else { return };
        let all = cutting.pieces.len();
        let count = ((all as f32 * (1.0 - layer[Layer::Focus])).round() as usize)
            .max(FEWEST_PIECES)
            .min(all);
        let first = ((all - count) as f32 * layer[Layer::Position]).round() as usize;
        self.program = Program { length, first, count, semitones: layer[Layer::PitchJitter] };
        self.pitch = transposition(layer, controls.semitones).into();
        self.level_range_db[1] = layer[Layer::LevelJitter];
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        let Render { block, tables: Prepared { material, cells }, band, streams, .. } = context;
        *out = [[0.0; TICK]; 2];
        if material.cuttings.is_empty() {
            return;
        }
        let (frame, base_rate) = (block * TICK as i64, band.upsampling.base_rate);
        let unstretched = self.pitch * material.rate / f64::from(base_rate);
        let mut playing =
            self.playing.take().unwrap_or_else(|| self.begin(frame, unstretched, material));
        let step = unstretched * self.stretch;
        self.clock.set_rate(frame, step, 1.0);
        self.clock.run();
        let now = self.clock.at(0, frame);
        playing.advance(now, step * TICK as f64, self.program, material);

        let Playing { grain, following, list } = &playing;
        *out = self.read(grain, now, step, material);
        if let Some((next, reach)) = following {
            let from = (now - next.start).to_f64() / (2.0 * reach) + 0.5;
            let shares = from_fn(|frame| {
                (from + step * frame as f64 / (2.0 * reach)).clamp(0.0, 1.0) as f32
            });
            if shares != [0.0; TICK] {
                let is_same = grain.piece.to == next.piece.from && grain.speed == next.speed;
                cross(out, &self.read(next, now, step, material), &shares, is_same);
            }
        }
        for &[hz, left, left_turns, right, right_turns] in &material.hum {
            let cycles = hz / material.rate / self.stretch;
            let cycles =
                list.loop_frames().map_or(cycles, |it| (cycles * it as f64).round() / it as f64);
            let turns = Phase((now * (cycles * (1u64 << 40) as f64) as i64).0 >> 40).fraction();
            let gain = audible((hz * self.pitch) as f32, base_rate);
            for (out, (peak, phase)) in
                out.iter_mut().zip([(left, left_turns), (right, right_turns)])
            {
                let (peak, from, speed) =
                    (peak as f32 * gain, turns + phase as f32, (cycles * step) as f32);
                vectorized!(for (frame, out) in out.iter_mut().enumerate() {
                    *out += peak * sine(from + speed * frame as i32 as f32);
                });
            }
        }
        self.narrowing.process(out, &streams[1], material);
        self.sliders.process(out, [cells; 2], [0.0, self.pitch as f32]);
        (self.playing, self.level_range_db[0]) = (Some(playing), self.level_range_db[1]);
    }
}

impl Grains {
    /// Starts early enough for any crossfade that is under way at `frame`.
    fn begin(&mut self, frame: i64, step: f64, material: &Material) -> Playing {
        let wanted = self.loop_frames.map(|frames| frames * step);
        let mut list = Playlist::new(self.seed, self.program, wanted, material);
        self.stretch =
            list.loop_frames().zip(wanted).map_or(1.0, |(own, wanted)| own as f64 / wanted);
        list.seek(
            (frame as f64 * step * self.stretch - LONGEST_FADE_S * material.rate) as i64 - 2,
            material,
        );
        self.level_range_db[0] = self.level_range_db[1];
        Playing {
            grain: list.next(self.program, Default::default(), material),
            list,
            following: None,
        }
    }

    fn read(&self, grain: &Grain, now: Phase, step: f64, material: &Material) -> Stereo {
        let first = f64::from(material.cuts[grain.piece.from].frame);
        let mut audio = material
            .tape
            .read(first + (now - grain.start).to_f64() * grain.speed, step * grain.speed);
        if self.level_range_db != [0.0; 2] {
            let [from, to] =
                self.level_range_db.map(|db| varied_gain(db, hash::unit(grain.seed, 0)));
            for side in &mut audio {
                for (frame, sample) in side.iter_mut().enumerate() {
                    *sample *= lerp(from, to, share_of_tick(frame));
                }
            }
        }
        audio
    }
}

impl Playing {
    /// Passes every join that is over by `now`, and prepares one that may begin within `ahead`.
    fn advance(&mut self, now: Phase, ahead: f64, program: Program, material: &Material) {
        loop {
            let (grain, past) = (self.grain, (now - self.grain.end).to_f64());
            if past + ahead < -LONGEST_FADE_S * material.rate {
                return;
            }
            let (next, reach) = *self.following.get_or_insert_with(|| {
                let next = self.list.next(program, grain.piece, material);
                let db = f64::from(material.mismatch(grain.piece.to, next.piece.from)) / 4.0;
                let room = |grain: Grain, cut: usize| {
                    (f64::from(material.cuts[cut].room) / grain.speed)
                        .min((grain.end - grain.start).to_f64() / 2.0)
                };
                let wanted = (FADE_S[0] + FADE_S[1] * db * db).min(LONGEST_FADE_S) * material.rate;
                (
                    next,
                    wanted
                        .min(room(grain, grain.piece.to))
                        .min(room(next, next.piece.from))
                        .max(1.0),
                )
            });
            if past < reach {
                return;
            }
            (self.grain, self.following) = (next, None);
        }
    }
}

/// The gain at a `share` of a range in dB, where the mean power over the range is 1.
fn varied_gain(range_db: f32, share: f32) -> f32 {
    let nepers = (range_db * std::f32::consts::LN_10 / 10.0).max(1e-6);
    db_to_gain(-share * range_db) * (nepers / -libm::expm1f(-nepers)).sqrt()
}

/// At equal power, unless both are the same signal.
fn cross(out: &mut Stereo, next: &Stereo, shares: &[f32; TICK], is_same: bool) {
    for (out, next) in out.iter_mut().zip(next) {
        for ((out, next), &share) in out.iter_mut().zip(next).zip(shares) {
            // A smooth turn of the angle leaves no corner at either end.
            let turns = smoothstep(share) / 4.0;
            *out = match share {
                0.0 => *out,
                1.0 => *next,
                _ if is_same => lerp(*out, *next, share),
                _ => *out * sine(0.25 - turns) + next * sine(turns),
            };
        }
    }
}
