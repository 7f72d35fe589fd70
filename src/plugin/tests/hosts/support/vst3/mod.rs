//! A small VST3 host, for what pedalboard cannot send or see.

// SAFETY: every pointer is to this project's own plugin, or to a value that outlives the call.
#![allow(unsafe_code, non_snake_case, clippy::unnecessary_cast)]

mod callbacks;

use std::mem::zeroed;
use std::ptr::null_mut;
use std::sync::LazyLock;

use libloading::Library;
use serde_json::json;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{ComPtr, ComWrapper, Interface};

use super::{RATE, Stereo, library};
pub use callbacks::Call;
use callbacks::{Events, Handler, Queue, Queues, Stream};

static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new(library("vst3")) }.unwrap());

pub struct Vst3 {
    component: ComPtr<IComponent>,
    pub processor: ComPtr<IAudioProcessor>,
    pub controller: ComPtr<IEditController>,
    pub handler: ComWrapper<Handler>,
    /// What the sidechain carries in every frame, if it is connected.
    pub sidechain: Option<f32>,
    /// Both are delivered with the next block.
    events: Vec<Event>,
    changes: Vec<Queue>,
}

/// The interface `I` of one of the host's objects.
pub fn pointer<I: Interface, C: vst3::Class>(object: &ComWrapper<C>) -> *mut I {
    object.as_com_ref().unwrap().as_ptr()
}

impl Vst3 {
    pub fn playing(preset: &str) -> Self {
        let this = Self::new(0);
        this.load_preset(preset);
        this
    }

    pub fn effect() -> Self {
        Self::new(1)
    }

    fn new(class: i32) -> Self {
        unsafe {
            let entry =
                LIBRARY.get::<extern "system" fn() -> *mut IPluginFactory>(b"GetPluginFactory");
            let factory = ComPtr::from_raw(entry.unwrap()()).unwrap();
            let (mut info, mut object) = (zeroed(), null_mut());
            factory.getClassInfo(class, &mut info);
            factory.createInstance(info.cid.as_ptr(), IComponent_iid.as_ptr(), &mut object);
            let component = ComPtr::<IComponent>::from_raw(object.cast()).unwrap();
            component.initialize(null_mut());
            let this = Self {
                processor: component.cast().unwrap(),
                controller: component.cast().unwrap(),
                component,
                handler: ComWrapper::new(Handler::default()),
                sidechain: None,
                events: Vec::new(),
                changes: Vec::new(),
            };
            this.controller.setComponentHandler(pointer(&this.handler));
            this
        }
    }

    pub fn load_preset(&self, preset: &str) {
        let state = json!({ "params": {}, "fields": { "preset": preset } }).to_string();
        self.load(state.as_bytes());
    }

    pub fn load(&self, state: &[u8]) {
        let stream = ComWrapper::new(Stream::new(state.to_vec()));
        assert_eq!(unsafe { self.component.setState(pointer(&stream)) }, kResultOk);
    }

    pub fn parameters(&self) -> Vec<ParameterInfo> {
        let describe = |index| unsafe {
            let mut info = zeroed();
            assert_eq!(self.controller.getParameterInfo(index, &mut info), kResultOk);
            info
        };
        (0..unsafe { self.controller.getParameterCount() }).map(describe).collect()
    }

    pub fn value(&self, id: ParamID) -> f64 {
        unsafe { self.controller.getParamNormalized(id) }
    }

    /// The hidden parameter of a MIDI controller on the first channel.
    pub fn midi_id(&self, number: i16) -> ParamID {
        let (mapping, mut id) = (self.controller.cast::<IMidiMapping>().unwrap(), 0);
        assert_eq!(
            unsafe { mapping.getMidiControllerAssignment(0, 0, number, &mut id) },
            kResultOk
        );
        id
    }

    /// Opens the editor in an X11 window. It closes when the result is dropped.
    #[cfg(target_os = "linux")]
    pub fn open(&self, parent: u32) -> ComPtr<IPlugView> {
        unsafe {
            let view = ComPtr::from_raw(self.controller.createView(c"editor".as_ptr())).unwrap();
            view.setFrame(pointer(&self.handler));
            assert_eq!(
                view.attached(parent as usize as _, kPlatformTypeX11EmbedWindowID),
                kResultOk
            );
            view
        }
    }

