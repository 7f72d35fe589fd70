//! egui's side of a window: collects input, and draws one frame of the editor with it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use baseview::{HandlerError, MouseEvent, WindowContext};
use egui::{
    CursorIcon, Key, Modifiers, OutputCommand, RawInput, Rect, Vec2, ViewportCommand, ViewportId,
};
use keyboard_types::KeyboardEvent;
use parking_lot::Mutex;

use super::embedder::Embedder;
use super::keyboard::Keyboard;
use super::painter::Painter;
use super::platform::Claim;
use super::pointer::{self, Pointer};
use crate::unwind::catch;
use crate::widgets::is_typing;
use crate::{Devices, Editor, Shared};

/// A window manager answers a click by focusing the host's window, about this soon. That is not the user
/// leaving, so the editor then takes the focus back.
const CLICK_TO_FOCUS: Duration = Duration::from_millis(500);

pub struct Gui {
    shared: Arc<Shared>,
    editor: Arc<Mutex<Editor>>,
    devices: Option<Box<dyn Devices + Send>>,
    context: egui::Context,
    painter: Painter,
    cursor: CursorIcon,
    pointer: Pointer,
    keyboard: Keyboard,
    events: Vec<egui::Event>,
    start: Instant,
    /// The zoom that the window's size was chosen for.
    zoom: f32,
    pixels_per_point: f32,
    /// Whether the editor has been told that it is open.
    is_showing: bool,
    has_focus: bool,
    /// When the user last clicked, unless the focus has gone elsewhere since.
    last_click: Option<Instant>,
}

/// What a frame asks of the window.
pub struct Requests {
    /// In points, with the zoom.
    pub size: Option<Vec2>,
    /// With any claim, the window holds the keyboard's focus.
    pub claim: Claim,
    pub close: bool,
    pub next_frame: Duration,
}

impl Gui {
    /// Only the app has `devices`.
    pub fn new(
        window: &WindowContext,
        shared: Arc<Shared>,
        editor: Arc<Mutex<Editor>>,
        devices: Option<Box<dyn Devices + Send>>,
    ) -> Result<Self, HandlerError> {
        Ok(Self {
            zoom: shared.zoom(),
            shared,
            editor,
            devices,
            context: egui::Context::default(),
            cursor: CursorIcon::Default,
            painter: Painter::new(window)?,
            pointer: Pointer::default(),
            keyboard: Keyboard::default(),
            events: Vec::new(),
            start: Instant::now(),
            pixels_per_point: 1.0,
            is_showing: false,
            has_focus: false,
            last_click: None,
        })
    }

    pub fn is_showing(&self) -> bool {
        self.is_showing
    }

    pub fn set_showing(&mut self, is_showing: bool, embedder: Option<&dyn Embedder>) {
        match (std::mem::replace(&mut self.is_showing, is_showing), is_showing) {
            (false, true) => {
                let host = embedder.map_or_else(|| Arc::new(()) as _, Embedder::host);
                self.editor.lock().open(&self.context, host);
            }
            (true, false) => self.editor.lock().close(),
            _ => {}
        }
    }

    pub fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        self.events.push(egui::Event::WindowFocused(has_focus));
        if !has_focus {
            self.last_click.take_if(|click| click.elapsed() > CLICK_TO_FOCUS);
            self.keyboard.release_all(&mut self.events);
        }
    }

    /// Says whether the editor has taken the key. In a host it takes only those that it has a use for.
    pub fn take_key(&mut self, event: &KeyboardEvent) -> bool {
        let Self { keyboard, editor, context, events, devices, .. } = self;
        let wants =
            |key, modifiers| devices.is_some() || editor.lock().wants_key(context, key, modifiers);
        keyboard.translate(event, wants, events)
    }

    pub fn take_mouse(&mut self, event: MouseEvent) {
        if let MouseEvent::ButtonPressed { .. } | MouseEvent::ButtonReleased { .. } = event {
            self.last_click = Some(Instant::now());
        }
        self.pointer.translate(event, self.pixels_per_point, &mut self.events);
    }

    pub fn release_buttons(&mut self) {
        self.pointer.release_all(&mut self.events);
    }

    pub fn drop_file(&self, path: &Path) {
        self.editor.lock().drop_file(path);
    }

    /// Whether a click or Tab is waiting for the next frame.
    pub fn may_move_focus(&self) -> bool {
        use egui::Event;
        self.events
            .iter()
            .any(|it| matches!(it, Event::PointerButton { .. } | Event::Key { key: Key::Tab, .. }))
    }

    /// `scale` is in pixels to a point, before zoom.
    pub fn draw(
        &mut self,
        window: &WindowContext,
        scale: f32,
    ) -> Result<Requests, baseview::Error> {
        let pixels: [u32; 2] = window.size().physical.into();
        let area = Vec2::from(pixels.map(|length| length.max(1) as f32));
        // Not every host or screen grants the size that the editor needs. Then it is drawn smaller.
        let most = (area / Vec2::from(Editor::MIN_SIZE)).min_elem().max(0.25);
        self.pixels_per_point = (scale * self.zoom).min(most);
        let points = area / self.pixels_per_point;

        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, points)),
            max_texture_side: Some(self.painter.max_texture_side()),
            time: Some(self.start.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.events),
            // In a host, keys can arrive while the focus is the host's.
            focused: self.has_focus || self.devices.is_none(),
            ..RawInput::default()
        };
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(self.pixels_per_point);
        let (mut editor, mut close) = (self.editor.lock(), false);
        let mut output = self.context.run_ui(input, |ui| {
            // The app has no menu, where macOS would look for this shortcut.
            close |= ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q));
            editor.show(ui, self.devices.as_mut().map(|devices| &mut **devices as _));
        });
        let wants_focus = self.last_click.is_some() && editor.is_waiting_for_keys(&self.context);
        drop(editor);
        let claim = match wants_focus {
            false => Claim::None,
            true if is_typing(&self.context) => Claim::Text,
            true => Claim::Controls,
        };

        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        let textures = &mut output.textures_delta;
        self.painter.paint(pixels, output.pixels_per_point, &primitives, textures)?;
        // On Windows this sets the cursor even while it is over the host.
        let cursor = output.platform_output.cursor_icon;
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            window.set_mouse_cursor(pointer::cursor(cursor))?;
        }
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.keyboard.copy(text);
            }
        }

        let zoom = self.shared.zoom();
        let mut size = (std::mem::replace(&mut self.zoom, zoom) != zoom).then_some(points);
        let viewport = output.viewport_output.remove(&ViewportId::ROOT);
        for command in viewport.iter().flat_map(|viewport| &viewport.commands) {
            if let ViewportCommand::InnerSize(asked) = command {
                size = Some(*asked);
            }
        }
        let next_frame = viewport.map_or(Duration::ZERO, |viewport| viewport.repaint_delay);
        Ok(Requests { size: size.map(|points| points * zoom), claim, close, next_frame })
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        catch(|| self.set_showing(false, None));
    }
}
