//! The pixels of one frame, quantized for a PNG.

use std::io::Write;
use std::ops::Range;

use png::{BitDepth, ColorType, DeflateCompression};
use sough_noise::Pattern;

use super::colormap::Color;
use super::grid::Grid;
use crate::Result;

pub struct Frame {
    /// The frame being painted, from 0.
    pub index: i64,
    format: Format,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Format {
    frames: u32,
    width: usize,
    height: usize,
    channels: usize,
    levels: u32,
    dither: Option<Pattern>,
}

/// Some rows of a frame, which one thread paints.
pub struct Strip<'a> {
    pub index: i64,
    pub rows: Range<usize>,
    format: Format,
    bytes: &'a mut [u8],
}

impl Format {
    fn row_bytes(self) -> usize {
        self.width * self.channels * if self.levels > 256 { 2 } else { 1 }
    }
}

impl Strip<'_> {
    /// Like [`set`](Self::set) for a whole row, and much quicker for plain eight bits.
    pub fn set_row(&mut self, y: usize, colors: impl Iterator<Item = Color>) {
        let Format { levels: 256, dither: None, channels, .. } = self.format else {
            return colors.enumerate().for_each(|(x, color)| self.set(x, y, color));
        };
        let length = self.format.row_bytes();
        let row = &mut self.bytes[(y - self.rows.start) * length..][..length];
        let byte = |shade: f32| (f64::from(shade) * 255.0 + 0.5) as u8;
        if channels == 1 {
            row.iter_mut().zip(colors).for_each(|(pixel, color)| *pixel = byte(color[0]));
        } else {
            let pixels = row.as_chunks_mut().0.iter_mut();
            pixels.zip(colors).for_each(|(pixel, color)| *pixel = color.map(byte));
        }
    }

    /// Sets a pixel. A gray picture takes the first channel.
    pub fn set(&mut self, x: usize, y: usize, color: Color) {
        let Format { width, channels, levels, .. } = self.format;
        let steps = f64::from(levels - 1);
        let threshold = 0.5 + self.dither_steps(x, y);
        let first = ((y - self.rows.start) * width + x) * channels;
        for (index, shade) in (first..).zip(&color[..channels]) {
            // The conversion rounds down, and takes what is negative to 0.
            let level =
                f64::from((f64::from(*shade) * steps + threshold).min(steps) as u32) / steps;
            if levels > 256 {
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
        f64::from(match self.format.dither {
            None => 0.0,
            // The checker's four or two values go to the middles of as many equal parts.
            Some(Pattern::Checker) if self.format.frames > 1 => {
                Pattern::Checker.at_3d([x, y, self.index]) * 3.0 / 8.0
            }
            Some(Pattern::Checker) => Pattern::Checker.at_2d(pixel) / 4.0,
            Some(pattern) => pattern.at_2d(pixel) / 2.0,
        })
    }
}

impl Frame {
    pub fn new(grid: &Grid, is_gray: bool, levels: u32, dither: Option<Pattern>) -> Self {
        let Grid { frames, width, height, .. } = *grid;
        let (channels, levels) = (if is_gray { 1 } else { 3 }, levels.clamp(2, 65_536));
        let format = Format { frames, width, height, channels, levels, dither };
        Self { index: 0, format, bytes: vec![0; height * format.row_bytes()] }
    }

    /// The frame from the top down, so many `rows` at a time.
    pub fn strips(&mut self, rows: usize) -> impl Iterator<Item = Strip<'_>> {
        let (index, format) = (self.index, self.format);
        let strips = (0..).step_by(rows).zip(self.bytes.chunks_mut(rows * format.row_bytes()));
        strips.map(move |(first, bytes)| Strip {
            index,
            rows: first..format.height.min(first + rows),
            format,
            bytes,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Starts a PNG for all the frames. More than one play as an endless loop.
    pub fn encoder<W: Write>(&self, output: W, fps: u16) -> Result<png::Writer<W>> {
        let Format { frames, width, height, channels, levels, .. } = self.format;
        let mut encoder = png::Encoder::new(output, width as u32, height as u32);
        encoder.set_color(if channels == 3 { ColorType::Rgb } else { ColorType::Grayscale });
        encoder.set_depth(if levels > 256 { BitDepth::Sixteen } else { BitDepth::Eight });
        // Only one thread compresses. A search for repeats would take most of a picture's time, and
        // noise has few.
        encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
        if frames > 1 {
            encoder.set_animated(frames, 0)?;
            encoder.set_frame_delay(1, fps)?;
        }
        Ok(encoder.write_header()?)
    }
}
