//! Groups of parameters, which VST3 calls units. The same interface offers programs, and there are none.

use vst3::Steinberg::Vst::*;
use vst3::Steinberg::{IBStream, kInvalidArgument, kResultFalse, tresult};

use super::text::wide;
use super::{Plugin, guard, put};
use crate::parameters::{Parameter, Parameters};

/// Sorted, which puts the nameless root first.
pub fn groups(parameters: &Parameters) -> Vec<String> {
    let mut groups: Vec<_> = parameters.all().iter().map(Parameter::group).collect();
    groups.sort();
    groups.dedup();
    groups
}

impl IUnitInfoTrait for Plugin {
    unsafe fn getUnitCount(&self) -> i32 {
        self.groups.len() as i32
    }

    unsafe fn getUnitInfo(&self, index: i32, info: *mut UnitInfo) -> tresult {
        guard(|| {
            let group = self.groups.get(index as usize)?;
            let (parentUnitId, name) = match index {
                kRootUnitId => (kNoParentUnitId, wide("Root")),
                _ => (kRootUnitId, wide(group)),
            };
            let unit = UnitInfo { id: index, parentUnitId, name, programListId: kNoProgramListId };
            unsafe { put(info, unit) }
        })
    }

    unsafe fn getSelectedUnit(&self) -> UnitID {
        kRootUnitId
    }

    unsafe fn selectUnit(&self, _: UnitID) -> tresult {
        kResultFalse
    }

    unsafe fn getUnitByBus(&self, _: MediaType, _: i32, _: i32, _: i32, _: *mut UnitID) -> tresult {
        kResultFalse
    }

    unsafe fn getProgramListCount(&self) -> i32 {
        0
    }

    unsafe fn getProgramListInfo(&self, _: i32, _: *mut ProgramListInfo) -> tresult {
        kInvalidArgument
    }

    unsafe fn getProgramName(&self, _: ProgramListID, _: i32, _: *mut String128) -> tresult {
        kInvalidArgument
    }

    unsafe fn getProgramInfo(&self, _: i32, _: i32, _: CString, _: *mut String128) -> tresult {
        kInvalidArgument
    }

    unsafe fn hasProgramPitchNames(&self, _: ProgramListID, _: i32) -> tresult {
        kResultFalse
    }

    unsafe fn getProgramPitchName(&self, _: i32, _: i32, _: i16, _: *mut String128) -> tresult {
        kInvalidArgument
    }

    unsafe fn setUnitProgramData(&self, _: i32, _: i32, _: *mut IBStream) -> tresult {
        kInvalidArgument
    }
}
