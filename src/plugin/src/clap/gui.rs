//! The editor in a CLAP host's window.

use std::rc::Rc;

use clack_extensions::gui::{
    AspectRatioStrategy, GuiApiType, GuiConfiguration, GuiResizeHints, GuiSize, HostGui,
    PluginGuiImpl, Window,
};
use clack_plugin::prelude::*;

use super::MainThread;
use crate::View;

const NO_WINDOW: PluginError = PluginError::Message("the editor has no such window");

impl MainThread<'_> {
    fn view(&self) -> Result<Rc<View>, PluginError> {
        self.view.borrow().clone().ok_or(NO_WINDOW)
    }

    pub(super) fn forward_resize(&self) {
        if let (Ok(view), Some(gui)) = (self.view(), self.host.get_extension::<HostGui>()) {
            view.forward_resize(|[width, height]| {
                gui.request_resize(&self.host, width, height).is_ok()
            });
        }
    }
}

impl PluginGuiImpl for MainThread<'_> {
    fn is_api_supported(&self, configuration: GuiConfiguration) -> bool {
        self.get_preferred_api() == Some(configuration)
    }

    fn get_preferred_api(&self) -> Option<GuiConfiguration<'_>> {
        let api_type = GuiApiType::default_for_current_platform()?;
        Some(GuiConfiguration { api_type, is_floating: false })
    }

    fn create(&self, configuration: GuiConfiguration) -> Result<(), PluginError> {
        if !self.is_api_supported(configuration) {
            return Err(NO_WINDOW);
        }
        self.view.replace(Some(Rc::new(View::new(self.instance))));
        Ok(())
    }

    fn destroy(&self) {
        self.view.take().inspect(|view| view.close());
        self.on_main_thread();
    }

    fn set_scale(&self, scale: f64) -> Result<(), PluginError> {
        self.view()?.set_scale(scale as f32).then_some(()).ok_or(NO_WINDOW)
    }

    fn get_size(&self) -> Option<GuiSize> {
        let [width, height] = self.view().ok()?.size();
        Some(GuiSize { width, height })
    }

    fn can_resize(&self) -> bool {
        true
    }

    fn get_resize_hints(&self) -> Option<GuiResizeHints> {
        Some(GuiResizeHints {
            can_resize_horizontally: true,
            can_resize_vertically: true,
            strategy: AspectRatioStrategy::Disregard,
        })
    }

    fn adjust_size(&self, size: GuiSize) -> Option<GuiSize> {
        let [width, height] = self.view().ok()?.constrain([size.width, size.height]);
        Some(GuiSize { width, height })
    }

    fn set_size(&self, size: GuiSize) -> Result<(), PluginError> {
        self.view().map(|view| view.set_size([size.width, size.height]))
    }

    fn set_parent(&self, parent: Window) -> Result<(), PluginError> {
        // SAFETY: the window keeps the handle, and closes at the latest when the plugin is destroyed.
        #[allow(unsafe_code)]
        let host = unsafe { self.host.shared().with_arbitrary_lifetime() };
        let is_open = self.view()?.open(parent.as_generic_ptr(), move || host.request_callback());
        is_open.then_some(()).ok_or(NO_WINDOW)
    }

    fn set_transient(&self, _: Window) -> Result<(), PluginError> {
        Err(NO_WINDOW)
    }

    fn show(&self) -> Result<(), PluginError> {
        self.view().map(|view| view.set_visible(true))
    }

    fn hide(&self) -> Result<(), PluginError> {
        self.view().map(|view| view.set_visible(false))
    }
}
