//! Runs the editor in a window: collects input, and draws frames for as long as it can be seen.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use baseview::{
    DamageArea, DropData, DropEffect, Event, EventStatus, HandlerError, MouseEvent, TimerHandle,
    WindowContext, WindowEvent, WindowHandler, WindowSize,
};
use egui::{
    CursorIcon, Key, Modifiers, OutputCommand, RawInput, Rect, Vec2, ViewportCommand, ViewportId,
};
use keyboard_types::KeyboardEvent;
use parking_lot::Mutex;

use super::embedder::{Embedder, native, scaled};
use super::keyboard::Keyboard;
use super::painter::Painter;
use super::platform::{Claim, Native};
use super::pointer::{self, Pointer};
use crate::unwind::catch;
use crate::widgets::is_typing;
use crate::{Devices, Editor, Shared};

/// How often the app is asked whether it is done, which it may be while minimized. Outside X11, a window
/// also looks this often whether it has been hidden, since it then gets no frame in which to notice.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// A window manager answers a click by focusing the host's window, about this soon. That is not the user
/// leaving, so the editor then takes the focus back.
const CLICK_TO_FOCUS: Duration = Duration::from_millis(500);

pub enum Owner {
    Plugin(Arc<dyn Embedder>),
    App { devices: Box<dyn Devices + Send>, is_done: Box<dyn Fn() -> bool + Send> },
}

pub struct Handler {
    window: WindowContext,
    native: Native,
    embedder: Option<Arc<dyn Embedder>>,
    is_done: Option<Box<dyn Fn() -> bool + Send>>,
    /// On X11 a timer stops when its handle is dropped.
    _timer: Option<TimerHandle>,
    /// The system may call back while this is in use, as when the focus moves.
    gui: RefCell<Gui>,
}

struct Gui {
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
struct Requests {
    /// In points, with the zoom.
    size: Option<Vec2>,
    /// With any claim, the window holds the keyboard's focus.
    claim: Claim,
    close: bool,
    next_frame: Duration,
}

impl Handler {
    pub fn new(
        window: WindowContext,
        shared: Arc<Shared>,
        editor: Arc<Mutex<Editor>>,
        owner: Owner,
    ) -> Result<Self, HandlerError> {
        let (embedder, devices, is_done) = match owner {
            Owner::Plugin(embedder) => (Some(embedder), None, None),
            Owner::App { devices, is_done } => (None, Some(devices), Some(is_done)),
        };
        let needs_timer = is_done.is_some() || Native::DRAWS_WHEN_ASKED;
        let native = Native::new(&window)?;
        let _timer = needs_timer
            .then(|| window.create_timer(native.frame_interval().unwrap_or(POLL_INTERVAL)))
            .transpose()?;
        let gui = Gui {
            zoom: shared.zoom(),
            shared,
            editor,
            devices,
            context: egui::Context::default(),
            cursor: CursorIcon::Default,
            painter: Painter::new(&window)?,
            pointer: Pointer::default(),
            keyboard: Keyboard::default(),
            events: Vec::new(),
            start: Instant::now(),
            pixels_per_point: 1.0,
            is_showing: false,
            has_focus: false,
            last_click: None,
        };
        Ok(Self { native, window, embedder, is_done, _timer, gui: gui.into() })
    }

    /// The system's units to a point, before zoom.
    fn scale(&self) -> f32 {
        match &self.embedder {
            _ if cfg!(target_os = "macos") => 1.0,
            Some(embedder) => embedder.scale(),
            None => self.window.scale_factor() as f32,
        }
    }

    /// Draws if the window can be seen, and only then asks for another frame.
    fn frame(&self) -> Result<(), HandlerError> {
        let Ok(mut gui) = self.gui.try_borrow_mut() else { return Ok(()) };
        gui.set_showing(self.native.is_visible(), self.embedder.as_deref());
        if self.native.has_lost_mouse() {
            let Gui { pointer, events, .. } = &mut *gui;
            pointer.release_all(events);
        }
        let backing =
            if cfg!(target_os = "macos") { self.window.scale_factor() as f32 } else { 1.0 };
        let requests = gui.is_showing.then(|| gui.draw(&self.window, self.scale() * backing));
        drop(gui);
        if let Some(requests) = requests.transpose()? {
            self.fulfill(requests);
        }
        self.embedder.iter().for_each(|embedder| embedder.flush());
        Ok(())
    }

    fn fulfill(&self, Requests { size, claim, close, next_frame }: Requests) {
        self.native.schedule_frame(next_frame);
        let size = size.map(|points| scaled(points.into(), self.scale()));
        match &self.embedder {
            Some(embedder) => {
                size.inspect(|&size| embedder.request_size(size));
                self.native.claim_keys(claim);
            }
            None if close => self.window.request_close(),
            None => _ = size.map(|size| self.window.resize(native(size))),
        }
    }

