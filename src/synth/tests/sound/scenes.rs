//! Sounds of several parts, as data and as text.

use sough_synth::{Factory, Knob, Lane, MAX_PARTS, Mix, Scene, Section, Sound};

use crate::support::*;

fn of(name: &str) -> Sound {
    Factory::find(name).unwrap().sound()
}

fn seeds(sound: &Sound) -> Vec<u32> {
    sound.parts().iter().map(|part| part.patch.seed()).collect()
}

#[test]
fn a_scene_survives_writing_and_reading_however_it_is_saved() {
    let mut odd = of("wind").first().clone();
    (odd.name, odd.about.description) = ("a \"gale\"".into(), "'''\n[[part]]\n\"\"\" \\".into());
    odd.set_scale(Some("Fifths\n2\n3/2\n2/1\n")).unwrap();
    let mut scene = of("rain");
    scene.add(odd.into(), -12.5).unwrap();
    scene.add(Sound::default(), 0.0).unwrap();
    scene.set_seed(7);
    scene.set(Scene::Volume, -3.0);
    scene.set(Mix::Mute.of(1), 1.0);
    for lane in ["2.volume=-24@0,0@20s", "rain.level=0@0,-6@0.1,3@0.1"] {
        scene.timeline.push(Lane::parse(lane, &scene, None).unwrap());
    }
    let text = scene.to_toml();
    assert_eq!(Sound::from_toml(&text).unwrap(), scene);
    // Another reader finds a part's keys as plain TOML.
    let table: toml::Table = text.parse().unwrap();
    assert_eq!(table["part"][0]["mode"].as_str(), Some("drone"));

    let mut wanted = of("rain");
    wanted.add(of("fire"), -6.0).unwrap();
    let typed = "\u{feff}[[part]]\r\nFactory = 'Rain'\r\n\r\n[[ part ]]\r\nfactory = 'fire'\r\nlevel = -6\r\n";
    assert_eq!(Sound::from_toml(typed).unwrap(), wanted);
}

#[test]
fn saving_over_a_text_changes_only_what_has_changed() {
    let text = "# For the porch.\nformat = 2\nMode = 'drone'\n\n[layer1] # the hiss\nslope = -4.5 # darker\ncutoff = \"0.4 kHz\"\n";
    let mut sound = Sound::from_toml(text).unwrap();
    assert_eq!(sound.to_toml_over(text), text);
    sound.set(id("slope"), -2.0);
    assert_eq!(sound.to_toml_over(text), text.replace("-4.5", "-2"));

    // It keeps them as it becomes a scene, and as a mix of format 1 gets plain keys.
    sound.add(of("fire"), -6.0).unwrap();
    let mix = "format = 1\n# Below.\n[[part]]\nfactory = 'rain' # outside\n[[part]]\npreset = \"mode = 'drone' # steady\"";
    let mut mixed = Sound::from_toml(mix).unwrap();
    mixed.set(Knob::Part(1, id("slope")), 1.0);
    for (sound, text) in [(sound, text), (mixed, mix)] {
        let saved = sound.to_toml_over(text);
        assert_eq!(Sound::from_toml(&saved).unwrap(), sound);
        for comment in text.lines().filter_map(|line| line.split_once('#')) {
            assert!(saved.contains(comment.1.trim_end_matches('"')), "{saved}");
        }
    }
}

#[test]
fn no_two_parts_share_a_seed_and_a_stored_one_stays() {
    let mut scene = of("pink");
    (1..MAX_PARTS).for_each(|_| scene.add(of("pink"), 0.0).unwrap());
    assert!(scene.add(of("pink"), 0.0).is_err());
    for (part, seed) in scene.parts_mut().iter_mut().zip([5, 5, 9]) {
        part.patch.set_seed(seed);
    }
    scene.separate_seeds();
    let mut all = seeds(&scene);
    assert_eq!((all[0], all[2]), (5, 9));
    scene.set_seed(6);
    all.extend(seeds(&scene));
    all.sort();
    assert!(all[0] > 0 && all.windows(2).all(|pair| pair[0] != pair[1]), "{all:?}");
}

#[test]
fn a_broken_scene_names_its_line_and_part_and_what_would_be_right() {
    for (text, message) in [
        ("[[part]]\nlevel = 0", "line 1: part 1: give it `factory"),
        ("[[part]]\nfactory = 'pink'\n[[part]]\nfactory = 'pnk'", "line 4: part 2: no factory"),
        ("[[part]]\nfactory = 'pink'\nlevel = nan", "-96 to 24"),
        ("[[part]]\npreset = 'volume = 99'", "part 1: in `preset`, line 1"),
        ("[[part]]\ngain = 1", "unknown key `gain`"),
        ("mode = 'keys'\n[[part]]\nfactory = 'pink'", "under its [[part]]"),
        ("format = 3\n[[part]]\nfactory = 'pink'", "newer Sough"),
        ("[[part]]\nfactory = pink", "line 2"),
        ("[timeline]\nvolume = [[5, 0], [1, -6]]", "line 2: the time goes back"),
        (&"[[part]]\nfactory = 'pink'\n".repeat(17), "from 1 to 16 parts"),
    ] {
        let error = Sound::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
