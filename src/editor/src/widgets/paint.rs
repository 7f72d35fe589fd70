//! Drawing that several controls and views share.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Response, Stroke, StrokeKind, Ui};

use crate::theme;

/// One line of text within `rect`, shortened with an ellipsis if it must be. Returns its bounds.
pub fn text(
    ui: &Ui,
    rect: Rect,
    align: Align2,
    text: impl Into<String>,
    font: FontId,
    color: Color32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.into(), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    let bounds = align.align_size_within_rect(galley.size(), rect);
    ui.painter().galley(bounds.min, galley, color);
    bounds
}

/// A small heading in capitals.
pub fn caption(ui: &Ui, rect: Rect, label: &str) -> Rect {
    text(ui, rect, Align2::LEFT_CENTER, label.to_uppercase(), theme::bold(10.0), theme::DIM)
}

pub fn panel(ui: &Ui, rect: Rect, fill: Color32) {
    let edge = Stroke::new(1.0, theme::LINE.gamma_multiply(0.7));
    ui.painter().rect(rect, theme::PANEL_ROUND, fill, edge, StrokeKind::Inside);
}

/// Marks the control that has the keyboard's focus, and scrolls it into view when it gains that.
pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.gained_focus() && !ui.clip_rect().contains_rect(response.rect) {
        response.scroll_to_me(None);
    }
    if response.has_focus() {
        let ring = Stroke::new(1.5, theme::TEXT);
        ui.painter().rect_stroke(response.rect, theme::ROUND, ring, StrokeKind::Inside);
    }
}

/// Fills between a curve and the line at `base_y`, in a `color` that fades out toward that line.
pub fn area(painter: &Painter, points: &[Pos2], base_y: f32, color: Color32) {
    let height = points.iter().map(|point| (point.y - base_y).abs()).fold(1.0, f32::max);
    let mut mesh = Mesh::default();
    for (index, point) in (0u32..).step_by(2).zip(points) {
        mesh.colored_vertex(*point, color.gamma_multiply((point.y - base_y).abs() / height));
        mesh.colored_vertex(Pos2::new(point.x, base_y), Color32::TRANSPARENT);
        if index > 0 {
            mesh.add_triangle(index - 2, index - 1, index);
            mesh.add_triangle(index - 1, index, index + 1);
        }
    }
    painter.add(mesh);
}
