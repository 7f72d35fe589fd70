//! Draws a spectrum against a reference, and below it each band's distance from that.

use std::ops::{Range, RangeInclusive};

use plotters::coord::Shift;
use plotters::prelude::*;
use sough_analysis::{Comparison, Deviation, Spectrum, color_name, decibels, power_law};
use sough_support::units::{rounded, show_hz};

use crate::Error;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: (u32, u32) = (1000, 680);
/// A PNG has this many pixels to each of the SVG's, to be sharp on dense screens.
const PNG_SCALE: u32 = 2;
const FONT: &str = "sans-serif";
const TITLE_SIZE: u32 = 22;
/// Leaves a margin for a viewer that shows the SVG in a wider font than the one that is measured.
const TITLE_WIDTH: u32 = 800;
const MEASURED: RGBColor = RGBColor(0x1f, 0x6f, 0xb5);
const EXPECTED: RGBColor = RGBColor(0xe0, 0x6c, 0x1b);
const GRID: RGBColor = RGBColor(0xdd, 0xdd, 0xdd);
/// The most that the upper chart shows below its highest point.
const MAX_DEPTH_DB: f64 = 140.0;

/// The file formats of a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlotFormat {
    /// 2000 × 1360 pixels.
    Png,
    /// Vector graphics.
    Svg,
}

/// The spectrum that a plot compares a measurement with, at the gain that fits best.
pub struct Reference<'a> {
    label: String,
    density: Box<dyn Fn(f64) -> f64 + 'a>,
    is_slope: bool,
}

impl<'a> Reference<'a> {
    /// Any curve, given as the power per Hz at each frequency.
    pub fn curve(label: impl Into<String>, density: impl Fn(f64) -> f64 + 'a) -> Self {
        Self { label: label.into(), density: Box::new(density), is_slope: false }
    }

    /// A straight line, labeled with its slope and its color.
    pub fn slope(db_per_octave: f64) -> Self {
        let color = color_name(db_per_octave, 0.005).map(|name| format!(" ({name})"));
        let label = format!("{:.2} dB/octave", rounded(db_per_octave, 2));
        let line = Self::curve(label + &color.unwrap_or_default(), power_law(db_per_octave));
        Self { is_slope: true, ..line }
    }
}

/// A plot of one measured spectrum.
pub struct SpectrumPlot<'a> {
    /// One line of text. If it is too long, its middle is left out.
    pub title: String,
    /// The sample rate of the audio.
    pub rate: f64,
    /// The spectrum. Without one, the plot says that the audio is silent or too short.
    pub spectrum: Option<&'a Spectrum>,
    /// The frequencies in which to compare it with the reference.
    pub band: RangeInclusive<f64>,
    /// What it should be.
    pub reference: Option<Reference<'a>>,
}

impl<'a> SpectrumPlot<'a> {
    /// The spectrum alone.
    pub fn new(title: impl Into<String>, rate: f64, spectrum: Option<&'a Spectrum>) -> Self {
        let band = sough_analysis::audible(rate);
        Self { title: title.into(), rate, spectrum, band, reference: None }
    }

    /// The bytes of the file.
    pub fn draw(&self, format: PlotFormat) -> crate::Result<Vec<u8>> {
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
            .map_err(|_| Error::Draw("the embedded font is damaged".into()))?;
        let charts = Charts::new(self);
        let bytes = match format {
            PlotFormat::Png => charts.png(),
            PlotFormat::Svg => charts.svg(),
        };
        bytes.map_err(|error| Error::Draw(error.to_string()))
    }
}

/// What a plot shows, worked out.
struct Charts<'a> {
    title: String,
    hz: Range<f64>,
    density: Vec<(f64, f64)>,
    compared: Option<(&'a Reference<'a>, Comparison)>,
}

