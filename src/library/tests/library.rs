//! The library on real folders.

use std::fs;

use sough_library::{Error, Library, load_scale, read_sound, write_sound};
use sough_synth::no_effect::{self, Purpose};
use sough_synth::{About, Factory, MAX_SOUND_BYTES, Part, Sound};

fn named(title: &str) -> Sound {
    let mut sound = Sound::from_toml("layer1.slope = -1.5").unwrap();
    sound.set_about(About { title: title.into(), ..About::default() });
    sound
}

#[test]
fn any_name_is_saved_inside_the_folder_and_found_again() {
    let root = tempfile::tempdir().unwrap();
    let library = Library::at(root.path().join("new/presets"));
    let long = "é".repeat(500);
    for name in ["Low Hum", "../../up", "/etc/x", "a\"b\nc", "", "Pink", "NUL", "雨", &long] {
        let path = library.save(&named(name)).unwrap();
        assert_eq!(path.parent(), Some(library.folder()));
        let entries = library.entries();
        let entry = entries.iter().find(|entry| entry.path.as_ref() == Some(&path)).unwrap();
        assert_eq!(library.load(&entry.name).unwrap().to_toml(), named(name).to_toml());
    }
    assert_eq!(library.load("LOW_hum").unwrap().to_toml(), named("Low Hum").to_toml());
    assert_eq!(library.entries().len(), Factory::all().len() + 9);
}

#[test]
fn a_file_with_a_factory_name_hides_nothing_and_stays_reachable() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("pink.toml"), named("Mine").to_toml()).unwrap();
    let library = Library::at(root.path());
    assert_eq!(library.load("pink").unwrap().title(), "Pink");
    let own = library.entries().into_iter().find(|entry| entry.path.is_some()).unwrap();
    assert_eq!(library.load(own.name).unwrap().title(), "Mine");
}

#[test]
fn a_broken_file_is_listed_last_with_its_line_and_hidden_files_are_not() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("a.toml"), "format = 1\nvolume = 99\n").unwrap();
    fs::write(root.path().join("._a.toml"), [0, 5, 22, 7]).unwrap();
    let entries = Library::at(root.path()).entries();
    assert_eq!(entries.len(), Factory::all().len() + 1);
    let message = entries.last().unwrap().sound.as_ref().unwrap_err().to_string();
    assert!(message.contains("a.toml: line 2"), "{message}");
}

#[test]
fn text_loads_as_windows_saves_it() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("file");
    let text = format!("\u{feff}{}", named("Böe").to_toml().replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(read_sound(&path).unwrap().to_toml(), named("Böe").to_toml());
    }

    fs::write(&path, b"! Latin-1: \xe9\r\n\r\n1\r\n3/1\r\n").unwrap();
    let mut preset = Part::default();
    load_scale(&mut preset, &path).unwrap();
    let twelfth = preset.patch.tuning().semitones(61).unwrap();
    assert!((twelfth - 12.0 * 3f32.log2()).abs() < 1e-5);
}

#[test]
fn an_oversized_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_SOUND_BYTES as u64 + 1).unwrap();
    assert!(matches!(read_sound(file.path()), Err(Error::TooLarge { .. })));
}

#[test]
fn only_the_file_that_was_read_lends_its_comments() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for was_read in [true, false] {
        fs::write(&file, "# For the porch.\nname = 'Old'").unwrap();
        write_sound(file.path(), &named("New"), was_read).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap().contains("porch"), was_read);
        assert_eq!(read_sound(file.path()).unwrap().title(), "New");
    }
}

#[test]
fn a_user_preset_wins_over_every_factory_name_that_is_newer_than_the_first_release() {
    let root = tempfile::tempdir().unwrap();
    for factory in Factory::all() {
        fs::write(root.path().join(format!("{}.toml", factory.name())), "name = 'Mine'").unwrap();
    }
    let library = Library::at(root.path());
    let is_factory = |name: &str| library.load(name).unwrap().title() != "Mine";
    assert_eq!(Factory::all().iter().filter(|factory| is_factory(factory.name())).count(), 79);
    assert!(
        Factory::all().iter().all(|factory| is_factory(&format!("Factory:{}", factory.name())))
    );
    for entry in library.entries() {
        assert_eq!(is_factory(&entry.name), entry.path.is_none(), "{}", entry.name);
    }
    let message = library.load("factory:thnuder").unwrap_err().to_string();
    assert!(message.contains("thunder"), "{message}");
}

#[test]
fn an_accent_matches_whether_it_is_composed_or_not() {
    let spellings = ["caf\u{e9}", "cafe\u{301}"];
    for stored in spellings {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join(format!("{stored}.toml")), "name = 'Mine'").unwrap();
        let library = Library::at(root.path());
        for typed in spellings {
            assert_eq!(library.load(typed).unwrap().title(), "Mine");
            let path = root.path().join(format!("{typed}.toml"));
            assert_eq!(library.load(path).unwrap().title(), "Mine");
            let hint = library.load(root.path().join(typed)).unwrap_err().to_string();
            assert!(hint.contains(&format!("{typed}.toml`?")), "{hint}");
        }
        assert_eq!(library.path_for(stored), root.path().join("caf\u{e9}.toml"));
    }
}

#[test]
fn no_factory_preset_has_a_setting_without_effect() {
    let warnings = |factory: Factory| {
        let patch = factory.preset().patch;
        let unused = no_effect::unused_settings(&patch, Purpose::Audio);
        let warnings = no_effect::warnings(&patch, &unused, Purpose::Audio);
        warnings.iter().map(|text| format!("{}: {text}\n", factory.name())).collect::<String>()
    };
    assert_eq!(Factory::presets().map(warnings).collect::<String>(), "");
}
