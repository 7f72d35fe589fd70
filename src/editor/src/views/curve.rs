//! A layer's curve, drawn over the spectrum. The mouse adds, drags and removes its points.

use egui::{
    Align2, CursorIcon, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo,
    pos2,
};

use crate::display_data::plot::Plot;
use crate::display_data::spectrum::{HIGH_HZ, LOW_HZ};
use crate::session::Session;
use crate::theme;
use crate::widgets::{FINE, text};

/// The height of the plot, and the distance between its grid lines.
const SPAN_DB: f32 = 72.0;
pub const GRID_DB: f32 = 24.0;
/// How near to a point the pointer must be to grab it, in points of the screen.
const GRAB_RADIUS: f32 = 9.0;
/// A curve with more points than this shows a handle only under the pointer.
const MAX_HANDLES: usize = 64;

/// A frequency in Hz, and a level in dB relative to pink noise.
type Point = [f32; 2];

struct Drag {
    index: usize,
    /// Where the point would be without rounding and without its neighbors.
    position: Pos2,
    pointer: Pos2,
}

pub struct CurveEditor {
    top_db: f32,
    drag: Option<Drag>,
    /// Whether the press before the last, and the last, added a point.
    added: [bool; 2],
}

impl Default for CurveEditor {
    fn default() -> Self {
        Self { top_db: GRID_DB, drag: None, added: [false; 2] }
    }
}

impl CurveEditor {
    /// The axes for a curve. They move only when its peak is too high or too low to work with.
    pub fn plot(&mut self, rect: Rect, points: &[Point]) -> Plot {
        let peak = points.iter().map(|point| point[1]).reduce(f32::max).unwrap_or(0.0);
        if self.drag.is_none() && !(self.top_db - 1.5 * GRID_DB..=self.top_db).contains(&peak) {
            self.top_db = ((peak / GRID_DB).round() + 1.0) * GRID_DB;
        }
        Plot { rect, top_db: self.top_db, bottom_db: self.top_db - SPAN_DB }
    }

