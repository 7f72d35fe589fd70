//! Draws the spectrum against the expected falloff, and below it each band's distance from that.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use plotters::coord::Shift;
use plotters::prelude::*;
use sough_analysis::{Comparison, decibels, power_law};

use super::{Measurement, color_name};
use crate::output::Output;
use crate::paths;
use crate::units::{printable, rounded, show_hz};

const SIZE: (u32, u32) = (1000, 680);
/// A PNG has this many pixels to each of the SVG's, to be sharp on dense screens.
const PNG_SCALE: u32 = 2;
const FONT: &str = "sans-serif";
const MEASURED: RGBColor = RGBColor(0x1f, 0x6f, 0xb5);
const EXPECTED: RGBColor = RGBColor(0xe0, 0x6c, 0x1b);
const GRID: RGBColor = RGBColor(0xdd, 0xdd, 0xdd);
/// The most that the upper chart shows below its highest point.
const MAX_DEPTH_DB: f64 = 140.0;

/// A plot's file, opened before the audio is read so that a bad name costs no time.
pub struct Plot {
    output: Output,
    is_svg: bool,
}

struct Picture {
    title: String,
    hz: Range<f64>,
    density: Vec<(f64, f64)>,
    /// A slope, and the spectrum held against it.
    falloff: Option<(f64, Comparison)>,
}

impl Plot {
    pub fn create(path: &Path) -> Result<Self> {
        let extension = paths::extension(path);
        let is_known = extension == "png" || extension == "svg";
        ensure!(is_known, "cannot write {}: a plot's name ends in .png or .svg", path.display());
        Ok(Self { output: Output::create(path)?, is_svg: extension == "svg" })
    }

    pub fn draw(mut self, measurement: &Measurement, slope: Option<f64>) -> Result<()> {
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
            .map_err(|_| anyhow!("the embedded font is damaged"))?;
        let picture = Picture::new(measurement, slope);
        let bytes = if self.is_svg { picture.svg() } else { picture.png() };
        self.output.write_all(&bytes.context("cannot draw the plot")?)?;
        self.output.finish()
    }
}

impl Picture {
    fn new(
        Measurement { reader, levels, spectrum, band, .. }: &Measurement,
        slope: Option<f64>,
    ) -> Self {
        let top_hz = f64::from(reader.info.rate) / 2.0;
        let hz = band.start().clamp(0.1, 10.0).min(top_hz / 10.0)..top_hz;
        let spectrum = spectrum.as_ref().filter(|_| levels.peak() > 0.0);
        let density =
            spectrum.map_or(Vec::new(), |spectrum| spectrum.curve(hz.start..=hz.end, 24.0));
        let compare = |slope| Some((slope, spectrum?.compare(band.clone(), power_law(slope))?));
        let name = Path::new(&reader.name).file_name().unwrap_or_default().display();
        let remark = if density.is_empty() { " (silent or too short for a spectrum)" } else { "" };
        Self { title: printable(name) + remark, hz, density, falloff: slope.and_then(compare) }
    }

