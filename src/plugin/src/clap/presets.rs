//! Lists the factory's sounds and the user's folder in a CLAP host's browser, and loads what is picked there.

use std::ffi::{CStr, CString};
use std::path::Path;

use clack_extensions::params::ParamRescanFlags;
use clack_extensions::preset_discovery::prelude::*;
use clack_plugin::prelude::*;
use sough_library::{Library, read_sound};
use sough_synth::{Factory, Sound};

use super::MainThread;
use crate::Variant;
use crate::variant::VENDOR;

pub struct Discovery(ProviderDescriptor);

impl Default for Discovery {
    fn default() -> Self {
        Self(ProviderDescriptor::new("sough.presets", "Sough's presets").with_vendor(VENDOR))
    }
}

impl PresetDiscoveryFactoryImpl for Discovery {
    fn provider_count(&self) -> u32 {
        1
    }

    fn provider_descriptor(&self, index: u32) -> Option<&ProviderDescriptor> {
        (index == 0).then_some(&self.0)
    }

    fn create_provider<'a>(
        &'a self,
        host: IndexerInfo<'a>,
        id: &CStr,
    ) -> Option<ProviderInstance<'a>> {
        (self.0.id() == Some(id)).then(|| ProviderInstance::new(host, &self.0, Provider::declare))
    }
}

struct Provider;

impl Provider {
    fn declare(mut host: Indexer) -> Result<Self, PluginError> {
        host.declare_filetype(FileType {
            name: c"Sough preset",
            description: None,
            file_extension: Some(c"toml"),
        })?;
        host.declare_location(LocationInfo {
            name: c"Factory",
            flags: Flags::IS_FACTORY_CONTENT,
            location: Location::Plugin,
        })?;
        if let Some(folder) =
            Some(Library::user().folder()).filter(|it| it.is_dir()).and_then(Path::to_str)
        {
            let location = Location::File { path: &text(folder) };
            host.declare_location(LocationInfo {
                name: c"User",
                flags: Flags::IS_USER_CONTENT,
                location,
            })?;
        }
        Ok(Self)
    }
}

impl ProviderImpl<'_> for Provider {
    fn get_metadata(
        &mut self,
        location: Location,
        host: &mut MetadataReceiver,
    ) -> Result<(), PluginError> {
        let Location::File { path } = location else {
            for factory in Factory::all() {
                let sound = factory.sound();
                describe(
                    host.begin_preset(Some(&text(&sound.title())), Some(&text(factory.name())))?,
                    &sound,
                );
            }
            return Ok(());
        };
        let sound = read_sound(Path::new(path.to_str()?))
            .inspect_err(|error| host.on_error(0, Some(&text(&error.to_string()))))?;
        // A file that is one preset goes by its own name.
        describe(host.begin_preset(None, None)?, &sound);
        Ok(())
    }
}

fn describe(host: &mut MetadataReceiver, sound: &Sound) {
    let about = sound.about();
    for variant in Variant::ALL.into_iter().filter(|it| it.has_input() || !sound.needs_input()) {
        host.add_plugin_id(UniversalPluginId::clap(&text(variant.clap_id())));
    }
    host.set_description(&text(&about.description));
    for word in [&about.category].into_iter().chain(&about.tags).filter(|it| !it.is_empty()) {
        host.add_feature(&text(word));
    }
}

fn text(words: &str) -> CString {
    CString::new(words.replace('\0', " ")).unwrap_or_default()
}

fn read(location: Location, key: Option<&CStr>) -> Result<Sound, String> {
    let name = location.file_path().or(key).unwrap_or_default().to_string_lossy();
    match location {
        Location::Plugin => Factory::find(&name)
            .map(Factory::sound)
            .ok_or_else(|| format!("this Sough has no factory sound `{name}`")),
        Location::File { .. } => read_sound(Path::new(&*name)).map_err(|error| error.to_string()),
    }
}

impl PluginPresetLoadImpl for MainThread<'_> {
    fn load_from_location(
        &self,
        location: Location,
        key: Option<&CStr>,
    ) -> Result<(), PluginError> {
        let host = self.host.get_extension::<HostPresetLoad>();
        let sound = read(location, key).map_err(|problem| {
            host.inspect(|it| it.on_error(&self.host, location, key, 0, Some(&text(&problem))));
            PluginError::Message("the preset cannot be read")
        })?;
        self.instance.load_preset(sound);
        self.rescan(ParamRescanFlags::VALUES);
        host.inspect(|it| it.loaded(&self.host, location, key));
        Ok(())
    }
}
