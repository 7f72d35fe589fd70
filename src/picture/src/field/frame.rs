//! The pixels of one frame, quantized for a PNG.

use std::io::Write;

use png::{BitDepth, ColorType};
use sough_noise::Pattern;

use super::colormap::Color;
use super::grid::Grid;
use crate::Result;

pub struct Frame {
    /// The frame being painted, from 0.
    pub index: i64,
    frames: u32,
    width: usize,
    height: usize,
    channels: usize,
    levels: u32,
    dither: Option<Pattern>,
    bytes: Vec<u8>,
}

impl Frame {
    pub fn new(grid: &Grid, is_gray: bool, levels: u32, dither: Option<Pattern>) -> Self {
        let frames = grid.frames;
        let (width, height, channels) = (grid.width, grid.height, if is_gray { 1 } else { 3 });
        let bytes = vec![0; width * height * channels * if levels > 256 { 2 } else { 1 }];
        Self {
            index: 0,
            frames,
            width,
            height,
            channels,
            levels: levels.clamp(2, 65_536),
            dither,
            bytes,
        }
    }

    /// Sets a pixel. A gray picture takes the first channel.
    pub fn set(&mut self, x: usize, y: usize, color: Color) {
        let steps = f64::from(self.levels - 1);
        let threshold = 0.5 + self.dither_steps(x, y);
        let first = (y * self.width + x) * self.channels;
        for (index, shade) in (first..).zip(&color[..self.channels]) {
            let level = (f64::from(*shade) * steps + threshold).floor().clamp(0.0, steps) / steps;
            if self.levels > 256 {
                let word = (level * 65_535.0 + 0.5) as u16;
                self.bytes[2 * index..][..2].copy_from_slice(&word.to_be_bytes());
            } else {
                self.bytes[index] = (level * 255.0 + 0.5) as u8;
            }
        }
    }

    /// An offset spread evenly over ±½ of a step, so that an area keeps its mean shade.
    fn dither_steps(&self, x: usize, y: usize) -> f64 {
        let pixel @ [x, y] = [x as i64, y as i64];
        f64::from(match self.dither {
            None => 0.0,
            // The checker's four or two values go to the middles of as many equal parts.
            Some(Pattern::Checker) if self.frames > 1 => {
                Pattern::Checker.at_3d([x, y, self.index]) * 3.0 / 8.0
            }
            Some(Pattern::Checker) => Pattern::Checker.at_2d(pixel) / 4.0,
            Some(pattern) => pattern.at_2d(pixel) / 2.0,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Starts a PNG for all the frames. More than one play as an endless loop.
    pub fn encoder<W: Write>(&self, output: W, fps: u16) -> Result<png::Writer<W>> {
        let mut encoder = png::Encoder::new(output, self.width as u32, self.height as u32);
        encoder.set_color(if self.channels == 3 { ColorType::Rgb } else { ColorType::Grayscale });
        encoder.set_depth(if self.levels > 256 { BitDepth::Sixteen } else { BitDepth::Eight });
        if self.frames > 1 {
            encoder.set_animated(self.frames, 0)?;
            encoder.set_frame_delay(1, fps)?;
        }
        Ok(encoder.write_header()?)
    }
}
