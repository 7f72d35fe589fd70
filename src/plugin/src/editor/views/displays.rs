//! The large displays: the spectrum, and beside it the orbit or the last few seconds.

use egui::epaint::RectShape;
use egui::{
    Align2, Color32, ColorImage, Id, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, Ui,
    lerp, pos2, remap, vec2,
};
use sough_synth::Source;

use crate::editor::display_data::spectrogram::{COLUMNS, ROWS, Spectrogram};
use crate::editor::display_data::{Analysis, DisplayData, spectrum};
use crate::editor::layout::{Cut, GAP};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{area, caption, panel, text};

/// The densities at the top and the bottom of the spectrum, in dBFS per Hz.
const AXIS_DB: std::ops::RangeInclusive<f32> = -20.0..=-110.0;
const DECADES: [(f32, &str); 3] = [(100.0, "100"), (1000.0, "1k"), (10_000.0, "10k")];

pub fn displays(ui: &Ui, mut rect: Rect, session: &Session, displays: &DisplayData, layer: usize) {
    let Some(analysis) = &displays.analysis else { return };
    let left = rect.cut_left((0.44 * rect.width()).round(), GAP);
    if session.patch().sources()[layer] == Source::Orbit {
        super::orbit::orbit(ui, left, &displays.readout, layer);
    } else {
        history(ui, left, &analysis.spectrogram);
    }
    live_spectrum(ui, rect, analysis, displays);
}

/// Draws a display's frame and title. Returns the rest of the title's line, and the space below.
pub fn framed(ui: &Ui, rect: Rect, title: &str) -> (Rect, Rect) {
    panel(ui, rect, theme::INSET);
    let mut space = rect.shrink(GAP);
    let line = space.cut_top(14.0, 6.0).shrink2(vec2(4.0, 0.0));
    (line.with_min_x(caption(ui, line, title).right() + 16.0), space)
}

/// Shows brightness from 0 to 255 in the theme's colors, through a texture kept under `name`.
pub fn heat_map(
    ui: &Ui,
    rect: Rect,
    name: &str,
    size: [usize; 2],
    pixels: impl Iterator<Item = u8>,
) {
    let colors: [Color32; 256] = std::array::from_fn(|step| theme::colormap(step as f32 / 255.0));
    let image = ColorImage::new(size, pixels.map(|pixel| colors[usize::from(pixel)]).collect());
    let texture = match ui.data(|data| data.get_temp::<TextureHandle>(Id::unique(name))) {
        Some(mut texture) => {
            texture.set(image, TextureOptions::LINEAR);
            texture
        }
        None => ui.ctx().load_texture(name, image, TextureOptions::LINEAR),
    };
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    let shape = RectShape::filled(rect, theme::ROUND, Color32::WHITE);
    ui.painter().add(shape.with_texture(texture.id(), whole));
    ui.data_mut(|data| data.insert_temp(Id::unique(name), texture));
}

fn history(ui: &Ui, rect: Rect, spectrogram: &Spectrogram) {
    let (line, mut space) = framed(ui, rect, "Spectrogram");
    let span = format!("last {:.0} s", spectrogram.seconds());
    text(ui, line, Align2::RIGHT_CENTER, span, theme::font(11.0), theme::DIM);
    let axis = space.cut_left(22.0, 5.0);
    heat_map(ui, space, "spectrogram", [COLUMNS, ROWS], spectrogram.pixels());
    for (hz, label) in DECADES {
        let y = lerp(space.bottom()..=space.top(), spectrum::position(hz));
        let place = Rect::from_x_y_ranges(axis.x_range(), y..=y);
        text(ui, place, Align2::RIGHT_CENTER, label, theme::font(10.0), theme::FAINT);
        ui.painter().hline(space.x_range(), y, (1.0, Color32::from_white_alpha(10)));
    }
}