impl<'a> Charts<'a> {
    fn new(SpectrumPlot { title, rate, spectrum, band, reference }: &'a SpectrumPlot) -> Self {
        let top_hz = rate / 2.0;
        let hz = band.start().clamp(0.1, 10.0).min(top_hz / 10.0)..top_hz;
        let density = spectrum.map_or(Vec::new(), |it| it.curve(hz.start..=hz.end, 24.0));
        let compared = reference.as_ref().zip(*spectrum).and_then(|(reference, spectrum)| {
            let compare =
                if reference.is_slope { Spectrum::compare } else { Spectrum::compare_to_curve };
            Some((reference, compare(spectrum, band.clone(), &reference.density)?))
        });
        let remark = if density.is_empty() { " (silent or too short for a spectrum)" } else { "" };
        let title =
            elided(title, TITLE_SIZE, TITLE_WIDTH - text_width(remark, TITLE_SIZE)) + remark;
        Self { title, hz, density, compared }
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
        let inner =
            area.margin(8 * scale, 0, 0, 0).titled(&self.title, (FONT, TITLE_SIZE * scale))?;
        if let Some((_, comparison)) = &self.compared {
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
        if let Some((reference, comparison)) = &self.compared {
            let (first, last) =
                (&comparison.bands[0], &comparison.bands[comparison.bands.len() - 1]);
            let span = first.band.low_hz..=last.band.high_hz;
            let ideal = self.density.iter().filter(|(hz, _)| span.contains(hz));
            let ideal =
                ideal.map(|&(hz, _)| (hz, comparison.gain_db + decibels((reference.density)(hz))));
            let label = elided(&reference.label, 16, TITLE_WIDTH / 2);
            lines.insert(0, (label, EXPECTED, ideal.collect()));
        }
        for (label, color, points) in lines {
            let style = color.stroke_width(if color == EXPECTED { 2 * scale } else { scale });
            let points = points.into_iter().map(|(hz, db)| (hz.log10(), db.clamp(bottom, top)));
            let sample =
                move |(x, y)| PathElement::new([(x, y), (x + 18 * scale as i32, y)], style);
            chart.draw_series(LineSeries::new(points, style))?.label(label).legend(sample);
        }
        let is_rising = self.compared.as_ref().is_some_and(|(reference, _)| {
            (reference.density)(self.hz.end / 2.0) > (reference.density)(self.hz.end / 200.0)
        });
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
        // A stopband may lie any distance below its limit.
        let is_shown = |it: &&Deviation| it.db > 0.0 || it.interval_db.end().is_finite();
        let shown = || comparison.bands.iter().filter(is_shown);
        let reach = 1.3 * shown().map(|band| band.db.abs()).fold(0.1, f64::max);
        let mut chart =
            self.chart(area, scale, -reach..reach, "dB off the reference, with scatter")?;
        let zero = [(self.hz.start.log10(), 0.0), (self.hz.end.log10(), 0.0)];
        chart.draw_series(LineSeries::new(zero, EXPECTED.stroke_width(scale)))?;
        for deviation in shown() {
            let x = deviation.band.hz.min(self.hz.end).log10();
            let (low, high) = deviation.interval_db.clone().into_inner();
            let whisker = [(x, low.max(-reach)), (x, high.min(reach))];
            chart.draw_series(LineSeries::new(whisker, MEASURED.stroke_width(scale)))?;
            chart.draw_series([Circle::new((x, deviation.db), 3 * scale, MEASURED.filled())])?;
        }
        Ok(())
    }

    /// Axes with the logarithm of frequency along the bottom, marked at 1, 2 and 5.
    fn chart<'b, B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &'b DrawingArea<B, Shift>,
        scale: u32,
        db: Range<f64>,
        label: &str,
    ) -> Result<Chart<'b, B>> {
        let marks =
            (-2..6).flat_map(|decade| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(decade)));
        let marks = marks.filter(|hz| self.hz.contains(hz)).map(f64::log10).collect();
        let span = self.hz.start.log10()..self.hz.end.log10();
        let mut chart = ChartBuilder::on(area)
            .margin(10 * scale)
            .margin_right(30 * scale)
            .x_label_area_size(26 * scale)
            .y_label_area_size(64 * scale)
            .build_cartesian_2d(MarkedAxis { span, marks }, db)?;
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

/// `text`, with as much of its middle left out as it takes to fit in `width`.
fn elided(text: &str, size: u32, width: u32) -> String {
    let letters: Vec<char> = text.chars().collect();
    let keeping = |each_end: usize| {
        let (head, tail) = (&letters[..each_end], &letters[letters.len() - each_end..]);
        head.iter().chain(&['…']).chain(tail).collect::<String>()
    };
    let shorter = (0..(letters.len() / 2).min(width as usize)).rev().map(keeping);
    let mut choices = std::iter::once(text.to_owned()).chain(shorter);
    choices.find(|text| text_width(text, size) <= width).unwrap_or_default()
}

/// A character that the font lacks counts as a full square, as it is in other fonts.
fn text_width(text: &str, size: u32) -> u32 {
    let (latin, others): (String, String) = text.chars().partition(|&c| c < '\u{2100}');
    let measured = (FONT, size).into_font().box_size(&latin).map_or(0, |(width, _)| width);
    measured + size * others.chars().count() as u32
}

type Chart<'a, B> =
    ChartContext<'a, B, Cartesian2d<MarkedAxis, plotters::coord::types::RangedCoordf64>>;

/// A linear axis with marks at given places.
struct MarkedAxis {
    span: Range<f64>,
    marks: Vec<f64>,
}

impl Ranged for MarkedAxis {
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
