//! Route sources that can be dragged onto a knob.

use egui::{
    Align2, CursorIcon, DragAndDrop, Id, LayerId, Order, Rect, Response, Role, Sense, Ui,
    WidgetInfo, vec2,
};
use sough_synth::Signal;

use super::icon::Icon;
use super::paint::text;
use crate::layout::Cut;
use crate::session::Session;
use crate::{routing, theme};

/// Makes `rect` a source to drag, without drawing it.
pub fn source_handle(ui: &Ui, rect: Rect, source: Signal, sense: Sense) -> Response {
    let name = format!("{} source", routing::title_case(&routing::key(source)));
    let response = ui.interact(rect, ui.scope_id().with(&name), sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    response.dnd_set_drag_payload(source);
    response.on_hover_cursor(CursorIcon::Grab).on_hover_text("Drag onto a knob to move that knob.")
}

/// A source that has no controls of its own.
pub fn source_chip(ui: &Ui, rect: Rect, session: &Session, source: Signal) {
    let hovered = source_handle(ui, rect, source, Sense::DRAG).hovered();
    ui.painter().rect_filled(
        rect,
        theme::ROUND,
        if hovered { theme::HOVERED } else { theme::RAISED },
    );
    let mut rest = rect;
    Icon::Grip.paint(ui, rest.cut_left(16.0, 0.0).center(), theme::signal_color(source));
    let name = routing::name(session.part(), source);
    text(ui, rest, Align2::LEFT_CENTER, name, theme::font(11.0), theme::TEXT);
}

/// The name that follows the pointer during a drag.
pub fn dragged_source(ui: &Ui, session: &Session) {
    let (Some(source), Some(pointer)) =
        (DragAndDrop::payload::<Signal>(ui.ctx()), ui.ctx().pointer_latest_pos())
    else {
        return;
    };
    let painter =
        ui.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("dragged source")));
    let name = routing::name(session.part(), *source);
    let galley = painter.layout_no_wrap(name, theme::bold(11.5), theme::BACKGROUND);
    let rect = Rect::from_min_size(pointer + vec2(18.0, 16.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 3.0)), 10, theme::signal_color(*source));
    painter.galley(rect.min, galley, theme::BACKGROUND);
}
