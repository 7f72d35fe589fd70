//! Icons, drawn as lines so that they are sharp at any zoom.

use std::f32::consts::PI;

use egui::{Color32, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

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
