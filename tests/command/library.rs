//! Plays every file in `presets/`, and holds it to what the library promises.
//!
//! `cargo test --test command library -- --nocapture` prints each one's figures.

use std::ops::RangeInclusive;

use sough_analysis::{Levels, Loudness};
use sough_support::Threads;
use sough_synth::{
    Event, Factory, LAYERS, MACROS, Mode, NoteRef, ParamId, Player, Setup, Sound, Source,
};

const RATE: usize = 48_000;
const BLOCK: usize = RATE / 10;
const NOTE: &[u8] = &[60];
const CHORD: &[u8] = &[48, 55, 60, 64];
const SUSTAINED_LUFS: RangeInclusive<f64> = -26.0..=-13.0;
/// Between silence and a blast: that range, with room to turn down and a little to turn up.
const MACRO_LUFS: RangeInclusive<f64> = -38.0..=-10.0;
const PLAYED: &[&str] =
    &["Drones and pads", "Keys, basses and leads", "Percussion", "Risers and whooshes", "Effects"];
/// These are one bare layer, with no macros.
const PLAIN: &[&str] = &[
    "white",
    "pink",
    "brown",
    "blue",
    "violet",
    "through",
    "gray",
    "speech",
    "reference-pink",
    "nc-30",
    "nc-35",
    "nc-40",
];

/// What came out of one performance.
struct Heard {
    peak_dbfs: f64,
    lufs: f64,
    /// That of its loudest 400 ms, by which a pluck can be set beside a pad.
    momentary_lufs: f64,
    /// Whether its last second was still within 60 dB of full scale.
    sustained: bool,
}

/// Starts the notes on a preset for the keys. Any other is left to play by itself.
fn start(sound: &Sound, seed: u32, keys: &[u8], velocity: f32) -> Player {
    let mut sound = sound.clone();
    sound.set_seed(seed);
    let setup = Setup { voices: keys.len(), live: false, ..Setup::new(RATE as f32) };
    let mut player = Player::new(setup, &sound).unwrap();
    for &key in keys.iter().filter(|_| sound.needs_notes()) {
        player.play(Event::NoteOn(NoteRef::key(key), velocity));
    }
    player
}

/// Holds the keys at full velocity. An effect is fed the `pink` preset.
fn hear(sound: &Sound, seed: u32, keys: &[u8], seconds: usize) -> Heard {
    let mut player = start(sound, seed, keys, 1.0);
    let mut feed =
        sound.needs_input().then(|| start(&Factory::find("pink").unwrap().sound(), 99, &[], 0.0));
    let (mut levels, mut ending) = (Levels::new(2), Levels::new(2));
    let mut loudness = Loudness::new(RATE as f64, &[1.0; 2]);
    let [mut left, mut right] = [[0.0; BLOCK]; 2];
    for frame in (0..seconds * RATE).step_by(BLOCK) {
        match &mut feed {
            Some(feed) => {
                feed.render(&mut left, &mut right);
                player.process(&mut left, &mut right);
            }
            None => player.render(&mut left, &mut right),
        }
        levels.push(&[&left, &right]);
        loudness.push(&[&left, &right]);
        if frame >= (seconds - 1) * RATE {
            ending.push(&[&left, &right]);
        }
        if !player.is_sounding() && feed.is_none() && frame >= RATE {
            break;
        }
    }
    Heard {
        peak_dbfs: 20.0 * levels.peak().log10(),
        lufs: loudness.lufs().unwrap_or(f64::NEG_INFINITY),
        momentary_lufs: loudness.max_momentary_lufs().unwrap_or(f64::NEG_INFINITY),
        sustained: !sound.needs_notes() || ending.peak() > 1e-3,
    }
}

fn with_macros(sound: &Sound, positions: impl IntoIterator<Item = (usize, f32)>) -> Sound {
    let mut sound = sound.clone();
    for (index, position) in positions {
        sound.set(ParamId::find(&format!("macro{}", index + 1)).unwrap(), position);
    }
    sound
}

