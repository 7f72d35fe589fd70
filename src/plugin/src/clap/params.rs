//! Parameters in CLAP, whose values are their positions.

use std::ffi::CStr;
use std::fmt::{self, Write};

use clack_extensions::params::{
    ParamDisplayWriter, ParamInfo, ParamInfoFlags, ParamInfoWriter, PluginMainThreadParams,
};
use clack_extensions::remote_controls::{
    PluginRemoteControlsImpl, RemoteControlsPage, RemoteControlsPageWriter,
};
use clack_plugin::events::event_types::{
    ParamGestureBeginEvent, ParamGestureEndEvent, ParamValueEvent,
};
use clack_plugin::events::spaces::CoreEventSpace;
use clack_plugin::prelude::*;

use super::MainThread;
use crate::parameters::host_id;
use crate::{Edit, Instance};

/// What a controller's eight knobs get.
const REMOTE_CONTROLS: [&str; 8] =
    ["macro1", "macro2", "macro3", "macro4", "env1.attack", "env1.release", "space.mix", "volume"];

impl PluginMainThreadParams for MainThread<'_> {
    fn count(&self) -> u32 {
        self.instance.parameters.all().len() as u32
    }

    fn get_info(&self, index: u32, writer: &mut ParamInfoWriter) {
        let Some(parameter) = self.instance.parameters.all().get(index as usize) else { return };
        let mut flags = ParamInfoFlags::IS_AUTOMATABLE;
        flags.set(ParamInfoFlags::IS_MODULATABLE, parameter.param.is_some());
        flags.set(ParamInfoFlags::IS_BYPASS, parameter.param.is_none());
        flags.set(ParamInfoFlags::IS_STEPPED, parameter.steps.is_some());
        flags.set(ParamInfoFlags::IS_ENUM, parameter.is_choice());
        writer.set(&ParamInfo {
            id: ClapId::new(parameter.host_id),
            flags,
            cookie: Default::default(),
            name: self.instance.title(parameter).as_bytes(),
            module: parameter.group().as_bytes(),
            min_value: 0.0,
            max_value: parameter.top().into(),
            default_value: parameter.default.into(),
        });
    }

    fn get_value(&self, id: ClapId) -> Option<f64> {
        Some(self.instance.parameters.find(id.get())?.position(&self.instance.shared.sound).into())
    }

    fn value_to_text(&self, id: ClapId, value: f64, out: &mut ParamDisplayWriter) -> fmt::Result {
        let parameter = self.instance.parameters.find(id.get()).ok_or(fmt::Error)?;
        out.write_str(&parameter.format(value as f32))
    }

    fn text_to_value(&self, id: ClapId, text: &CStr) -> Option<f64> {
        Some(self.instance.parameters.find(id.get())?.parse(text.to_str().ok()?)?.into())
    }

    fn flush(&self, input: &InputEvents, output: &mut OutputEvents) {
        flush(self.instance, input, output);
    }
}

impl PluginRemoteControlsImpl for MainThread<'_> {
    fn count(&self) -> u32 {
        1
    }

    fn get(&self, index: u32, writer: &mut RemoteControlsPageWriter) {
        if index == 0 {
            writer.set(&RemoteControlsPage {
                section_name: b"Sough",
                page_id: ClapId::new(0),
                page_name: b"Main",
                param_ids: REMOTE_CONTROLS.map(|key| Some(ClapId::new(host_id(key)))),
                is_for_preset: false,
            });
        }
    }
}

/// Exchanges changes with a host that is not processing.
pub fn flush(instance: &Instance, input: &InputEvents, output: &mut OutputEvents) {
    input.iter().filter_map(UnknownEvent::as_core_event).for_each(|it| receive(instance, &it));
    send_edits(instance, output);
}

/// Takes an event if it changes a parameter.
pub fn receive(instance: &Instance, event: &CoreEventSpace) {
    let find = |id: Option<ClapId>| instance.parameters.find(id?.get());
    let sound = &instance.shared.sound;
    match event {
        CoreEventSpace::ParamValue(event) => {
            find(event.param_id()).inspect(|it| it.set_position(event.value() as f32, sound));
        }
        CoreEventSpace::ParamMod(event) => {
            find(event.param_id()).inspect(|it| it.set_modulation(event.amount() as f32, sound));
        }
        _ => {}
    }
}

/// Sends the editor's gestures. What the host has no room for waits for the next call, and so does
/// everything while the editor is adding to them.
pub fn send_edits(instance: &Instance, output: &mut OutputEvents) {
    let Some(mut outbox) = instance.outbox.try_lock() else { return };
    while let Some(&(id, edit)) = outbox.edits.front() {
        let id = ClapId::new(id);
        let sent = match edit {
            Edit::Begin => output.try_push(ParamGestureBeginEvent::new(0, id)),
            Edit::Set(at) => {
                output.try_push(ParamValueEvent::new(0, id, Pckn::match_all(), at.into()))
            }
            Edit::End => output.try_push(ParamGestureEndEvent::new(0, id)),
        };
        if sent.is_err() {
            return;
        }
        outbox.edits.pop_front();
    }
}
