//! Writes noise or a pixel pattern as a picture or as numbers.

mod colormap;
mod flow;
mod frame;
mod grid;
mod line;
mod options;
mod shape;
mod views;

use std::io::Write;
use std::ops::Range;

use frame::Frame;
pub use grid::{Grid, Source};
pub use options::FieldOptions;
pub use shape::{Shape, roundings};
use sough_noise::Pattern;
pub use views::View;

use crate::{Error, Result};

/// The most points in one frame: 8192 × 8192.
const MAX_FRAME_POINTS: u64 = 1 << 26;
/// The most points in all frames together.
const MAX_POINTS: u64 = 1 << 30;
/// The longest side that common viewers open.
const MAX_SIDE: usize = 65_535;

/// How a picture shows a field's values.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// How values become colors.
    pub view: View,
    /// The shades in each channel, from 2 to 65536. Above 256 the PNG has 16 bits.
    pub levels: u32,
    /// The pattern that hides the steps between shades.
    pub dither: Option<Pattern>,
    /// The frames per second of an animation.
    pub fps: u16,
}

impl Style {
    /// Eight bits with no dither, at 25 frames a second.
    pub fn new(view: View) -> Self {
        Self { view, levels: 256, dither: None, fps: 25 }
    }
}

impl Grid {
    /// Writes a line of comma-separated values for each row, frame after frame.
    pub fn write_csv(&self, sink: &mut dyn Write) -> Result<()> {
        self.check_size()?;
        let (threads, rows) = (self.threads(), self.rows() * self.frames as usize);
        let strips = (0..rows).step_by(self.strip_rows());
        let mut strips = strips.map(|first| first..rows.min(first + self.strip_rows())).peekable();
        while strips.peek().is_some() {
            let some = strips.by_ref().take(4 * threads.count().min(16));
            threads
                .map(some, |rows| self.csv(rows))
                .iter()
                .try_for_each(|it| sink.write_all(it))?;
        }
        Ok(sink.flush()?)
    }

    /// These rows, counted through all frames.
    fn csv(&self, rows: Range<usize>) -> Vec<u8> {
        let (mut text, mut values) = (Vec::new(), vec![0.0; self.width]);
        for row in rows {
            self.read([0, (row % self.rows()) as i64, (row / self.rows()) as i64], &mut values);
            for (x, value) in values.iter().enumerate() {
                // Adding 0 turns −0 into 0.
                let _ =
                    write!(text, "{}{}", value + 0.0, if x + 1 < self.width { ',' } else { '\n' });
            }
        }
        text
    }

    /// The value of every point, frame after frame and row after row. It calls `between` now and then.
    pub fn values(&self, between: &mut dyn FnMut()) -> Result<Vec<f32>> {
        self.check_size()?;
        let mut values = vec![0.0; self.width * self.rows() * self.frames as usize];
        let (threads, strip_rows) = (self.threads(), self.strip_rows().min(self.rows()));
        let frames = (0..).zip(values.chunks_mut(self.width * self.rows()));
        let strips = frames.flat_map(|(z, frame)| {
            let strips = (0..).step_by(strip_rows).zip(frame.chunks_mut(strip_rows * self.width));
            strips.map(move |(y, strip)| ([0, y, z], strip))
        });
        let mut strips = strips.peekable();
        while strips.peek().is_some() {
            let some = strips.by_ref().take(16 * threads.count());
            threads.map(some, |(first, strip)| self.read_rows(first, self.width, strip));
            between();
        }
        drop(strips);
        Ok(values)
    }

    /// Writes a PNG, which is animated if there are several frames. A 1D field is a line plot.
    pub fn write_png(&self, style: &Style, sink: &mut dyn Write) -> Result<()> {
        self.check_size()?;
        if self.width.max(self.height) > MAX_SIDE
            || (self.width * self.height) as u64 > MAX_FRAME_POINTS
        {
            return Err(Error::Invalid(format!(
                "a picture has at most {MAX_SIDE} pixels on a side and {MAX_FRAME_POINTS} in all; \
                 lower <size>, or write a .csv file"
            )));
        }
        if self.dimensions == 1 && !matches!(style.view, View::Gray | View::Color) {
            return Err(Error::Invalid(
                "a 1D field is a line plot, in <view> gray or color; this view needs <dims> 2 or 3"
                    .into(),
            ));
        }
        let mut frame = Frame::new(self, style.view == View::Gray, style.levels, style.dither);
        let mut png = frame.encoder(sink, style.fps)?;
        for index in 0..self.frames {
            frame.index = index.into();
            style.view.paint(self, &mut frame);
            png.write_image_data(frame.bytes())?;
        }
        Ok(png.finish()?)
    }

    /// Drops the octaves whose cells are no larger than a pixel, where they would show as white
    /// noise. Returns how many octaves are left and how many there were, if any were dropped.
    pub fn drop_fine_octaves(&mut self) -> Option<[f32; 2]> {
        let Source::Noise(noise) = &mut self.source else { return None };
        let visible = libm::log(self.steps[0].recip()) / libm::log(noise.lacunarity.into());
        let visible = visible.max(1.0) as f32;
        (noise.lacunarity > 1.0 && visible < noise.octaves)
            .then(|| [visible, std::mem::replace(&mut noise.octaves, visible)])
    }

    fn rows(&self) -> usize {
        if self.dimensions == 1 { 1 } else { self.height }
    }

    fn check_size(&self) -> Result<()> {
        let points = (self.width as u64).saturating_mul(self.rows() as u64);
        Err(Error::Invalid(match points {
            0 => "<size> asks for no points".into(),
            _ if points > MAX_FRAME_POINTS => format!(
                "<size> asks for {points} points; the most is {MAX_FRAME_POINTS}, such as 8192x8192"
            ),
            _ if u64::from(self.frames) > MAX_POINTS / points => {
                format!("<frames> can be at most {} at this size", MAX_POINTS / points)
            }
            _ => return Ok(()),
        }))
    }
}
