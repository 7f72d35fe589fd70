//! The mouse wheel over a control.

use egui::{Event, Id, MouseWheelUnit, Response, Ui, Vec2};

/// How far a trackpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
/// After a pause this long, the next notch starts a new gesture.
const PAUSE_SECONDS: f64 = 0.5;

/// The notches turned up over `control` in this frame. It is `Some` for as long as the gesture
/// lasts, and a list around the control does not scroll meanwhile.
pub fn notches(ui: &Ui, control: &Response) -> Option<f32> {
    if !control.hovered() || is_recent(ui, list_id()) {
        return None;
    }
    let turned = |event: &Event| match *event {
        // With Shift, some systems report the wheel as horizontal.
        Event::MouseWheel { unit, delta, modifiers, .. } => {
            let distance = delta.y + if modifiers.shift { delta.x } else { 0.0 };
            if unit == MouseWheelUnit::Point { distance / POINTS_PER_NOTCH } else { distance }
        }
        _ => 0.0,
    };
    let notches: f32 = ui.input(|input| input.events.iter().map(turned).sum());
    let id = control.id.with("wheel");
    if notches != 0.0 {
        stamp(ui, id);
    }
    is_recent(ui, id).then(|| {
        ui.input_mut(|input| input.smooth_scroll_delta = Vec2::ZERO);
        notches
    })
}

/// Call after a list's controls, so that those that scroll under the pointer are not turned.
pub fn keep_for_list(ui: &Ui) {
    if ui.input(|input| input.smooth_scroll_delta != Vec2::ZERO) {
        stamp(ui, list_id());
    }
}

fn list_id() -> Id {
    Id::unique("list scrolled")
}

fn stamp(ui: &Ui, id: Id) {
    let now = ui.input(|input| input.time);
    ui.data_mut(|data| data.insert_temp(id, now));
}

fn is_recent(ui: &Ui, id: Id) -> bool {
    let now = ui.input(|input| input.time);
    ui.data(|data| data.get_temp::<f64>(id)).is_some_and(|then| now - then < PAUSE_SECONDS)
}
