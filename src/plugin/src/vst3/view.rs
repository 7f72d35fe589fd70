//! The editor in a VST3 host's window. The host calls all of this on its main thread.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;

use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComRef, ComWrapper};

use super::notifier::Notifier;
use super::wakeup::Wakeup;
use super::{answer, guard, put};
use crate::{Instance, View};
use sough_editor::catch;
use sough_editor::window::{self, Size};

const PLATFORM: &CStr = if cfg!(windows) {
    c"HWND"
} else if cfg!(target_os = "macos") {
    c"NSView"
} else {
    c"X11EmbedWindowID"
};

struct PlugView {
    link: Rc<HostLink>,
    wakeup: RefCell<Option<Wakeup>>,
    /// Ardour takes the first size that it reads after `attached` as the window's smallest.
    is_asked_for_minimum: Cell<bool>,
}

/// What it takes to tell the host of the editor's wishes.
struct HostLink {
    view: View,
    notifier: Arc<Notifier>,
    frame: RefCell<Option<ComPtr<IPlugFrame>>>,
    /// The host's pointer to the view.
    plug_view: Cell<*mut IPlugView>,
}

impl Class for PlugView {
    type Interfaces = (IPlugView, IPlugViewContentScaleSupport);
}

pub fn create(instance: &Arc<Instance>, notifier: &Arc<Notifier>) -> Option<ComPtr<IPlugView>> {
    let link = Rc::new(HostLink {
        view: View::new(instance),
        notifier: notifier.clone(),
        frame: RefCell::default(),
        plug_view: Cell::new(std::ptr::null_mut()),
    });
    let (wakeup, is_asked_for_minimum) = Default::default();
    let plug_view = ComWrapper::new(PlugView { link: link.clone(), wakeup, is_asked_for_minimum });
    plug_view.to_com_ptr::<IPlugView>().inspect(|it| link.plug_view.set(it.as_ptr()))
}

fn rectangle([width, height]: Size) -> ViewRect {
    ViewRect { left: 0, top: 0, right: width as i32, bottom: height as i32 }
}

fn size_of(rect: &ViewRect) -> Size {
    let lengths = [rect.right.saturating_sub(rect.left), rect.bottom.saturating_sub(rect.top)];
    lengths.map(|length| length.max(1) as u32)
}

impl HostLink {
    fn flush(&self) {
        self.notifier.flush();
        let Some(frame) = self.frame.borrow().clone() else { return };
        self.view.forward_resize(|size| unsafe {
            frame.resizeView(self.plug_view.get(), &mut rectangle(size)) == kResultOk
        });
    }
}

impl PlugView {
    fn close(&self) {
        self.link.view.close();
        drop(self.wakeup.take());
        // A gesture that was under way has just been ended.
        self.link.notifier.flush();
    }
}

impl Drop for PlugView {
    fn drop(&mut self) {
        catch(|| self.close());
    }
}

impl IPlugViewTrait for PlugView {
    unsafe fn isPlatformTypeSupported(&self, platform: FIDString) -> tresult {
        answer(!platform.is_null() && unsafe { CStr::from_ptr(platform) } == PLATFORM)
    }

    unsafe fn attached(&self, parent: *mut c_void, platform: FIDString) -> tresult {
        guard(|| {
            (unsafe { self.isPlatformTypeSupported(platform) } == kResultOk).then_some(())?;
            self.close();
            let (link, frame) = (self.link.clone(), self.link.frame.borrow().clone());
            let wakeup = Wakeup::new(frame, move || link.clone().flush());
            let trigger = wakeup.as_ref().map(Wakeup::trigger);
            self.wakeup.replace(wakeup);
            if cfg!(target_os = "linux") && self.link.notifier.is_ardour() {
                self.is_asked_for_minimum.set(true);
                // Its window has the editor's size, but its own toolbar takes a part of that.
                self.link.view.request_size(self.link.view.size());
            }
            let wake = move || trigger.iter().for_each(|trigger| trigger());
            self.link.view.open(parent, wake).then_some(())
        })
    }

    unsafe fn removed(&self) -> tresult {
        guard(|| {
            self.close();
            Some(())
        })
    }

    unsafe fn getSize(&self, rect: *mut ViewRect) -> tresult {
        guard(|| {
            let view = &self.link.view;
            let size =
                if self.is_asked_for_minimum.take() { view.smallest_size() } else { view.size() };
            unsafe { put(rect, rectangle(size)) }
        })
    }

    unsafe fn onSize(&self, rect: *mut ViewRect) -> tresult {
        guard(|| unsafe { rect.as_ref() }.map(|rect| self.link.view.set_size(size_of(rect))))
    }

    unsafe fn canResize(&self) -> tresult {
        kResultTrue
    }

    unsafe fn checkSizeConstraint(&self, rect: *mut ViewRect) -> tresult {
        guard(|| {
            let rect = unsafe { rect.as_mut() }?;
            let [width, height] = self.link.view.constrain(size_of(rect));
            (rect.right, rect.bottom) = (rect.left + width as i32, rect.top + height as i32);
            Some(())
        })
    }

    unsafe fn setFrame(&self, frame: *mut IPlugFrame) -> tresult {
        guard(|| {
            self.link.frame.replace(unsafe { ComRef::from_raw(frame) }.map(|it| it.to_com_ptr()));
            Some(())
        })
    }

    // The window gets the wheel and the focus from the system, and so it does keys, unless the host asks here first.
    unsafe fn onWheel(&self, _: f32) -> tresult {
        kResultFalse
    }

    unsafe fn onKeyDown(&self, _: char16, _: i16, _: i16) -> tresult {
        answer(catch(window::take_current_key) == Some(true))
    }

    unsafe fn onKeyUp(&self, _: char16, _: i16, _: i16) -> tresult {
        answer(catch(window::take_current_key) == Some(true))
    }

    unsafe fn onFocus(&self, _: TBool) -> tresult {
        kResultOk
    }
}

impl IPlugViewContentScaleSupportTrait for PlugView {
    unsafe fn setContentScaleFactor(&self, scale: f32) -> tresult {
        guard(|| self.link.view.set_scale(scale).then(|| self.link.flush()))
    }
}
