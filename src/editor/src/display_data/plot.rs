//! The axes of a spectrum: level in dB over a logarithmic frequency.

use egui::{Pos2, Rect, lerp, pos2, remap};

use super::spectrum::{HIGH_HZ, LOW_HZ, position};

#[derive(Clone, Copy)]
pub struct Plot {
    pub rect: Rect,
    pub top_db: f32,
    pub bottom_db: f32,
}

impl Plot {
    pub fn x(&self, hz: f32) -> f32 {
        lerp(self.rect.x_range(), position(hz))
    }

    pub fn y(&self, db: f32) -> f32 {
        remap(db, self.top_db..=self.bottom_db, self.rect.y_range())
    }

    pub fn position(&self, [hz, db]: [f32; 2]) -> Pos2 {
        pos2(self.x(hz), self.y(db))
    }

    /// The frequency and the level at a position, or at the nearest one within the plot.
    pub fn value(&self, position: Pos2) -> [f32; 2] {
        let share = (self.rect.clamp(position) - self.rect.min) / self.rect.size();
        [LOW_HZ * (HIGH_HZ / LOW_HZ).powf(share.x), lerp(self.top_db..=self.bottom_db, share.y)]
    }
}
