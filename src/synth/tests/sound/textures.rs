//! The `texture` source, on statistics that are written down here.

use sough_synth::texture::*;
use sough_synth::{Engine, Part, Patch, Setup};

use crate::support::*;

/// Every band's level is the same Gaussian, of this deviation, at rates from 4 to 8 Hz.
fn swelling(deviation_db: f32) -> Statistics {
    let quantile = |row: usize| [(row as f32 - 7.0) * QUANTILE_STEP * deviation_db; BANDS];
    let factors = Matrix::new(&[[0.0; BANDS], [1.0; BANDS], [0.0; BANDS]]);
    Statistics {
        spectrum: (0..RESONATORS).map(|index| if index < 60 { -60.0 } else { 0.0 }).collect(),
        quantiles: Matrix::new(&(0..QUANTILES).map(quantile).collect::<Vec<_>>()),
        modulation: vec![Modulation { hz: [4.0, 8.0], factors }],
        ..Statistics::default()
    }
}

/// One with every part.
fn busy() -> Statistics {
    let fall = |slot: usize| [12.0 - 3.0 * slot as f32; BANDS];
    let shape = Matrix::new(&(0..SLOTS).map(fall).collect::<Vec<_>>());
    Statistics {
        partials: vec![[440.0, 10.0, 0.0], [3000.0, 3.0, 5.0]],
        spread: 0.5,
        follow: 0.5,
        events: vec![Event { hz: 9.0, seconds: 0.2, variety: 10.0, shape }],
        rhythm: Some(Rhythm {
            seconds: 0.37,
            jitter: 0.1,
            shape: Matrix::new(&[[-2.0; BANDS], [2.0; BANDS]]),
            rest: Vec::new(),
        }),
        ..swelling(3.0)
    }
}

fn with(statistics: Statistics, settings: &str) -> Patch {
    let mut patch = patch(&format!("source=texture {settings}"));
    patch.set_texture(0, statistics).unwrap();
    patch
}

fn start(patch: &Patch, rate: f32) -> Engine {
    Engine::new(Setup::new(rate), patch).unwrap()
}

fn play(patch: &Patch, seconds: usize) -> Vec<f32> {
    left(&mut start(patch, RATE), seconds * RATE as usize)
}

/// The level of each 10 ms about the mean of those.
fn levels(samples: &[f32]) -> Vec<f32> {
    let levels: Vec<f64> = samples.chunks(480).map(rms_db).collect();
    let mean = levels.iter().sum::<f64>() / levels.len() as f64;
    levels.iter().map(|level| (level - mean) as f32).collect()
}

#[test]
fn with_no_statistics_it_is_pink_at_every_rate() {
    for rate in [44_100.0, 96_000.0] {
        let samples = render("source=texture", rate, 20.0);
        near!(rms_db(&samples), -20.0, 0.3, "the level");
        let bands = spectrum(&samples, rate).bands(200.0..=17_800.0);
        for band in &bands {
            near!(band.db, bands[10].db, 0.6, "a third octave");
        }
    }
}

#[test]
fn contrast_scales_the_swing_and_keeps_the_level() {
    for (contrast, deviation_db) in [(0.0, 0.0), (1.0, 3.0), (2.0, 6.0)] {
        let samples = play(&with(swelling(3.0), &format!("contrast={contrast}")), 40);
        // The noise in 10 ms scatters by 0.45 dB itself, and 400 swells give the rest to 8%.
        near!(
            moment(&levels(&samples), 2).sqrt(),
            f64::hypot(deviation_db, 0.45),
            0.1 + 0.1 * deviation_db,
            "the swing"
        );
        near!(rms_db(&samples), -20.0, 0.1 + 0.2 * deviation_db, "the level");
    }
    near!(rms_db(&play(&with(busy(), ""), 40)), -20.0, 0.7, "the level with events and a rhythm");
}

#[test]
fn speed_and_pitch_are_independent() {
    let [plain, fast, low] =
        ["", "speed=2", "tune=-12"].map(|settings| play(&with(busy(), settings), 8));
    let [plain_levels, fast_levels, low_levels] =
        [&plain, &fast, &low].map(|samples| levels(samples));
    let every_second: Vec<f32> = plain_levels.chunks(2).map(|pair| pair[0] + pair[1]).collect();
    assert!(correlation(&every_second, &fast_levels[..400]) > 0.9);
    assert!(correlation(&plain_levels, &low_levels) > 0.9);
    for (samples, hz) in [(&plain, 440.0), (&fast, 440.0), (&low, 220.0)] {
        // The partial has 10 of the 80 parts of the power, and the gains spread some of that.
        near!(
            db(spectrum(samples, RATE).power_between(hz - 30.0, hz + 30.0)),
            -29.0,
            1.5,
            "the partial"
        );
    }
}

