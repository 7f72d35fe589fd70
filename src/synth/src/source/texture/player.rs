//! One channel of a texture: its clocks, and the parts that they drive.

use fearless_simd::prelude::*;
use sough_noise::hash;

use super::bank::Bank;
use super::blend::{Blend, Levels};
use super::ceiling::Limiter;
use super::clicks::{self, Clicks};
use super::common::{CLOCK_SECONDS, Channel};
use super::cutoff::Cutoff;
use super::gains::{self, Gains, Span};
use super::model::{Model, NO_CUTOFF_HZ};
use super::partials;
use super::scale::{BANDS, Bands};
use crate::dsp::clocks::Clocks;
use crate::dsp::{Block, TICK, gain_to_db, vectorized};

/// The floats of memory that a channel needs.
pub const SCRATCH: usize = 2 * gains::SCRATCH;
/// The tag of the second texture's random streams. It is frozen.
const SECOND_TAG: u64 = 0x600;

/// What the parameters ask of a texture.
#[derive(Clone, Copy)]
pub struct Settings {
    pub speed: f32,
    pub pitch: f32,
    pub contrast: f32,
    pub density: f32,
    pub morph: f32,
    pub levels: Levels,
}

pub struct Player {
    pub settings: Settings,
    /// The time of the gains, which passes at the speed; that of the partials, at the pitch; and that of the events.
    clocks: [Clocks<1>; 3],
    /// The length of the loop on the first two, once it has started.
    loop_seconds: [Option<f64>; 2],
    /// For each of the two textures.
    gains: [Gains; 2],
    clicks: [Clicks; 2],
    followed: [f32; 2],
    blend: Option<Blend>,
    /// For the noise and for the partials: the gains in the middle of the last block, this one and the next.
    points: [[Bands; 3]; 2],
    bank: Bank,
    limiter: Limiter,
    cutoff: Cutoff,
}

impl Player {
    /// It starts as recorded.
    pub fn new(loop_seconds: Option<f64>) -> Self {
        Self {
            settings: Settings {
                speed: 1.0,
                pitch: 1.0,
                contrast: 1.0,
                density: 1.0,
                morph: 0.0,
                levels: Levels::AS_RECORDED,
            },
            clocks: [Clocks::from_origin(0); 3],
            loop_seconds: [loop_seconds; 2],
            gains: Default::default(),
            clicks: Default::default(),
            followed: [1.0; 2],
            blend: None,
            points: [[[0.0; BANDS]; 3]; 2],
            bank: Bank::default(),
            limiter: Limiter::default(),
            cutoff: Cutoff::default(),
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
        let Settings { speed, pitch, contrast, density, morph, levels } = self.settings;
        let (frame, tick) = (block * TICK as i64, TICK as i64);
        for (clock, rate) in self.clocks.iter_mut().zip([speed, pitch, speed * density]) {
            clock.set_rate(frame, f64::from(rate) / f64::from(sample_rate) / CLOCK_SECONDS, 1.0);
            clock.run();
        }
        let morph = if model.second.is_some() { morph } else { 0.0 };
        let started = self.blend.is_some();
        self.blend.take_if(|blend| blend.place != [morph, levels.rhythm]);
        let blend = &*self.blend.get_or_insert_with(|| Blend::new(model, morph, levels.rhythm));
        self.bank.tune(model, blend, pitch, channel, sample_rate);
        if !started {
            self.bank.prime(simd, channel);
            self.loop_seconds =
                [speed, pitch].map(|rate| Some(self.loop_seconds[0]? * f64::from(rate)));
        }
        let other =
            Channel { seeds: channel.seeds.map(|seed| hash::mix(seed, SECOND_TAG)), ..*channel };
        let second =
            model.second.as_ref().filter(|_| morph > 0.0).map(|it| (&*it.0, &other, morph));
        let textures = [Some((model, channel, 1.0 - morph)), second];
        let is_whole = levels == Levels::AS_RECORDED;
        for ahead in if started { 1 } else { -1 }..=1 {
            let [time, event_time] =
                [0, 2].map(|clock| self.clocks[clock].at(0, frame + ahead * tick + tick / 2));
            let span = Span {
                time,
                event_time,
                density,
                seconds: speed * TICK as f32 / sample_rate,
                loop_seconds: self.loop_seconds[0],
            };
            let mut sum = None::<[gains::Motion; 2]>;
            for (at, scratch) in scratch.chunks_exact_mut(gains::SCRATCH).take(2).enumerate() {
                let Some((model, channel, share)) = textures[at] else { continue };
                let motions = self.gains[at].at(
                    simd,
                    model,
                    channel,
                    span,
                    (contrast, share, !is_whole),
                    scratch,
                );
                self.followed[at] = motions[1].followed;
                match &mut sum {
                    Some(sum) => {
                        sum.iter_mut().zip(&motions).for_each(|(sum, motion)| sum.join(motion))
                    }
                    None => sum = Some(motions),
                }
            }
            let Some([calm, whole]) = &sum else { return };
            let mut gains = [[0.0; BANDS]; 2];
            if is_whole {
                for (band, gain) in gains[0].iter_mut().enumerate() {
                    *gain = ((whole.bed[band] + whole.events[band]) / whole.mean[band]).sqrt();
                }
                gains[1] = gains[0];
            } else {
                gains = blend.amplitudes(whole, calm, levels);
            }
            for (points, gains) in self.points.iter_mut().zip(gains) {
                *points = [points[1], points[2], gains];
            }
        }
        out.fill(0.0);
        self.bank.add(channel, block, &self.points[0], out);
        let [times, event_times] =
            [1, 2].map(|clock| [frame, frame + tick].map(|frame| self.clocks[clock].at(0, frame)));
        for (at, (model, channel, share)) in textures.into_iter().flatten().enumerate() {
            let tuning = (pitch, sample_rate, blend.gains[at] * share.sqrt());
            partials::add(
                model,
                channel,
                (times, self.loop_seconds[1]),
                tuning,
                &self.points[1],
                out,
            );
            let (kinds, gain) = &model.clicks;
            if !kinds.is_empty() {
                // A faster texture has more clicks, and a lower one longer clicks. Neither raises its level.
                let power = levels.events * self.followed[at] * pitch.min(1.0) / speed.max(1.0);
                let gain = gain * blend.gains[at] * contrast * power.sqrt();
                let (step, apart) = (Clicks::step(pitch, sample_rate), self.gains[at].apart);
                self.clicks[at].add(
                    kinds,
                    channel,
                    &clicks::Request { times: event_times, step, gain, kept: share, apart },
                    out,
                );
            }
        }
        if let Some(ceiling) = blend.ceiling {
            let most =
                levels.bed.max(levels.events * density.max(1.0)).max(levels.rhythm).max(levels.hum);
            self.limiter.process(
                ceiling,
                (contrast, gain_to_db(most.max(1.0)) / 2.0),
                block,
                sample_rate,
                out,
            );
        }
        if blend.cutoff_hz < NO_CUTOFF_HZ {
            self.cutoff.process(blend.cutoff_hz * pitch / sample_rate, out);
        }
    }
}
