//! Note expressions in VST3: those that the host is offered, and their values in the engine's terms.

use sough_synth::Expression;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;

use super::text::{self, wide};
use super::{Plugin, guard, put};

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
