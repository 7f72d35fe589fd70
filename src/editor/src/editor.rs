//! The whole window: what it holds, and one frame of it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use egui::{Key, Rect, Ui, Vec2};
use sough_library::Library;

use crate::catalog::Catalog;
use crate::display_data::DisplayData;
use crate::layout::{self, Layout};
use crate::preferences::Preferences;
use crate::session::Session;
use crate::views::{self, Banner, Overlay, Page};
use crate::{Devices, Host, Shared, theme, widgets};

/// The whole window.
pub struct Editor {
    pub(crate) session: Session,
    pub(crate) catalog: Catalog,
    displays: DisplayData,
    pub(crate) state: views::State,
    size: Option<Vec2>,
}

impl Editor {
    /// The smallest size in points.
    pub const MIN_SIZE: [f32; 2] = layout::MIN_SIZE;

    /// An editor for `shared`. Presets that need an audio input are listed only if it `has_input`.
    pub fn new(shared: Arc<Shared>, library: Library, has_input: bool) -> Self {
        if let Ok(Preferences { zoom: Some(zoom), .. }) = Preferences::read(&library)
            && shared.chosen_zoom().is_none()
        {
            shared.set_zoom(zoom);
        }
        Self {
            session: Session::new(shared, has_input),
            catalog: Catalog::new(library, has_input),
            displays: DisplayData::default(),
            state: views::State::default(),
            size: None,
        }
    }

    /// Call when a window has been made, before its first frame.
    pub fn open(&mut self, context: &egui::Context, host: Arc<dyn Host>) {
        theme::install(context);
        self.displays = DisplayData::default();
        self.size = None;
        self.session.open(host);
    }

    /// Call when the window is gone. It releases any knob and key, and cancels background work.
    pub fn close(&mut self) {
        self.session.close();
        self.state.overlay.take_if(|overlay| matches!(overlay, Overlay::Match(_)));
        self.displays = DisplayData::default();
    }

    /// Opens a file that was dropped on the window, as the file browser would.
    pub fn drop_file(&mut self, path: &Path) {
        views::open_file(path, &mut self.session, &self.catalog.library, &mut self.state);
    }

    /// Draws one frame. With `devices`, the computer's keys also play notes.
    pub fn show(&mut self, ui: &mut Ui, devices: Option<&mut dyn Devices>) {
        let window = ui.max_rect();
        self.remember_size(window);
        self.session.begin_frame();
        self.displays.update(&mut self.session, ui.input(|input| input.unstable_dt));
        let had_dialog = self.has_dialog(ui.ctx());
        self.run_shortcuts(ui, devices.is_some());

        let Self { session, catalog, displays, state, .. } = self;
        let banner = Banner::new(session, devices.as_ref().and_then(|devices| devices.trouble()));
        let layout = Layout::new(window, banner.is_some());
        ui.painter().rect_filled(window, 0, theme::BACKGROUND);
        views::header(
            ui,
            layout.header,
            session,
            catalog,
            &mut displays.meter,
            state,
            devices.is_some(),
        );
        if let Some(banner) = banner {
            banner.show(ui, layout.banner, session);
        }
        if state.browsing {
            views::browser(ui, layout.browser(), session, catalog, state);
        } else if state.mixing {
            views::mixer(ui, layout.browser(), session, state);
        } else {
            views::displays(ui, layout.displays, session, displays, state);
            views::pages(ui, &layout, session, displays, state);
            if state.page != Page::Routes {
                views::modulators(ui, &layout, session, displays, &mut state.source);
            }
        }
        views::footer(ui, layout.footer, session, &mut state.keyboard, devices.is_some());
        widgets::resize_grip(ui, window, Self::MIN_SIZE.into());
        widgets::dragged_source(ui, session);

        let stays = match (&mut state.overlay, devices) {
            (Some(Overlay::Save(form)), _) => form.show(ui, session, catalog),
            (Some(Overlay::Match(form)), _) => {
                let stays = form.show(ui, session);
                state.browsing &= session.matching.is_none();
                stays
            }
            (Some(Overlay::Devices { opened }), Some(devices)) => {
                views::devices(ui, devices, std::mem::take(opened))
            }
            _ => false,
        };
        state.overlay.take_if(|_| !stays);
        // Last of all, since Escape may be meant for a dialog, a menu or a typed value.
        if !had_dialog && ui.input(|input| input.key_pressed(Key::Escape)) {
            state.close_panel(session.sound());
        }
        session.end_frame();
        ui.ctx().request_repaint_after(Duration::from_millis(33));
    }

    /// Only a resize is stored, so that a size loaded with a project is not overwritten.
    fn remember_size(&mut self, window: Rect) {
        if self.size.replace(window.size()).is_some_and(|before| before != window.size()) {
            *self.session.shared.window_size.lock() = Some(window.size().into());
        }
    }
}
