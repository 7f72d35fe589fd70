//! A vertical slider, with the range and the live value of each route that moves it.

use egui::{Align2, Rect, Ui, lerp, pos2, vec2};
use sough_synth::ParamId;

use super::modulation::{MAX_BADGES, badge, take_drop};
use super::paint::{focus_ring, text};
use super::value::{adjust, editable_readout, origin_travel, with_help};
use crate::layout::Cut;
use crate::session::Session;
use crate::{routing, theme};

/// `title` goes below it, and its value above.
pub fn slider(ui: &mut Ui, rect: Rect, session: &mut Session, id: ParamId, title: &str) {
    let mut face = rect;
    let (readout, foot) = (face.cut_top(14.0, 5.0), face.cut_bottom(12.0, 5.0));
    let response = with_help(adjust(ui, "slider", rect, face.height(), session, id), id);
    take_drop(ui, &response, session, id);

    let (domain, x) = (id.param().domain(), face.center().x);
    let y = |travel: f32| lerp(face.bottom()..=face.top(), travel);
    let stroke = |x: f32, travels: [f32; 2], width: f32, color| {
        ui.painter().line_segment(travels.map(|travel| pos2(x, y(travel))), (width, color));
    };
    let (travel, active) =
        (domain.to_travel(session.get(id)), response.hovered() || response.dragged());
    stroke(x, [0.0, 1.0], 3.0, theme::HOVERED);
    stroke(x, [origin_travel(id), travel], 3.0, theme::ACCENT);
    let thumb = Rect::from_center_size(pos2(x, y(travel)), vec2(14.0, 6.0));
    ui.painter().rect_filled(thumb, 2, if active { theme::TEXT } else { theme::DIM });
    let color = if active { theme::TEXT } else { theme::DIM };
    text(ui, foot, Align2::CENTER_CENTER, title, theme::font(10.0), color);
    focus_ring(ui, &response);

    let routes = routing::routes_to(session.patch(), id);
    for (place, route) in (0u8..).map(f32::from).zip(routes.iter().take(MAX_BADGES)) {
        let patch = session.patch();
        let ends = route.range(patch).unwrap_or_default().map(|value| domain.to_travel(value));
        stroke(x - 9.0 - 2.5 * place, ends, 1.6, theme::signal_color(route.source(patch)));
        badge(ui, pos2(x + 12.0, face.top() + 3.0 + 13.0 * place), session, route);
    }
    if let Some(live) = session.modulated.as_ref().filter(|_| !routes.is_empty()) {
        let point = pos2(x - 9.0, y(domain.to_travel(live.get(id))));
        ui.painter().circle(point, 2.8, theme::TEXT, (1.0, theme::PANEL));
    }
    // There is no space for a unit. Adding zero turns -0 into 0.
    let value = ((session.get(id) * 10.0).round() / 10.0 + 0.0).to_string();
    editable_readout(ui, readout, &response, session, id, value);
}
