//! Linux. Any request here may fail, since a host can destroy its window at any time.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::time::{Duration, Instant};

use baseview::{HandlerError, PlatformHandle, WindowContext};
use keyboard_types::{Code, Key, KeyState, KeyboardEvent, Location, Modifiers};
use raw_window_handle::{
    HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle, XcbWindowHandle,
};
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, ConnectionExt as _, EventMask, KeyButMask};
use x11rb::xcb_ffi::XCBConnection;
use xkeysym::Keysym;

use super::frame_clock::FrameClock;
use super::{Claim, hardware_codes};

const KEYBOARD: xkb::DeviceSpec = 0x100;
/// Longer than a host takes to hand a key back, and shorter than a finger takes to strike twice.
const ECHO_TIME: Duration = Duration::from_millis(120);

/// Keys reach the window from the system, once it has the focus.
pub fn take_current_key() -> bool {
    false
}

/// baseview reads `Xft.dpi` only as it makes a window, when the host's frame already has its size.
pub fn system_scale() -> f32 {
    let dpi = || {
        let resources = x11rb::resource_manager::new_from_default(&x11rb::connect(None).ok()?.0);
        resources.ok()?.get_value::<f32>("Xft.dpi", "").ok()?
    };
    dpi().filter(|dpi| (24.0..=1536.0).contains(dpi)).map_or(1.0, |dpi| dpi / 96.0)
}

pub fn raw_handle(handle: NonNull<c_void>) -> Option<RawWindowHandle> {
    Some(XcbWindowHandle::new((handle.addr().get() as u32).try_into().ok()?).into())
}

pub struct Native {
    /// baseview's own connection, which the handle keeps open.
    x: XCBConnection,
    _handle: PlatformHandle,
    window: xproto::Window,
    clock: FrameClock,
    /// The window that the focus was taken from.
    previous_focus: Cell<Option<xproto::Window>>,
    /// The keys that were sent to the host lately.
    forwarded: RefCell<Vec<((Code, KeyState), Instant)>>,
}

impl Native {
    /// See [`FrameClock`].
    pub const DRAWS_WHEN_ASKED: bool = false;

    pub fn new(context: &WindowContext) -> Result<Self, HandlerError> {
        let handle = context.platform_handle();
        let (RawDisplayHandle::Xcb(display), RawWindowHandle::Xcb(window)) =
            (handle.display_handle()?.as_raw(), handle.window_handle()?.as_raw())
        else {
            return Err(HandlerError::from_boxed("the window is not one of X11".into()));
        };
        let raw = display.connection.map_or(std::ptr::null_mut(), NonNull::as_ptr);
        // SAFETY: the handle keeps the connection open, and this wrapper will not close it.
        let x = unsafe { XCBConnection::from_raw_xcb_connection(raw, false) }?;
        // Otherwise a held key repeats as releases and presses, and would strike its note each time.
        let (repeat, none) = (xkb::PerClientFlag::DETECTABLE_AUTO_REPEAT, xkb::BoolCtrl::default());
        drop(x.xkb_use_extension(1, 0));
        drop(x.xkb_per_client_flags(KEYBOARD, repeat, repeat, none, none, none));
        let (window, clock) = (window.window.get(), FrameClock::new(context.waker())?);
        Ok(Self {
            x,
            _handle: handle,
            window,
            clock,
            previous_focus: Cell::default(),
            forwarded: RefCell::default(),
        })
    }

    pub fn schedule_frame(&self, delay: Duration) {
        self.clock.schedule(delay);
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
        self.clock.take_due()
    }

    /// Ardour closes an editor by hiding its own window, of which ours hears nothing. When it is shown
    /// again, ours is exposed, and that starts the frames anew.
    pub fn is_visible(&self) -> bool {
        let attributes =
            self.x.get_window_attributes(self.window).ok().and_then(|it| it.reply().ok());
        attributes.is_some_and(|it| it.map_state == xproto::MapState::VIEWABLE)
    }

    pub fn has_lost_mouse(&self) -> bool {
        false
    }

