//! MIDI controllers and note expressions in VST3.
//!
//! The format has no controller events. Instead each controller of each channel is a hidden parameter,
//! and a host may send back whatever it reads from one. So each must read its true value.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use sough_synth::Expression;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;

use super::text::{self, wide};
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

/// A note expression that the engine plays.
struct ExpressionType {
    id: NoteExpressionTypeID,
    title: &'static str,
    /// The engine's values at the normalized 0 and 1.
    range: [f64; 2],
    /// The normalized value that changes nothing.
    default: f64,
    make: fn(f32) -> Expression,
}

const EXPRESSIONS: [ExpressionType; 5] = {
    use NoteExpressionTypeIDs_::*;
    const fn row(
        id: NoteExpressionTypeIDs,
        title: &'static str,
        range: [f64; 2],
        default: f64,
        make: fn(f32) -> Expression,
    ) -> ExpressionType {
        ExpressionType { id: id as NoteExpressionTypeID, title, range, default, make }
    }
    [
        row(kVolumeTypeID, "Volume", [0.0, 4.0], 0.25, Expression::Volume),
        row(kPanTypeID, "Pan", [-1.0, 1.0], 0.5, Expression::Pan),
        row(kTuningTypeID, "Tuning", [-120.0, 120.0], 0.5, Expression::Tuning),
        row(kVibratoTypeID, "Vibrato", [0.0, 1.0], 0.0, Expression::Vibrato),
        row(kBrightnessTypeID, "Brightness", [0.0, 1.0], 0.0, Expression::Timbre),
    ]
};

impl ExpressionType {
    fn find(id: NoteExpressionTypeID) -> Option<&'static Self> {
        EXPRESSIONS.iter().find(|it| it.id == id)
    }

    fn plain(&self, normalized: f64) -> f64 {
        self.range[0] + normalized * (self.range[1] - self.range[0])
    }
}

pub fn expression(id: NoteExpressionTypeID, normalized: f64) -> Option<Expression> {
    ExpressionType::find(id).map(|it| (it.make)(it.plain(normalized) as f32))
}

impl INoteExpressionControllerTrait for Plugin {
    unsafe fn getNoteExpressionCount(&self, bus: i32, _channel: i16) -> i32 {
        if bus == 0 { EXPRESSIONS.len() as i32 } else { 0 }
    }

    unsafe fn getNoteExpressionInfo(
        &self,
        _bus: i32,
        _channel: i16,
        index: i32,
        info: *mut NoteExpressionTypeInfo,
    ) -> tresult {
        use NoteExpressionTypeInfo_::NoteExpressionTypeFlags_::{kIsAbsolute, kIsBipolar};
        guard(|| {
            let it = EXPRESSIONS.get(index as usize)?;
            let about = NoteExpressionTypeInfo {
                typeId: it.id,
                title: wide(it.title),
                shortTitle: wide(it.title),
                units: wide(""),
                unitId: -1,
                valueDesc: NoteExpressionValueDescription {
                    defaultValue: it.default,
                    minimum: 0.0,
                    maximum: 1.0,
                    stepCount: 0,
                },
                associatedParameterId: kNoParamId,
                flags: (kIsAbsolute | if it.range[0] < 0.0 { kIsBipolar } else { 0 }) as i32,
            };
            unsafe { put(info, about) }
        })
    }

    unsafe fn getNoteExpressionStringByValue(
        &self,
        _bus: i32,
        _channel: i16,
        id: NoteExpressionTypeID,
        normalized: f64,
        text: *mut String128,
    ) -> tresult {
        guard(|| unsafe {
            put(text, wide(&format!("{:.2}", ExpressionType::find(id)?.plain(normalized))))
        })
    }

    unsafe fn getNoteExpressionValueByString(
        &self,
        _bus: i32,
        _channel: i16,
        id: NoteExpressionTypeID,
        typed: *const TChar,
        normalized: *mut f64,
    ) -> tresult {
        guard(|| unsafe {
            let [low, high] = ExpressionType::find(id)?.range;
            let plain: f64 = text::read(typed)?.trim().parse().ok()?;
            put(normalized, ((plain - low) / (high - low)).clamp(0.0, 1.0))
        })
    }
}
