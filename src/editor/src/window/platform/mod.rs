//! What `baseview` 0.4 lacks or gets wrong, each piece with its cause. Every system's module has:
//!
//! - `system_scale`, which a host needs before there is a window;
//! - `take_current_key`, for a host that asks before it uses a key itself;
//! - `raw_handle`, which names a host's window;
//! - `Native`, which paces frames and deals with keys and the focus.

#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod frame_clock;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use raw_window_handle::{HandleError, HasWindowHandle, RawWindowHandle, WindowHandle};

pub use system::{Native, system_scale, take_current_key};

/// Which keys the editor is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    None,
    /// Those that work a control or a dialog, and undo.
    Controls,
    /// All, since a text field has the focus.
    Text,
}

/// A host's window.
pub struct Parent(RawWindowHandle);

impl Parent {
    pub fn new(handle: *mut c_void) -> Option<Self> {
        system::raw_handle(NonNull::new(handle)?).map(Self)
    }
}

impl HasWindowHandle for Parent {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: both plugin formats have the host keep its window until ours has closed.
        Ok(unsafe { WindowHandle::borrow_raw(self.0) })
    }
}

/// A key's codes on each system, which baseview does not pass on.
#[cfg(not(target_os = "macos"))]
fn hardware_codes(code: keyboard_types::Code) -> Option<keycode::KeyMap> {
    code.to_string().parse::<keycode::KeyMappingCode>().ok().map(Into::into)
}

/// Waits for the window's thread when dropped.
///
/// On X11 baseview gives each window a thread, and closing the window does not always wait for it. A
/// host may unload the library as soon as that call has returned, and the thread would then crash.
pub struct ThreadJoiner(Receiver<()>);

/// The other half, which the window's thread keeps.
pub struct ThreadToken(#[expect(dead_code, reason = "only its drop matters")] Sender<()>);

impl ThreadJoiner {
    /// A thread that is stuck must not hang the host too.
    const TIMEOUT: Duration = Duration::from_secs(5);

    pub fn new() -> (Self, ThreadToken) {
        let (sender, receiver) = channel();
        (Self(receiver), ThreadToken(sender))
    }
}

impl Drop for ThreadJoiner {
    fn drop(&mut self) {
        let _ = self.0.recv_timeout(Self::TIMEOUT);
    }
}

impl ThreadToken {
    /// Where windows run on the main thread, there is nothing to wait for.
    pub fn keep_until_thread_ends(self) {
        thread_local!(static KEPT: Cell<Option<ThreadToken>> = const { Cell::new(None) });
        if cfg!(target_os = "linux") {
            KEPT.set(Some(self));
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use super::*;

    #[test]
    fn the_joiner_outlasts_all_that_the_thread_does() {
        let ((joiner, token), done) = (ThreadJoiner::new(), Arc::new(AtomicBool::new(false)));
        let flag = done.clone();
        std::thread::spawn(move || {
            token.keep_until_thread_ends();
            std::thread::sleep(Duration::from_millis(50));
            flag.store(true, SeqCst);
        });
        drop(joiner);
        assert!(done.load(SeqCst));
    }
}
