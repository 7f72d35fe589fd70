//! The `color` source: noise with any slope, for one channel.

use super::Streams;
use super::palette::Palette;
use super::pyramid::{Pyramid, Recipe};
use crate::dsp::{Block, TICK, lerp, share_of_tick};
use crate::kit::Band;

#[derive(Clone)]
pub struct Color {
    slope: Option<f32>,
    recipe: Recipe,
    /// The stream that all channels share, and this channel's own.
    pyramids: [Pyramid; 2],
    /// Their gains at the end of the last block.
    gains: Option<[f32; 2]>,
}

impl Color {
    pub fn new(streams: &Streams) -> Self {
        Self {
            slope: None,
            recipe: Recipe::default(),
            pyramids: streams.seeds.map(Pyramid::new),
            gains: None,
        }
    }

    pub fn tune(&mut self, slope: f32, palette: &Palette) {
        if self.slope.replace(slope) != Some(slope) {
            self.recipe = palette.recipe(slope);
        }
    }

    pub fn render(&mut self, block: i64, streams: &Streams, out: &mut Block) {
        let next = streams.gains;
        let last = self.gains.replace(next).unwrap_or(next);
        if let Some(alone) = next.iter().position(|&gain| gain == 1.0).filter(|_| last == next) {
            return self.pyramids[alone].render(block, &self.recipe, out);
        }
        let mut own = [0.0; TICK];
        self.pyramids[0].render(block, &self.recipe, out);
        self.pyramids[1].render(block, &self.recipe, &mut own);
        for (frame, out) in out.iter_mut().enumerate() {
            let gain = |stream: usize| lerp(last[stream], next[stream], share_of_tick(frame));
            *out = *out * gain(0) + own[frame] * gain(1);
        }
    }
}

/// One channel of the source with no engine around it, for benchmarks. Each call gives a tick.
#[doc(hidden)]
pub fn bare_color(slope: f32, sample_rate: f32) -> impl FnMut(&mut Block) {
    let (streams, mut block) = (Streams::new(1, 0), 0);
    let mut color = Color::new(&streams);
    color.tune(slope, &Band::new(sample_rate, true).palette);
    move |out| {
        color.render(block, &streams, out);
        block += 1;
    }
}
