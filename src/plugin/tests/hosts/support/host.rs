//! The main thread of a small CLAP host.

use std::ffi::CString;
use std::sync::{LazyLock, Mutex};

use clack_extensions::audio_ports_config::PluginAudioPortsConfig;
use clack_extensions::gui::{GuiSize, HostGui, HostGuiImpl};
use clack_extensions::params::{
    HostParams, HostParamsImplMainThread, HostParamsImplShared, ParamClearFlags, ParamInfo,
    ParamInfoBuffer, ParamRescanFlags, PluginParams,
};
use clack_extensions::render::{PluginRender, RenderMode};
use clack_extensions::state::PluginState;
use clack_host::events::event_types::ParamValueEvent;
use clack_host::extensions::{Extension, PluginExtensionSide};
use clack_host::prelude::*;
use serde_json::{Value, json};

use super::{RATE, Track, library};

pub static ENTRY: LazyLock<PluginEntry> = LazyLock::new(|| {
    // SAFETY: the file is this project's own plugin.
    #[allow(unsafe_code)]
    unsafe { PluginEntry::load(library("clap")) }.unwrap()
});

pub struct Host;
#[derive(Default)]
pub struct Requests {
    rescans: Mutex<Vec<ParamRescanFlags>>,
    size: Mutex<Option<GuiSize>>,
}
pub struct MainThread<'a>(&'a Requests);

impl HostHandlers for Host {
    type Shared<'a> = Requests;
    type MainThread<'a> = MainThread<'a>;
    type AudioProcessor<'a> = ();

    fn declare_extensions(extensions: &mut HostExtensions<Self>, _: &Requests) {
        extensions.register::<HostParams>().register::<HostGui>();
    }
}

impl SharedHandler<'_> for Requests {
    fn request_restart(&self) {}
    fn request_process(&self) {}
    fn request_callback(&self) {}
}

impl HostParamsImplShared for Requests {
    fn request_flush(&self) {}
}

impl HostGuiImpl for Requests {
    fn resize_hints_changed(&self) {}
    fn request_resize(&self, size: GuiSize) -> Result<(), HostError> {
        *self.size.lock().unwrap() = Some(size);
        Ok(())
    }
    fn request_show(&self) -> Result<(), HostError> {
        Ok(())
    }
    fn request_hide(&self) -> Result<(), HostError> {
        Ok(())
    }
    fn closed(&self, _: bool) {}
}

impl<'a> MainThreadHandler<'a> for MainThread<'a> {}

impl HostParamsImplMainThread for MainThread<'_> {
    fn rescan(&self, flags: ParamRescanFlags) {
        self.0.rescans.lock().unwrap().push(flags);
    }
    fn clear(&self, _: ClapId, _: ParamClearFlags) {}
}

pub struct Plugin {
    pub instance: PluginInstance<Host>,
    /// The input and output channels.
    channels: (usize, usize),
}

impl Plugin {
    pub fn instrument() -> Self {
        Self::named("Sough", (0, 2))
    }

    pub fn effect() -> Self {
        Self::named("Sough FX", (2, 2))
    }

    /// The instrument with this preset loaded as its state.
    pub fn playing(preset: &str) -> Self {
        let mut plugin = Self::instrument();
        plugin.load_preset(preset);
        plugin
    }

    fn named(name: &str, channels: (usize, usize)) -> Self {
        let mut descriptors = ENTRY.get_plugin_factory().unwrap().plugin_descriptors();
        let found = descriptors.find(|it| it.name().unwrap().to_bytes() == name.as_bytes());
        let info = HostInfo::new("Tests", "Sough", "", "1").unwrap();
        let id = found.unwrap().id().unwrap();
        let instance =
            PluginInstance::new(|_| Requests::default(), |it| MainThread(it), &ENTRY, id, &info);
        Self { instance: instance.unwrap(), channels }
    }

    pub fn extension<E: Extension<ExtensionSide = PluginExtensionSide>>(&mut self) -> E {
        self.instance.plugin_handle().get_extension().unwrap()
    }

    /// Picks the layout at `index` of the plugin's list, which has these `channels`.
    pub fn select_layout(&mut self, index: u32, channels: (usize, usize)) {
        let layouts: PluginAudioPortsConfig = self.extension();
        layouts.select(&self.instance.plugin_handle(), ClapId::new(index)).unwrap();
        self.channels = channels;
    }

    /// Passes these channels from now on, whatever the layout says.
    pub fn pass_channels(&mut self, channels: (usize, usize)) {
        self.channels = channels;
    }

