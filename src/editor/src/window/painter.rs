//! Draws egui's output with OpenGL.

// SAFETY: OpenGL is called only between `make_current` and `make_not_current`, on the window's thread.
#![allow(unsafe_code)]

use std::sync::Arc;

use baseview::gl::GlContext;
use baseview::{HandlerError, WindowContext};
use egui::{ClippedPrimitive, TexturesDelta};
use egui_glow::glow;

pub struct Painter {
    context: GlContext,
    painter: egui_glow::Painter,
}

impl Painter {
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        let context = window.gl_context();
        let context = context.ok_or_else(|| HandlerError::from_boxed("no OpenGL".into()))?;
        let painter = with_current(&context, || {
            let functions = unsafe {
                glow::Context::from_loader_function_cstr(|name| context.get_proc_address(name))
            };
            egui_glow::Painter::new(Arc::new(functions), "", None, true)
        })??;
        Ok(Self { context, painter })
    }

    pub fn max_texture_side(&self) -> usize {
        self.painter.max_texture_side()
    }

    pub fn paint(
        &mut self,
        pixels: [u32; 2],
        pixels_per_point: f32,
        primitives: &[ClippedPrimitive],
        textures: &mut TexturesDelta,
    ) -> Result<(), baseview::Error> {
        with_current(&self.context, || {
            self.painter.clear(pixels, [0.0, 0.0, 0.0, 1.0]);
            self.painter.paint_and_update_textures(pixels, pixels_per_point, primitives, textures);
            self.context.swap_buffers()
        })?
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        // Under any other context, this would delete the host's textures.
        crate::unwind::catch(|| with_current(&self.context, || self.painter.destroy()));
    }
}

fn with_current<T>(context: &GlContext, work: impl FnOnce() -> T) -> Result<T, baseview::Error> {
    unsafe { context.make_current() }?;
    let result = work();
    unsafe { context.make_not_current() }?;
    Ok(result)
}
