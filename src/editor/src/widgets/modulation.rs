//! What knobs and sliders share for routes: a place to drop a source, and a badge for each route.

use egui::{Align2, Pos2, Rect, Response, Ui, vec2};
use sough_synth::{ParamId, Signal};

use super::menu::connect;
use super::paint::{focus_ring, text};
use super::value::{DRAG_POINTS, adjust};
use crate::routing::{self, Route};
use crate::session::Session;
use crate::theme;

/// Routes drawn on one control. Its menu lists them all.
pub const MAX_BADGES: usize = 3;

/// Marks the control while a source is dragged, and makes a route when it is dropped here.
pub fn take_drop(ui: &Ui, response: &Response, session: &mut Session, id: ParamId) {
    let Some(source) = egui::DragAndDrop::payload::<Signal>(ui.ctx()) else { return };
    let strength = if response.contains_pointer() { 0.3 } else { 0.07 };
    let tint = theme::signal_color(*source).gamma_multiply(strength);
    ui.painter().rect_filled(response.rect.shrink2(vec2(1.0, 0.0)), theme::ROUND, tint);
    if response.dnd_release_payload::<Signal>().is_some() {
        connect(session, *source, id);
    }
}

/// Names a route's source. Dragging it sets the route's depth.
pub fn badge(ui: &Ui, center: Pos2, session: &mut Session, route: &Route) {
    let source = route.source(session.patch());
    let tag = routing::tag(source);
    let rect = Rect::from_center_size(center, vec2(7.0 + 5.0 * tag.len() as f32, 12.0));
    let response =
        adjust(ui, "badge", rect, DRAG_POINTS, session, route.id(sough_synth::Route::Depth));
    ui.painter().rect_filled(rect, 6, theme::signal_color(source));
    text(ui, rect, Align2::CENTER_CENTER, tag, theme::bold(8.5), theme::BACKGROUND);
    focus_ring(ui, &response);

    let range = route.describe_range(session.patch()).unwrap_or_default();
    let summary = format!("{}: {range}", routing::name(session.part(), source));
    if response.dragged() || response.has_focus() {
        response.show_tooltip_text(summary);
    } else {
        response.on_hover_text(format!("{summary}\nDrag to set the depth."));
    }
}