#[test]
fn any_block_size_gives_the_same_bits_and_a_seek_agrees() {
    let patch = with(busy(), "width=0.7 speed=1.3 tune=-30");
    for rate in [8000.0, RATE, 192_000.0] {
        let frames = 3 * rate as usize;
        let whole = take(&mut start(&patch, rate), frames);
        let (mut engine, mut parts) = (start(&patch, rate), [Vec::new(), Vec::new()]);
        for size in [1, 63, 200, 4097] {
            parts.iter_mut().zip(take(&mut engine, size)).for_each(|(all, part)| all.extend(part));
        }
        assert_eq!(parts[1], whole[1][..parts[1].len()]);
        let mut engine = start(&patch, rate);
        engine.seek(frames as u64 - 1001);
        let error = combine(&take(&mut engine, 1001)[1], &whole[1][frames - 1001..], -1.0);
        assert!(peak_db(&error) < -100.0, "{} dB at {rate} Hz", peak_db(&error));
    }
}

#[test]
fn a_month_in_it_has_the_same_statistics() {
    let mut engine = start(&with(swelling(3.0), ""), RATE);
    engine.seek(30 * 86_400 * RATE as u64);
    let samples = left(&mut engine, 20 * RATE as usize);
    near!(moment(&levels(&samples), 2).sqrt(), 3.03, 0.4, "the swing");
    near!(rms_db(&samples), -20.0, 0.7, "the level");
}

#[test]
fn a_loop_repeats_and_a_partial_keeps_its_level_across_the_seam() {
    let hum = Statistics { partials: vec![[997.3, 0.0, 0.0]], ..Statistics::default() };
    for (statistics, is_steady) in [(busy(), false), (hum, true)] {
        let mut engine = start(&with(statistics, ""), RATE);
        engine.close_loop(96_000, 0).unwrap();
        let samples = left(&mut engine, 192_000);
        assert!(peak_db(&combine(&samples[..96_000], &samples[96_000..], -1.0)) < -100.0);
        assert!(!is_steady || peak(&levels(&samples)) < 0.1);
    }
}

#[test]
fn the_width_sets_the_correlation() {
    for (settings, wanted) in [
        ("width=0", 1.0),
        ("width=0.5", 0.5f64.sqrt()),
        ("width=1", 0.0),
        ("correlation=-0.6", -0.6),
    ] {
        let [left, right] = take(&mut start(&with(swelling(3.0), settings), RATE), 96_000);
        near!(correlation(&left, &right), wanted, 0.03, "the correlation");
    }
}

#[test]
fn statistics_survive_saving_and_damaged_ones_name_their_key() {
    let mut preset = Part::default();
    preset.patch = with(busy(), "");
    let text = text_of(&preset);
    assert_eq!(crate::support::preset(&text.replace('\n', "\r\n")), Ok(preset));
    for (from, to, message) in [
        ("spread = 0.5", "spread = nan", "`spread` takes 0 to 1"),
        ("spread", "sprede", "sprede"),
        ("hz = 9.0", "hz = 9e9", "`events.hz`"),
        ("bytes = \"", "bytes = \"AAAA", "wrong length"),
        ("spectrum = [", "spectrum = [0, ", "128 numbers"),
    ] {
        let error = crate::support::preset(&text.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains("layer1.texture"), "{error}");
    }
}

fn play_with(statistics: Statistics, settings: &str, seconds: usize) -> Vec<f32> {
    left(
        &mut Engine::new(Setup::offline(RATE), &with(statistics, settings)).unwrap(),
        seconds * 48_000,
    )
}

/// Flat noise with 4 clicks a second, which have a tenth of its power.
fn clicking() -> Statistics {
    let shape = Matrix::new(&[[0.0; BANDS], [-90.0; BANDS], [-90.0; BANDS], [-90.0; BANDS]]);
    let clicks = vec![Click { hz: 4.0, variety: 0.0, energy: -16.02, shape }];
    Statistics { spectrum: vec![0.0; RESONATORS], clicks, ..Statistics::default() }
}

