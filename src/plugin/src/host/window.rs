//! The editor in a host's window.

use std::error::Error;
use std::sync::Arc;

use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};
use nice_plug_egui::baseview::HandlerError;
use nice_plug_egui::{
    EguiEditorHandle, EguiEditorState, EguiNiceSettings, Frame, NiceEguiApp, RepaintNotifier,
    create_egui_editor,
};
use parking_lot::Mutex;
use sough_library::Library;
use sough_synth::ParamId;

use super::farewell::{self, Farewell, Wait};
use super::params::{Gesture, HostParams};
use crate::{Editor, Host, Shared};

const RESIZE_HINT: ResizeHint = ResizeHint::RESIZABLE
    .with_min_logical_size(LogicalSize::new(Editor::MIN_SIZE[0], Editor::MIN_SIZE[1]));

/// The framework's own editor fixes its size before a project's state has been loaded. This one
/// makes such an editor anew for each window, at the size that the state holds by then.
pub struct Window {
    shared: Arc<Shared>,
    params: Arc<HostParams>,
    /// Outlives each window, so that undo does too.
    editor: Arc<Mutex<Editor>>,
    /// That of the last window made.
    geometry: Mutex<Option<Arc<EguiEditorState>>>,
    /// On X11 each window has a thread, and closing the window does not always wait for it to unload
    /// OpenGL. So the next window waits for it, and so does the end of the instance.
    last_thread: Mutex<Option<Wait>>,
}

impl Window {
    pub fn new(shared: &Arc<Shared>, params: &Arc<HostParams>, has_input: bool) -> Self {
        let editor = Arc::new(Mutex::new(Editor::new(shared.clone(), Library::user(), has_input)));
        let (geometry, last_thread) = Default::default();
        Self { shared: shared.clone(), params: params.clone(), editor, geometry, last_thread }
    }

    fn opening_size(&self) -> LogicalSize<f32> {
        Editor::opening_size(&self.shared).into()
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if let Some(last) = self.last_thread.get_mut().take() {
            last.finish();
        }
    }
}

impl nice_plug::editor::Editor for Window {
    type Handle = EguiEditorHandle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        fallback_scale: Option<f64>,
        context: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<EguiEditorHandle>, Box<dyn Error>> {
        let (farewell, wait) = farewell::pair();
        if let Some(last) = self.last_thread.lock().replace(wait) {
            last.finish();
        }
        let geometry = EguiEditorState::from_size(self.opening_size(), 1.0);
        *self.geometry.lock() = Some(geometry.clone());
        let settings = EguiNiceSettings::new().with_tile("Sough").with_resize_hint(RESIZE_HINT);
        let farewell = farewell::IS_NEEDED.then_some(farewell);
        let app = App { editor: self.editor.clone(), params: self.params.clone(), farewell };
        create_egui_editor(geometry, RepaintNotifier::new(), settings, app)
            .ok_or("the editor could not be made")?
            .spawn(parent, wait_for_parent, fallback_scale, context, host)
    }

    fn size(&self) -> NativeSize<u32> {
        let (size, scale) = match &*self.geometry.lock() {
            Some(last) => {
                let scale = last.physical_size().width as f32 / last.logical_size().width;
                (if last.is_open() { last.logical_size() } else { self.opening_size() }, scale)
            }
            None => (self.opening_size(), 1.0),
        };
        NativeSize::from_size(size.into(), scale.into())
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZE_HINT
    }
}

/// Lives as long as one window.
struct App {
    farewell: Option<Farewell>,
    editor: Arc<Mutex<Editor>>,
    params: Arc<HostParams>,
}

impl NiceEguiApp for App {
    fn build(
        &mut self,
        egui: egui::Context,
        context: GuiContext,
        _: &mut Frame,
    ) -> Result<(), HandlerError> {
        if let Some(farewell) = self.farewell.take() {
            farewell.say_at_thread_end();
        }
        self.editor.lock().open(&egui, Box::new(Gestures { context, params: self.params.clone() }));
        Ok(())
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut Frame) {
        self.editor.lock().show(ui, None);
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.editor.lock().close();
    }
}

struct Gestures {
    context: GuiContext,
    params: Arc<HostParams>,
}

impl Host for Gestures {
    fn begin(&self, id: ParamId) {
        self.params.report(&self.context, id, Gesture::Begin);
    }

    fn set(&self, id: ParamId, value: f32) {
        self.params.report(&self.context, id, Gesture::Set(value));
    }

    fn end(&self, id: ParamId) {
        self.params.report(&self.context, id, Gesture::End);
    }
}
