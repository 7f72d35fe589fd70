//! The editor inside a host's window. Sizes are in the host's units: points on macOS, and pixels
//! elsewhere.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use atomic_float::AtomicF32;
use parking_lot::Mutex;

use super::Instance;
use sough_editor::window::{self, Embedder, Size, Window};
use sough_editor::{Editor, Host, Shared};

/// Only the host's main thread uses it.
pub struct View {
    instance: Arc<Instance>,
    geometry: Arc<Geometry>,
    /// Known once the host has set it or the window is open.
    size: Cell<Option<Size>>,
    /// What the host was last told, and so has made its frame for.
    reported: Cell<Option<Size>>,
    window: RefCell<Option<Window>>,
}

struct Geometry {
    /// The host's units to a point, before zoom.
    scale: AtomicF32,
    /// A size to ask the host for.
    request: Mutex<Option<Size>>,
}

impl View {
    pub fn new(instance: &Arc<Instance>) -> Self {
        // The editor brings the user's zoom, which the first size depends on.
        instance.editor();
        let geometry = Geometry { scale: window::system_scale().into(), request: Mutex::default() };
        let (size, reported, window) = Default::default();
        Self { instance: instance.clone(), geometry: Arc::new(geometry), size, reported, window }
    }

    fn scaled(&self, points: [f32; 2], zoom: f32) -> Size {
        window::scaled(points, zoom * self.geometry.scale.load(Relaxed))
    }

    pub fn size(&self) -> Size {
        let shared = &self.instance.shared;
        let stored = || self.scaled(shared.opening_size(), shared.zoom());
        let size = self.size.get().unwrap_or_else(stored);
        self.reported.set(Some(size));
        size
    }

    /// The smallest size at any zoom.
    pub fn smallest_size(&self) -> Size {
        self.scaled(Editor::MIN_SIZE, Shared::ZOOMS[0])
    }

    /// The nearest size that the editor fits into at its present zoom.
    pub fn constrain(&self, size: Size) -> Size {
        let least = self.scaled(Editor::MIN_SIZE, self.instance.shared.zoom());
        [0, 1].map(|axis| size[axis].max(least[axis]))
    }

    /// Takes the size of the host's frame.
    pub fn set_size(&self, size: Size) {
        self.size.set(Some(size));
        if let Ok(Some(window)) = self.window.try_borrow().as_deref() {
            window.resize(size);
        }
    }

    /// Takes the host's scale in place of the system's, where the host's units are pixels.
    pub fn set_scale(&self, scale: f32) -> bool {
        if cfg!(target_os = "macos") || !(0.25..=16.0).contains(&scale) {
            return false;
        }
        let before = self.geometry.scale.swap(scale, Relaxed);
        if let Some(size) = self.size.get().filter(|_| before != scale) {
            let size = window::scaled(size.map(|length| length as f32), scale / before);
            self.request_size(size);
        }
        true
    }

    /// Has the next `forward_resize` ask the host for this size, unless the frame has it by then.
    pub fn request_size(&self, size: Size) {
        *self.geometry.request.lock() = Some(size);
    }

    /// Opens the window in `parent`, which is the system's handle of the host's window. From then on,
    /// `wake` is called from any thread when the main thread has something to tell the host.
    pub fn open(&self, parent: *mut c_void, wake: impl Fn() + Send + Sync + 'static) -> bool {
        self.close();
        // The scale may have changed since the host asked for the size.
        let (size, wanted) = (self.size.get().or(self.reported.get()), self.size());
        let size = size.unwrap_or(wanted);
        self.size.set(Some(size));
        if size != wanted {
            self.request_size(wanted);
        }
        let link = WindowLink {
            instance: self.instance.clone(),
            geometry: self.geometry.clone(),
            revision: AtomicU64::new(0),
            wake: Box::new(wake),
        };
        let (shared, editor) = (self.instance.shared.clone(), self.instance.editor());
        let window = Window::embed(shared, editor, parent, size, Arc::new(link));
        let is_open = window.is_some();
        self.window.replace(window);
        is_open
    }

    pub fn set_visible(&self, is_visible: bool) {
        if let Some(window) = &*self.window.borrow() {
            window.set_visible(is_visible);
        }
    }

    pub fn close(&self) {
        drop(self.window.take());
    }

    /// Passes a size that the editor wants to `ask_host`, which says whether the host allows it.
    pub fn forward_resize(&self, ask_host: impl FnOnce(Size) -> bool) {
        let request = self.geometry.request.lock().take();
        let before = self.size.get();
        // Some hosts answer with a size of their own at once, some later, and some never.
        if let Some(size) = request.filter(|&size| Some(size) != before)
            && ask_host(size)
            && self.size.get() == before
        {
            self.set_size(size);
        }
    }
}

/// The window's way to the host.
struct WindowLink {
    instance: Arc<Instance>,
    geometry: Arc<Geometry>,
    /// The sound's revision at the last frame.
    revision: AtomicU64,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Embedder for WindowLink {
    fn host(&self) -> Arc<dyn Host> {
        self.instance.clone()
    }

    fn scale(&self) -> f32 {
        self.geometry.scale.load(Relaxed)
    }

    fn request_size(&self, size: Size) {
        *self.geometry.request.lock() = Some(size);
    }

    fn flush(&self) {
        let has_edits = {
            let outbox = self.instance.outbox.lock();
            outbox.is_dirty || !outbox.edits.is_empty()
        };
        // A new revision may have renamed a macro.
        let revision = self.instance.shared.sound.revision();
        let has_changed = self.revision.swap(revision, Relaxed) != revision;
        let wants_size = self.geometry.request.lock().is_some();
        if has_edits || has_changed || wants_size {
            (self.wake)();
        }
    }
}
