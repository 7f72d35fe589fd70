//! Where each part of the window lies. The displays get whatever the controls do not need.

use egui::{Rect, remap_clamp};

/// The smallest size in points.
pub const MIN_SIZE: [f32; 2] = [960.0, 540.0];
pub const GAP: f32 = 6.0;
pub const TABS_HEIGHT: f32 = 30.0;

pub struct Layout {
    pub header: Rect,
    /// Has no height unless there is something to say.
    pub banner: Rect,
    pub displays: Rect,
    /// Tabs over two rows of controls.
    pub pages: Rect,
    /// A card for each modulator over one row of controls.
    pub modulators: Rect,
    pub footer: Rect,
    /// The height of one row of controls.
    pub row: f32,
}

impl Layout {
    pub fn new(window: Rect, with_banner: bool) -> Self {
        // A host may ignore the smallest size. Then the window crops the editor.
        let mut rest = Rect::from_min_size(window.min, window.size().max(MIN_SIZE.into()));
        let heights = MIN_SIZE[1]..=1000.0;
        let row = remap_clamp(rest.height(), heights.clone(), 63.0..=94.0).round();
        let card = remap_clamp(rest.height(), heights, 46.0..=130.0).round();

        let header = rest.cut_top(42.0, 0.0);
        rest = rest.shrink2([GAP, 0.0].into());
        rest.max.y -= GAP;
        let banner = if with_banner { rest.cut_top(36.0, GAP) } else { rest.cut_top(0.0, 0.0) };
        let footer = rest.cut_bottom(row + 4.0, GAP);
        let modulators = rest.cut_bottom(card + row + GAP + 4.0, GAP);
        let pages = rest.cut_bottom(TABS_HEIGHT + 2.0 * row + GAP + 2.0, GAP);
        Self { header, banner, displays: rest, pages, modulators, footer, row }
    }

    pub fn browser(&self) -> Rect {
        self.displays.union(self.modulators)
    }
}

/// Takes a strip off one side of a rectangle, and a `gap` after it.
pub trait Cut {
    fn cut_left(&mut self, width: f32, gap: f32) -> Rect;
    fn cut_right(&mut self, width: f32, gap: f32) -> Rect;
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect;
}

impl Cut for Rect {
    fn cut_left(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_max_x(self.min.x + width);
        self.min.x += width + gap;
        strip
    }

    fn cut_right(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_min_x(self.max.x - width);
        self.max.x -= width + gap;
        strip
    }

    fn cut_top(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_max_y(self.min.y + height);
        self.min.y += height + gap;
        strip
    }

    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_min_y(self.max.y - height);
        self.max.y -= height + gap;
        strip
    }
}

/// The cells of a grid that fills `rect`, row by row.
pub fn grid(rect: Rect, columns: usize, rows: usize, gap: f32) -> impl Iterator<Item = Rect> {
    let pitch = (rect.size() + [gap, gap].into()) / egui::vec2(columns as f32, rows as f32);
    (0..columns * rows).map(move |index| {
        let place = egui::vec2((index % columns) as f32, (index / columns) as f32);
        Rect::from_min_size(rect.min + place * pitch, pitch - [gap, gap].into())
    })
}
