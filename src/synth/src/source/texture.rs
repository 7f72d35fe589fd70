//! The `texture` source: rain, fire or surf, played from the statistics of a recording.
//!
//! A bank of resonators and a few sinusoids make the recording's spectrum. Each band of it has a gain,
//! which is a function of seed and time with the recording's statistics. The narrowest resonator forgets
//! by 156 dB in 0.43 s, which any seek grants. The source fits its rhythm and partials to a loop itself.

mod bank;
mod blend;
mod ceiling;
mod clicks;
mod common;
mod cutoff;
mod gains;
mod model;
mod partials;
mod player;
pub mod scale;
pub mod statistics;

use std::f32::consts::FRAC_PI_2;

use self::blend::{Levels, power};
use self::common::Channel;
use self::model::Model;
use self::player::{Player, SCRATCH, Settings};
use self::statistics::Statistics;
use super::data::SourceData;
use super::generator::{Controls, Density, Generator, Render, SourceInfo, Start, transposition};
use super::spectrum::sliders::{self, Sliders};
use super::streams::Streams;
use crate::dsp::upsampling::Upsampling;
use crate::dsp::{Stereo, TICK, audible};
use crate::params::table::Layer;

impl SourceData for Statistics {
    const KEY: Option<&str> = Some("texture");
    const CROSSFADES: bool = false;
    type Tables = Model;

    fn read(value: &toml::Value) -> Result<Self, String> {
        if !value.is_table() {
            return Err("it takes a table of statistics, which `sough match` writes".into());
        }
        let statistics: Self = value
            .clone()
            .try_into()
            .map_err(|error: toml::de::Error| error.to_string().trim().replace('\n', " "))?;
        statistics.check().map(|()| statistics)
    }

    fn write(&self) -> toml::Value {
        toml::Value::try_from(self).expect("numbers, text, lists and tables are all TOML")
    }

    fn prepare(&self, upsampling: &Upsampling) -> Model {
        Model::new(self, upsampling.base_rate)
    }
}

pub struct Texture {
    players: [Player; 2],
    sliders: Sliders,
}

impl Generator for Texture {
    const INFO: SourceInfo = SourceInfo {
        has_pitch: true,
        has_spectrum: true,
        params: &[
            Layer::Speed,
            Layer::Contrast,
            Layer::Bed,
            Layer::Events,
            Layer::EventDensity,
            Layer::Rhythm,
            Layer::Hum,
            Layer::Morph,
            Layer::Tune,
            Layer::Follow,
            Layer::Correlation,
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
        rates: &[Layer::Speed, Layer::EventDensity, Layer::Tune, Layer::Follow],
        buffer_samples: [2 * SCRATCH; 2],
        ..SourceInfo::PLAIN
    };
    const SPLITS: bool = true;
    type Data = Statistics;
    type Scratch = ();

    fn new(start: &Start) -> Self {
        let rate = f64::from(start.band.upsampling.sample_rate);
        let loop_seconds = start.voice.loop_frames.map(|frames| frames as f64 / rate);
        Self {
            players: [Player::new(loop_seconds), Player::new(loop_seconds)],
            sliders: Sliders::default(),
        }
    }

    fn tune(&mut self, side: usize, controls: &Controls, _: &Model) {
        let [bed, events, rhythm, hum] = [Layer::Bed, Layer::Events, Layer::Rhythm, Layer::Hum]
            .map(|key| power(controls.layer[key]));
        self.players[side].settings = Settings {
            speed: controls.layer[Layer::Speed],
            pitch: transposition(controls.layer, controls.semitones),
            contrast: controls.layer[Layer::Contrast],
            density: controls.layer[Layer::EventDensity],
            morph: controls.layer[Layer::Morph],
            levels: Levels { bed, events, rhythm, hum },
        };
        self.sliders.tune(side, controls);
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        let Render { block, streams, band, tables, buffer, sides, .. } = context;
        for (side, scratch) in
            buffer.chunks_exact_mut(SCRATCH).take(2).enumerate().filter(|(side, _)| sides[*side])
        {
            let (channel, rate) = (channel(&streams[side]), band.upsampling.base_rate);
            self.players[side].render(tables, &channel, block, rate, scratch, &mut out[side]);
        }
        out.iter_mut().zip(sides).filter(|(_, is_own)| !is_own).for_each(|(out, _)| out.fill(0.0));
        let (Settings { morph, pitch, .. }, second) =
            (self.players[0].settings, tables.second.as_ref());
        self.sliders.process(
            out,
            [&tables.cells, second.map_or(&tables.cells, |it| &it.0.cells)],
            [morph, pitch],
        );
    }

    fn density<'a>(controls: &Controls<'a>, model: &'a Model) -> Option<Density<'a>> {
        let pitch = f64::from(transposition(controls.layer, controls.semitones));
        let rate = controls.band.upsampling.base_rate;
        let cells = model.cells.moved(&model.cells, 0.0, pitch as f32);
        let sliders =
            sliders::response(Layer::BANDS.map(|band| controls.layer[band]), &cells, rate);
        Some(Box::new(move |cycles| {
            let hz = cycles * f64::from(rate);
            f64::from(sliders(cycles as f32)) * model.density(hz / pitch) / pitch
                * f64::from(rate * audible(hz as f32, rate).powi(2))
        }))
    }
}

fn channel(streams: &Streams) -> Channel {
    let [shared, own] = streams.gains;
    Channel {
        seeds: streams.seeds,
        index: streams.channel,
        width: libm::atan2f(own, shared) / FRAC_PI_2,
    }
}

impl Statistics {
    /// At least the first `frames` of one channel, with no engine around it, for a learner's trials.
    pub fn trial(&self, seed: u64, sample_rate: f32, frames: usize) -> Result<Vec<f32>, String> {
        self.check()?;
        let (model, channel) = (Model::new(self, sample_rate), channel(&Streams::new(seed, 0)));
        let (mut player, mut scratch) = (Player::new(None), vec![0.0; SCRATCH]);
        let mut blocks = vec![[0.0; TICK]; frames.div_ceil(TICK)];
        for (block, out) in (0..).zip(&mut blocks) {
            player.render(&model, &channel, block, sample_rate, &mut scratch, out);
        }
        Ok(blocks.into_flattened())
    }
}
