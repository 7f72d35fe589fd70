//! What a CLAP host's browser lists and loads.

use std::ffi::{CStr, CString};

use clack_extensions::preset_discovery::prelude::*;
use clack_host::prelude::*;
use sough_synth::Factory;

use crate::support::*;

/// A line for each location or preset, with all that was said of it.
#[derive(Default)]
struct Heard(Vec<String>);

impl Heard {
    fn add(&mut self, text: Option<&CStr>) {
        *self.0.last_mut().unwrap() += &format!("{}|", text.unwrap_or_default().to_str().unwrap());
    }
}

impl IndexerImpl for Heard {
    fn declare_filetype(&mut self, kind: FileType) -> Result<(), HostError> {
        self.begin_preset(kind.file_extension, None)
    }
    fn declare_location(&mut self, place: LocationInfo) -> Result<(), HostError> {
        self.begin_preset(Some(place.name), place.location.file_path())
    }
    fn declare_soundpack(&mut self, _: Soundpack) -> Result<(), HostError> {
        Ok(())
    }
}

impl MetadataReceiverImpl for Heard {
    fn on_error(&mut self, _: i32, message: Option<&CStr>) {
        self.begin_preset(Some(c"error"), message).unwrap();
    }
    fn begin_preset(&mut self, name: Option<&CStr>, key: Option<&CStr>) -> Result<(), HostError> {
        self.0.push(String::new());
        [name, key].into_iter().for_each(|text| self.add(text));
        Ok(())
    }
    fn add_plugin_id(&mut self, plugin: UniversalPluginId) {
        self.add(Some(plugin.id));
    }
    fn add_feature(&mut self, feature: &CStr) {
        self.add(Some(feature));
    }
    fn set_soundpack_id(&mut self, _: &CStr) {}
    fn set_flags(&mut self, _: Flags) {}
    fn add_creator(&mut self, _: &CStr) {}
    fn set_description(&mut self, _: &CStr) {}
    fn set_timestamps(&mut self, _: Option<Timestamp>, _: Option<Timestamp>) {}
    fn add_extra_info(&mut self, _: &CStr, _: &CStr) {}
}

fn list(location: Location) -> Vec<String> {
    let host = HostInfo::new("Test", "", "", "1").unwrap();
    let (mut provider, mut heard) = (
        Provider::instantiate(Heard::default(), &ENTRY, c"sough.presets", &host).unwrap(),
        Heard::default(),
    );
    assert_eq!(provider.indexer().0[..2], ["toml||", "Factory||"]);
    provider.get_metadata(location, &mut heard);
    heard.0
}

fn load(plugin: &mut Plugin, location: Location, key: Option<&CStr>) -> bool {
    plugin
        .extension::<PluginPresetLoad>()
        .load_from_location(&plugin.instance.plugin_handle(), location, key)
        .is_ok()
}

#[test]
fn every_factory_sound_is_listed_with_its_category_and_its_plugins() {
    let listed = list(Location::Plugin);
    assert_eq!(listed.len(), Factory::all().len());
    for start in [
        "Downpour|downpour|sough.instrument|sough.effect|Nature|",
        "Cassette|cassette|sough.effect|Effects|lofi|",
    ] {
        assert!(listed.iter().any(|line| line.starts_with(start)), "{start}");
    }
}

#[test]
fn a_picked_sound_plays_as_it_renders_and_in_the_effect_lies_over_the_track() {
    let [mut instrument, mut effect] = [Plugin::instrument(), Plugin::effect()];
    assert!(
        load(&mut instrument, Location::Plugin, Some(c"vinyl"))
            && load(&mut effect, Location::Plugin, Some(c"vinyl"))
    );
    assert!(!load(&mut instrument, Location::Plugin, Some(c"unknown")));
    assert_eq!([instrument.shown("Dry"), effect.shown("Dry")], ["off", "0 dB"]);
    let reference = render(&["vinyl", "-d", "1", "--seed", &instrument.shown("Seed")]);
    assert!(difference_db(&instrument.start().play(RATE), &reference) < SAME_DBFS);
}

#[test]
fn a_users_file_is_listed_and_loaded_and_a_broken_one_names_its_line() {
    let (folder, mut plugin) = (tempfile::tempdir().unwrap(), Plugin::instrument());
    let file = folder.path().join("mine.toml");
    let path = CString::new(file.to_str().unwrap()).unwrap();
    for (text, said, loads) in [
        ("category = 'Mine'\nvolume = -7", "sough.effect|Mine|", true),
        ("volume = 3\nvolum = 1", "line 2", false),
    ] {
        std::fs::write(&file, text).unwrap();
        assert!(list(Location::File { path: &path })[0].contains(said));
        assert_eq!(load(&mut plugin, Location::File { path: &path }, None), loads);
        assert_eq!(plugin.shown("Volume"), "-7 dB");
    }
}
