//! The objects that the test's VST3 host lends to a plugin.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::io::{Cursor, Read};
use std::ptr::null_mut;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use vst3::Steinberg::Linux::*;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComRef, ComWrapper};

use super::pointer;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Begin(ParamID),
    Perform(ParamID),
    End(ParamID),
    Restart(i32),
    Resize([i32; 2]),
}

/// The plugin's handler, and its window's frame and run loop.
#[derive(Default)]
pub struct Handler {
    calls: Mutex<Vec<(Call, ThreadId)>>,
    watched: Cell<Option<(*mut IEventHandler, FileDescriptor)>>,
}

impl Class for Handler {
    type Interfaces = (IComponentHandler, IPlugFrame, IRunLoop);
}

impl Handler {
    fn record(&self, call: Call) -> tresult {
        self.calls.lock().unwrap().push((call, thread::current().id()));
        kResultOk
    }

    /// Runs the loop once, and returns all calls so far. Each must have come on this thread.
    pub fn poll(&self) -> Vec<Call> {
        if let Some((listener, descriptor)) = self.watched.get() {
            unsafe { ComRef::from_raw(listener).unwrap().onFDIsSet(descriptor) };
        }
        let calls = self.calls.lock().unwrap();
        assert!(calls.iter().all(|(_, thread)| *thread == thread::current().id()), "{calls:?}");
        calls.iter().map(|(call, _)| *call).collect()
    }
}

impl IComponentHandlerTrait for Handler {
    unsafe fn beginEdit(&self, id: ParamID) -> tresult {
        self.record(Call::Begin(id))
    }
    unsafe fn performEdit(&self, id: ParamID, _: f64) -> tresult {
        self.record(Call::Perform(id))
    }
    unsafe fn endEdit(&self, id: ParamID) -> tresult {
        self.record(Call::End(id))
    }
    unsafe fn restartComponent(&self, flags: i32) -> tresult {
        self.record(Call::Restart(flags))
    }
}

impl IPlugFrameTrait for Handler {
    unsafe fn resizeView(&self, view: *mut IPlugView, rect: *mut ViewRect) -> tresult {
        unsafe {
            self.record(Call::Resize([(*rect).right, (*rect).bottom]));
            ComRef::from_raw(view).unwrap().onSize(rect)
        }
    }
}

impl IRunLoopTrait for Handler {
    unsafe fn registerEventHandler(&self, to: *mut IEventHandler, on: FileDescriptor) -> tresult {
        self.watched.set(Some((to, on)));
        kResultOk
    }
    unsafe fn unregisterEventHandler(&self, _: *mut IEventHandler) -> tresult {
        self.watched.set(None);
        kResultOk
    }
    unsafe fn registerTimer(&self, _: *mut ITimerHandler, _: TimerInterval) -> tresult {
        kNotImplemented
    }
    unsafe fn unregisterTimer(&self, _: *mut ITimerHandler) -> tresult {
        kNotImplemented
    }
}

pub struct Events(pub Vec<Event>);

impl Class for Events {
    type Interfaces = (IEventList,);
}

impl IEventListTrait for Events {
    unsafe fn getEventCount(&self) -> i32 {
        self.0.len() as i32
    }
    unsafe fn getEvent(&self, index: i32, event: *mut Event) -> tresult {
        unsafe { *event = self.0[index as usize] };
        kResultOk
    }
    unsafe fn addEvent(&self, _: *mut Event) -> tresult {
        kNotImplemented
    }
}

pub struct Queue {
    pub id: ParamID,
    pub points: Vec<(i32, f64)>,
}

impl Class for Queue {
    type Interfaces = (IParamValueQueue,);
}

impl IParamValueQueueTrait for Queue {
    unsafe fn getParameterId(&self) -> ParamID {
        self.id
    }
    unsafe fn getPointCount(&self) -> i32 {
        self.points.len() as i32
    }
    unsafe fn getPoint(&self, index: i32, frame: *mut i32, value: *mut f64) -> tresult {
        unsafe { (*frame, *value) = self.points[index as usize] };
        kResultOk
    }
    unsafe fn addPoint(&self, _: i32, _: f64, _: *mut i32) -> tresult {
        kNotImplemented
    }
}

pub struct Queues(pub Vec<ComWrapper<Queue>>);

impl Class for Queues {
    type Interfaces = (IParameterChanges,);
}

impl IParameterChangesTrait for Queues {
    unsafe fn getParameterCount(&self) -> i32 {
        self.0.len() as i32
    }
    unsafe fn getParameterData(&self, index: i32) -> *mut IParamValueQueue {
        pointer(&self.0[index as usize])
    }
    unsafe fn addParameterData(&self, _: *const ParamID, _: *mut i32) -> *mut IParamValueQueue {
        null_mut()
    }
}

/// It can only be read, and gives few bytes at a time.
pub struct Stream(RefCell<Cursor<Vec<u8>>>);

impl Stream {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Cursor::new(bytes).into())
    }
}

impl Class for Stream {
    type Interfaces = (IBStream,);
}

impl IBStreamTrait for Stream {
    unsafe fn read(&self, buffer: *mut c_void, room: i32, count: *mut i32) -> tresult {
        unsafe {
            let buffer = std::slice::from_raw_parts_mut(buffer.cast(), room.min(19) as usize);
            *count = self.0.borrow_mut().read(buffer).unwrap() as i32;
        }
        kResultOk
    }
    unsafe fn write(&self, _: *mut c_void, _: i32, _: *mut i32) -> tresult {
        kNotImplemented
    }
    unsafe fn seek(&self, _: i64, _: i32, _: *mut i64) -> tresult {
        kNotImplemented
    }
    unsafe fn tell(&self, _: *mut i64) -> tresult {
        kNotImplemented
    }
}
