//! `sough render`: seeds, positions, channels and levels.

use approx::assert_abs_diff_eq;

use crate::support::{Folder, chunk, difference_db, mean_product, number, peak_db, rms_db, text};

#[test]
fn the_default_is_ten_seconds_of_24_bit_stereo_in_the_presets_color() {
    let folder = Folder::new();
    for color in ["white", "pink", "brown", "blue", "violet"] {
        folder.run(&format!("sough render {color} --seed 1 -o a.wav"));
        let report = folder.analyze(&format!("a.wav --expect {color}"));
        assert_eq!(
            [&report["frames"], &report["channels"], &report["sample_rate"]],
            [480_000, 2, 48_000]
        );
    }
    assert_eq!(chunk(&folder.read("a.wav"), b"data").unwrap().len(), 480_000 * 2 * 3);
}

#[test]
fn a_drawn_seed_is_told_and_recorded_and_gives_the_same_bytes_again() {
    let folder = Folder::new();
    let said = folder.said("sough render pink -d 0.1 -o a.wav");
    let seed: u32 = said.trim().strip_prefix("seed ").unwrap().parse().unwrap();
    assert_eq!(folder.analyze("a.wav")["seed"], seed);
    let again =
        |seed: u32| folder.run(&format!("sough render PINK -d 100ms --seed {seed} -o -")).stdout;
    assert!(again(seed) == folder.read("a.wav"));
    assert!(chunk(&again(seed % 999_999 + 1), b"data") != chunk(&again(seed), b"data"));
}

#[test]
fn the_recorded_settings_make_the_same_file() {
    let folder = Folder::new();
    let options = "--set layer1.slope=-1.5 --set mode=keys -d 0.3 --start 20ms --fade 0.1 --rms -25 --rate 8k";
    folder.run(&format!("sough render pink {options} -o a.wav"));
    let settings = &folder.analyze("a.wav")["settings"];
    folder.write("again.toml", settings["preset"].as_str().unwrap());
    folder.run(&format!("sough {} again.toml -o b.wav", settings["command"].as_str().unwrap()));
    assert!(folder.read("a.wav") == folder.read("b.wav"));
    assert!(folder.printed("sough analyze a.wav").contains("slope = -1.5"));
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    let folder = Folder::new();
    let layers = "--set layer2.source=line --set layer3.source=dust --set layer1.filter=band";
    for arguments in ["pink", "violet --format s16 --lufs -20", &format!("brown {layers}")] {
        let render = |level: &str| {
            let mut command =
                folder.command(&format!("sough render {arguments} -d 0.5 --seed 5 -o -"));
            command.env("SOUGH_SIMD", level).output().unwrap().stdout
        };
        let best = render("");
        assert!(best.len() > 24_000 * 4);
        for level in ["sse2", "sse", "avx2"] {
            assert!(render(level) == best, "{arguments} at {level}");
        }
    }
}

#[test]
fn a_start_equals_the_full_render_from_there() {
    let folder = Folder::new();
    let modulated = "--set route1.from=mod1 --set route1.to=layer1.level --set route1.depth=0.1";
    let synced = format!("pink {modulated} --set mod1.sync=1/4 --bpm 93");
    for sound in ["brown", "pink --set mode=keys", &synced] {
        let full = folder.audio(&format!("render {sound} -d 3"));
        let part = folder.audio(&format!("render {sound} -d 0.499 --start 2.501"));
        assert!(
            rms_db(&part[1]) > -40.0 && difference_db(&full[1][120_048..], &part[1]) < -100.0,
            "{sound}"
        );
    }
    let early = folder.audio("render pink --note 70 --start 30d -d 0.2");
    let late = folder.audio("render pink --note 70 --start 720:00:00.1 -d 0.1");
    assert!(difference_db(&early[0][4800..], &late[0]) < -100.0);
}

