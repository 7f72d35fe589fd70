//! Buttons and tabs.

use egui::{
    Align2, CursorIcon, Id, Rect, Response, Role, Sense, Ui, Vec2, ViewportCommand, WidgetInfo,
    vec2,
};

use super::icon::Icon;
use super::paint::{focus_ring, text};
use crate::theme;

/// Makes `rect` a button called `name`, without drawing it.
pub fn sense_click(ui: &Ui, rect: Rect, name: &str, selected: bool) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name));
    response
}

/// A button that shows `label`, and is filled while it is `selected`.
pub fn button(ui: &Ui, rect: Rect, name: &str, label: &str, selected: bool) -> Response {
    let response = sense_click(ui, rect, name, selected);
    let size = if rect.height() < 19.0 { 10.5 } else { 11.5 };
    let (fill, color, font) = match (selected, response.hovered()) {
        (true, _) => (theme::ACCENT, theme::BACKGROUND, theme::bold(size)),
        (false, true) => (theme::HOVERED, theme::TEXT, theme::font(size)),
        (false, false) => (theme::RAISED, theme::TEXT.gamma_multiply(0.85), theme::font(size)),
    };
    ui.painter().rect_filled(rect, theme::ROUND, fill);
    text(ui, rect, Align2::CENTER_CENTER, label, font, color);
    focus_ring(ui, &response);
    response
}

/// A tab with a dimmer `detail` after its name, underlined while it is `selected`.
pub fn tab(ui: &Ui, rect: Rect, name: &str, detail: &str, selected: bool) -> Response {
    let response = sense_click(ui, rect, name, selected);
    let lit = selected || response.hovered();
    let inner = rect.shrink2(vec2(12.0, 0.0));
    let color = if lit { theme::TEXT } else { theme::DIM };
    let title = text(ui, inner, Align2::LEFT_CENTER, name, theme::bold(12.5), color);
    let color = if detail == "off" { theme::FAINT } else { theme::ACCENT };
    let rest = rect.with_min_x(title.right() + 7.0);
    text(ui, rest, Align2::LEFT_CENTER, detail, theme::font(11.5), color);
    if selected {
        ui.painter().rect_filled(inner.with_min_y(rect.bottom() - 2.0), 1, theme::ACCENT);
    }
    focus_ring(ui, &response);
    response
}

/// Whether it was clicked. Its `name` is also its tooltip.
pub fn icon_button(ui: &Ui, rect: Rect, icon: Icon, name: &str, enabled: bool) -> bool {
    let response = sense_click(ui, rect, name, false);
    if response.hovered() && enabled {
        ui.painter().rect_filled(rect, theme::ROUND, theme::HOVERED);
    }
    icon.paint(
        ui,
        rect.center(),
        if enabled { theme::TEXT } else { theme::FAINT.gamma_multiply(0.6) },
    );
    focus_ring(ui, &response);
    response.on_hover_text(name).clicked() && enabled
}

/// The corner to drag, for hosts whose windows have no frame that resizes.
pub fn resize_grip(ui: &Ui, window: Rect, min_size: Vec2) {
    let corner = Rect::from_min_max(window.max - Vec2::splat(14.0), window.max);
    let response = ui.interact(corner, Id::unique("resize"), Sense::DRAG);
    for reach in [6.0, 10.0] {
        let ends = [vec2(reach, 2.0), vec2(2.0, reach)].map(|back| window.max - back);
        ui.painter().line_segment(ends, (1.0, theme::FAINT));
    }
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeNwSe);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        let size = (pointer - window.min + corner.size() / 2.0).max(min_size);
        ui.send_viewport_cmd(ViewportCommand::InnerSize(size));
    }
}
