//! Tells a VST3 host of gestures and of loaded state. The format allows that only on its main thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ThreadId};

use parking_lot::Mutex;
use vst3::Steinberg::FUnknown;
use vst3::Steinberg::Vst::RestartFlags_::{kParamTitlesChanged, kParamValuesChanged};
use vst3::Steinberg::Vst::*;
use vst3::{ComPtr, ComRef};

use super::text;
use crate::instance::Outbox;
use crate::{Edit, Instance};

/// The names of hosts that are built from Ardour's source.
const ARDOUR_FAMILY: [&str; 3] = ["Ardour", "Mixbus", "LiveTrax"];

pub struct Notifier {
    instance: Arc<Instance>,
    /// With the thread that set it, which is the host's main one.
    handler: Mutex<Option<(ComPtr<IComponentHandler>, ThreadId)>>,
    has_loaded: AtomicBool,
    is_ardour: AtomicBool,
}

impl Notifier {
    pub fn new(instance: Arc<Instance>) -> Self {
        Self {
            instance,
            handler: Mutex::default(),
            has_loaded: false.into(),
            is_ardour: false.into(),
        }
    }

    pub fn identify_host(&self, context: ComRef<FUnknown>) {
        let mut name = [0; 128];
        context.cast::<IHostApplication>().map(|host| unsafe { host.getName(&mut name) });
        let name = unsafe { text::read(name.as_ptr()) }.unwrap_or_default();
        self.is_ardour.store(ARDOUR_FAMILY.iter().any(|it| name.contains(it)), Relaxed);
    }

    pub fn is_ardour(&self) -> bool {
        self.is_ardour.load(Relaxed)
    }

    pub fn set_handler(&self, handler: Option<ComPtr<IComponentHandler>>) {
        *self.handler.lock() = handler.map(|handler| (handler, thread::current().id()));
    }

    /// Has the host read the parameters anew, now if this is its main thread and otherwise later.
    pub fn announce_load(&self) {
        // Ardour rereads them by itself. If asked to, version 7.3 waits for a lock that it is holding.
        self.has_loaded.store(!self.is_ardour(), Relaxed);
        self.flush_if_on_main_thread();
    }

    /// For calls that some hosts make from a thread that loads projects.
    pub fn flush_if_on_main_thread(&self) {
        let main = self.handler.lock().as_ref().map(|(_, thread)| *thread);
        if main.is_none_or(|main| main == thread::current().id()) {
            self.flush();
        }
    }

    /// Tells the host all that has piled up. Call it on the main thread, with no lock held.
    pub fn flush(&self) {
        let Outbox { edits, is_dirty, has_moved } =
            std::mem::take(&mut *self.instance.outbox.lock());
        let mut flags =
            if self.has_loaded.swap(false, Relaxed) || has_moved { kParamValuesChanged } else { 0 };
        flags |= if self.instance.update_titles() { kParamTitlesChanged } else { 0 };
        let Some((handler, _)) = self.handler.lock().clone() else { return };
        for (id, edit) in edits {
            let Some(parameter) = self.instance.parameters.find(id) else { continue };
            unsafe {
                match edit {
                    Edit::Begin => handler.beginEdit(id),
                    Edit::Set(at) => handler.performEdit(id, parameter.normalized(at)),
                    Edit::End => handler.endEdit(id),
                }
            };
        }
        if let Some(handler) = handler.cast::<IComponentHandler2>().filter(|_| is_dirty) {
            unsafe { handler.setDirty(1) };
        }
        if flags != 0 {
            unsafe { handler.restartComponent(flags) };
        }
    }
}