    fn svg(&self) -> Result<Vec<u8>> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, SIZE).into_drawing_area(), 1)?;
        Ok(svg.into_bytes())
    }

    fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = (SIZE.0 * PNG_SCALE, SIZE.1 * PNG_SCALE);
        let mut pixels = vec![0; (3 * width * height) as usize];
        self.draw(
            BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area(),
            PNG_SCALE,
        )?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(bytes)
    }

    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: DrawingArea<B, Shift>,
        scale: u32,
    ) -> Result<()> {
        area.fill(&WHITE)?;
        let inner = area.margin(8 * scale, 0, 0, 0).titled(&self.title, (FONT, 22 * scale))?;
        if let Some((_, comparison)) = &self.falloff {
            let (upper, lower) = inner.split_vertically(410 * scale);
            self.draw_density(&upper, scale)?;
            self.draw_deviations(&lower, scale, comparison)?;
        } else {
            self.draw_density(&inner, scale)?;
        }
        Ok(area.present()?)
    }

    fn draw_density<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        scale: u32,
    ) -> Result<()> {
        let levels = || self.density.iter().map(|&(_, db)| db);
        let top = (levels().reduce(f64::max).unwrap_or(-10.0) / 10.0).ceil() * 10.0 + 10.0;
        let bottom = (levels().reduce(f64::min).unwrap_or(-90.0) / 10.0).floor() * 10.0 - 10.0;
        let bottom = bottom.max(top - MAX_DEPTH_DB);
        let mut chart = self.chart(area, scale, bottom..top, "dBFS per Hz")?;

        let mut lines = vec![("measured".to_owned(), MEASURED, self.density.clone())];
        if let Some((slope, comparison)) = &self.falloff {
            let (first, last) =
                (&comparison.bands[0], &comparison.bands[comparison.bands.len() - 1]);
            let span = first.band.low_hz..=last.band.high_hz;
            let ideal = self.density.iter().filter(|(hz, _)| span.contains(hz));
            let ideal =
                ideal.map(|&(hz, _)| (hz, comparison.gain_db + decibels(power_law(*slope)(hz))));
            let color =
                color_name(*slope, 0.005).map_or(String::new(), |name| format!(" ({name})"));
            let label = format!("{:.2} dB/octave{color}", rounded(*slope, 2));
            lines.insert(0, (label, EXPECTED, ideal.collect()));
        }
        for (label, color, points) in lines {
            let style = color.stroke_width(if color == EXPECTED { 2 * scale } else { scale });
            let points = points.into_iter().map(|(hz, db)| (hz.log10(), db.clamp(bottom, top)));
            let sample =
                move |(x, y)| PathElement::new([(x, y), (x + 18 * scale as i32, y)], style);
            chart.draw_series(LineSeries::new(points, style))?.label(label).legend(sample);
        }
        let is_rising = self.falloff.as_ref().is_some_and(|(slope, _)| *slope > 0.0);
        let corner = if is_rising {
            SeriesLabelPosition::UpperLeft
        } else {
            SeriesLabelPosition::UpperRight
        };
        let mut legend = chart.configure_series_labels();
        legend
            .position(corner)
            .margin(8 * scale)
            .legend_area_size(26 * scale)
            .label_font((FONT, 16 * scale));
        Ok(legend.background_style(WHITE).border_style(GRID).draw()?)
    }

    fn draw_deviations<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        scale: u32,
        comparison: &Comparison,
    ) -> Result<()> {
        let reach = 1.3 * comparison.bands.iter().map(|band| band.db.abs()).fold(0.1, f64::max);
        let mut chart = self.chart(area, scale, -reach..reach, "dB off the slope, with scatter")?;
        let zero = [(self.hz.start.log10(), 0.0), (self.hz.end.log10(), 0.0)];
        chart.draw_series(LineSeries::new(zero, EXPECTED.stroke_width(scale)))?;
        for deviation in &comparison.bands {
            let x = deviation.band.hz.min(self.hz.end).log10();
            let (low, high) = deviation.interval_db.clone().into_inner();
            let whisker = [(x, low.max(-reach)), (x, high.min(reach))];
            chart.draw_series(LineSeries::new(whisker, MEASURED.stroke_width(scale)))?;
            chart.draw_series([Circle::new((x, deviation.db), 3 * scale, MEASURED.filled())])?;
        }
        Ok(())
    }

    /// Axes with the logarithm of frequency along the bottom, marked at 1, 2 and 5.
    fn chart<'a, B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &'a DrawingArea<B, Shift>,
        scale: u32,
        db: Range<f64>,
        label: &str,
    ) -> Result<Chart<'a, B>> {
        let marks =
            (-2..6).flat_map(|decade| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(decade)));
        let marks = marks.filter(|hz| self.hz.contains(hz)).map(f64::log10).collect();
        let span = self.hz.start.log10()..self.hz.end.log10();
        let mut chart = ChartBuilder::on(area)
            .margin(10 * scale)
            .margin_right(30 * scale)
            .x_label_area_size(26 * scale)
            .y_label_area_size(64 * scale)
            .build_cartesian_2d(Marked { span, marks }, db)?;
        chart
            .configure_mesh()
            .y_labels(8)
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style((FONT, 15 * scale))
            .x_label_formatter(&|x| show_hz(10f64.powf(*x)))
            .y_label_formatter(&|db| rounded(*db, 2).to_string())
            .y_desc(label)
            .draw()?;
        Ok(chart)
    }
}

type Chart<'a, B> =
    ChartContext<'a, B, Cartesian2d<Marked, plotters::coord::types::RangedCoordf64>>;

/// A linear axis with marks at given places.
struct Marked {
    span: Range<f64>,
    marks: Vec<f64>,
}

impl Ranged for Marked {
    type FormatOption = plotters::coord::ranged1d::DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let share = (value - self.span.start) / (self.span.end - self.span.start);
        first + (share * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: plotters::coord::ranged1d::KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.marks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}