    /// Takes the keyboard's focus from the host, or gives it back. baseview can only take it.
    pub fn claim_keys(&self, claim: Claim) {
        let hold = claim != Claim::None;
        if !hold && self.previous_focus.get().is_none() {
            return;
        }
        let Some(now) = self.x.get_input_focus().ok().and_then(|it| it.reply().ok()) else {
            return;
        };
        let next = match (hold, now.focus == self.window) {
            (true, true) => None,
            (true, false) => {
                self.previous_focus.set(Some(now.focus));
                Some(self.window)
            }
            (false, has_focus) => self.previous_focus.take().filter(|_| has_focus),
        };
        if let Some(next) = next {
            let request =
                self.x.set_input_focus(xproto::InputFocus::PARENT, next, x11rb::CURRENT_TIME);
            request.map(|request| request.ignore_error()).ok();
        }
    }

    /// While Ctrl is down, baseview gives each key the letter of a US keyboard. And it tracks Shift and
    /// Ctrl by the keys that it sees, so a release that went to the host leaves it typing capitals or control
    /// characters. The event's own modifiers are right.
    pub fn correct_key(&self, event: &mut KeyboardEvent) {
        let Some(characters @ [plain, _]) = self.characters(event) else { return };
        let (held, given) = (event.modifiers, event.key.to_string());
        if held.ctrl() {
            event.key = Key::Character(plain.into());
        } else if given.contains(char::is_control)
            || characters.iter().any(|it| given.chars().eq([*it]))
        {
            let is_locked = held.contains(Modifiers::CAPS_LOCK) && plain.is_alphabetic();
            event.key = Key::Character(characters[usize::from(held.shift() != is_locked)].into());
        }
    }

    /// What a key of the main block types in the present layout, without and with Shift.
    fn characters(&self, event: &KeyboardEvent) -> Option<[char; 2]> {
        let is_typing =
            matches!(event.key, Key::Character(_)) && event.location == Location::Standard;
        let keycode = hardware_codes(event.code).filter(|_| is_typing)?.xkb.try_into().ok()?;
        let symbols = self.x.get_keyboard_mapping(keycode, 1).ok()?.reply().ok()?.keysyms;
        let layout = u8::from(self.x.xkb_get_state(KEYBOARD).ok()?.reply().ok()?.group);
        // The list starts with the plain and the shifted symbol of each of the first two layouts.
        let first = 2 * usize::from(layout == 1);
        let character = |index: usize| Keysym::new(*symbols.get(index)?).key_char();
        Some([character(first)?, character(first + 1)?])
    }

    /// Whether the host has just handed this key back, as GTK does with any that it has no use for.
    fn is_echo(&self, event: &KeyboardEvent) -> bool {
        let (mut forwarded, stroke) = (self.forwarded.borrow_mut(), (event.code, event.state));
        forwarded.retain(|(_, time)| time.elapsed() < ECHO_TIME);
        let sent = forwarded.iter().position(|(other, _)| *other == stroke);
        match sent {
            Some(index) => _ = forwarded.remove(index),
            None => forwarded.push((stroke, Instant::now())),
        }
        sent.is_some()
    }

    /// Sends a key on to the host's window. baseview drops the ones that are ignored.
    pub fn forward_key(&self, event: &KeyboardEvent) -> Option<()> {
        if self.is_echo(event) {
            return None;
        }
        let tree = self.x.query_tree(self.window).ok()?.reply().ok()?;
        let (response_type, mask) = match event.state {
            KeyState::Down => (xproto::KEY_PRESS_EVENT, EventMask::KEY_PRESS),
            KeyState::Up => (xproto::KEY_RELEASE_EVENT, EventMask::KEY_RELEASE),
        };
        let mut state = KeyButMask::default();
        for (modifier, bit) in [
            (Modifiers::SHIFT, KeyButMask::SHIFT),
            (Modifiers::CAPS_LOCK, KeyButMask::LOCK),
            (Modifiers::CONTROL, KeyButMask::CONTROL),
            (Modifiers::ALT, KeyButMask::MOD1),
            (Modifiers::NUM_LOCK, KeyButMask::MOD2),
            (Modifiers::META, KeyButMask::MOD4),
        ] {
            if event.modifiers.contains(modifier) {
                state |= bit;
            }
        }
        let key = xproto::KeyPressEvent {
            response_type,
            detail: hardware_codes(event.code)?.xkb.try_into().ok()?,
            root: tree.root,
            event: tree.parent,
            state,
            same_screen: true,
            ..Default::default()
        };
        self.x.send_event(true, tree.parent, mask, key).ok()?.ignore_error();
        self.x.flush().ok()
    }
}
