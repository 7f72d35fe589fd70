//! The editor. [`Session`] makes every change, `display_data` does the math of the displays, `widgets`
//! are the controls and `views` arrange them.

mod catalog;
mod display_data;
mod history;
mod layout;
mod matching;
mod preferences;
mod routing;
mod session;
mod shortcuts;
mod task;
mod theme;
mod variation;
mod views;
mod widgets;

use std::sync::Arc;
use std::time::Duration;

use egui::{Rect, Ui, Vec2};
use sough_library::Library;
use sough_synth::ParamId;

use crate::Shared;
use catalog::Catalog;
use display_data::DisplayData;
use layout::Layout;
use preferences::Preferences;
use session::Session;
use views::{Banner, Overlay, Page};

const ZOOMS: [f32; 8] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];

/// Told of every change to a parameter, so that a host can record it as automation.
pub trait Host: Send {
    /// The user has taken hold of the parameter.
    fn begin(&self, _id: ParamId) {}
    /// It has this plain value now.
    fn set(&self, _id: ParamId, _value: f32) {}
    /// The user has let go.
    fn end(&self, _id: ParamId) {}
    /// Something stored that is no host parameter has changed, such as a route's target or the MIDI
    /// map. Return whether the host was told. If not, a parameter is reported with its own value.
    fn mark_dirty(&self) -> bool {
        false
    }
}

/// No host.
impl Host for () {}

/// What the standalone app adds to the editor.
pub trait Devices {
    /// Why nothing can be heard, if so.
    fn trouble(&self) -> Option<String>;
    /// Draws the choice of devices. `opened` is set when it has just come into view.
    fn show(&mut self, ui: &mut Ui, opened: bool);
    /// Whether there is a mixer, which adds a button for it.
    fn has_mixer(&self) -> bool {
        false
    }
    /// Draws the mixer. `opened` is set when it has just come into view.
    fn show_mixer(&mut self, _ui: &mut Ui, _opened: bool) {}
}

/// The whole window.
pub struct Editor {
    session: Session,
    catalog: Catalog,
    displays: DisplayData,
    state: views::State,
    size: Option<Vec2>,
}

impl Editor {
    /// The smallest size in points.
    pub const MIN_SIZE: [f32; 2] = [960.0, 540.0];
    pub(crate) const MIN_ZOOM: f32 = ZOOMS[0];
    /// The size in points before the user picks one. It fits a screen of 1366 × 768.
    pub const DEFAULT_SIZE: [f32; 2] = [1200.0, 640.0];

    /// An editor for `shared`. Presets that need an audio input are listed only if it `has_input`.
    pub fn new(shared: Arc<Shared>, library: Library, has_input: bool) -> Self {
        if let Ok(Preferences { zoom: Some(zoom), .. }) = Preferences::read(&library)
            && Self::chosen_zoom(&shared).is_none()
        {
            Self::set_zoom(&shared, zoom);
        }
        Self {
            session: Session::new(shared, has_input),
            catalog: Catalog::new(library, has_input),
            displays: DisplayData::default(),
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

    /// The factor, from 0.75 to 2, by which the window should multiply the system's scale.
    pub fn zoom(shared: &Shared) -> f32 {
        Self::chosen_zoom(shared).unwrap_or(1.0)
    }

    /// The zoom to store. An instance that has none takes the user's last when its editor is made.
    pub fn chosen_zoom(shared: &Shared) -> Option<f32> {
        *shared.zoom.lock()
    }

    /// Restores a stored zoom, or the nearest one that is allowed.
    pub fn set_zoom(shared: &Shared, zoom: f32) {
        let [least, .., most] = ZOOMS;
        *shared.zoom.lock() = (!zoom.is_nan()).then(|| zoom.clamp(least, most));
    }

    /// Call when a window has been made, before its first frame.
    pub fn open(&mut self, context: &egui::Context, host: Box<dyn Host>) {
        theme::install(context);
        self.displays = DisplayData::default();
        self.size = None;
        self.session.open(host);
    }

    /// Call when the window is gone. It releases any knob and key, and cancels background work.
    pub fn close(&mut self) {
        self.session.close();
        self.displays = DisplayData::default();
    }

    /// Draws one frame. With `devices`, the computer's keys also play notes.
    pub fn show(&mut self, ui: &mut Ui, devices: Option<&mut dyn Devices>) {
        let window = ui.max_rect();
        self.remember_size(window);
        self.session.begin_frame();
        self.displays.update(&mut self.session, ui.input(|input| input.unstable_dt));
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
            devices.as_deref(),
        );
        if let Some(banner) = banner {
            banner.show(ui, layout.banner, session);
        }
        if state.browsing {
            views::browser(ui, layout.browser(), session, catalog, state);
        } else {
            views::displays(ui, layout.displays, session, displays, state);
            views::pages(ui, &layout, session, state);
            if state.page != Page::Routes {
                views::modulators(ui, &layout, session, displays, &mut state.source);
            }
        }
        views::footer(ui, layout.footer, session, &mut state.keyboard, devices.is_some());
        widgets::resize_grip(ui, window, Self::MIN_SIZE.into());
        widgets::dragged_source(ui, session);

        let stays = match (&mut state.overlay, devices) {
            (Some(Overlay::Save(form)), _) => form.show(ui, session, catalog),
            (Some(Overlay::Match(path)), _) => {
                let stays = views::match_recording(ui, path, session);
                state.browsing &= session.matching.is_none();
                stays
            }
            (Some(Overlay::Devices { opened }), Some(devices)) => {
                views::devices(ui, devices, std::mem::take(opened))
            }
            (Some(Overlay::Mixer { opened }), Some(devices)) => {
                views::mixer(ui, devices, std::mem::take(opened))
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
}