    fn key(&self, gui: &mut Gui, mut event: KeyboardEvent) -> EventStatus {
        self.native.correct_key(&mut event);
        let Gui { keyboard, editor, context, events, .. } = gui;
        let is_app = self.embedder.is_none();
        let wants = |key, modifiers| is_app || editor.lock().wants_key(context, key, modifiers);
        // macOS beeps at any key that the app leaves alone.
        if keyboard.translate(&event, wants, events) || is_app {
            return EventStatus::Captured;
        }
        self.native.forward_key(&event);
        EventStatus::Ignored
    }

    /// A click or Tab may move the focus, which only the next frame finds out. Keys that come sooner must follow it.
    fn catch_early_keys(&self, event: &Event) {
        let moves_focus = |event: &egui::Event| {
            matches!(
                event,
                egui::Event::PointerButton { .. } | egui::Event::Key { key: Key::Tab, .. }
            )
        };
        match event {
            _ if self.embedder.is_none() => {}
            Event::Mouse(MouseEvent::ButtonReleased { .. }) => {
                self.native.claim_keys(Claim::Controls)
            }
            Event::Keyboard(_)
                if self.gui.try_borrow().is_ok_and(|gui| gui.events.iter().any(moves_focus)) =>
            {
                _ = self.frame()
            }
            _ => {}
        }
    }

    fn input(&self, event: Event) -> Option<EventStatus> {
        self.catch_early_keys(&event);
        let gui = &mut *self.gui.try_borrow_mut().ok()?;
        self.native.schedule_frame(Duration::ZERO);
        match event {
            Event::Keyboard(event) => return Some(self.key(gui, event)),
            Event::Mouse(
                MouseEvent::DragEntered { data: DropData::Files(_), .. }
                | MouseEvent::DragMoved { data: DropData::Files(_), .. },
            ) => {
                return Some(EventStatus::AcceptDrop(DropEffect::Copy));
            }
            Event::Mouse(MouseEvent::DragDropped { data: DropData::Files(paths), .. }) => {
                paths.first().inspect(|path| gui.editor.lock().drop_file(path));
                return Some(EventStatus::AcceptDrop(DropEffect::Copy));
            }
            Event::Mouse(event) => {
                if let MouseEvent::ButtonPressed { .. } | MouseEvent::ButtonReleased { .. } = event
                {
                    gui.last_click = Some(Instant::now());
                }
                if let MouseEvent::ButtonPressed { modifiers, .. } = event
                    && let Some(position) = self.native.pointer_position()
                {
                    let moved = MouseEvent::CursorMoved { position: position.into(), modifiers };
                    gui.pointer.translate(moved, gui.pixels_per_point, &mut gui.events);
                }
                gui.pointer.translate(event, gui.pixels_per_point, &mut gui.events);
            }
            Event::Window(WindowEvent::Focused) => gui.set_focus(true),
            Event::Window(WindowEvent::Unfocused) => gui.set_focus(false),
            _ => {}
        }
        Some(EventStatus::Captured)
    }
}

impl Gui {
    fn set_showing(&mut self, is_showing: bool, embedder: Option<&dyn Embedder>) {
        match (std::mem::replace(&mut self.is_showing, is_showing), is_showing) {
            (false, true) => {
                let host = embedder.map_or_else(|| Arc::new(()) as _, Embedder::host);
                self.editor.lock().open(&self.context, host);
            }
            (true, false) => self.editor.lock().close(),
            _ => {}
        }
    }

    fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        self.events.push(egui::Event::WindowFocused(has_focus));
        if !has_focus {
            self.last_click.take_if(|click| click.elapsed() > CLICK_TO_FOCUS);
            self.keyboard.release_all(&mut self.events);
        }
    }

    /// `scale` is in pixels to a point, before zoom.
    fn draw(&mut self, window: &WindowContext, scale: f32) -> Result<Requests, baseview::Error> {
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
        // The editor takes Escape whenever a control or a dialog is waiting for keys.
        let focus = self.last_click.is_some()
            && editor.wants_key(&self.context, Key::Escape, Modifiers::NONE);
        drop(editor);
        let claim = match focus {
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

impl WindowHandler for Handler {
    fn draw(&self) -> Result<(), HandlerError> {
        if !Native::DRAWS_WHEN_ASKED {
            return Ok(());
        }
        catch(|| self.frame()).unwrap_or_else(|| Err(HandlerError::from_boxed("a panic".into())))
    }

    fn poll(&self) {
        if self.native.take_due_frame() && !matches!(catch(|| self.frame()), Some(Ok(()))) {
            self.window.request_close();
        }
    }

    fn damage(&self, _: DamageArea) {
        self.native.schedule_frame(Duration::ZERO);
    }

    fn resized(&self, _: WindowSize) -> Result<(), HandlerError> {
        self.native.schedule_frame(Duration::ZERO);
        Ok(())
    }

    fn on_event(&self, event: Event) -> EventStatus {
        catch(|| self.input(event)).flatten().unwrap_or(EventStatus::Ignored)
    }

    fn on_timer(&self, _: &TimerHandle) {
        if self.is_done.as_ref().is_some_and(|is_done| is_done()) {
            self.window.request_close();
        } else if self.native.frame_interval().is_some()
            || self.gui.try_borrow().is_ok_and(|gui| gui.is_showing != self.native.is_visible())
        {
            catch(|| self.frame());
        }
    }
}
