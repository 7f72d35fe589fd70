//! The large displays: the spectrum, and beside it what the layer's source asks for.

use egui::epaint::RectShape;
use egui::{
    Align2, Color32, ColorImage, Id, Pos2, Rect, TextureHandle, TextureOptions, Ui, lerp, pos2,
    vec2,
};
use sough_synth::{BAND_HZ, ParamId, Patch, Picture, SourceInfo};

use super::State;
use crate::editor::display_data::spectrogram::{COLUMNS, ROWS, Spectrogram};
use crate::editor::display_data::{DisplayData, spectrum};
use crate::editor::layout::{Cut, GAP, grid};
use crate::editor::session::Session;
use crate::editor::theme;
use crate::editor::widgets::{caption, panel, slider, text};
use crate::sound::id_of;

const DECADES: [(f32, &str); 3] = [(100.0, "100"), (1000.0, "1k"), (10_000.0, "10k")];

pub fn displays(
    ui: &mut Ui,
    mut rect: Rect,
    session: &mut Session,
    data: &DisplayData,
    state: &mut State,
) {
    let (Some(analysis), layer) = (&data.analysis, state.layer) else { return };
    let picture =
        session.patch().sources()[layer].info().map_or(Picture::Spectrum, |info| info.picture);
    let share = if picture == Picture::Curve { 0.38 } else { 0.44 };
    let left = rect.cut_left((share * rect.width()).round(), GAP);
    match picture {
        Picture::Curve => {
            band_sliders(ui, left, session, layer);
            let spectrum = &analysis.spectrum;
            return super::spectrum::with_curve(
                ui,
                rect,
                spectrum,
                session,
                layer,
                &mut state.curve,
            );
        }
        Picture::Orbit => super::orbit::orbit(ui, left, &data.readout, layer),
        _ => history(ui, left, &analysis.spectrogram),
    }
    super::spectrum::density(ui, rect, &analysis.spectrum, &data.readout.live);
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

/// Whether the parameter with this name has a slider beside the source's curve.
pub fn is_band(info: &SourceInfo, name: &str) -> bool {
    info.picture == Picture::Curve && name.starts_with("band")
}

/// A layer's octave bands, from the lowest.
pub fn bands(patch: &Patch, layer: usize) -> Vec<ParamId> {
    let Some(info) = patch.sources()[layer].info() else { return Vec::new() };
    let names = info.params().filter(|name| is_band(info, name));
    names.map(|name| id_of(&format!("layer{}.{name}", layer + 1))).collect()
}

fn band_sliders(ui: &mut Ui, rect: Rect, session: &mut Session, layer: usize) {
    let (line, space) = framed(ui, rect, &format!("Layer {} bands", layer + 1));
    text(ui, line, Align2::RIGHT_CENTER, "dB, added to the curve", theme::font(11.0), theme::DIM);
    let cells = grid(space.with_min_y(space.top() - 3.0), BAND_HZ.len(), 1, 0.0);
    for ((cell, id), hz) in cells.zip(bands(session.patch(), layer)).zip(BAND_HZ) {
        // The two lowest have rounder nominal frequencies in IEC 61260.
        let hz = if hz < 40.0 { 31.5 } else { hz.ceil() };
        slider(ui, cell, session, id, &super::spectrum::short_hz(hz));
    }
}
