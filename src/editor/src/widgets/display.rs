//! Drawing that the large displays share.

use egui::epaint::RectShape;
use egui::{Color32, ColorImage, Id, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2, vec2};

use super::paint::{caption, panel};
use crate::layout::{Cut, GAP};
use crate::theme;

/// Draws a display's frame and title. Returns the rest of the title's line, and the space below.
pub fn framed(ui: &Ui, rect: Rect, title: &str) -> (Rect, Rect) {
    panel(ui, rect, theme::INSET);
    let mut space = rect.shrink(GAP);
    let line = space.cut_top(14.0, 6.0).shrink2(vec2(4.0, 0.0));
    (line.with_min_x(caption(ui, line, title).right() + 16.0), space)
}

/// Shows brightness from 0 to 255 in the theme's colors, through a texture kept under `name`.
pub fn heat_map(
    ui: &Ui,
    rect: Rect,
    name: &str,
    size: [usize; 2],
    pixels: impl Iterator<Item = u8>,
) {
    let colors: [Color32; 256] = std::array::from_fn(|step| theme::colormap(step as f32 / 255.0));
    let image = ColorImage::new(size, pixels.map(|pixel| colors[usize::from(pixel)]).collect());
    let texture = match ui.data(|data| data.get_temp::<TextureHandle>(Id::unique(name))) {
        Some(mut texture) => {
            texture.set(image, TextureOptions::LINEAR);
            texture
        }
        None => ui.ctx().load_texture(name, image, TextureOptions::LINEAR),
    };
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    let shape = RectShape::filled(rect, theme::ROUND, Color32::WHITE);
    ui.painter().add(shape.with_texture(texture.id(), whole));
    ui.data_mut(|data| data.insert_temp(Id::unique(name), texture));
}
