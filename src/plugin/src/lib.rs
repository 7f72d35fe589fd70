//! The two plugins, as VST3 and CLAP hosts see them.
//!
//! All behavior lies in three types that know neither format: an [`Instance`] for the host's main
//! thread, a [`Processor`] for its audio thread and a [`View`] for its window. The modules `vst3`
//! and `clap` only translate.

mod buffers;
mod bypass;
mod clap;
mod instance;
mod order;
mod parameters;
mod playhead;
mod processor;
mod state;
mod variant;
mod view;
mod vst3;

use instance::{Edit, Instance};
use processor::Processor;
use variant::{Layout, Variant};
use view::View;

/// Aborts on any allocation while a debug build processes audio.
#[cfg(debug_assertions)]
#[global_allocator]
static ALLOCATOR: nice_assert_no_alloc::AllocDisabler = nice_assert_no_alloc::AllocDisabler;

#[cfg(all(target_os = "macos", feature = "audio-unit"))]
clap_wrapper::export_auv2!();