    /// `caption` is the space for a hint, or for the value of the point under the pointer.
    pub fn show(
        &mut self,
        ui: &Ui,
        plot: Plot,
        caption: Rect,
        session: &mut Session,
        layer: usize,
    ) {
        let sense = Sense::CLICK | Sense::DRAG;
        let response = ui.interact(plot.rect.expand(4.0), ui.scope_id().with("curve"), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Curve"));
        self.edit(ui, &response, plot, session, layer);

        let points = session.patch().points(layer);
        let hovered = response.hover_pos().and_then(|pointer| nearest(plot, points, pointer));
        let active = self.drag.as_ref().map(|drag| drag.index).or(hovered);
        paint(ui, plot, points, active);
        let (label, color) = match active.and_then(|index| points.get(index)) {
            Some([hz, db]) => (format!("{hz} Hz, {db:+.1} dB"), theme::TEXT),
            None => ("Click to add a point, right-click to remove it".into(), theme::FAINT),
        };
        text(ui, caption, Align2::RIGHT_CENTER, label, theme::font(11.0), color);
        response.on_hover_cursor(active.map_or(CursorIcon::Crosshair, |_| CursorIcon::Grab));
    }

    fn edit(
        &mut self,
        ui: &Ui,
        response: &Response,
        plot: Plot,
        session: &mut Session,
        layer: usize,
    ) {
        let Some(pointer) = response.interact_pointer_pos() else { return self.drag = None };
        let mut points = session.patch().points(layer).to_vec();
        let (pressed, origin, speed) = ui.input(|input| {
            let speed = if input.modifiers.shift { FINE } else { 1.0 };
            (input.pointer.primary_pressed(), input.pointer.press_origin(), speed)
        });
        if pressed {
            let origin = origin.unwrap_or(pointer);
            let found = nearest(plot, &points, origin);
            self.added = [self.added[1], found.is_none()];
            let index = found.unwrap_or_else(|| insert(&mut points, rounded(plot.value(origin))));
            let position = handle(plot, points[index]);
            self.drag = Some(Drag { index, position, pointer: origin });
        }
        // A double click on an empty spot adds a point, and must not remove it again.
        let removes = response.secondary_clicked()
            || (response.double_clicked_by(PointerButton::Primary) && self.added == [false; 2]);
        if removes {
            self.drag = None;
            let Some(index) = nearest(plot, &points, pointer) else { return };
            points.remove(index);
        }
        // The curve may have been replaced during the drag, by undo or by the host.
        self.drag.take_if(|drag| drag.index >= points.len() || !(pressed || session.is_dragging()));
        if let Some(drag) = &mut self.drag
            && pointer != drag.pointer
        {
            drag.position += speed * (pointer - std::mem::replace(&mut drag.pointer, pointer));
            move_point(&mut points, drag.index, rounded(plot.value(drag.position)));
        }
        if removes || self.drag.is_some() {
            let is_changed = points != session.patch().points(layer);
            let set = session.drag_data(|part| {
                if is_changed { part.patch.set_points(layer, &points) } else { Ok(()) }
            });
            if let Err(error) = set {
                self.drag = None;
                session.report(error);
            }
        }
    }
}

/// Four significant digits of frequency and a tenth of a dB, so that a saved curve is easy to read.
fn rounded([hz, db]: Point) -> Point {
    let scale = 10f32.powi((3 - hz.log10() as i32).max(0));
    [(hz * scale).round() / scale, (db * 10.0).round() / 10.0 + 0.0]
}

/// Returns the new point's index. A single point would be level, so the first also pins both ends.
fn insert(points: &mut Vec<Point>, point: Point) -> usize {
    if points.is_empty() {
        *points = vec![[LOW_HZ, 0.0], point, [HIGH_HZ, 0.0]];
        return 1;
    }
    let index = points.partition_point(|other| other[0] <= point[0]);
    points.insert(index, point);
    index
}

/// A point stops at its neighbor's frequency, where the two make an edge.
fn move_point(points: &mut [Point], index: usize, [hz, db]: Point) {
    let lowest = points[..index].last().map_or(0.0, |point| point[0]);
    let highest = points.get(index + 1).map_or(f32::MAX, |point| point[0]);
    points[index] = [hz.clamp(lowest, highest), db];
}

/// Where a point is grabbed: at the plot's edge if it lies beyond that.
fn handle(plot: Plot, point: Point) -> Pos2 {
    plot.rect.clamp(plot.position(point))
}

fn nearest(plot: Plot, points: &[Point], pointer: Pos2) -> Option<usize> {
    let distances = points.iter().map(|&point| handle(plot, point).distance(pointer)).enumerate();
    let near = distances.filter(|&(_, distance)| distance <= GRAB_RADIUS);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

fn paint(ui: &Ui, plot: Plot, points: &[Point], active: Option<usize>) {
    let level = |point: Option<&Point>| plot.y(point.map_or(0.0, |point| point[1]));
    let inner = points.iter().map(|&point| plot.position(point));
    let left = inner.clone().fold(plot.rect.left(), |left, point| left.min(point.x));
    let right = inner.clone().fold(plot.rect.right(), |right, point| right.max(point.x));
    let ends = [pos2(left, level(points.first())), pos2(right, level(points.last()))];
    let line: Vec<Pos2> = [ends[0]].into_iter().chain(inner).chain([ends[1]]).collect();
    let painter = ui.painter().with_clip_rect(plot.rect.expand(1.0));
    // As separate segments, since a joined line grows spikes at the sharp turns of a dense curve.
    for pair in line.windows(2).filter(|pair| pair[0] != pair[1]) {
        painter.line_segment([pair[0], pair[1]], Stroke::new(1.6, theme::EXPECTED));
    }
    for (index, &point) in points.iter().enumerate() {
        if active == Some(index) {
            ui.painter().circle(handle(plot, point), 5.0, theme::TEXT, (1.5, theme::BACKGROUND));
        } else if points.len() <= MAX_HANDLES {
            ui.painter().circle(handle(plot, point), 3.5, theme::INSET, (1.5, theme::EXPECTED));
        }
    }
}
