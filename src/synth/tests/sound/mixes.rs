//! Mixes as data.

use sough_synth::{Factory, MAX_PARTS, Mix, Part};

fn of(name: &str) -> Mix {
    Factory::find(name).unwrap().preset().into()
}

fn seeds(mix: &Mix) -> Vec<u32> {
    mix.parts().iter().map(|part| part.preset.patch.seed()).collect()
}

#[test]
fn a_mix_survives_writing_and_reading_however_it_is_saved() {
    let mut odd = of("wind").first().clone();
    odd.description = "'''\n[[part]]\n\"\"\" \\".into();
    odd.set_scale(Some("Fifths\n2\n3/2\n2/1\n")).unwrap();
    assert_eq!(Mix::from_toml(&odd.to_toml()).unwrap(), odd.clone().into());
    let mut mix = of("rain");
    mix.add(Part::new("a \"gale\"", odd).into(), -12.5).unwrap();
    mix.set_seed(7);
    assert_eq!(Mix::from_toml(&mix.to_toml()).unwrap(), mix);

    let mut wanted = of("rain");
    wanted.add(of("fire"), -6.0).unwrap();
    let typed = "\u{feff}[[part]]\r\nFactory = 'Rain'\r\n\r\n[[ part ]]\r\nfactory = 'fire'\r\nlevel = -6\r\n";
    assert_eq!(Mix::from_toml(typed).unwrap(), wanted);
}

#[test]
fn no_two_parts_share_a_seed_and_a_stored_one_stays() {
    let mut mix = of("pink");
    (1..MAX_PARTS).for_each(|_| mix.add(of("pink"), 0.0).unwrap());
    assert!(mix.add(of("pink"), 0.0).is_err());
    for (part, seed) in mix.parts_mut().iter_mut().zip([5, 5, 9]) {
        part.preset.patch.set_seed(seed);
    }
    mix.separate_seeds();
    let mut all = seeds(&mix);
    assert_eq!((all[0], all[2]), (5, 9));
    mix.set_seed(6);
    all.extend(seeds(&mix));
    all.sort();
    assert!(all[0] > 0 && all.windows(2).all(|pair| pair[0] != pair[1]), "{all:?}");
}

#[test]
fn a_broken_mix_names_its_part_and_what_would_be_right() {
    for (text, message) in [
        ("[[part]]\nlevel = 0", "part 1: give it either"),
        ("[[part]]\nfactory = 'pink'\n[[part]]\nfactory = 'pnk'", "part 2: no factory preset"),
        ("[[part]]\nfactory = 'pink'\nlevel = nan", "from -96 to 24"),
        ("[[part]]\npreset = 'volume = 99'", "part 1: in `preset`, line 1"),
        ("[[part]]\ngain = 1", "unknown key `gain`"),
        ("format = 2\n[[part]]\nfactory = 'pink'", "needs an update"),
        ("[[part]]\nfactory = pink", "line 2"),
        (&"[[part]]\nfactory = 'pink'\n".repeat(17), "from 1 to 16 parts"),
    ] {
        let error = Mix::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
