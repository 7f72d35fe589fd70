//! One channel of a texture: its two clocks, and the parts that they drive.

use fearless_simd::prelude::*;

use super::bank::Bank;
use super::ceiling::Limiter;
use super::common::{CLOCK_SECONDS, Channel};
use super::gains::{Gains, Span};
use super::model::Model;
use super::partials;
use super::scale::{BANDS, Bands};
use crate::dsp::clocks::Clocks;
use crate::dsp::{Block, TICK, vectorized};

/// What the parameters ask of a texture. Each is 1 as recorded.
#[derive(Clone, Copy)]
pub struct Settings {
    pub speed: f32,
    pub pitch: f32,
    pub contrast: f32,
}

pub struct Player {
    pub settings: Settings,
    /// The time of the gains, which passes at the speed, and that of the partials, at the pitch.
    clocks: [Clocks<1>; 2],
    /// The length of the loop on each of them, once it has started.
    loop_seconds: [Option<f64>; 2],
    gains: Gains,
    /// The gains in the middle of the last block, this one and the next.
    points: [Bands; 3],
    bank: Bank,
    limiter: Limiter,
    started: bool,
}

impl Player {
    /// It starts as recorded.
    pub fn new(loop_seconds: Option<f64>) -> Self {
        Self {
            settings: Settings { speed: 1.0, pitch: 1.0, contrast: 1.0 },
            clocks: [Clocks::from_origin(0); 2],
            loop_seconds: [loop_seconds; 2],
            gains: Gains::default(),
            points: [[0.0; BANDS]; 3],
            bank: Bank::default(),
            limiter: Limiter::default(),
            started: false,
        }
    }

    /// Renders a block. The first may be any block, and the others follow it.
    pub fn render(
        &mut self,
        model: &Model,
        channel: &Channel,
        block: i64,
        sample_rate: f32,
        scratch: &mut [f32],
        out: &mut Block,
    ) {
        vectorized!(simd => self.run(simd, model, channel, (block, sample_rate), scratch, out));
    }

    #[inline(always)]
    fn run(
        &mut self,
        simd: impl Simd,
        model: &Model,
        channel: &Channel,
        (block, sample_rate): (i64, f32),
        scratch: &mut [f32],
        out: &mut Block,
    ) {
        let Settings { speed, pitch, contrast } = self.settings;
        let (frame, tick) = (block * TICK as i64, TICK as i64);
        for (clock, rate) in self.clocks.iter_mut().zip([speed, pitch]) {
            clock.set_rate(frame, f64::from(rate) / f64::from(sample_rate) / CLOCK_SECONDS, 1.0);
            clock.run();
        }
        self.bank.tune(model, pitch, channel, sample_rate);
        let started = std::mem::replace(&mut self.started, true);
        if !started {
            self.bank.prime(simd, channel);
            self.loop_seconds =
                [speed, pitch].map(|rate| Some(self.loop_seconds[0]? * f64::from(rate)));
        }
        for ahead in if started { 1 } else { -1 }..=1 {
            let time = self.clocks[0].at(0, frame + ahead * tick + tick / 2);
            let span = Span {
                time,
                seconds: speed * TICK as f32 / sample_rate,
                loop_seconds: self.loop_seconds[0],
            };
            let gains = self.gains.at(simd, model, channel, span, contrast, scratch);
            self.points = [self.points[1], self.points[2], gains];
        }
        out.fill(0.0);
        self.bank.add(simd, channel, block, &self.points, out);
        let times = [frame, frame + tick].map(|frame| self.clocks[1].at(0, frame));
        partials::add(
            model,
            channel,
            (times, self.loop_seconds[1]),
            (pitch, sample_rate),
            &self.points,
            out,
        );
        if let Some(ceiling) = model.ceiling {
            self.limiter.process(ceiling, contrast, block, sample_rate, out);
        }
    }
}
