//! macOS. It passes ignored keys on to the host by itself.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::time::Duration;

use baseview::{HandlerError, WindowContext};
use keyboard_types::KeyboardEvent;
use objc2::msg_send;
use objc2::runtime::AnyObject;
use raw_window_handle::{AppKitWindowHandle, HasWindowHandle, RawWindowHandle};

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

pub struct Native {
    context: WindowContext,
    view: *mut AnyObject,
}

impl Native {
    pub const DRAWS_WHEN_ASKED: bool = true;

    pub fn new(context: &WindowContext) -> Result<Self, HandlerError> {
        let RawWindowHandle::AppKit(handle) = context.window_handle()?.as_raw() else {
            return Err(HandlerError::from_boxed("the window is not one of AppKit".into()));
        };
        Ok(Self { context: context.clone(), view: handle.ns_view.as_ptr().cast() })
    }

    pub fn schedule_frame(&self, delay: Duration) {
        // With no delay, baseview forgets a request that is made during a frame.
        match delay {
            Duration::ZERO => self.context.request_redraw(),
            _ => self.context.request_redraw_after(delay),
        }
    }

    pub fn take_due_frame(&self) -> bool {
        false
    }

    pub fn is_visible(&self) -> bool {
        // SAFETY: the view outlives its handler, and both messages are AppKit's own.
        unsafe {
            let window: *mut AnyObject = msg_send![self.view, window];
            !window.is_null() && msg_send![window, isVisible]
        }
    }

    pub fn has_lost_mouse(&self) -> bool {
        false
    }

    pub fn hold_focus(&self, hold: bool) {
        if hold && !self.context.has_focus() {
            let _ = self.context.focus();
        }
    }

    pub fn correct_key(&self, _: &mut KeyboardEvent) {}

    pub fn forward_key(&self, _: &KeyboardEvent) -> Option<()> {
        None
    }
}
