//! CLAP's tail extension. The one in `clack-extensions` answers 0 until the plugin is active, and a
//! host that asks that early may cut a reverb or put a drone to sleep.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};

use clack_plugin::extensions::prelude::*;

#[derive(Clone, Copy)]
pub struct EndlessTail;

/// The format's `clap_plugin_tail`.
#[repr(C)]
struct Functions {
    get: extern "C" fn(*const c_void) -> u32,
}

extern "C" fn get(_plugin: *const c_void) -> u32 {
    u32::MAX
}

// SAFETY: `Functions` has the layout that the format gives this identifier.
unsafe impl Extension for EndlessTail {
    const IDENTIFIERS: &[&CStr] = &[c"clap.tail"];
    type ExtensionSide = PluginExtensionSide;

    unsafe fn from_raw(_: RawExtension<PluginExtensionSide>) -> Self {
        Self
    }
}

// SAFETY: as above.
unsafe impl ExtensionImplementation<super::Clap> for EndlessTail {
    const IMPLEMENTATION: RawExtensionImplementation =
        RawExtensionImplementation::new(&Functions { get });
}
