//! A window that shows the editor, inside a host's window or on its own.
//!
//! `baseview` makes it. Whatever that library lacks on a system, or gets wrong, is in `platform`.

mod embedder;
mod gui;
mod handler;
mod keyboard;
mod painter;
mod platform;
mod pointer;

use std::error::Error;
use std::ffi::c_void;
use std::sync::Arc;

use baseview::dpi::LogicalSize;
use baseview::gl::GlConfig;
use baseview::{HandlerError, WindowSettings};
use parking_lot::Mutex;

use crate::unwind::catch;
use crate::{Devices, Editor, Shared};
use embedder::native;
pub use embedder::{Embedder, Size, scaled};
use handler::{Handler, Owner};
pub use platform::{system_scale, take_current_key};

/// Closes when dropped.
pub struct Window {
    window: baseview::Window,
    /// Dropped after the window.
    _thread: platform::ThreadJoiner,
}

impl Window {
    /// Opens inside `parent`, which is the system's handle of a host's window.
    pub fn embed(
        shared: Arc<Shared>,
        editor: Arc<Mutex<Editor>>,
        parent: *mut c_void,
        size: Size,
        embedder: Arc<dyn Embedder>,
    ) -> Option<Self> {
        let parent = platform::Parent::new(parent)?;
        let settings = WindowSettings::new().with_size(native(size)).with_parent(&parent);
        let this = Self::create(settings, shared, editor, Owner::Plugin(embedder)).ok()?;
        // Many hosts never ask for this.
        this.set_visible(true);
        Some(this)
    }

    fn create(
        settings: WindowSettings,
        shared: Arc<Shared>,
        editor: Arc<Mutex<Editor>>,
        owner: Owner,
    ) -> Result<Self, baseview::Error> {
        let (_thread, token) = platform::ThreadJoiner::new();
        let settings = settings.with_title("Sough").with_gl_config(GlConfig::default());
        let window = baseview::Window::create(settings, move |window| {
            token.keep_until_thread_ends();
            catch(|| Handler::new(window, shared, editor, owner))
                .unwrap_or_else(|| Err(HandlerError::from_boxed("a panic".into())))
        })?;
        Ok(Self { window, _thread })
    }

    /// This fails only on a window that has already closed, and then does nothing.
    pub fn resize(&self, size: Size) {
        let _ = self.window.resize(native(size));
    }

    /// Shows or hides it.
    pub fn set_visible(&self, is_visible: bool) {
        let _ = if is_visible { self.window.show() } else { self.window.hide() };
    }
}

/// The editor in a window of its own. It must be the program's only window, on its main thread.
pub struct AppWindow(Window);

impl AppWindow {
    /// Makes the window, which will close when the user says so or once `is_done` does.
    pub fn new(
        shared: &Arc<Shared>,
        editor: Editor,
        devices: impl Devices + Send + 'static,
        is_done: impl Fn() -> bool + Send + 'static,
    ) -> Result<Self, Box<dyn Error>> {
        // SAFETY: no other window exists, so baseview may set the whole process's DPI awareness.
        #[allow(unsafe_code)]
        unsafe {
            baseview::assume_standalone_in_process();
        }
        let zoomed = |points: [f32; 2], zoom| LogicalSize::<f32>::from(points.map(|it| it * zoom));
        let settings = WindowSettings::new()
            .with_size(zoomed(shared.opening_size(), shared.zoom()))
            .with_min_size::<LogicalSize<f32>>(zoomed(Editor::MIN_SIZE, Shared::ZOOMS[0]));
        let owner = Owner::App { devices: Box::new(devices), is_done: Box::new(is_done) };
        Ok(Self(Window::create(settings, shared.clone(), Arc::new(Mutex::new(editor)), owner)?))
    }

    /// Shows the window, and returns when it has closed.
    pub fn run(self) -> Result<(), Box<dyn Error>> {
        Ok(self.0.window.run_until_closed()?)
    }
}
