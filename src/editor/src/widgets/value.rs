//! What every control for a number does: drag, wheel, fine moves, reset, arrow keys and typing.

use egui::{
    Align2, CursorIcon, EventFilter, Key, PointerButton, Rect, Response, Sense, Ui, Vec2,
    WidgetInfo,
};
use sough_synth::ParamId;

use super::menu::context_menu;
use super::paint::{focus_ring, text};
use super::text_field::InlineEdit;
use super::wheel;
use crate::session::Session;
use crate::theme;

/// How far the pointer moves for a knob's whole travel, in points.
pub const DRAG_POINTS: f32 = 240.0;
/// A whole number gets at least this many points for each step.
const POINTS_PER_STEP: f32 = 3.0;
const KEY_TRAVEL: f32 = 0.01;
const NOTCH_TRAVEL: f32 = 0.02;
/// How much finer the moves are with Shift.
pub const FINE: f32 = 0.1;

pub fn with_help(response: Response, id: ParamId) -> Response {
    if response.ctx.memory(|memory| memory.top_modal_layer().is_some()) {
        return response;
    }
    response.on_hover_ui(|ui| {
        ui.strong(id.param().label());
        ui.weak(id.param().help());
    })
}

/// Makes `rect` adjust the parameter, without drawing it. Two kinds of `control` may show one
/// parameter at once. A drag of `drag_points` covers its whole travel.
pub fn adjust(
    ui: &Ui,
    control: &str,
    rect: Rect,
    drag_points: f32,
    session: &mut Session,
    id: ParamId,
) -> Response {
    let param = id.param();
    let response = ui.interact(rect, ui.scope_id().with((control, id)), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, session.get(id).into(), param.label()));
    let speed = if ui.input(|input| input.modifiers.shift) { FINE } else { 1.0 };

    let (min, max) = param.domain().range();
    let steps = if param.domain().is_continuous() { 0.0 } else { max - min };
    if response.double_clicked() {
        session.set(id, param.default());
    } else if let Some(moved) = dragged_by(ui, &response) {
        session.drag(id, speed * (moved.x - moved.y) / drag_points.max(POINTS_PER_STEP * steps));
    } else if let Some(notches) = wheel::notches(ui, &response) {
        session.drag(id, notches * if steps > 0.0 { steps.recip() } else { speed * NOTCH_TRAVEL });
    } else if response.has_focus() {
        use_keys(ui, &response, session, id, speed);
    }
    response.on_hover_and_drag_cursor(CursorIcon::ResizeVertical)
}

/// Unlike egui's own measure, this includes the frames in which the button goes down and up, so
/// that a quick drag in a slow window loses nothing.
fn dragged_by(ui: &Ui, response: &Response) -> Option<Vec2> {
    let button = PointerButton::Primary;
    let is_dragged = response.dragged_by(button) || response.drag_stopped_by(button);
    let now = response.interact_pointer_pos().filter(|_| is_dragged)?;
    let origin = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started());
    let last = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(response.id, now), now));
    Some(now - origin.unwrap_or(last))
}

fn use_keys(ui: &Ui, response: &Response, session: &mut Session, id: ParamId, speed: f32) {
    let arrows =
        EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
    let presses = |keys: &[Key]| {
        ui.input(|input| keys.iter().map(|&key| input.num_presses(key)).sum::<usize>() as f32)
    };
    let steps =
        presses(&[Key::ArrowUp, Key::ArrowRight]) - presses(&[Key::ArrowDown, Key::ArrowLeft]);
    let (domain, value) = (id.param().domain(), session.get(id));
    if steps != 0.0 && domain.is_continuous() {
        session.set(id, domain.shift(value, steps * speed * KEY_TRAVEL));
    } else if steps != 0.0 {
        session.set(id, value + steps);
    } else if presses(&[Key::Delete, Key::Backspace]) > 0.0 {
        session.set(id, id.param().default());
    }
}

/// Shows a `control`'s value in `rect`, where a click opens it for typing, and the control's menu.
pub fn editable_readout(
    ui: &mut Ui,
    rect: Rect,
    control: &Response,
    session: &mut Session,
    id: ParamId,
    value: String,
) {
    text(ui, rect, Align2::CENTER_CENTER, value, theme::font(10.5), theme::TEXT);
    // The readout is part of the control, so that the wheel and the menu work there too.
    let is_hovered = control.hover_pos().is_some_and(|pointer| rect.contains(pointer));
    if is_hovered && !control.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Text);
    }
    let clicked = is_hovered && control.clicked_by(PointerButton::Primary);
    let open = context_menu(ui, control, session, id) || clicked;
    type_in(ui, rect.expand2(Vec2::Y), control, session, id, open);
}

/// Lets the user type the value into `rect`: after Enter on the `control`, or when told to `open`.
fn type_in(
    ui: &mut Ui,
    rect: Rect,
    control: &Response,
    session: &mut Session,
    id: ParamId,
    open: bool,
) {
    let entry = InlineEdit(control.id);
    if let Some(text) = entry.show(ui, rect) {
        session.set_typed(id, &text);
    }
    if open || (control.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))) {
        entry.open(ui, id.param().format(session.get(id)));
    }
}

/// Where a control's arc or bar starts: at zero where that lies within the range.
pub fn origin_travel(id: ParamId) -> f32 {
    let domain = id.param().domain();
    let (min, max) = domain.range();
    if min == -max { domain.to_travel(0.0) } else { 0.0 }
}

/// A flat control for a table's row.
pub fn bar(ui: &mut Ui, rect: Rect, session: &mut Session, id: ParamId, color: egui::Color32) {
    let response = with_help(adjust(ui, "bar", rect, DRAG_POINTS, session, id), id);
    let fill = if response.hovered() { theme::HOVERED } else { theme::RAISED };
    ui.painter().rect_filled(rect, theme::ROUND, fill);
    let ends = [origin_travel(id), id.param().domain().to_travel(session.get(id))];
    let track = rect.shrink2(Vec2::new(4.0, 1.0)).with_min_y(rect.bottom() - 3.5);
    let [start, end] = ends.map(|travel| egui::lerp(track.x_range(), travel));
    let filled = track.with_min_x(start.min(end)).with_max_x(start.max(end));
    ui.painter().rect_filled(filled, 1, color);
    let label = id.param().format(session.get(id));
    text(ui, rect, Align2::CENTER_CENTER, label, theme::font(11.0), theme::TEXT);
    focus_ring(ui, &response);
    let open = context_menu(ui, &response, session, id);
    type_in(ui, rect, &response, session, id, open);
}
