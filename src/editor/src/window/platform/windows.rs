//! Windows.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::time::Duration;

use baseview::{HandlerError, WindowContext};
use keyboard_types::{KeyState, KeyboardEvent};
use raw_window_handle::{HasWindowHandle, RawWindowHandle, Win32WindowHandle};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::HiDpi::GetDpiForSystem;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetCapture, MAPVK_VSC_TO_VK_EX, MapVirtualKeyW, SetFocus,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetParent, IsWindowVisible, PostMessageW, WM_KEYDOWN, WM_KEYUP,
};

use super::{Claim, hardware_codes};

/// Keys reach the window from the system, once it has the focus.
pub fn take_current_key() -> bool {
    false
}

/// baseview learns the scale only from a window, when the host's frame already has its size. For a
/// host that lets Windows do its scaling, this is 1.
pub fn system_scale() -> f32 {
    // SAFETY: it takes no arguments.
    unsafe { GetDpiForSystem() as f32 / 96.0 }
}

pub fn raw_handle(handle: NonNull<c_void>) -> Option<RawWindowHandle> {
    Some(Win32WindowHandle::new((handle.addr().get() as isize).try_into().ok()?).into())
}

pub struct Native {
    context: WindowContext,
    window: HWND,
}

// SAFETY: the system checks each window handle below, and no call takes a pointer.
impl Native {
    pub const DRAWS_WHEN_ASKED: bool = true;

    pub fn new(context: &WindowContext) -> Result<Self, HandlerError> {
        let RawWindowHandle::Win32(handle) = context.window_handle()?.as_raw() else {
            return Err(HandlerError::from_boxed("the window is not one of Win32".into()));
        };
        Ok(Self { context: context.clone(), window: handle.hwnd.get() as HWND })
    }

    pub fn schedule_frame(&self, delay: Duration) {
        self.context.request_redraw_after(delay);
    }

    /// Frames never depend on a timer here.
    pub fn frame_interval(&self) -> Option<Duration> {
        None
    }

    /// A click always follows a move to its place.
    pub fn pointer_position(&self) -> Option<[f64; 2]> {
        None
    }

    pub fn take_due_frame(&self) -> bool {
        false
    }

    pub fn is_visible(&self) -> bool {
        unsafe { IsWindowVisible(self.window) != 0 }
    }

    /// baseview sends no release when another window takes the mouse in the middle of a drag.
    pub fn has_lost_mouse(&self) -> bool {
        unsafe { GetCapture() != self.window }
    }

    /// Takes the keyboard's focus from the host, or gives it back. baseview can only take it.
    pub fn claim_keys(&self, claim: Claim) {
        let hold = claim != Claim::None;
        if hold != self.context.has_focus() {
            unsafe { SetFocus(if hold { self.window } else { GetParent(self.window) }) };
        }
    }

    pub fn correct_key(&self, _: &mut KeyboardEvent) {}

    /// Sends a key on to the host's window. baseview drops the ones that are ignored.
    pub fn forward_key(&self, event: &KeyboardEvent) -> Option<()> {
        let scan_code = u32::from(hardware_codes(event.code)?.win);
        // From the lowest bit: one repeat, the scan code, whether it is extended, and two for a release.
        let details = 1 | (scan_code & 0xff) << 16 | u32::from(scan_code > 0xff) << 24;
        let (message, details) = match event.state {
            KeyState::Down => (WM_KEYDOWN, details),
            KeyState::Up => (WM_KEYUP, details | 3 << 30),
        };
        unsafe {
            let key = MapVirtualKeyW(scan_code, MAPVK_VSC_TO_VK_EX) as usize;
            (PostMessageW(GetParent(self.window), message, key, details as isize) != 0)
                .then_some(())
        }
    }
}