#[test]
fn a_click_is_over_within_a_millisecond_and_their_density_leaves_each_as_it_is() {
    for (density, expected) in [(0.25, 30.0), (1.0, 120.0), (4.0, 480f64)] {
        let audio =
            play_with(clicking(), &format!("bed=-96 low_cut=0 event_density={density}"), 30);
        let count = moment(&audio, 2) * 30.0 / (0.01 / 11.0 / 4.0);
        near!(count, expected, 3.0 * expected.sqrt(), "the clicks at {density}, by their energy");
        // Each click lies in one or two of these.
        let mut energies = Vec::from_iter(audio.chunks(48).map(|it| moment(it, 2)));
        energies.sort_by(|a, b| b.total_cmp(a));
        let share = |chunks: f64| {
            energies[..chunks as usize].iter().sum::<f64>() / energies.iter().sum::<f64>()
        };
        assert!(share(2.0 * count) > 0.98 && share(0.5 * count) < 0.7, "at {density}");
    }
}

#[test]
fn the_parts_of_a_texture_add_up_and_each_can_be_turned_off() {
    let parts = ["bed", "events", "rhythm", "hum"];
    let without = |off: &[&str]| {
        let settings = String::from_iter(off.iter().map(|part| format!(" {part}=-96")));
        moment(&play_with(Statistics { clicks: clicking().clicks, ..busy() }, &settings, 20), 2)
    };
    assert_eq!(without(&parts), 0.0);
    let (whole, calm) = (without(&[]), without(&["rhythm"]));
    // Between its beats of ±2 dB, the rhythm lies 2.4 dB under its mean.
    near!(db(whole / calm), 2.0, 0.5, "the rhythm");
    let alone =
        |kept: &str| without(&Vec::from_iter(parts.into_iter().filter(|&part| part != kept)));
    near!(db(alone("bed") + alone("events") + alone("hum")), db(calm), 0.2, "the others");
}

#[test]
fn a_morph_moves_the_spectrum_and_the_level_straight_between_its_ends() {
    let tilted = |slope: f64| (0..RESONATORS).map(|at| slope * at as f64).collect();
    let second =
        Second { level: 12.0, texture: Statistics { spectrum: tilted(0.1), ..clicking() } };
    let both =
        Statistics { spectrum: tilted(-0.1), second: Some(Box::new(second)), ..swelling(3.0) };
    let [from, middle, to] = [0.0, 0.5, 1.0].map(|morph| {
        let audio = play_with(both.clone(), &format!("morph={morph} level=-12"), 10);
        let mut loudness = sough_analysis::Loudness::new(RATE.into(), &[1.0]);
        loudness.push(&[&audio]);
        let spectrum = spectrum(&audio, RATE);
        [
            loudness.lufs().unwrap(),
            db(spectrum.power_between(3e3, 6e3) / spectrum.power_between(100.0, 400.0)),
            rms_db(&audio),
        ]
    });
    near!(to[2] - from[2], 12.0, 0.4, "the ends");
    near!(middle[0], (from[0] + to[0]) / 2.0, 0.4, "the loudness");
    near!(middle[1], (from[1] + to[1]) / 2.0, 0.5, "the tilt");
    assert!(to[1] - from[1] > 10.0);
}

#[test]
fn the_band_above_a_cutoff_is_empty_and_the_sliders_move_an_octave() {
    let band =
        |audio: &[f32], hz: f64| db(spectrum(audio, RATE).power_between(0.95 * hz, 1.05 * hz));
    let (plain, cut) = (
        play_with(clicking(), "", 4),
        play_with(Statistics { cutoff: Some(11_000.0), ..clicking() }, "", 4),
    );
    near!(band(&cut, 10e3), band(&plain, 10e3), 0.2, "under the cutoff");
    below!(band(&cut, 13e3), band(&plain, 13e3) - 60.0, "over it");
    for (plain, moved) in [
        (plain, play_with(clicking(), "band6=12", 4)),
        (render("source=grains", RATE, 4.0), render("source=grains band6=12", RATE, 4.0)),
    ] {
        let rise = |hz: f64| band(&moved, hz) - band(&plain, hz);
        near!(rise(1000.0) - rise(4000.0), 12.0, 0.5, "the octave");
        near!(rms_db(&moved), rms_db(&plain), 0.5, "the level");
    }
}
