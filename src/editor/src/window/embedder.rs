//! The host around a window, and the sizes that pass between the two.

use std::sync::Arc;

use baseview::dpi::NativeSize;

use crate::Host;

/// A width and a height in the system's units: points on macOS, and pixels elsewhere.
pub type Size = [u32; 2];

/// Larger than any screen, and within what X11 and OpenGL allow.
const LONGEST_SIDE: u32 = 16_384;

/// A size in points, times a factor.
pub fn scaled(points: [f32; 2], factor: f32) -> Size {
    points.map(|length| (length * factor).round() as u32)
}

pub fn native(size: Size) -> NativeSize<u32> {
    let [width, height] = size.map(|length| length.clamp(1, LONGEST_SIDE));
    NativeSize::new(width, height)
}

/// The plugin that a window belongs to. It is called on the window's thread.
pub trait Embedder: Send + Sync {
    /// Who is told of the editor's gestures.
    fn host(&self) -> Arc<dyn Host>;
    /// The system's units to a point, before zoom.
    fn scale(&self) -> f32;
    /// Asks the host for another size.
    fn request_size(&self, size: Size);
    /// The editor may have something for the host. No lock is held, so the host may call back.
    fn flush(&self);
}
