//! Buttons, tabs and icons.

use std::f32::consts::PI;

use egui::{
    Align2, Color32, CursorIcon, Id, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind,
    Ui, Vec2, ViewportCommand, WidgetInfo, vec2,
};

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

#[derive(Clone, Copy)]
pub enum Icon {
    Previous,
    Next,
    Down,
    Undo,
    Redo,
    Dice,
    Close,
    Grip,
    Zoom,
    Star { filled: bool },
}

impl Icon {
    pub fn paint(self, ui: &Ui, center: Pos2, color: Color32) {
        let (painter, stroke) = (ui.painter(), Stroke::new(1.5, color));
        let mirror = if matches!(self, Self::Next | Self::Redo) { -1.0 } else { 1.0 };
        let at = |(x, y): (f32, f32)| center + vec2(x * mirror, y);
        let line = |points: &[(f32, f32)]| {
            painter.line(points.iter().copied().map(at).collect(), stroke);
        };
        let dots = |places: &[(f32, f32)], radius| {
            for &place in places {
                painter.circle_filled(at(place), radius, color);
            }
        };
        match self {
            Self::Previous | Self::Next => line(&[(2.0, -4.5), (-2.5, 0.0), (2.0, 4.5)]),
            Self::Down => line(&[(-3.5, -1.5), (0.0, 2.0), (3.5, -1.5)]),
            Self::Undo | Self::Redo => {
                let angles = (0..=8).map(|step| PI * step as f32 / 8.0);
                let turn = angles.map(|angle| (2.0 + 4.0 * angle.sin(), 1.5 - 4.0 * angle.cos()));
                line(&[vec![(-5.5, -2.5)], turn.collect(), vec![(-2.0, 5.5)]].concat());
                line(&[(-2.5, -6.0), (-6.0, -2.5), (-2.5, 1.0)]);
            }
            Self::Dice => {
                let face = Rect::from_center_size(center, Vec2::splat(14.0));
                painter.rect_stroke(face, 3, (1.3, color), StrokeKind::Middle);
                dots(&[(-3.0, -3.0), (0.0, 0.0), (3.0, 3.0)], 1.3);
            }
            Self::Close => {
                line(&[(-4.0, -4.0), (4.0, 4.0)]);
                line(&[(-4.0, 4.0), (4.0, -4.0)]);
            }
            Self::Zoom => {
                painter.circle_stroke(at((-1.5, -1.5)), 5.5, stroke);
                line(&[(2.5, 2.5), (6.5, 6.5)]);
                line(&[(-4.5, -1.5), (1.5, -1.5)]);
                line(&[(-1.5, -4.5), (-1.5, 1.5)]);
            }
            Self::Star { filled } => {
                let corner = |step: u8| {
                    let radius = if step.is_multiple_of(2) { 6.5 } else { 2.9 };
                    center + radius * Vec2::angled(PI * (f32::from(step) / 5.0 - 0.5))
                };
                if filled {
                    for tip in (2..=10).step_by(2) {
                        let arm = vec![center, corner(tip - 1), corner(tip), corner(tip + 1)];
                        painter.add(Shape::convex_polygon(arm, color, (0.6, color)));
                    }
                }
                painter.add(Shape::closed_line((0..10).map(corner).collect(), (1.0, color)));
            }
            Self::Grip => {
                for y in [-3.5, 0.0, 3.5] {
                    dots(&[(-1.75, y), (1.75, y)], 1.0);
                }
            }
        }
    }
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
