//! On Windows the app is a window program, so that a double-click opens no console. It still prints
//! to the terminal that started it, and shows a fatal error in a message box if there is none.
#![allow(unsafe_code)]

use std::io::stderr;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use windows_sys::w;

/// Call this before anything is printed. Redirected output stays as it is.
pub fn attach() {
    // SAFETY: it takes no pointer, and merely fails if there is no console or one is attached.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

pub fn show_if_detached(error: &str) {
    if stderr().as_raw_handle().is_null() {
        let text: Vec<u16> = error.encode_utf16().chain([0]).collect();
        // SAFETY: both strings end in a zero and outlive the call, and the box needs no owner.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), w!("Sough"), MB_ICONERROR) };
    }
}
