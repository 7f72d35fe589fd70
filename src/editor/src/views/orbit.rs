//! The field with a layer's orbit in it, and the wave that one trip around it reads.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::{Align2, Color32, Id, Pos2, Rect, Stroke, Ui, Vec2, lerp, pos2, vec2};
use sough_synth::{Patch, Readout};

use crate::display_data::orbit::{Orbit, PIXELS};
use crate::layout::Cut;
use crate::theme;
use crate::widgets::{area, caption, framed, heat_map, text};

/// The real trip takes one period of the note. The dot shows it slowed down to this.
const TRIP_SECONDS: f64 = 5.0;

pub fn orbit(ui: &Ui, rect: Rect, readout: &Readout, layer: usize) {
    let orbit = cached(ui, (readout.live.clone(), layer, readout.drift[layer]));
    let (line, mut space) = framed(ui, rect, &format!("Layer {} field", layer + 1));
    let side = space.height().min(0.55 * space.width());
    let field = Rect::from_center_size(space.cut_left(side, 16.0).center(), Vec2::splat(side));
    let pixels = orbit.relief.iter().map(|height| (255.0 * height) as u8);
    heat_map(ui, field, "field", [PIXELS; 2], pixels);

    let phase = (ui.input(|input| input.time) / TRIP_SECONDS).fract() as f32;
    let (painter, radius) = (ui.painter(), orbit.radius * side);
    painter.circle_stroke(field.center(), radius, (4.0, Color32::from_black_alpha(90)));
    painter.circle_stroke(field.center(), radius, (1.6, theme::TEXT));
    dot(ui, field.center() + radius * Vec2::angled(TAU * phase));

    let title = line.with_min_x(space.left().max(line.left()));
    caption(ui, title, "Wave");
    text(ui, title, Align2::RIGHT_CENTER, "one trip around", theme::font(11.0), theme::DIM);
    let plot = space.shrink2(vec2(4.0, 8.0));
    let place = |(index, sample): (usize, &f32)| {
        let x = lerp(plot.x_range(), index as f32 / orbit.wave.len() as f32);
        pos2(x, plot.center().y - sample * plot.height() / 2.0)
    };
    let wave: Vec<Pos2> = orbit.wave.iter().enumerate().map(place).collect();
    let reading = wave[(phase * wave.len() as f32) as usize % wave.len()];
    painter.hline(plot.x_range(), plot.center().y, (1.0, theme::LINE));
    area(painter, &wave, plot.center().y, theme::ACCENT.gamma_multiply(0.34));
    painter.line(wave, Stroke::new(1.6, theme::ACCENT));
    dot(ui, reading);
}

/// A steady tone's picture is computed once, not in every frame.
fn cached(ui: &Ui, key: (Patch, usize, f64)) -> Arc<Orbit> {
    let id = Id::unique("orbit");
    match ui.data(|data| data.get_temp::<((Patch, usize, f64), Arc<Orbit>)>(id)) {
        Some((old, orbit)) if old == key => orbit,
        _ => {
            let orbit = Arc::new(Orbit::new(&key.0, key.1, key.2));
            ui.data_mut(|data| data.insert_temp(id, (key, orbit.clone())));
            orbit
        }
    }
}

fn dot(ui: &Ui, center: Pos2) {
    ui.painter().circle(center, 4.0, theme::TEXT, (1.5, theme::BACKGROUND));
}
