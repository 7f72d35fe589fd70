//! macOS. It passes ignored keys on to the host, and stops the frames of a hidden view, by itself.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::time::Duration;

use baseview::{HandlerError, WindowContext};
use keyboard_types::KeyboardEvent;
use raw_window_handle::{AppKitWindowHandle, RawWindowHandle};

/// baseview takes its display link from the view, which older systems answer with an exception.
pub fn is_supported() -> bool {
    objc2::available!(macos = 14.0)
}

/// Hosts measure in points here.
pub fn system_scale() -> f32 {
    1.0
}

pub fn raw_handle(handle: NonNull<c_void>) -> Option<RawWindowHandle> {
    Some(AppKitWindowHandle::new(handle).into())
}

pub struct Native(WindowContext);

impl Native {
    pub const DRAWS_WHEN_ASKED: bool = true;

    pub fn new(context: &WindowContext) -> Result<Self, HandlerError> {
        Ok(Self(context.clone()))
    }

    pub fn schedule_frame(&self, delay: Duration) {
        self.0.request_redraw_after(delay);
    }

    pub fn take_due_frame(&self) -> bool {
        false
    }

    pub fn is_visible(&self) -> bool {
        true
    }

    pub fn hold_focus(&self, hold: bool) {
        if hold && !self.0.has_focus() {
            let _ = self.0.focus();
        }
    }

    pub fn correct_key(&self, _: &mut KeyboardEvent) {}

    pub fn forward_key(&self, _: &KeyboardEvent) -> Option<()> {
        None
    }
}
