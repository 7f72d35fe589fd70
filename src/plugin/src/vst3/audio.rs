//! VST3's audio processing: layouts, buffers and the transport.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use sough_synth::{Error, Transport};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;

use super::events::{self, Automation, Outputs};
use super::{Plugin, answer, guard, midi, put};
use crate::buffers::Channels;
use crate::processor::Buffers;
use crate::{Instance, Layout, Processor};

pub const AUDIO: MediaType = MediaTypes_::kAudio as MediaType;
const FLOATS: i32 = SymbolicSampleSizes_::kSample32 as i32;
const OFFLINE: i32 = ProcessModes_::kOffline as i32;

pub struct AudioThread {
    pub processor: Processor,
    automation: Automation,
}

impl AudioThread {
    pub fn new(instance: &Arc<Instance>, sample_rate: f32) -> Result<Self, Error> {
        let automation = Automation::new(instance.parameters.all().len() + midi::COUNT);
        Ok(Self { processor: Processor::new(instance, sample_rate)?, automation })
    }
}

impl IAudioProcessorTrait for Plugin {
    unsafe fn setBusArrangements(
        &self,
        inputs: *mut SpeakerArrangement,
        input_buses: i32,
        outputs: *mut SpeakerArrangement,
        output_buses: i32,
    ) -> tresult {
        let channels = |first: *mut SpeakerArrangement, buses, index| {
            let is_given = !first.is_null() && buses > index as i32;
            is_given.then(|| unsafe { first.add(index).read() }.count_ones() as usize)
        };
        let asked = Layout {
            inputs: channels(inputs, input_buses, 0).unwrap_or(0),
            sidechain: channels(inputs, input_buses, 1).unwrap_or(0),
            outputs: channels(outputs, output_buses, 0).unwrap_or(0),
        };
        // The host is to get the nearest layout, even if it is told that its own was refused.
        let has_input = self.instance.variant.has_input();
        let nearest = Layout {
            inputs: if has_input { asked.inputs.clamp(1, 2) } else { 0 },
            sidechain: if !has_input {
                0
            } else if asked.sidechain == 1 {
                1
            } else {
                2
            },
            outputs: if asked.outputs == 1 { 1 } else { 2 },
        };
        *self.instance.layout.lock() = nearest;
        // A host with no use for the sidechain leaves it out, or empty.
        let is_granted = asked == nearest || asked == Layout { sidechain: 0, ..nearest };
        answer(is_granted && input_buses <= nearest.input_buses() as i32 && output_buses == 1)
    }

    unsafe fn getBusArrangement(
        &self,
        way: BusDirection,
        index: i32,
        speakers: *mut SpeakerArrangement,
    ) -> tresult {
        guard(|| {
            let is_mono = self.bus(AUDIO, way, index)?.1 == 1;
            unsafe { put(speakers, if is_mono { SpeakerArr::kMono } else { SpeakerArr::kStereo }) }
        })
    }

    unsafe fn canProcessSampleSize(&self, size: i32) -> tresult {
        answer(size == FLOATS)
    }

    unsafe fn getLatencySamples(&self) -> u32 {
        0
    }

    unsafe fn setupProcessing(&self, setup: *mut ProcessSetup) -> tresult {
        guard(|| {
            let setup = unsafe { setup.as_ref() }.filter(|it| it.symbolicSampleSize == FLOATS)?;
            self.sample_rate.store(setup.sampleRate as f32, Relaxed);
            self.is_offline.store(setup.processMode == OFFLINE, Relaxed);
            Some(())
        })
    }

    unsafe fn setProcessing(&self, is_on: TBool) -> tresult {
        self.is_processing.store(is_on != 0, Relaxed);
        guard(|| {
            if let Some(Some(audio)) = self.audio.try_lock().as_deref_mut().filter(|_| is_on != 0) {
                audio.processor.reset();
                self.controllers.reset();
            }
            Some(())
        })
    }

    unsafe fn process(&self, data: *mut ProcessData) -> tresult {
        guard(|| unsafe {
            let data = data.as_ref()?;
            let frames = if data.symbolicSampleSize == FLOATS { data.numSamples.max(0) } else { 0 };
            let frames = frames as usize;
            if let Some(output) = data.outputs.as_mut().filter(|_| data.numOutputs > 0) {
                output.silenceFlags = 0;
            }
            let mut buffers = Buffers {
                inputs: channels(data.inputs, data.numInputs, 0, frames),
                sidechain: channels(data.inputs, data.numInputs, 1, frames),
                outputs: channels(data.outputs, data.numOutputs, 0, frames),
                frames,
                is_offline: data.processMode == OFFLINE || self.is_offline.load(Relaxed),
            };
            // Only a host that activates the plugin while it processes finds this taken.
            let mut audio = self.audio.try_lock();
            let Some(Some(AudioThread { processor, automation })) = audio.as_deref_mut() else {
                buffers.outputs.clear_from(0);
                return Some(());
            };
            processor.process(buffers, &mut Outputs::of(data), |block| {
                if block
                    .set_transport(data.processContext.as_ref().map(transport).unwrap_or_default())
                {
                    self.controllers.reset();
                }
                events::deliver(self, data, automation, block);
            });
            Some(())
        })
    }

    /// Drones and modulators go on through silence, so the host must never put the plugin to sleep.
    unsafe fn getTailSamples(&self) -> u32 {
        kInfiniteTail
    }
}

impl IProcessContextRequirementsTrait for Plugin {
    unsafe fn getProcessContextRequirements(&self) -> u32 {
        use IProcessContextRequirements_::Flags_::*;
        (kNeedTransportState | kNeedProjectTimeMusic | kNeedTempo) as u32
    }
}

/// Those of one bus.
unsafe fn channels<'a>(
    buses: *const AudioBusBuffers,
    count: i32,
    index: usize,
    frames: usize,
) -> Channels<'a> {
    let is_given = !buses.is_null() && count > index as i32 && frames > 0;
    let bus = is_given.then(|| unsafe { &*buses.add(index) });
    bus.map_or(Channels::NONE, |bus| unsafe {
        Channels::new(bus.__field0.channelBuffers32, bus.numChannels.max(0) as usize, frames)
    })
}

fn transport(host: &ProcessContext) -> Transport {
    use ProcessContext_::StatesAndFlags_::*;
    let has = |flag| host.state & flag as u32 != 0;
    Transport {
        playing: has(kPlaying),
        frame: Some(host.projectTimeSamples),
        beats: has(kProjectTimeMusicValid).then_some(host.projectTimeMusic),
        bpm: has(kTempoValid).then_some(host.tempo),
    }
}
