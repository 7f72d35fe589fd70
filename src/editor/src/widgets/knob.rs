//! A knob, with the range and the live value of each route that moves it.

use std::f32::consts::PI;

use egui::{Align2, Color32, Pos2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use sough_synth::ParamId;

use super::modulation::{MAX_BADGES, badge, take_drop};
use super::paint::{focus_ring, text};
use super::value::{DRAG_POINTS, adjust, editable_readout, origin_travel, with_help};
use crate::layout::Cut;
use crate::routing::{self, Route};
use crate::session::Session;
use crate::theme;

const LINE_HEIGHT: f32 = 14.0;

/// The rim of a knob, which sweeps three quarters of a turn.
#[derive(Clone, Copy)]
struct Dial {
    center: Pos2,
    radius: f32,
}

impl Dial {
    fn point(self, travel: f32, inset: f32) -> Pos2 {
        self.center + (self.radius - inset) * Vec2::angled(PI * (0.75 + 1.5 * travel))
    }

    fn arc(self, ui: &Ui, [from, to]: [f32; 2], inset: f32, width: f32, color: Color32) {
        let steps = (40.0 * (to - from).abs()).ceil();
        let travels = (0..=steps as usize).map(|step| from + (to - from) * step as f32 / steps);
        if steps > 0.0 {
            let points = travels.map(|travel| self.point(travel, inset)).collect();
            ui.painter().line(points, Stroke::new(width, color));
        }
    }
}

/// `title` goes above the dial. Returns the space for it, which an empty one leaves to the caller.
pub fn knob(ui: &mut Ui, rect: Rect, session: &mut Session, id: ParamId, title: &str) -> Rect {
    let mut face = rect;
    let (heading, readout) = (face.cut_top(LINE_HEIGHT, 1.0), face.cut_bottom(LINE_HEIGHT, -3.0));
    let dial = Dial { center: face.center(), radius: face.height().min(face.width() - 14.0) / 2.0 };
    let response = with_help(adjust(ui, "knob", rect, DRAG_POINTS, session, id), id);
    if super::menu::is_routable(session, id) {
        take_drop(ui, &response, session, id);
    }

    let routes = routing::routes_to(session.patch(), id);
    let active = response.hovered() || response.dragged();
    paint_dial(ui, dial, session, id, active);
    paint_routes(ui, dial, session, id, &routes);
    // Text may use the gap between two knobs.
    let wide = |line: Rect| line.expand2(vec2(3.0, 0.0));
    let color = if active { theme::TEXT } else { theme::DIM };
    text(ui, wide(heading), Align2::CENTER_CENTER, title, theme::font(10.5), color);
    focus_ring(ui, &response);

    for (place, route) in routes.iter().take(MAX_BADGES).enumerate() {
        // In the corners that the dial leaves free.
        let corner = [vec2(1.0, -1.0), vec2(1.0, 0.8), vec2(-1.0, 0.8)][place];
        badge(
            ui,
            dial.center + corner * vec2(dial.radius + 6.0, dial.radius - 5.0),
            session,
            route,
        );
    }
    if let Some(number) = session.shared.midi_map.get(session.knob(id)) {
        mark_controller(ui, dial.center - vec2(dial.radius + 6.0, dial.radius - 5.0), id, number);
    }
    let value = id.param().format(session.get(id));
    editable_readout(ui, wide(readout), &response, session, id, value);
    heading
}

/// The number of the MIDI controller that the knob has learned.
fn mark_controller(ui: &Ui, center: Pos2, id: ParamId, number: u8) {
    let rect = Rect::from_center_size(center, vec2(if number < 100 { 14.0 } else { 19.0 }, 11.0));
    let response = ui.interact(rect, ui.scope_id().with(("controller", id)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("CC {number}")));
    ui.painter().rect_filled(rect, 3, theme::RAISED);
    text(ui, rect, Align2::CENTER_CENTER, number.to_string(), theme::bold(8.5), theme::EXPECTED);
    response.on_hover_text(format!("MIDI controller {number} moves it."));
}

fn paint_dial(ui: &Ui, dial: Dial, session: &Session, id: ParamId, active: bool) {
    let travel = id.param().domain().to_travel(session.get(id));
    dial.arc(ui, [0.0, 1.0], 5.0, 2.5, theme::HOVERED);
    dial.arc(ui, [origin_travel(id), travel], 5.0, 2.5, theme::ACCENT);
    let (painter, cap) = (ui.painter(), dial.radius - 8.5);
    painter.circle_filled(dial.center + vec2(0.0, 1.5), cap + 0.5, Color32::from_black_alpha(90));
    let fill = if active { theme::HOVERED.lerp_to_gamma(theme::DIM, 0.2) } else { theme::HOVERED };
    painter.circle(dial.center, cap, fill, (1.0, Color32::from_white_alpha(14)));
    let pointer = [dial.point(travel, dial.radius - 0.3 * cap), dial.point(travel, 9.5)];
    painter.line_segment(pointer, (2.0, theme::TEXT));
}

fn paint_routes(ui: &Ui, dial: Dial, session: &Session, id: ParamId, routes: &[&Route]) {
    let (patch, domain) = (session.patch(), id.param().domain());
    let shown = &routes[..routes.len().min(MAX_BADGES)];
    let width = if shown.len() > 1 { 1.4 } else { 2.0 };
    for (ring, route) in shown.iter().enumerate() {
        let ends = route.range(patch).unwrap_or_default().map(|value| domain.to_travel(value));
        dial.arc(
            ui,
            ends,
            1.6 - 1.8 * ring as f32,
            width,
            theme::signal_color(route.source(patch)),
        );
    }
    if let Some(live) = session.modulated.as_ref().filter(|_| !routes.is_empty()) {
        let point = dial.point(domain.to_travel(live.get(id)), 3.5);
        ui.painter().circle(point, 2.8, theme::TEXT, (1.0, theme::PANEL));
    }
}
