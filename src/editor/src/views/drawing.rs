//! A modulator's drawn shape. The mouse paints its steps, or adds, drags, bends and removes its points.

use egui::{
    Color32, CursorIcon, Pos2, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, lerp, pos2,
    remap_clamp, vec2,
};
use sough_synth::Drawing;

use crate::layout::{Cut, GAP};
use crate::session::Session;
use crate::theme;
use crate::widgets::{area, panel, pick, sense_click};

const STEP_COUNTS: [usize; 9] = [2, 3, 4, 6, 8, 12, 16, 24, 32];
/// How near the pointer must be to grab a handle or to snap to the grid, in points of the screen.
const GRAB_RADIUS: f32 = 8.0;
const SNAP_RADIUS: f32 = 3.0;
const GRID_COLUMNS: f32 = 16.0;

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    Point(usize),
    /// In the middle of the curve that follows this point.
    Bend(usize),
}

/// Maps places and values to the screen.
#[derive(Clone, Copy)]
struct Canvas(Rect);

impl Canvas {
    fn position(self, place: f32, value: f32) -> Pos2 {
        pos2(lerp(self.0.x_range(), place), self.0.center().y - value * self.0.height() / 2.0)
    }

    /// The place and the value at a position: on the grid if that is near, and else with two decimals.
    fn read(self, position: Pos2) -> [f32; 2] {
        let snapped = |value: f32, lines: f32, length: f32| {
            let line = (value * lines).round() / lines;
            0.0 + if (value - line).abs() * length <= SNAP_RADIUS {
                line
            } else {
                (value * 100.0).round() / 100.0
            }
        };
        [
            snapped(
                remap_clamp(position.x, self.0.x_range(), 0.0..=1.0),
                GRID_COLUMNS,
                self.0.width(),
            ),
            snapped(
                remap_clamp(position.y, self.0.y_range(), 1.0..=-1.0),
                1.0,
                self.0.height() / 2.0,
            ),
        ]
    }

    fn handles(self, drawing: &Drawing) -> Vec<(Handle, Pos2)> {
        let points = if drawing.has_steps() { &[] } else { drawing.points() };
        let ends = points
            .iter()
            .enumerate()
            .map(|(at, it)| (Handle::Point(at), self.position(it[0], it[1])));
        let bends = points.windows(2).enumerate().filter_map(|(at, pair)| {
            let has_room = (pair[1][0] - pair[0][0]) * self.0.width() > 3.0 * GRAB_RADIUS
                && pair[0][1] != pair[1][1];
            let middle = pair[0][0].midpoint(pair[1][0]);
            has_room.then(|| (Handle::Bend(at), self.position(middle, drawing.at(middle))))
        });
        ends.chain(bends).collect()
    }

    fn nearest(self, drawing: &Drawing, pointer: Pos2) -> Option<Handle> {
        let distances =
            self.handles(drawing).into_iter().map(|(handle, at)| (handle, at.distance(pointer)));
        distances.filter(|it| it.1 <= GRAB_RADIUS).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }
}