fn live_spectrum(ui: &Ui, rect: Rect, analysis: &Analysis, displays: &DisplayData) {
    let (mut line, mut plot) = framed(ui, rect, "Spectrum");
    let levels = plot.cut_left(26.0, 5.0);
    let frequencies = plot.cut_bottom(10.0, 3.0);
    let x = |hz| lerp(plot.x_range(), spectrum::position(hz));
    let y = |db| remap(db, AXIS_DB, plot.y_range());

    for (decade, (multiple, hz)) in [10.0, 100.0, 1e3, 1e4]
        .into_iter()
        .flat_map(|decade| (1..10u8).map(move |step| (decade, (step, decade * f32::from(step)))))
        .filter(|(_, (_, hz))| (spectrum::LOW_HZ..=spectrum::HIGH_HZ).contains(hz))
    {
        let strength = if multiple == 1 { 1.0 } else { 0.35 };
        ui.painter().vline(x(hz), plot.y_range(), (1.0, theme::LINE.gamma_multiply(strength)));
        if matches!(multiple, 1 | 2 | 5) && hz < spectrum::HIGH_HZ {
            let label = if decade < 1e3 { hz.to_string() } else { format!("{}k", hz / 1e3) };
            let place = Rect::from_x_y_ranges(x(hz) - 20.0..=x(hz) + 20.0, frequencies.y_range());
            text(ui, place, Align2::CENTER_CENTER, label, theme::font(10.0), theme::FAINT);
        }
    }
    for db in [-40.0, -60.0, -80.0, -100.0] {
        ui.painter().hline(plot.x_range(), y(db), (1.0, theme::LINE.gamma_multiply(0.6)));
        let place = Rect::from_x_y_ranges(levels.x_range(), y(db)..=y(db));
        text(ui, place, Align2::RIGHT_CENTER, db.to_string(), theme::font(10.0), theme::FAINT);
    }

    let painter = ui.painter().with_clip_rect(plot);
    let place = |&(hz, db): &spectrum::Point| pos2(x(hz), y(db).min(plot.bottom() + 2.0));
    let measured: Vec<Pos2> = analysis.spectrum.curve().iter().map(place).collect();
    area(&painter, &measured, plot.bottom(), theme::ACCENT.gamma_multiply(0.34));
    painter.line(measured, Stroke::new(1.5, theme::ACCENT));
    legend(ui, &mut line, "output, dBFS/Hz", theme::ACCENT, 16.0);
    if let Some(expected) = analysis.spectrum.expected(&displays.readout.live) {
        let points: Vec<Pos2> = expected.iter().map(place).collect();
        painter.extend(Shape::dashed_line(&points, (1.3, theme::EXPECTED), 4.0, 4.0));
        let is_covered = |source| matches!(source, Source::Off | Source::Color | Source::Line);
        let is_whole = displays.readout.live.sources().into_iter().all(is_covered);
        let label = if is_whole { "expected" } else { "expected, color and line" };
        legend(ui, &mut line, label, theme::EXPECTED, 4.0);
    }

    let slope = analysis.spectrum.slope();
    // Adding zero keeps a slope that rounds to nothing from showing as -0.
    let slope =
        slope.map_or("–".into(), |it| format!("{:+.1}", (it * 10.0).round() / 10.0 + 0.0));
    let unit = text(ui, line, Align2::RIGHT_CENTER, "dB/oct", theme::font(11.0), theme::DIM);
    line.max.x = unit.left() - 5.0;
    text(
        ui,
        line.cut_right(38.0, 2.0),
        Align2::RIGHT_CENTER,
        slope,
        theme::bold(13.0),
        theme::TEXT,
    );
    text(ui, line, Align2::RIGHT_CENTER, "slope", theme::font(11.0), theme::DIM);
}

fn legend(ui: &Ui, line: &mut Rect, label: &str, color: Color32, dash: f32) {
    let sample = line.cut_left(16.0, 6.0);
    let ends = [sample.left_center(), sample.right_center()];
    ui.painter().extend(Shape::dashed_line(&ends, (1.5, color), dash, 2.0));
    let bounds = text(ui, *line, Align2::LEFT_CENTER, label, theme::font(11.0), theme::DIM);
    line.min.x = bounds.right() + 14.0;
}
