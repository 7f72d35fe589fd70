//! macOS. It passes ignored keys on to the host by itself.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::ptr::{NonNull, from_ref};
use std::time::Duration;

use baseview::{HandlerError, WindowContext};
use keyboard_types::KeyboardEvent;
use objc2::rc::Retained;
use objc2::runtime::{AnyClass, AnyObject, Bool, ClassBuilder, Imp, NSObject, Sel};
use objc2::{ClassType, Encode, class, ffi, msg_send, sel};
use objc2_foundation::{NSPoint, NSString};
use raw_window_handle::{AppKitWindowHandle, HasWindowHandle, RawWindowHandle};

use super::Claim;

type Object = *mut AnyObject;

// From AppKit's `NSEvent.h`.
const KEY_DOWN: usize = 10;
const KEY_UP: usize = 11;
const COMMAND: usize = 1 << 20;
const IDLE_LINK_CLASS: &CStr = c"SoughIdleDisplayLink";
const TIMED_FRAME: Duration = Duration::from_millis(33);

thread_local! {
/// The view whose editor is waiting for keys. All of AppKit runs on one thread.
static CLAIM: Cell<Option<(Object, Claim)>> = const { Cell::new(None) };
}

/// What that view claims of the keys, if it has the focus in the window of `event`.
unsafe fn claim_on(event: Object) -> Option<(Object, Claim)> {
    let (view, claim) = CLAIM.get().filter(|_| !event.is_null())?;
    let (window, own): (Object, Object) =
        unsafe { (msg_send![event, window], msg_send![view, window]) };
    let focus: Object =
        if window.is_null() { window } else { unsafe { msg_send![window, firstResponder] } };
    (window == own && focus == view).then_some((view, claim))
}

/// Gives the key that the host is handling to an editor in which the user is typing. REAPER
/// would otherwise take it for a shortcut.
pub fn take_current_key() -> bool {
    // SAFETY: these are AppKit's own messages, and a view's claim ends with its handler.
    unsafe {
        let app: Object = msg_send![class!(NSApplication), sharedApplication];
        let event: Object = msg_send![app, currentEvent];
        let Some((view, Claim::Text)) = claim_on(event) else { return false };
        let kind: usize = msg_send![event, type];
        match kind {
            KEY_DOWN => msg_send![view, keyDown: event],
            KEY_UP => msg_send![view, keyUp: event],
            _ => return false,
        }
        true
    }
}

/// AppKit offers a key with Command to the views by this message, and then to the host's menu.
unsafe extern "C-unwind" fn perform_key_equivalent(this: Object, _: Sel, event: Object) -> Bool {
    unsafe {
        let Some((_, claim)) = claim_on(event).filter(|it| it.0 == this) else { return Bool::NO };
        let flags: usize = msg_send![event, modifierFlags];
        let key: Option<Retained<NSString>> = msg_send![event, charactersIgnoringModifiers];
        let shortcuts: &[&str] =
            if claim == Claim::Text { &["z", "y", "a", "c", "v", "x"] } else { &["z", "y"] };
        let is_ours = flags & COMMAND != 0
            && key.is_some_and(|key| shortcuts.contains(&key.to_string().to_lowercase().as_str()));
        if is_ours {
            let () = msg_send![this, keyDown: event];
        }
        is_ours.into()
    }
}

/// baseview takes a display link from the view, which has none before macOS 14. It gets an object that
/// does nothing, and a timer draws the frames.
unsafe extern "C-unwind" fn idle_display_link(_: Object, _: Sel, _: Object, _: Sel) -> Object {
    extern "C-unwind" fn add(_: Object, _: Sel, _: Object, _: Object) {}
    extern "C-unwind" fn pause(_: Object, _: Sel, _: Bool) {}
    extern "C-unwind" fn invalidate(_: Object, _: Sel) {}
    // Another copy of the library may have made the class already.
    if let Some(mut class) = ClassBuilder::new(IDLE_LINK_CLASS, NSObject::class()) {
        unsafe {
            class.add_method(sel!(addToRunLoop:forMode:), add as extern "C-unwind" fn(_, _, _, _));
            class.add_method(sel!(setPaused:), pause as extern "C-unwind" fn(_, _, _));
            class.add_method(sel!(invalidate), invalidate as extern "C-unwind" fn(_, _));
        }
        class.register();
    }
    let new = |class: &AnyClass| {
        Retained::<AnyObject>::autorelease_return(unsafe { msg_send![class, new] })
    };
    AnyClass::get(IDLE_LINK_CLASS).map_or(std::ptr::null_mut(), new)
}

/// baseview makes a class for each view, so this changes no other. `types` is the method's encoding.
unsafe fn add_method(view: Object, name: Sel, method: *const (), types: &str) {
    unsafe {
        let (class, method) =
            (from_ref((*view).class()).cast_mut(), transmute::<*const (), Imp>(method));
        ffi::class_addMethod(class, name, method, format!("{types}\0").as_ptr().cast());
    }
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
        let view: Object = handle.ns_view.as_ptr().cast();
        // SAFETY: each method has the signature of its encoding. baseview asks for the link only after this.
        unsafe {
            add_method(
                view,
                sel!(performKeyEquivalent:),
                perform_key_equivalent as _,
                &format!("{}@:@", Bool::ENCODING),
            );
            if !objc2::available!(macos = 14.0) {
                add_method(
                    view,
                    sel!(displayLinkWithTarget:selector:),
                    idle_display_link as _,
                    "@@:@:",
                );
            }
        }
        Ok(Self { context: context.clone(), view })
    }

    /// How often a timer must draw, where there is no display link.
    pub fn frame_interval(&self) -> Option<Duration> {
        (!objc2::available!(macos = 14.0)).then_some(TIMED_FRAME)
    }

    /// In pixels. baseview gives no position with a click, and an inactive window gets no moves before one.
    pub fn pointer_position(&self) -> Option<[f64; 2]> {
        // SAFETY: the view outlives its handler, and these messages are AppKit's own.
        let point: NSPoint = unsafe {
            let window = NonNull::new(msg_send![self.view, window])?;
            let window: &AnyObject = window.as_ref();
            let in_window: NSPoint = msg_send![window, mouseLocationOutsideOfEventStream];
            msg_send![self.view, convertPoint: in_window, fromView: std::ptr::null::<AnyObject>()]
        };
        Some([point.x, point.y].map(|length| length * self.context.scale_factor()))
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

    pub fn claim_keys(&self, claim: Claim) {
        if claim == Claim::None {
            return CLAIM.set(CLAIM.get().filter(|it| it.0 != self.view));
        }
        CLAIM.set(Some((self.view, claim)));
        if !self.context.has_focus() {
            let _ = self.context.focus();
        }
    }

    pub fn correct_key(&self, _: &mut KeyboardEvent) {}

    pub fn forward_key(&self, _: &KeyboardEvent) -> Option<()> {
        None
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        self.claim_keys(Claim::None);
    }
}