pub fn drawing(ui: &Ui, mut rect: Rect, session: &mut Session, modulator: usize, color: Color32) {
    rect.min.x += GAP;
    let menu = rect.cut_right(78.0, GAP);
    form_menu(
        ui,
        Rect::from_center_size(menu.center(), vec2(menu.width(), 20.0)),
        session,
        modulator,
    );
    panel(ui, rect, theme::INSET);
    let response = ui.interact(rect, ui.scope_id().with("drawing"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Drawing"));
    let (canvas, mut drawing) = (Canvas(rect.shrink(7.0)), *session.patch().drawing(modulator));
    if edit(ui, &response, canvas, &mut drawing).is_some() {
        session.drag_data(|part| part.patch.set_drawing(modulator, drawing));
    }
    paint(
        ui,
        canvas,
        &drawing,
        response.hover_pos().and_then(|it| canvas.nearest(&drawing, it)),
        color,
    );
    let hint = match drawing.has_steps() {
        true => "Drag across it to paint the steps.",
        false => "Click to add a point, right-click to remove it. The small dots bend a line.",
    };
    response.on_hover_cursor(CursorIcon::Crosshair).on_hover_text(hint);
}

/// Chooses between points and so many steps.
fn form_menu(ui: &Ui, rect: Rect, session: &mut Session, modulator: usize) {
    let name =
        |steps: Option<usize>| steps.map_or("points".into(), |count| format!("{count} steps"));
    let (drawing, forms) = (
        *session.patch().drawing(modulator),
        Vec::from_iter([None].into_iter().chain(STEP_COUNTS.map(Some))),
    );
    let (own, names) = (
        name(drawing.has_steps().then_some(drawing.points().len())),
        Vec::from_iter(forms.iter().copied().map(name)),
    );
    let response = sense_click(ui, rect, "Points or steps", false);
    if let Some(index) =
        pick(ui, &response, ["", &own], &Vec::from_iter(names.iter().map(String::as_str)))
    {
        session.edit(|part| part.patch.set_drawing(modulator, drawing.with_steps(forms[index])));
    }
}

/// Returns `Some` while the mouse is at work.
fn edit(ui: &Ui, response: &Response, canvas: Canvas, drawing: &mut Drawing) -> Option<()> {
    let pointer = response.interact_pointer_pos()?;
    if response.secondary_clicked() {
        let Handle::Point(index) = canvas.nearest(drawing, pointer)? else { return None };
        drawing.remove(index);
        return Some(());
    }
    let (pressed, is_down, origin) = ui.input(|it| {
        (
            it.pointer.primary_pressed(),
            it.pointer.primary_down() || it.pointer.primary_released(),
            it.pointer.press_origin(),
        )
    });
    is_down.then_some(())?;
    if pressed {
        let origin = origin.unwrap_or(pointer);
        let held = canvas
            .nearest(drawing, origin)
            .or_else(|| drawing.insert(canvas.read(origin)).map(Handle::Point));
        ui.data_mut(|data| data.insert_temp(response.id, (held, origin)));
    }
    let (held, last): (Option<Handle>, Pos2) = ui.data(|data| data.get_temp(response.id))?;
    ui.data_mut(|data| data.insert_temp(response.id, (held, pointer)));
    let [place, value] = canvas.read(pointer);
    match held {
        None => drawing.paint(
            [last.x, pointer.x].map(|x| remap_clamp(x, canvas.0.x_range(), 0.0..=1.0)),
            value,
        ),
        _ if pointer == last => {}
        Some(Handle::Point(index)) => drawing.move_point(index, [place, value]),
        Some(Handle::Bend(index)) => drawing.bend_through(index, value),
    }
    Some(())
}

fn paint(ui: &Ui, canvas: Canvas, drawing: &Drawing, hovered: Option<Handle>, color: Color32) {
    let (painter, rect) = (ui.painter(), canvas.0);
    let columns = if drawing.has_steps() { drawing.points().len() } else { 4 };
    for column in 1..columns {
        painter.vline(
            lerp(rect.x_range(), column as f32 / columns as f32),
            rect.y_range(),
            (1.0, theme::LINE),
        );
    }
    let places = (0..rect.width() as usize).map(|x| (x as f32 + 0.5) / rect.width());
    let line = Vec::from_iter(places.map(|place| canvas.position(place, drawing.at(place))));
    area(painter, &line, rect.bottom(), color.gamma_multiply(0.3));
    // As separate segments, since a joined line grows spikes at each jump.
    for pair in line.windows(2) {
        painter.line_segment([pair[0], pair[1]], Stroke::new(1.6, color));
    }
    for (handle, at) in canvas.handles(drawing) {
        let fill = if hovered == Some(handle) { theme::TEXT } else { theme::INSET };
        painter.circle(
            at,
            if matches!(handle, Handle::Point(_)) { 3.5 } else { 2.0 },
            fill,
            (1.2, color),
        );
    }
}