#[test]
fn the_dither_follows_the_timeline() {
    let folder = Folder::new();
    let data = |options: &str| {
        let file = folder.run(&format!(
            "sough render pink --set mode=keys --seed 2 --format s16 {options} -o -"
        ));
        chunk(&file.stdout, b"data").unwrap().to_vec()
    };
    assert!(data("-d 1")[4 * 12_000..] == data("--start 0.25 -d 0.75"));
}

#[test]
fn all_64_channels_are_independent_at_full_width_and_alike_at_none() {
    let folder = Folder::new();
    let channels = folder.audio("render white --channels 64 -d 0.1");
    assert_eq!(channels.len(), 64);
    for (index, a) in channels.iter().enumerate() {
        for b in &channels[..index] {
            // Five deviations of the correlation of 4800 samples, since there are 2016 pairs.
            assert!((mean_product(a, b) / mean_product(a, a)).abs() < 5.0 / 4800f64.sqrt());
        }
    }
    let narrow = folder.audio("render white --channels 5 -d 0.1 --set layer1.width=0");
    assert!(narrow.iter().all(|channel| difference_db(channel, &narrow[0]) < -120.0));
}

#[test]
fn mono_keeps_a_layer_that_is_panned_away() {
    let folder = Folder::new();
    let mono = |pan: i32| {
        folder.audio(&format!("render white --channels 1 -d 0.1 --set layer1.pan={pan}"))
    };
    assert!(mono(1) == mono(0));
}

#[test]
fn each_level_option_is_met_by_the_faded_file() {
    let folder = Folder::new();
    let options = "render brown -d 2 --fade 0.5";
    assert_abs_diff_eq!(
        rms_db(&folder.audio(&format!("{options} --rms -27.5")).concat()),
        -27.5,
        epsilon = 1e-3
    );
    let peak = peak_db(&folder.audio(&format!("{options} --peak 0dB")).concat());
    assert!((-1e-3..=0.0).contains(&peak));
    for volume in [0, -45, -70] {
        folder.run(&format!("sough {options} --set volume={volume} --lufs -23 -o a.wav"));
        assert_abs_diff_eq!(number(&folder.analyze("a.wav")["lufs"]), -23.0, epsilon = 0.01);
    }
    folder.refuses("sough render pink -d 0.1 --lufs -23 -o b.wav", "400 ms");
    folder.refuses("sough render pink --set layer1.source=off -d 1 --rms -20 -o b.wav", "silent");
    folder.refuses("sough render pink -d inf --peak -1 -o -", "no known peak");
}

#[test]
fn a_fade_is_a_raised_cosine_at_both_ends_and_nothing_between() {
    let folder = Folder::new();
    let plain = folder.audio("render white -d 1").remove(0);
    let faded = folder.audio("render white -d 1 --fade 250ms").remove(0);
    for (frame, (plain, faded)) in plain.into_iter().zip(faded).enumerate() {
        let share = frame.min(47_999 - frame).min(12_000) as f32 / 12_000.0;
        assert_abs_diff_eq!(
            faded,
            plain * (0.5 - 0.5 * (share * std::f32::consts::PI).cos()),
            epsilon = 1e-6
        );
    }
}

#[test]
fn a_users_preset_is_listed_and_found_by_name() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("presets")).unwrap();
    folder.write("presets/My Hum.toml", folder.run("sough presets brown").stdout);
    folder.write("presets/broken.toml", "volume = 'loud'");
    let listing = folder.run("sough presets --json");
    assert!(text(&listing.stdout).contains(r#""name": "My Hum""#));
    assert!(text(&listing.stderr).contains("broken.toml: line 1"));
    assert!(folder.audio("render my-hum -d 0.1") == folder.audio("render brown -d 0.1"));
    folder.refuses("sough render 'my hun' -o a.wav", "did you mean `My Hum`");
}

#[test]
fn a_sound_far_over_full_scale_is_scaled_down_undistorted() {
    let folder = Folder::new();
    let [plain, loud] = [0, 24]
        .map(|volume| folder.audio(&format!("render pink -d 1 --peak -1 --set volume={volume}")));
    assert!(crate::support::difference_db(&plain[0], &loud[0]) < -100.0);
}
