//! The library's entry points, and the list of its two plugins.

use std::ffi::c_void;

use vst3::Steinberg::Vst::ComponentFlags_::kSimpleModeSupported;
use vst3::Steinberg::*;
use vst3::{Class, ComWrapper};

use super::text::{narrow, wide};
use super::{Plugin, guard, put};
use crate::Variant;
use crate::variant::{VENDOR, VERSION};

const CATEGORY: &str = "Audio Module Class";
const SDK_VERSION: &str = "VST 3.7.0";
const CARDINALITY: i32 = PClassInfo_::ClassCardinality_::kManyInstances as i32;

struct Factory;

impl Class for Factory {
    type Interfaces = (IPluginFactory3,);
}

/// Windows stores an ID's bytes in another order, so that it reads the same on every system.
fn class_id(variant: Variant) -> TUID {
    let id = u128::from_be_bytes(variant.vst3_id());
    vst3::uid((id >> 96) as u32, (id >> 64) as u32, (id >> 32) as u32, id as u32)
}

fn subcategories(variant: Variant) -> &'static str {
    match variant {
        Variant::Instrument => "Instrument|Synth",
        Variant::Effect => "Fx|Modulation",
    }
}

unsafe fn describe<T>(index: i32, place: *mut T, info: impl FnOnce(Variant) -> T) -> tresult {
    guard(|| unsafe { put(place, info(*Variant::ALL.get(index as usize)?)) })
}

impl IPluginFactoryTrait for Factory {
    unsafe fn getFactoryInfo(&self, info: *mut PFactoryInfo) -> tresult {
        let (vendor, flags) = (narrow(VENDOR), PFactoryInfo_::FactoryFlags_::kUnicode as i32);
        let about = PFactoryInfo { vendor, url: narrow(""), email: narrow(""), flags };
        guard(|| unsafe { put(info, about) })
    }

    unsafe fn countClasses(&self) -> i32 {
        Variant::ALL.len() as i32
    }

    unsafe fn getClassInfo(&self, index: i32, info: *mut PClassInfo) -> tresult {
        let about = |variant| PClassInfo {
            cid: class_id(variant),
            cardinality: CARDINALITY,
            category: narrow(CATEGORY),
            name: narrow(variant.name()),
        };
        unsafe { describe(index, info, about) }
    }

    unsafe fn createInstance(
        &self,
        cid: FIDString,
        iid: FIDString,
        to: *mut *mut c_void,
    ) -> tresult {
        guard(|| unsafe {
            put(to, std::ptr::null_mut())?;
            let (class, interface) = (cid.cast::<TUID>().as_ref()?, iid.cast::<TUID>().as_ref()?);
            let variant = Variant::ALL.into_iter().find(|&it| class_id(it) == *class)?;
            let plugin = ComWrapper::new(Plugin::new(variant));
            let unknown = plugin.as_com_ref::<FUnknown>()?.as_ptr();
            let found = ((*(*unknown).vtbl).queryInterface)(unknown, interface, to);
            (found == kResultOk).then_some(())
        })
    }
}

impl IPluginFactory2Trait for Factory {
    unsafe fn getClassInfo2(&self, index: i32, info: *mut PClassInfo2) -> tresult {
        let about = |variant| PClassInfo2 {
            cid: class_id(variant),
            cardinality: CARDINALITY,
            category: narrow(CATEGORY),
            name: narrow(variant.name()),
            classFlags: kSimpleModeSupported as u32,
            subCategories: narrow(subcategories(variant)),
            vendor: narrow(VENDOR),
            version: narrow(VERSION),
            sdkVersion: narrow(SDK_VERSION),
        };
        unsafe { describe(index, info, about) }
    }
}

impl IPluginFactory3Trait for Factory {
    unsafe fn getClassInfoUnicode(&self, index: i32, info: *mut PClassInfoW) -> tresult {
        let about = |variant| PClassInfoW {
            cid: class_id(variant),
            cardinality: CARDINALITY,
            category: narrow(CATEGORY),
            name: wide(variant.name()),
            classFlags: kSimpleModeSupported as u32,
            subCategories: narrow(subcategories(variant)),
            vendor: wide(VENDOR),
            version: wide(VERSION),
            sdkVersion: wide(SDK_VERSION),
        };
        unsafe { describe(index, info, about) }
    }

    unsafe fn setHostContext(&self, _: *mut FUnknown) -> tresult {
        kResultOk
    }
}

#[unsafe(no_mangle)]
extern "system" fn GetPluginFactory() -> *mut IPluginFactory {
    let factory = ComWrapper::new(Factory).to_com_ptr::<IPluginFactory>();
    factory.map_or(std::ptr::null_mut(), |factory| factory.into_raw())
}

/// Hosts insist on this function, though there is nothing to set up.
#[cfg_attr(target_os = "linux", unsafe(export_name = "ModuleEntry"))]
#[cfg_attr(target_os = "macos", unsafe(export_name = "bundleEntry"))]
#[cfg_attr(windows, unsafe(export_name = "InitDll"))]
extern "C" fn load() -> bool {
    true
}

#[cfg_attr(target_os = "linux", unsafe(export_name = "ModuleExit"))]
#[cfg_attr(target_os = "macos", unsafe(export_name = "bundleExit"))]
#[cfg_attr(windows, unsafe(export_name = "ExitDll"))]
extern "C" fn unload() -> bool {
    true
}
