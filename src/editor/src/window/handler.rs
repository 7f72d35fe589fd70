//! Answers the window's events, and has frames drawn for as long as it can be seen.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use baseview::{
    DamageArea, DropData, DropEffect, Event, EventStatus, HandlerError, MouseEvent, TimerHandle,
    WindowContext, WindowEvent, WindowHandler, WindowSize,
};
use keyboard_types::KeyboardEvent;
use parking_lot::Mutex;

use super::embedder::{Embedder, native, scaled};
use super::gui::{Gui, Requests};
use super::platform::{Claim, Native};
use crate::unwind::catch;
use crate::{Devices, Editor, Shared};

/// How often the app is asked whether it is done, which it may be while minimized. Outside X11, a window
/// also looks this often whether it has been hidden, since it then gets no frame in which to notice.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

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
        let gui = Gui::new(&window, shared, editor, devices)?;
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
            gui.release_buttons();
        }
        let backing =
            if cfg!(target_os = "macos") { self.window.scale_factor() as f32 } else { 1.0 };
        let requests = gui.is_showing().then(|| gui.draw(&self.window, self.scale() * backing));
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
        // macOS beeps at any key that the app leaves alone.
        if gui.take_key(&event) || self.embedder.is_none() {
            return EventStatus::Captured;
        }
        self.native.forward_key(&event);
        EventStatus::Ignored
    }

    /// A click or Tab may move the focus, which only the next frame finds out. Keys that come sooner must follow it.
    fn catch_early_keys(&self, event: &Event) {
        match event {
            _ if self.embedder.is_none() => {}
            Event::Mouse(MouseEvent::ButtonReleased { .. }) => {
                self.native.claim_keys(Claim::Controls)
            }
            Event::Keyboard(_) if self.gui.try_borrow().is_ok_and(|gui| gui.may_move_focus()) => {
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
                paths.first().inspect(|path| gui.drop_file(path));
                return Some(EventStatus::AcceptDrop(DropEffect::Copy));
            }
            Event::Mouse(event) => {
                if let MouseEvent::ButtonPressed { modifiers, .. } = event
                    && let Some(position) = self.native.pointer_position()
                {
                    let moved = MouseEvent::CursorMoved { position: position.into(), modifiers };
                    gui.take_mouse(moved);
                }
                gui.take_mouse(event);
            }
            Event::Window(WindowEvent::Focused) => gui.set_focus(true),
            Event::Window(WindowEvent::Unfocused) => gui.set_focus(false),
            _ => {}
        }
        Some(EventStatus::Captured)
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
            || self.gui.try_borrow().is_ok_and(|gui| gui.is_showing() != self.native.is_visible())
        {
            catch(|| self.frame());
        }
    }
}