/// Runs `check` on every preset, on all cores, and fails with all the faults that it finds.
fn check_all(check: impl Fn(&str, &Sound) -> Vec<String> + Sync) {
    let of_factory = |factory: Factory| {
        let faults = check(factory.name(), &factory.sound());
        Vec::from_iter(faults.into_iter().map(|fault| format!("{}: {fault}", factory.name())))
    };
    let faults = Threads::new(None).map(Vec::from_iter(Factory::presets()), of_factory).concat();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Plays the defaults for 20 s on each seed, and each of the macro `settings` for 10 s.
fn level_faults(
    name: &str,
    sound: &Sound,
    seeds: RangeInclusive<u32>,
    settings: &[Vec<(usize, f32)>],
) -> Vec<String> {
    let (mut faults, mut figures) = (Vec::new(), String::new());
    let mut judge = |group: &str, takes: Vec<(String, Heard, RangeInclusive<f64>)>| {
        let (mut least, mut most, mut peak) = (f64::MAX, f64::MIN, f64::MIN);
        for (take, Heard { peak_dbfs, lufs, .. }, allowed) in takes {
            if peak_dbfs >= 0.0 || !allowed.contains(&lufs) {
                faults.push(format!("{take}: {lufs:.1} LUFS, peak {peak_dbfs:.1} dBFS"));
            }
            (least, most, peak) = (least.min(lufs), most.max(lufs), peak.max(peak_dbfs));
        }
        figures += &format!("  {group} {least:.1} to {most:.1} LUFS, peak {peak:.1};");
    };
    let defaults = |group: &str, keys: &[u8]| {
        let take = |seed| {
            let heard = hear(sound, seed, keys, 20);
            let allowed = if heard.sustained { SUSTAINED_LUFS } else { MACRO_LUFS };
            (format!("{group} on seed {seed}"), heard, allowed)
        };
        seeds.clone().map(take).collect()
    };
    judge("defaults", defaults("defaults", NOTE));
    if sound.needs_notes() {
        judge("chord", defaults("chord", CHORD));
    }
    if !PLAIN.contains(&name) {
        let take = |setting: &Vec<(usize, f32)>| {
            let heard = hear(&with_macros(sound, setting.clone()), 1, NOTE, 10);
            (format!("macros (from 0) at {setting:?}"), heard, MACRO_LUFS)
        };
        judge("macros", settings.iter().map(take).collect());
    }
    println!("{name:18}{figures}");
    faults
}

/// Every macro at an end: at 1 where its bit is set.
fn corner(bits: usize) -> Vec<(usize, f32)> {
    (0..MACROS).map(|index| (index, (bits >> index & 1) as f32)).collect()
}

#[test]
fn no_preset_clips_or_leaves_its_loudness_range_on_any_seed_or_at_any_macro_corner() {
    // In any two of these six corners' macros, all four pairs of ends occur.
    let (some, all) = ([0b0000, 0b1111, 0b0011, 0b0101, 0b1001, 0b1110], 0..1 << MACROS);
    // Ten seeds and all corners take some ten minutes for the whole library, so they are for the presets
    // that this names. A preset needs them once, since its sound is then frozen.
    let swept = std::env::var("SOUGH_SWEEP").unwrap_or_default();
    check_all(|name, sound| match swept == "all" || swept.split(',').any(|it| it == name) {
        true => level_faults(name, sound, 1..=10, &Vec::from_iter(all.clone().map(corner))),
        false => level_faults(name, sound, 1..=1, &some.map(corner)),
    });
}

/// Whether its level is matched to its category's. A preset in format 1 keeps the level that it was released with.
fn is_matched(name: &str) -> bool {
    let factory = Factory::find(name).unwrap();
    !factory.toml().contains("format = 1")
        && PLAYED.contains(&factory.sound().about().category.as_str())
}

#[test]
fn played_sounds_lie_within_3_lu_of_their_category_and_under_minus_1_dbfs_on_six_notes() {
    for category in PLAYED {
        let members = Vec::from_iter(
            Factory::presets().filter(|it| it.sound().about().category == *category),
        );
        let levels = Threads::new(None)
            .map(members.clone(), |it| hear(&it.sound(), 1, NOTE, 10).momentary_lufs);
        let mut sorted = levels.clone();
        sorted.sort_by(f64::total_cmp);
        for (factory, lufs) in members.iter().zip(levels).filter(|it| is_matched(it.0.name())) {
            let (off_lu, peak) = (
                lufs - sorted[sorted.len() / 2],
                hear(&factory.sound(), 2, &[48, 55, 60, 64, 67, 72], 5).peak_dbfs,
            );
            assert!(
                off_lu.abs() < 3.0 && peak < -1.0,
                "{}: {off_lu:+.1} LU, peak {peak:.1} dBFS",
                factory.name()
            );
        }
    }
}

/// The left channel's first second, scaled to a peak of 1 so that a mere change of gain is none.
fn opening(mut player: Player) -> Vec<f32> {
    let (mut left, mut right) = (vec![0.0; RATE], vec![0.0; RATE]);
    player.render(&mut left, &mut right);
    assert!(left.iter().all(|sample| sample.is_finite()));
    let peak = left.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    left.iter().map(|sample| sample / peak).collect()
}

#[test]
fn keys_keep_their_timbre_and_answer_to_velocity_and_the_wheel() {
    check_all(|name, sound| {
        let (patch, is_keys) =
            (&sound.first().patch, sound.about().category == "Keys, basses and leads");
        if !(is_keys || is_matched(name) && sound.needs_notes()) {
            return Vec::new();
        }
        let plain = opening(start(sound, 1, NOTE, 1.0));
        // Far above rounding: 60 dB below the peak.
        let differs =
            |player| opening(player).iter().zip(&plain).any(|(a, b)| (a - b).abs() > 1e-3);
        let mut wheeled = start(sound, 1, NOTE, 1.0);
        wheeled.play(Event::Controller { channel: 0, number: 1, value: 1.0 });
        let pinned = (0..LAYERS).all(|layer| {
            let seed = ParamId::find(&format!("layer{}.seed", layer + 1)).unwrap();
            patch.sources()[layer] != Source::Orbit || patch.get(seed) != 0.0
        });
        broken([
            (pinned, "an orbit has no seed of its own"),
            (differs(start(sound, 1, NOTE, 0.3)), "velocity changes only the level"),
            (differs(wheeled), "the wheel does nothing"),
        ])
    });
}

#[test]
fn every_preset_is_described_and_has_four_named_macros_that_are_routed() {
    check_all(|name, sound| {
        let preset = sound.first();
        let toml = Factory::find(name).unwrap().toml();
        let is_routed = |index: usize| {
            ["from", "via"].iter().any(|key| toml.contains(&format!("{key} = \"macro{index}\"")))
        };
        let has_macros =
            preset.macros.iter().all(|name| !name.is_empty()) && (1..=MACROS).all(is_routed);

        broken([
            (!preset.about.title.is_empty(), "it has no name"),
            (preset.about.description.lines().count() == 1, "its description is not one line"),
            (
                Factory::CATEGORIES.contains(&preset.about.category.as_str()),
                "its category is unknown",
            ),
            (
                sound.needs_input() == (preset.about.category == "Effects"),
                "only and all effects read the input",
            ),
            (has_macros != PLAIN.contains(&name), "it needs four macros, unless it is plain"),
            (preset.patch.seed() == 0, "it has a seed"),
        ])
    });
}

#[test]
fn the_library_is_every_file_with_at_least_60_sounds_for_the_keys_and_25_effects() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/presets")).unwrap();
    let is_effect = |factory: &&Factory| factory.preset().about.category == "Effects";
    let effects = Factory::all().iter().filter(is_effect).count();
    assert_eq!(files.count(), Factory::all().len());
    let keyed = Factory::presets()
        .filter(|it| it.preset().patch.mode() == Mode::Keys && !is_effect(&it))
        .count();
    assert!(keyed >= 60 && effects >= 25, "{keyed} and {effects}");
}

/// The messages of the rules that do not hold.
fn broken<const N: usize>(rules: [(bool, &str); N]) -> Vec<String> {
    rules.into_iter().filter(|(holds, _)| !holds).map(|(_, message)| message.to_owned()).collect()
}