    pub fn start(self) -> Self {
        self.start_at(RATE as f64)
    }

    pub fn start_at(self, rate: f64) -> Self {
        let mut setup =
            ProcessSetup { sampleRate: rate, maxSamplesPerBlock: 512, ..unsafe { zeroed() } };
        unsafe {
            assert_eq!(self.processor.setupProcessing(&mut setup), kResultOk);
            assert_eq!(self.component.setActive(1), kResultOk);
            self.processor.setProcessing(1);
        }
        self
    }

    /// Each point is a frame and a normalized value.
    pub fn automate(&mut self, id: ParamID, points: &[(i32, f64)]) -> &mut Self {
        self.changes.push(Queue { id, points: points.to_vec() });
        self
    }

    fn send(&mut self, kind: Event_::EventTypes, content: Event__type0) -> &mut Self {
        self.events.push(Event { r#type: kind as u16, __field0: content, ..unsafe { zeroed() } });
        self
    }

    pub fn note_on(&mut self, pitch: i16, noteId: i32) -> &mut Self {
        let noteOn = NoteOnEvent { pitch, noteId, velocity: 1.0, ..unsafe { zeroed() } };
        self.send(Event_::EventTypes_::kNoteOnEvent, Event__type0 { noteOn })
    }

    pub fn note_off(&mut self, pitch: i16, noteId: i32) -> &mut Self {
        let noteOff = NoteOffEvent { pitch, noteId, ..unsafe { zeroed() } };
        self.send(Event_::EventTypes_::kNoteOffEvent, Event__type0 { noteOff })
    }

    pub fn express(&mut self, noteId: i32, typeId: u32, value: f64) -> &mut Self {
        let noteExpressionValue = NoteExpressionValueEvent { typeId, noteId, value };
        self.send(
            Event_::EventTypes_::kNoteExpressionValueEvent,
            Event__type0 { noteExpressionValue },
        )
    }

    pub fn sysex(&mut self, bytes: &'static [u8]) -> &mut Self {
        let data = DataEvent { size: bytes.len() as u32, r#type: 0, bytes: bytes.as_ptr() };
        self.send(Event_::EventTypes_::kDataEvent, Event__type0 { data })
    }

    /// One block of the instrument.
    pub fn play(&mut self, frames: usize) -> Stereo {
        let mut output = [vec![f32::NAN; frames], vec![f32::NAN; frames]];
        self.process(frames, &mut [], &mut output.each_mut().map(|side| side.as_mut_ptr()));
        output
    }

    /// One block, with just these channels, each of which is null or has `frames` samples.
    pub fn process(&mut self, frames: usize, inputs: &mut [*mut f32], outputs: &mut [*mut f32]) {
        let mut side = vec![self.sidechain.unwrap_or(0.0); frames];
        let mut sides = [side.as_mut_ptr(); 2];
        let [input, sidechain, mut output] =
            [inputs, &mut sides, outputs].map(|channels| AudioBusBuffers {
                numChannels: channels.len() as i32,
                silenceFlags: 0,
                __field0: AudioBusBuffers__type0 {
                    channelBuffers32: if channels.is_empty() {
                        null_mut()
                    } else {
                        channels.as_mut_ptr()
                    },
                },
            });
        let mut inputs = [input, sidechain];
        let events = ComWrapper::new(Events(std::mem::take(&mut self.events)));
        let changes =
            ComWrapper::new(Queues(self.changes.drain(..).map(ComWrapper::new).collect()));
        let mut data = ProcessData {
            numSamples: frames as i32,
            numInputs: 1 + i32::from(self.sidechain.is_some()),
            numOutputs: 1,
            inputs: inputs.as_mut_ptr(),
            outputs: &mut output,
            inputEvents: pointer(&events),
            inputParameterChanges: pointer(&changes),
            ..unsafe { zeroed() }
        };
        assert_eq!(unsafe { self.processor.process(&mut data) }, kResultOk);
    }
}
