//! The large displays: the spectrum, and beside it what the layer's source asks for.

use egui::{Align2, Color32, Rect, Ui, lerp};
use sough_synth::{BAND_HZ, Layer, Picture, Section};

use super::State;
use crate::display_data::spectrogram::{COLUMNS, ROWS, Spectrogram};
use crate::display_data::{DisplayData, spectrum};
use crate::layout::{Cut, GAP, grid};
use crate::session::Session;
use crate::theme;
use crate::widgets::{framed, heat_map, slider, text};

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
        _ if state.shows_more && session.patch().uses(Layer::Band1.of(layer)) => {
            band_sliders(ui, left, session, layer)
        }
        _ => history(ui, left, &analysis.spectrogram),
    }
    super::spectrum::density(ui, rect, &analysis.spectrum, &data.readout.live);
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

fn band_sliders(ui: &mut Ui, rect: Rect, session: &mut Session, layer: usize) {
    let (line, space) = framed(ui, rect, &format!("Layer {} bands", layer + 1));
    text(ui, line, Align2::RIGHT_CENTER, "dB", theme::font(11.0), theme::DIM);
    let cells = grid(space.with_min_y(space.top() - 3.0), BAND_HZ.len(), 1, 0.0);
    for ((cell, id), hz) in cells.zip(Layer::BANDS.map(|band| band.of(layer))).zip(BAND_HZ) {
        // The two lowest have rounder nominal frequencies in IEC 61260.
        let hz = if hz < 40.0 { 31.5 } else { hz.ceil() };
        slider(ui, cell, session, id, &super::spectrum::short_hz(hz));
    }
}
