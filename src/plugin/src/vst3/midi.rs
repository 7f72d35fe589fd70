//! MIDI controllers in VST3.
//!
//! The format has no controller events. Instead each controller of each channel is a hidden parameter,
//! and a host may send back whatever it reads from one. So each must read its true value.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;

use super::text::wide;
use super::{Plugin, guard, put};

/// After the 128 controllers.
const PRESSURE: usize = 128;
const PITCH_BEND: usize = 129;
const PER_CHANNEL: usize = 130;
const RESET_ALL: usize = 121;
const CLEARED_BY_RESET: [usize; 10] = [1, 11, 64, 74, 98, 99, 100, 101, PRESSURE, PITCH_BEND];
pub const COUNT: usize = 16 * PER_CHANNEL;
/// They take the highest IDs that a plugin may use.
const FIRST_ID: u32 = (1 << 31) - COUNT as u32;

/// One of the hidden parameters, by its place among them.
#[derive(Clone, Copy)]
pub struct Controller(usize);

impl Controller {
    pub fn at(place: usize) -> Option<Self> {
        (place < COUNT).then_some(Self(place))
    }

    pub fn find(id: ParamID) -> Option<Self> {
        Self::at(id.checked_sub(FIRST_ID)? as usize)
    }

    fn number(self) -> usize {
        self.0 % PER_CHANNEL
    }

    fn channel(self) -> u8 {
        (self.0 / PER_CHANNEL) as u8
    }

    /// The highest value in MIDI.
    pub fn top(self) -> f64 {
        if self.number() == PITCH_BEND { 16_383.0 } else { 127.0 }
    }

    /// The value that the engine assumes until it is told another.
    fn default(self) -> u16 {
        match self.number() {
            PITCH_BEND => 8192,
            // Full volume and expression, and no registered or unregistered parameter selected.
            7 | 11 | 98..=101 => 127,
            // Balance and pan.
            8 | 10 => 64,
            _ => 0,
        }
    }

    /// Whether it acts each time that it is sent, as data entry and the mode messages do.
    fn is_command(self) -> bool {
        matches!(self.number(), 6 | 38 | 96..=101 | 120..=127)
    }

    /// In 32 bits, since some hosts keep no more and resend a value that seems to have changed.
    fn normalize(self, value: u16) -> f64 {
        (f32::from(value) / self.top() as f32).into()
    }

    pub fn info(self) -> ParameterInfo {
        let name = match self.number() {
            PRESSURE => "Channel Pressure".into(),
            PITCH_BEND => "Pitch Bend".into(),
            number => format!("CC {number}"),
        };
        let title = wide(&format!("MIDI Ch. {} {name}", self.channel() + 1));
        ParameterInfo {
            id: FIRST_ID + self.0 as u32,
            title,
            shortTitle: title,
            units: wide(""),
            stepCount: 0,
            defaultNormalizedValue: self.normalize(self.default()),
            unitId: kRootUnitId,
            flags: ParameterInfo_::ParameterFlags_::kIsReadOnly
                | ParameterInfo_::ParameterFlags_::kIsHidden,
        }
    }
}

/// The order of changes on one frame, which the format does not keep: a registered parameter is
/// selected before its data is entered, the coarse part first.
pub fn precedence(id: ParamID) -> u8 {
    match Controller::find(id).map(Controller::number) {
        Some(6) => 1,
        Some(38 | 96 | 97) => 2,
        _ => 0,
    }
}

/// Each controller's last value.
pub struct Controllers(Box<[AtomicU16]>);

impl Default for Controllers {
    fn default() -> Self {
        Self((0..COUNT).map(|place| Controller(place).default().into()).collect())
    }
}

impl Controllers {
    pub fn reset(&self) {
        (0..).zip(&self.0).for_each(|(place, it)| it.store(Controller(place).default(), Relaxed));
    }

    pub fn normalized(&self, controller: Controller) -> f64 {
        controller.normalize(self.0[controller.0].load(Relaxed))
    }

    /// Takes a change of a hidden parameter, and passes it to `play` as a MIDI message.
    pub fn receive(
        &self,
        id: ParamID,
        normalized: f64,
        is_playing: bool,
        play: impl FnOnce(&[u8]),
    ) {
        let Some(controller) = Controller::find(id) else { return };
        let value = (normalized.clamp(0.0, 1.0) * controller.top()).round() as u16;
        let before = self.0[controller.0].swap(value, Relaxed);
        // A host that sends back the default as it loads must not move a knob that has learned it.
        if !is_playing && [before, value] == [controller.default(); 2] && !controller.is_command() {
            return;
        }
        if controller.number() == RESET_ALL {
            for other in
                CLEARED_BY_RESET.map(|number| Controller(controller.0 - RESET_ALL + number))
            {
                self.0[other.0].store(other.default(), Relaxed);
            }
        }
        let (channel, low, high) = (controller.channel(), (value & 127) as u8, (value >> 7) as u8);
        match controller.number() {
            PRESSURE => play(&[0xd0 | channel, low]),
            PITCH_BEND => play(&[0xe0 | channel, low, high]),
            number => play(&[0xb0 | channel, number as u8, low]),
        }
    }
}

impl IMidiMappingTrait for Plugin {
    unsafe fn getMidiControllerAssignment(
        &self,
        bus: i32,
        channel: i16,
        number: CtrlNumber,
        id: *mut ParamID,
    ) -> tresult {
        if bus != 0 || !(0..16).contains(&channel) || !(0..PER_CHANNEL as i16).contains(&number) {
            return kResultFalse;
        }
        guard(|| unsafe { put(id, FIRST_ID + channel as u32 * PER_CHANNEL as u32 + number as u32) })
    }
}
