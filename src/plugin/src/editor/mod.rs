//! The editor. [`Session`] makes every change, `pictures` does the math of the displays, `widgets`
//! are the controls and `views` arrange them.

mod catalog;
mod history;
mod layout;
mod pictures;
mod routing;
mod session;
mod theme;
mod views;
mod widgets;

use std::sync::Arc;
use std::time::Duration;

use egui::{Key, Modifiers, Rect, Ui, Vec2};
use sough_library::Library;
use sough_synth::ParamId;

use crate::Shared;
use catalog::Catalog;
use layout::Layout;
use pictures::Pictures;
use session::Session;
use views::{Overlay, Page};

/// Told of every change to a parameter, so that a host can record it as automation.
pub trait Host: Send {
    /// The user has taken hold of the parameter.
    fn begin(&self, _id: ParamId) {}
    /// It has this plain value now.
    fn set(&self, _id: ParamId, _value: f32) {}
    /// The user has let go.
    fn end(&self, _id: ParamId) {}
}

/// No host.
impl Host for () {}

/// What the standalone app adds to the editor.
pub trait Devices {
    /// Why nothing can be heard, if so.
    fn trouble(&self) -> Option<String>;
    /// Draws the choice of devices. `opened` is set when it has just come into view.
    fn show(&mut self, ui: &mut Ui, opened: bool);
}

/// The whole window.
pub struct Editor {
    session: Session,
    catalog: Catalog,
    pictures: Pictures,
    state: views::State,
    size: Option<Vec2>,
}

impl Editor {
    /// The smallest size in points.
    pub const MIN_SIZE: [f32; 2] = [1024.0, 660.0];
    /// The size in points before the user picks one.
    pub const DEFAULT_SIZE: [f32; 2] = [1200.0, 780.0];

    /// An editor for `shared`. Presets that need an audio input are listed only if it `has_input`.
    pub fn new(shared: Arc<Shared>, library: Library, has_input: bool) -> Self {
        Self {
            session: Session::new(shared, has_input),
            catalog: Catalog::new(library, has_input),
            pictures: Pictures::default(),
            state: views::State::default(),
            size: None,
        }
    }

    /// The size in points at which to open the window.
    pub fn opening_size(shared: &Shared) -> [f32; 2] {
        let size = shared.window_size.lock().unwrap_or(Self::DEFAULT_SIZE);
        // In this order, a NaN from damaged state becomes the smallest size.
        [0, 1].map(|axis| size[axis].max(Self::MIN_SIZE[axis]).min(8192.0))
    }

    /// Call when a window has been made, before its first frame.
    pub fn open(&mut self, context: &egui::Context, host: Box<dyn Host>) {
        theme::install(context);
        self.pictures = Pictures::default();
        self.size = None;
        self.session.open(host);
    }

    /// Call when the window is gone. It lets go of any knob and key.
    pub fn close(&mut self) {
        self.session.close();
        self.pictures = Pictures::default();
    }

    /// Draws one frame. With `devices`, the computer's keys also play notes.
    pub fn show(&mut self, ui: &mut Ui, devices: Option<&mut dyn Devices>) {
        let window = ui.max_rect();
        self.remember_size(window);
        self.session.begin_frame();
        self.pictures.update(&mut self.session, ui.input(|input| input.unstable_dt));
        // In a host, keys belong to the host until a control has the focus.
        if devices.is_some() || ui.memory(|memory| memory.focused().is_some()) {
            self.shortcuts(ui);
        }

        let Self { session, catalog, pictures, state, .. } = self;
        let notice = session.notice();
        let trouble = devices.as_ref().and_then(|devices| devices.trouble());
        let layout = Layout::new(window, notice.is_some() || trouble.is_some());
        ui.painter().rect_filled(window, 0, theme::BACKGROUND);
        views::header(
            ui,
            layout.header,
            session,
            catalog,
            &mut pictures.meter,
            state,
            devices.is_some(),
        );
        views::banner(ui, layout.banner, session, notice, trouble);
        if state.browsing {
            views::browser(ui, layout.browser(), session, catalog, state);
        } else {
            views::displays(ui, layout.pictures, session, pictures, state.layer);
            views::pages(ui, &layout, session, state);
            if state.page != Page::Routes {
                views::modulators(ui, &layout, session, pictures, &mut state.source);
            }
        }
        views::footer(ui, layout.footer, session, &mut state.keyboard, devices.is_some());
        widgets::resize_grip(ui, window, Self::MIN_SIZE.into());
        widgets::dragged_source(ui, session);

        let stays = match (&mut state.overlay, devices) {
            (Some(Overlay::Save(form)), _) => form.show(ui, session, catalog),
            (Some(Overlay::Devices { opened }), Some(devices)) => {
                views::devices(ui, devices, std::mem::take(opened))
            }
            _ => false,
        };
        state.overlay.take_if(|_| !stays);
        session.end_frame();
        ui.ctx().request_repaint_after(Duration::from_millis(33));
    }

    /// Only a resize is stored, so that a size loaded with a project is not overwritten.
    fn remember_size(&mut self, window: Rect) {
        if self.size.replace(window.size()).is_some_and(|before| before != window.size()) {
            *self.session.shared.window_size.lock() = Some(window.size().into());
        }
    }

    fn shortcuts(&mut self, ui: &Ui) {
        if widgets::is_typing(ui) || self.state.overlay.is_some() {
            return;
        }
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let command = Modifiers::COMMAND;
        if pressed(command | Modifiers::SHIFT, Key::Z) || pressed(command, Key::Y) {
            self.session.redo();
        } else if pressed(command, Key::Z) {
            self.session.undo();
        } else if pressed(command, Key::S) {
            self.state.start_saving(self.session.preset());
        } else if pressed(Modifiers::NONE, Key::PageUp) {
            self.catalog.step(&mut self.session, -1);
        } else if pressed(Modifiers::NONE, Key::PageDown) {
            self.catalog.step(&mut self.session, 1);
        }
    }
}
