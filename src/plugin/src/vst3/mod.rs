//! The VST3 format, on the `vst3` crate's bindings. One object is both the processor and the
//! controller.
//!
//! # Safety
//!
//! Every `unsafe fn` here is called by the host, which vouches for its pointers for the length of the
//! call. Each is still checked for null, and [`guard`] keeps any panic from the host.

#![allow(unsafe_code, non_snake_case, non_upper_case_globals)]
// The bindings' constants are signed on Windows and unsigned elsewhere.
#![allow(clippy::unnecessary_cast)]

mod audio;
mod component;
mod controller;
mod events;
mod expressions;
mod factory;
mod midi;
mod notifier;
mod text;
mod units;
mod view;
mod wakeup;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use atomic_float::AtomicF32;
use parking_lot::Mutex;
use vst3::Class;
use vst3::Steinberg::Vst::{
    IAudioProcessor, IComponent, IEditController, IMidiMapping, INoteExpressionController,
    IProcessContextRequirements, IUnitInfo,
};
use vst3::Steinberg::{kInvalidArgument, kResultFalse, kResultOk, tresult};

use super::{Instance, Variant};
use sough_editor::catch;

struct Plugin {
    instance: Arc<Instance>,
    notifier: Arc<notifier::Notifier>,
    controllers: midi::Controllers,
    /// The groups of parameters. A group's unit ID is its place here, and the first is the root.
    groups: Vec<String>,
    sample_rate: AtomicF32,
    /// Whether the host has set processing up for a bounce.
    is_offline: AtomicBool,
    is_processing: AtomicBool,
    /// Kept while inactive, since hosts deactivate a plugin just to reset it, even on the audio thread.
    audio: Mutex<Option<audio::AudioThread>>,
}

impl Class for Plugin {
    type Interfaces = (
        IComponent,
        IAudioProcessor,
        IProcessContextRequirements,
        IEditController,
        IMidiMapping,
        INoteExpressionController,
        IUnitInfo,
    );
}

impl Plugin {
    fn new(variant: Variant) -> Self {
        let instance = Instance::new(variant);
        Self {
            notifier: Arc::new(notifier::Notifier::new(instance.clone())),
            controllers: midi::Controllers::default(),
            groups: units::groups(&instance.parameters),
            sample_rate: AtomicF32::new(48_000.0),
            is_offline: false.into(),
            is_processing: false.into(),
            audio: Mutex::default(),
            instance,
        }
    }
}

/// Runs a call of the host's, in which `None` means that an argument was not valid.
fn guard(call: impl FnOnce() -> Option<()>) -> tresult {
    catch(call).flatten().map_or(kInvalidArgument, |()| kResultOk)
}

fn answer(yes: bool) -> tresult {
    if yes { kResultOk } else { kResultFalse }
}

/// Writes a result where the host has asked for it.
unsafe fn put<T>(place: *mut T, value: T) -> Option<()> {
    (!place.is_null()).then(|| unsafe { place.write_unaligned(value) })
}
