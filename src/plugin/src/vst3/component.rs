//! A VST3 plugin's life, buses and state.

use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::Relaxed;

use sough_synth::Error;
use vst3::ComRef;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;

use super::audio::{AUDIO, AudioThread};
use super::text::wide;
use super::{Plugin, guard, put};
use crate::state;

const INPUT: BusDirection = BusDirections_::kInput as BusDirection;

impl Plugin {
    /// The name and the channels of a bus. Any but the first of its kind is a sidechain.
    pub(super) fn bus(
        &self,
        media: MediaType,
        way: BusDirection,
        index: i32,
    ) -> Option<(&str, usize)> {
        let layout = *self.instance.layout.lock();
        match (media, way, index) {
            (AUDIO, INPUT, 0) => {
                self.instance.variant.has_input().then_some(("Input", layout.inputs))
            }
            (AUDIO, INPUT, 1) => {
                self.instance.variant.has_input().then_some(("Sidechain", layout.sidechain))
            }
            (AUDIO, _, 0) => Some(("Output", layout.outputs)),
            (_, INPUT, 0) => Some(("Note Input", 16)),
            (_, _, 0) => Some(("Note Output", 16)),
            _ => None,
        }
    }

    /// Hosts expect activation to succeed at any rate, so at one that is out of range the plugin is silent and says why.
    fn activate(&self) {
        let (mut audio, sample_rate) = (self.audio.lock(), self.sample_rate.load(Relaxed));
        self.controllers.reset();
        if !audio.as_mut().is_some_and(|audio| audio.processor.restart(sample_rate)) {
            let notify = |error: &Error| {
                *self.instance.shared.notice.lock() = Some(format!("Sough is silent: {error}"))
            };
            *audio = AudioThread::new(&self.instance, sample_rate).inspect_err(notify).ok();
        }
    }
}

impl IPluginBaseTrait for Plugin {
    unsafe fn initialize(&self, context: *mut FUnknown) -> tresult {
        guard(|| {
            unsafe { ComRef::from_raw(context) }
                .inspect(|context| self.notifier.identify_host(*context));
            Some(())
        })
    }

    unsafe fn terminate(&self) -> tresult {
        guard(|| {
            self.notifier.set_handler(None);
            Some(())
        })
    }
}

impl IComponentTrait for Plugin {
    unsafe fn getControllerClassId(&self, _: *mut TUID) -> tresult {
        kNoInterface
    }

    unsafe fn setIoMode(&self, _: IoMode) -> tresult {
        kResultOk
    }

    unsafe fn getBusCount(&self, media: MediaType, way: BusDirection) -> i32 {
        (0..).take_while(|&index| self.bus(media, way, index).is_some()).count() as i32
    }

    unsafe fn getBusInfo(
        &self,
        media: MediaType,
        way: BusDirection,
        index: i32,
        info: *mut BusInfo,
    ) -> tresult {
        guard(|| {
            let (name, channels) = self.bus(media, way, index)?;
            let bus = BusInfo {
                mediaType: media,
                direction: way,
                channelCount: channels as i32,
                name: wide(name),
                busType: if index == 0 { BusTypes_::kMain } else { BusTypes_::kAux } as BusType,
                flags: if index == 0 { BusInfo_::BusFlags_::kDefaultActive as u32 } else { 0 },
            };
            unsafe { put(info, bus) }
        })
    }

    unsafe fn getRoutingInfo(&self, _: *mut RoutingInfo, _: *mut RoutingInfo) -> tresult {
        kNotImplemented
    }

    unsafe fn activateBus(
        &self,
        media: MediaType,
        way: BusDirection,
        index: i32,
        _: TBool,
    ) -> tresult {
        guard(|| self.bus(media, way, index).map(|_| ()))
    }

    unsafe fn setActive(&self, is_active: TBool) -> tresult {
        self.is_processing.store(false, Relaxed);
        guard(|| {
            if is_active != 0 {
                self.activate();
            }
            Some(())
        })
    }

    unsafe fn setState(&self, stream: *mut IBStream) -> tresult {
        guard(|| {
            let (stream, mut bytes) = (Stream(unsafe { ComRef::from_raw(stream) }?), Vec::new());
            stream.take(state::MAX_BYTES as u64).read_to_end(&mut bytes).ok()?;
            state::load(&self.instance, &bytes).then(|| self.notifier.announce_load())
        })
    }

    unsafe fn getState(&self, stream: *mut IBStream) -> tresult {
        guard(|| {
            let mut stream = Stream(unsafe { ComRef::from_raw(stream) }?);
            stream.write_all(&state::save(&self.instance).ok()?).ok()
        })
    }
}

/// Hosts differ in the result that they give at a stream's end, so only the count is trusted.
struct Stream<'a>(ComRef<'a, IBStream>);

impl Read for Stream<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut count = 0;
        unsafe { self.0.read(bytes.as_mut_ptr().cast(), bytes.len() as i32, &mut count) };
        Ok((count.max(0) as usize).min(bytes.len()))
    }
}

impl Write for Stream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut count = 0;
        unsafe { self.0.write(bytes.as_ptr().cast_mut().cast(), bytes.len() as i32, &mut count) };
        Ok((count.max(0) as usize).min(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
