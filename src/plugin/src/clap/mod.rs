//! The CLAP format, on `clack-plugin`, which also keeps panics from the host.

mod audio;
mod gui;
mod params;
mod ports;
mod presets;
mod tail;

use std::cell::RefCell;
use std::ffi::CStr;
use std::io::{Read, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clack_extensions::audio_ports::PluginAudioPorts;
use clack_extensions::audio_ports_config::PluginAudioPortsConfig;
use clack_extensions::gui::PluginGui;
use clack_extensions::note_ports::PluginNotePorts;
use clack_extensions::params::{HostParams, ParamRescanFlags, PluginParams};
use clack_extensions::preset_discovery::prelude::{
    PluginPresetLoad, PresetDiscoveryFactoryWrapper,
};
use clack_extensions::remote_controls::PluginRemoteControls;
use clack_extensions::render::{PluginRender, PluginRenderImpl, RenderMode};
use clack_extensions::state::{HostState, PluginState, PluginStateImpl};
use clack_plugin::entry::prelude::*;
use clack_plugin::plugin::features;
use clack_plugin::prelude::*;
use clack_plugin::stream::{InputStream, OutputStream};

use super::variant::{VENDOR, VERSION};
use super::{Instance, Variant, View, state};

struct Clap;

impl Plugin for Clap {
    type AudioProcessor<'a> = audio::AudioThread<'a>;
    type Shared<'a> = AnyThread;
    type MainThread<'a> = MainThread<'a>;

    fn declare_extensions(extensions: &mut PluginExtensions<Self>, _: Option<&AnyThread>) {
        extensions
            .register::<PluginAudioPorts>()
            .register::<PluginAudioPortsConfig>()
            .register::<PluginGui>()
            .register::<PluginNotePorts>()
            .register::<PluginParams>()
            .register::<PluginPresetLoad>()
            .register::<PluginRemoteControls>()
            .register::<PluginRender>()
            .register::<PluginState>()
            .register::<tail::EndlessTail>();
    }
}

struct AnyThread {
    instance: Arc<Instance>,
    is_offline: AtomicBool,
}

impl PluginShared<'_> for AnyThread {}

struct MainThread<'a> {
    host: HostMainThreadHandle<'a>,
    shared: &'a AnyThread,
    instance: &'a Arc<Instance>,
    /// Cloned out before each use, since the host may call back in the middle of one.
    view: RefCell<Option<Rc<View>>>,
}

impl<'a> PluginMainThread<'a, AnyThread> for MainThread<'a> {
    fn on_main_thread(&self) {
        let (has_edits, is_dirty, has_moved) = {
            let mut outbox = self.instance.outbox.lock();
            (
                !outbox.edits.is_empty(),
                std::mem::take(&mut outbox.is_dirty),
                std::mem::take(&mut outbox.has_moved),
            )
        };
        if let Some(params) = self.host.get_extension::<HostParams>().filter(|_| has_edits) {
            params.request_flush(&self.host);
        }
        if let Some(state) = self.host.get_extension::<HostState>().filter(|_| is_dirty) {
            state.mark_dirty(&self.host);
        }
        self.rescan(if has_moved { ParamRescanFlags::VALUES } else { ParamRescanFlags::empty() });
        self.forward_resize();
    }
}

impl MainThread<'_> {
    /// Has the host read these things anew, and the titles if a macro has been renamed.
    fn rescan(&self, mut flags: ParamRescanFlags) {
        flags.set(ParamRescanFlags::INFO, self.instance.update_titles());
        if let Some(params) = self.host.get_extension::<HostParams>().filter(|_| !flags.is_empty())
        {
            params.rescan(&self.host, flags);
        }
    }
}

/// The state follows its length, which takes eight bytes.
impl PluginStateImpl for MainThread<'_> {
    fn save(&self, output: &mut OutputStream) -> Result<(), PluginError> {
        let bytes = state::save(self.instance)?;
        output.write_all(&(bytes.len() as u64).to_le_bytes())?;
        Ok(output.write_all(&bytes)?)
    }

    fn load(&self, input: &mut InputStream) -> Result<(), PluginError> {
        let (mut length, mut bytes) = ([0; 8], Vec::new());
        input.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length).min(state::MAX_BYTES as u64);
        input.take(length).read_to_end(&mut bytes)?;
        if !state::load(self.instance, &bytes) {
            return Err(PluginError::Message("the state is damaged"));
        }
        self.rescan(ParamRescanFlags::VALUES);
        Ok(())
    }
}

impl PluginRenderImpl for MainThread<'_> {
    fn has_hard_realtime_requirement(&self) -> bool {
        false
    }

    fn set(&self, mode: RenderMode) -> Result<(), PluginError> {
        self.shared.is_offline.store(mode == RenderMode::Offline, Relaxed);
        Ok(())
    }
}

struct Factory([PluginDescriptor; 2]);

fn describe(variant: Variant) -> PluginDescriptor {
    let kinds = match variant {
        Variant::Instrument => [features::INSTRUMENT, features::SYNTHESIZER],
        Variant::Effect => [features::AUDIO_EFFECT, features::MULTI_EFFECTS],
    };
    PluginDescriptor::new(variant.clap_id(), variant.name())
        .with_vendor(VENDOR)
        .with_version(VERSION)
        .with_description(variant.description())
        .with_features(kinds.into_iter().chain([features::STEREO, features::MONO]))
}

impl PluginFactoryImpl for Factory {
    fn plugin_count(&self) -> u32 {
        self.0.len() as u32
    }

    fn plugin_descriptor(&self, index: u32) -> Option<&PluginDescriptor> {
        self.0.get(index as usize)
    }

    fn create_plugin<'a>(&'a self, host: HostInfo<'a>, id: &CStr) -> Option<PluginInstance<'a>> {
        let mut plugins = Variant::ALL.into_iter().zip(&self.0);
        let (variant, descriptor) = plugins.find(|(_, descriptor)| descriptor.id() == Some(id))?;
        Some(PluginInstance::new::<Clap>(
            host,
            descriptor,
            move |_| Ok(AnyThread { instance: Instance::new(variant), is_offline: false.into() }),
            |host, shared| {
                Ok(MainThread {
                    host,
                    shared,
                    instance: &shared.instance,
                    view: RefCell::default(),
                })
            },
        ))
    }
}

struct Bundle(PluginFactoryWrapper<Factory>, PresetDiscoveryFactoryWrapper<presets::Discovery>);

impl Entry for Bundle {
    fn new(_: Option<&CStr>) -> Result<Self, EntryLoadError> {
        let plugins = PluginFactoryWrapper::new(Factory(Variant::ALL.map(describe)));
        Ok(Self(plugins, PresetDiscoveryFactoryWrapper::new(presets::Discovery::default())))
    }

    fn declare_factories<'a>(&'a self, factories: &mut EntryFactories<'a>) {
        factories.register_factory(&self.0).register_factory(&self.1);
    }
}

clack_export_entry!(Bundle);
