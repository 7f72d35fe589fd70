//! Parameters in VST3, whose values are normalized to run from 0 to 1.

use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;

use vst3::ComRef;
use vst3::Steinberg::Vst::ParameterInfo_::ParameterFlags_::{kCanAutomate, kIsBypass, kIsList};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;

use super::midi::{self, Controller};
use super::text::{self, wide};
use super::{Plugin, guard, put, view};
use crate::parameters::Parameter;
use sough_editor::catch;

fn position(parameter: &Parameter, normalized: f64) -> f32 {
    (normalized * f64::from(parameter.top())) as f32
}

impl Plugin {
    pub(super) fn set_normalized(&self, parameter: &Parameter, value: f64) {
        parameter.set_position(position(parameter, value), &self.instance.shared.sound);
    }

    fn info(&self, parameter: &Parameter) -> ParameterInfo {
        let (title, group) = (wide(&self.instance.title(parameter)), parameter.group());
        ParameterInfo {
            id: parameter.host_id,
            title,
            shortTitle: title,
            units: wide(""),
            stepCount: parameter.steps.unwrap_or(0) as i32,
            defaultNormalizedValue: parameter.normalized(parameter.default),
            unitId: self.groups.iter().position(|it| *it == group).unwrap_or(0) as UnitID,
            flags: kCanAutomate
                | if parameter.param.is_none() { kIsBypass } else { 0 }
                | if parameter.is_choice() { kIsList } else { 0 },
        }
    }
}

impl IEditControllerTrait for Plugin {
    /// The component has loaded it already. But that may have been on another thread than this.
    unsafe fn setComponentState(&self, _: *mut IBStream) -> tresult {
        guard(|| {
            self.notifier.flush_if_on_main_thread();
            Some(())
        })
    }

    unsafe fn setState(&self, _: *mut IBStream) -> tresult {
        kResultOk
    }

    unsafe fn getState(&self, _: *mut IBStream) -> tresult {
        kResultOk
    }

    unsafe fn getParameterCount(&self) -> i32 {
        (self.instance.parameters.all().len() + midi::COUNT) as i32
    }

    unsafe fn getParameterInfo(&self, index: i32, info: *mut ParameterInfo) -> tresult {
        guard(|| {
            let (own, index) = (self.instance.parameters.all(), usize::try_from(index).ok()?);
            let about = match own.get(index) {
                Some(parameter) => self.info(parameter),
                None => Controller::at(index - own.len())?.info(),
            };
            unsafe { put(info, about) }
        })
    }

    unsafe fn getParamStringByValue(&self, id: ParamID, value: f64, to: *mut String128) -> tresult {
        guard(|| {
            let text = match self.instance.parameters.find(id) {
                Some(parameter) => parameter.format(position(parameter, value)),
                None => format!("{:.0}", value * Controller::find(id)?.top()),
            };
            unsafe { put(to, wide(&text)) }
        })
    }

    unsafe fn getParamValueByString(
        &self,
        id: ParamID,
        typed: *mut TChar,
        to: *mut f64,
    ) -> tresult {
        guard(|| unsafe {
            let parameter = self.instance.parameters.find(id)?;
            put(to, parameter.normalized(parameter.parse(&text::read(typed)?)?))
        })
    }

    /// The plain value of a continuous parameter is its travel. Ardour stores automation that way.
    unsafe fn normalizedParamToPlain(&self, id: ParamID, value: f64) -> f64 {
        let stepped = self.instance.parameters.find(id).filter(|it| it.steps.is_some());
        stepped.map_or(value, |it| (position(it, value.clamp(0.0, 1.0)).round() + it.lowest).into())
    }

    unsafe fn plainParamToNormalized(&self, id: ParamID, value: f64) -> f64 {
        let stepped = self.instance.parameters.find(id).filter(|it| it.steps.is_some());
        stepped.map_or(value, |it| it.normalized(it.position_of(value.round() as f32)))
    }

    unsafe fn getParamNormalized(&self, id: ParamID) -> f64 {
        let read = || match self.instance.parameters.find(id) {
            Some(it) => Some(it.normalized(it.shown_position(&self.instance.shared.sound))),
            None => Some(self.controllers.normalized(Controller::find(id)?)),
        };
        catch(read).flatten().unwrap_or_default()
    }

    /// While audio runs, the same change arrives there on its exact frame, so here it is only kept to be read back.
    unsafe fn setParamNormalized(&self, id: ParamID, value: f64) -> tresult {
        guard(|| {
            match self.instance.parameters.find(id) {
                Some(parameter) if self.is_processing.load(Relaxed) => {
                    parameter.announce(position(parameter, value))
                }
                Some(parameter) => self.set_normalized(parameter, value),
                None => _ = Controller::find(id)?,
            }
            Some(())
        })
    }

    unsafe fn setComponentHandler(&self, handler: *mut IComponentHandler) -> tresult {
        guard(|| {
            self.notifier
                .set_handler(unsafe { ComRef::from_raw(handler) }.map(|it| it.to_com_ptr()));
            Some(())
        })
    }

    unsafe fn createView(&self, name: FIDString) -> *mut IPlugView {
        let is_editor = name.is_null() || unsafe { CStr::from_ptr(name) } == c"editor";
        let view = catch(|| is_editor.then(|| view::create(&self.instance, &self.notifier))?);
        view.flatten().map_or(std::ptr::null_mut(), |view| view.into_raw())
    }
}
