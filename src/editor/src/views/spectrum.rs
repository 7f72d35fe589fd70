//! The output's spectrum: as a density, or relative to pink noise under a layer's curve.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Ui, pos2};
use sough_synth::{Patch, Source};

use super::curve::{CurveEditor, GRID_DB};
use crate::display_data::plot::Plot;
use crate::display_data::spectrum::{HIGH_HZ, LOW_HZ, LiveSpectrum, Point};
use crate::layout::Cut;
use crate::session::Session;
use crate::theme;
use crate::widgets::{area, framed, text};

/// In dBFS per Hz, with the spectrum that the `live` patch should have, and the measured slope.
pub fn density(ui: &Ui, rect: Rect, spectrum: &LiveSpectrum, live: &Patch) {
    let (mut line, rect) = frame(ui, rect);
    let plot = Plot { rect, top_db: -20.0, bottom_db: -110.0 };
    grid(ui, plot, 20.0);
    output(ui, plot, spectrum.curve().iter().copied());
    legend(ui, &mut line, "output, dBFS/Hz", theme::ACCENT, 16.0);
    if let Some(expected) = spectrum.expected(live) {
        let points: Vec<Pos2> = expected.into_iter().map(|point| place(plot, point)).collect();
        let dashes = Shape::dashed_line(&points, (1.3, theme::EXPECTED), 4.0, 4.0);
        ui.painter().with_clip_rect(rect).extend(dashes);
        let is_covered = |source: Source| source.info().is_none_or(|info| info.has_spectrum);
        let is_whole = live.sources().into_iter().all(is_covered);
        let label = if is_whole { "expected" } else { "expected, in part" };
        legend(ui, &mut line, label, theme::EXPECTED, 4.0);
    }

    // Adding zero keeps a slope that rounds to nothing from showing as -0.
    let slope = spectrum.slope().map(|slope| (slope * 10.0).round() / 10.0 + 0.0);
    let slope = slope.map_or("–".into(), |slope| format!("{slope:+.1}"));
    let unit = text(ui, line, Align2::RIGHT_CENTER, "dB/oct", theme::font(11.0), theme::DIM);
    line.max.x = unit.left() - 5.0;
    let readout = line.cut_right(38.0, 2.0);
    text(ui, readout, Align2::RIGHT_CENTER, slope, theme::bold(13.0), theme::TEXT);
    text(ui, line, Align2::RIGHT_CENTER, "slope", theme::font(11.0), theme::DIM);
}

/// On the scale of the layer's curve, so that the output of that layer alone lies on the curve.
pub fn with_curve(
    ui: &Ui,
    rect: Rect,
    spectrum: &LiveSpectrum,
    session: &mut Session,
    layer: usize,
    editor: &mut CurveEditor,
) {
    let (mut line, rect) = frame(ui, rect);
    let plot = editor.plot(rect, session.patch().points(layer));
    grid(ui, plot, GRID_DB);
    output(ui, plot, spectrum.on_curve_scale(session.patch(), layer));
    legend(ui, &mut line, "output", theme::ACCENT, 16.0);
    legend(ui, &mut line, "curve, dB re pink", theme::EXPECTED, 16.0);
    editor.show(ui, plot, line, session, layer);
}

/// Returns the rest of the title's line, and the space within the axes.
fn frame(ui: &Ui, rect: Rect) -> (Rect, Rect) {
    let (line, mut plot) = framed(ui, rect, "Spectrum");
    plot.min.x += 31.0;
    plot.max -= egui::vec2(2.0, 13.0);
    (line, plot)
}

fn grid(ui: &Ui, plot: Plot, step_db: f32) {
    let label = |rect, align, label: String| {
        text(ui, rect, align, label, theme::font(10.0), theme::FAINT);
    };
    let rect = plot.rect;
    let lines = [10.0, 100.0, 1e3, 1e4]
        .into_iter()
        .flat_map(|decade| (1..10u8).map(move |multiple| (multiple, decade * f32::from(multiple))));
    for (multiple, hz) in lines.filter(|(_, hz)| (LOW_HZ..=HIGH_HZ).contains(hz)) {
        let (x, strength) = (plot.x(hz), if multiple == 1 { 1.0 } else { 0.35 });
        ui.painter().vline(x, rect.y_range(), (1.0, theme::LINE.gamma_multiply(strength)));
        if matches!(multiple, 1 | 2 | 5) && hz < HIGH_HZ {
            let below = Rect::from_center_size(pos2(x, rect.bottom() + 9.0), [40.0, 10.0].into());
            label(below, Align2::CENTER_CENTER, short_hz(hz));
        }
    }
    let levels = (1u8..).map(|step| plot.top_db - f32::from(step) * step_db);
    for db in levels.take_while(|&db| db > plot.bottom_db).take(8) {
        let y = plot.y(db);
        ui.painter().hline(rect.x_range(), y, (1.0, theme::LINE.gamma_multiply(0.6)));
        let beside = Rect::from_x_y_ranges(rect.left() - 33.0..=rect.left() - 7.0, y..=y);
        label(beside, Align2::RIGHT_CENTER, db.to_string());
    }
}

/// `500`, `2k`.
pub fn short_hz(hz: f32) -> String {
    if hz < 1e3 { hz.to_string() } else { format!("{}k", hz / 1e3) }
}

fn place(plot: Plot, (hz, db): Point) -> Pos2 {
    pos2(plot.x(hz), plot.y(db).min(plot.rect.bottom() + 2.0))
}

fn output(ui: &Ui, plot: Plot, curve: impl Iterator<Item = Point>) {
    let painter = ui.painter().with_clip_rect(plot.rect);
    let points: Vec<Pos2> = curve.map(|point| place(plot, point)).collect();
    area(&painter, &points, plot.rect.bottom(), theme::ACCENT.gamma_multiply(0.34));
    painter.line(points, Stroke::new(1.5, theme::ACCENT));
}

fn legend(ui: &Ui, line: &mut Rect, label: &str, color: Color32, dash: f32) {
    let sample = line.cut_left(16.0, 6.0);
    let ends = [sample.left_center(), sample.right_center()];
    ui.painter().extend(Shape::dashed_line(&ends, (1.5, color), dash, 2.0));
    let bounds = text(ui, *line, Align2::LEFT_CENTER, label, theme::font(11.0), theme::DIM);
    line.min.x = bounds.right() + 14.0;
}