    /// Activates the plugin, announcing blocks of at most 512 frames.
    pub fn start(&mut self) -> Track {
        let config = PluginAudioConfiguration {
            sample_rate: RATE as f64,
            min_frames_count: 1,
            max_frames_count: 512,
        };
        let processor = self.instance.activate(|_, _| (), config).unwrap();
        Track::new(processor.start_processing().unwrap(), self.channels)
    }

    fn describe<T>(&mut self, entry: impl Fn(ParamInfo) -> T) -> Vec<T> {
        let (params, mut buffer) = (self.extension::<PluginParams>(), ParamInfoBuffer::new());
        let plugin = self.instance.plugin_handle();
        let describe = |index| entry(params.get_info(&plugin, index, &mut buffer).unwrap());
        (0..params.count(&plugin)).map(describe).collect()
    }

    /// Each parameter's name and ID.
    pub fn parameters(&mut self) -> Vec<(String, ClapId)> {
        self.describe(|info| (String::from_utf8(info.name.to_vec()).unwrap(), info.id))
    }

    /// Each parameter's ID and highest value.
    pub fn ranges(&mut self) -> Vec<(ClapId, f64)> {
        self.describe(|info| (info.id, info.max_value))
    }

    /// A macro goes by the name that it has in a new instance.
    pub fn id(&self, name: &str) -> ClapId {
        ClapId::new(super::parameter_id(name))
    }

    /// What the host shows for a parameter.
    pub fn shown(&mut self, name: &str) -> String {
        let (params, id) = (self.extension::<PluginParams>(), self.id(name));
        let (plugin, mut buffer) = (self.instance.plugin_handle(), [0; 64]);
        let value = params.get_value(&plugin, id).unwrap();
        let text = params.value_to_text(&plugin, id, value, &mut buffer).unwrap();
        String::from_utf8(text.to_vec()).unwrap()
    }

    /// The event that sets a parameter to typed text at `frame`, if the plugin can read it.
    pub fn typed(&mut self, frame: u32, name: &str, text: &str) -> Option<ParamValueEvent> {
        let (params, id) = (self.extension::<PluginParams>(), self.id(name));
        let text = CString::new(text).unwrap();
        let value = params.text_to_value(&self.instance.plugin_handle(), id, &text)?;
        Some(ParamValueEvent::new(frame, id, Pckn::match_all(), value))
    }

    /// Types a value while the plugin is inactive.
    pub fn set(&mut self, name: &str, text: &str) {
        let (params, events) =
            (self.extension::<PluginParams>(), [self.typed(0, name, text).unwrap()]);
        let mut plugin = self.instance.inactive_plugin_handle().unwrap();
        params.flush(&mut plugin, &InputEvents::from_buffer(&events), &mut OutputEvents::void());
    }

    /// What the plugin has told the host to read again since the last call.
    pub fn take_rescans(&self) -> ParamRescanFlags {
        self.instance.access_shared_handler(|it| it.rescans.lock().unwrap().drain(..).collect())
    }

    /// The size that the editor last asked for.
    #[cfg(target_os = "linux")]
    pub fn requested_size(&self) -> Option<[u32; 2]> {
        let size = self.instance.access_shared_handler(|it| *it.size.lock().unwrap())?;
        Some([size.width, size.height])
    }

    /// Tells the plugin that what follows is a bounce.
    pub fn go_offline(&mut self) {
        let render: PluginRender = self.extension();
        render.set(&self.instance.plugin_handle(), RenderMode::Offline).unwrap();
    }

    pub fn save(&mut self) -> Vec<u8> {
        let (state, mut bytes) = (self.extension::<PluginState>(), Vec::new());
        state.save(&self.instance.plugin_handle(), &mut bytes).unwrap();
        bytes
    }

    /// The state is JSON, after eight bytes of length.
    pub fn save_json(&mut self) -> Value {
        serde_json::from_slice(&self.save()[8..]).unwrap()
    }

    pub fn load(&mut self, mut bytes: &[u8]) -> bool {
        self.extension::<PluginState>().load(&self.instance.plugin_handle(), &mut bytes).is_ok()
    }

    pub fn load_json(&mut self, state: &Value) -> bool {
        let json = serde_json::to_vec(state).unwrap();
        self.load(&[&(json.len() as u64).to_le_bytes()[..], &json].concat())
    }

    pub fn load_preset(&mut self, preset: &str) {
        sough_synth::Sound::from_toml(preset).unwrap();
        assert!(self.load_json(&json!({ "params": {}, "fields": { "preset": preset } })));
    }
}
