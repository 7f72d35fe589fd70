//! `--automate`, and times in bars and beats.

use crate::support::{Folder, difference_db, rms_db, sine_hz, text};

const SINE: &str = "mode = 'drone'\nmacros = ['Rise']\n[layer1]\nsource = 'orbit'\nbody = 1\n\
    [route1]\nfrom = 'macro1'\nto = 'layer1.tune'\ndepth = 0.125\n";

#[test]
fn a_knob_runs_straight_between_its_points_with_no_lag_and_holds_outside_them() {
    let folder = Folder::new();
    let plain = folder.audio("render white -d 2").remove(0);
    let db = |seconds: f64| match seconds {
        ..0.5 => -24.0,
        ..1.0 => -24.0 + 48.0 * (seconds - 0.5),
        _ => -12.0 * (seconds - 1.0).min(0.5) / 0.5,
    };
    let gain = |frame: usize| 10f64.powf(db(frame as f64 / 48e3) / 20.0) as f32;
    let wanted: Vec<f32> = plain.iter().enumerate().map(|(n, sample)| sample * gain(n)).collect();
    let moved = |key| {
        folder.audio(&format!("render white -d 2 --automate {key}=-24@0.5,0@1s,-12dB@3beats"))
    };
    // A lag of one millisecond would leave 0.05 dB, which is 45 dB under the peak of -7 dBFS.
    assert!(difference_db(&moved("volume")[0], &wanted) < -100.0);
    // A layer's controls round each corner over a few milliseconds.
    let straight = 25_000..47_000;
    assert!(difference_db(&moved("layer1.level")[0][straight.clone()], &wanted[straight]) < -70.0);
}

#[test]
fn a_frequency_moves_in_octaves_and_a_macro_by_its_name_in_any_part() {
    let folder = Folder::new();
    folder.write("sine.toml", SINE);
    let halfway =
        |line: &str| sine_hz(&folder.audio(&format!("render {line} -d 2"))[0][47_000..49_000]);
    assert!((halfway("sine.toml --automate layer1.freq=A3@0,A5@2") - 440.0).abs() < 0.2);
    let mixed = "pink --set 1.volume=-96 --with sine.toml --set 2.layer1.freq=1k";
    assert!((halfway(&format!("{mixed} --automate sine.rise=0@0,1@2")) - 1414.2).abs() < 0.5);
}

#[test]
fn a_start_gives_the_same_sound_as_the_full_render() {
    let folder = Folder::new();
    let line = "render wind --automate macro1=0@0.2,1@1.5 --automate mod1.rate=1@0,9@1";
    let full = folder.audio(&format!("{line} -d 2")).remove(0);
    assert!(folder.audio(&format!("{line} --start 1 -d 1"))[0] == full[48_000..]);
    assert!(rms_db(&full) > -40.0);
}

#[test]
fn a_csv_file_serves_however_it_is_saved() {
    let folder = Folder::new();
    let render = |option: &str| folder.audio(&format!("render white -d 0.3 --automate {option}"));
    let typed = render("volume=-24@0,-1.5@0.25");
    for table in [
        "0,-24\n0.25,-1.5\n",
        "\u{feff}Time (s),Volume\r\n\r\n0, -24 dB,\r\n250ms,\"-1.5\"\r\n,\r\n",
        "# a fade\n0;-24\n0,25;-1,5",
        "0\t-24\r0.25\t-1.5\r",
    ] {
        folder.write("a.csv", table);
        assert!(render("volume=a.csv") == typed, "{table:?}");
    }
    folder.write("a.csv", "time,layer1.pan,volume\n0,0,-24\n0.25,,-1.5\n");
    assert!(render("a.csv") == typed);
}

#[test]
fn automation_that_cannot_be_played_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write("a.csv", "0,-24\n1,loud\n");
    folder.write("wide.csv", "0,5,-24\n");
    for (options, cause) in [
        ("volume=0", "KEY=VALUE@TIME"),
        ("volume=0@2,-6@1", "in order"),
        ("volume=99@0", "-96 to 24"),
        ("volum=0@0", "did you mean `volume`"),
        ("mode=drone@0", "can only be set"),
        ("volume=a.csv", "a.csv: line 2"),
        ("volume=wide.csv", "expected 2 columns"),
        ("a.csv", "name the key"),
        ("volume=none.csv", "cannot read none.csv"),
        ("volume=0@0 --automate 1.volume=0@1", "twice"),
        ("volume=0@0 --loop", "does not repeat"),
    ] {
        folder.refuses(&format!("sough render pink --automate {options} -o a.wav"), cause);
    }
    let said = folder.run("sough render pink --automate layer1.cutoff=99@0 -d 0.1 -o -").stderr;
    assert!(text(&said).contains("no effect"));
}

#[test]
fn bars_and_beats_follow_the_tempo() {
    let folder = Folder::new();
    let musical = "render organ --bpm 480 -d 2bars --hold 1bar1beat --start 1beat --fade 0.5beats";
    let timed = "render organ --bpm 480 -d 1 --hold 0.625 --start 0.125 --fade 0.0625";
    assert!(folder.audio(musical) == folder.audio(timed));
    assert_eq!(folder.audio("render white -d 1beat")[0].len(), 24_000);
    folder.refuses("sough render white -d 2bars1 -o a.wav", "2bars1beat");
}

#[test]
fn a_report_names_the_automation_that_made_the_file() {
    let folder = Folder::new();
    folder.run("sough render pink --automate volume=-24@0,0@2 -d 1 -o a.wav");
    let report = folder.printed("sough analyze a.wav");
    assert!(report.contains("--automate 1.volume=-24@0,0@2\n"), "{report}");
}

#[test]
fn a_header_gives_the_order_of_the_columns_and_their_units() {
    let folder = Folder::new();
    let render = |option: &str| folder.audio(&format!("render white -d 0.3 --automate {option}"));
    let typed = render("volume=-24@0,-3@0.25");
    for table in [
        "time (ms),volume\n0,-24\n250,-3",
        "time,volume\nms,dB\n0,-24\n250,-3",
        "timeMs,volume\n0,-24\n250,-3",
        "time\tvolume\n0\t-24\n0.25\t-3\n1.125\t-3",
        "volume,time\n-24,0\n-3,0.25",
        "My fade, take two\n\nTime [s],Volume (dB)\n0,-24\n0.25,-3\nMean,-13.5",
        "sep=;\ntime;volume\n0;-24\n0,25;-3",
        "# time_ms volume\n0 -24\n250 -3",
        ",time,volume\n0,0,-24\n1,0.25,-3",
    ] {
        folder.write("a.csv", table);
        assert!(render("a.csv") == typed && render("volume=a.csv") == typed, "{table:?}");
    }
    for (table, cause) in [
        ("time,volume\n0,-24\n#REF!,-9\n1,0", "line 3"),
        ("#REF!,-9\n0,-24\n1,0", "line 1"),
        ("time,volume\n0,-24\n1,0\n#REF!,-9", "line 4"),
        ("time;volume\n0;-24\n;-9\n1;0", "line 3"),
        ("time (frames),volume\n0,-24\n25,0", "`frames`"),
        ("time,volume (linear)\n0,0.5\n1,1", "is in dB"),
        ("time,amplitude\n0,0\n1,1", "is in dB"),
        ("time,volume\n0,-24\n2,-3\nend,-96", "line 4"),
        ("time;volume\n0;-24\n1.000;0", "ambiguous"),
    ] {
        folder.write("a.csv", table);
        folder.refuses("sough render white --automate volume=a.csv -o a.wav", cause);
    }
}

#[test]
fn the_volume_of_a_mix_trims_all_its_parts() {
    let folder = Folder::new();
    let render =
        |options: &str| folder.audio(&format!("render pink --with brown -d 1 {options}")).remove(0);
    let plain = render("");
    let scaled = |db: &dyn Fn(f32) -> f32| {
        let gain = |frame: usize| 10f32.powf(db(frame as f32 / 48_000.0) / 20.0);
        Vec::from_iter(plain.iter().enumerate().map(|(frame, sample)| sample * gain(frame)))
    };
    assert!(difference_db(&render("--set volume=-6"), &scaled(&|_| -6.0)) < -100.0);
    let fade = scaled(&|seconds| -96.0 * seconds);
    assert!(difference_db(&render("--automate volume=0@0,-96@1"), &fade) < -100.0);
    assert!(rms_db(&render("--set 1.volume=-96")) > -30.0);
}

#[test]
fn setting_a_knob_never_deletes_its_lane_from_the_file() {
    let folder = Folder::new();
    folder.run("sough render pink --automate volume=-24@0,0@1 --save a.toml");
    let before = folder.read("a.toml");
    folder.refuses("sough render a.toml --set volume=-6 --save a.toml", "lane of `volume`");
    assert_eq!(folder.read("a.toml"), before);
    assert!(
        folder
            .said("sough render a.toml --set volume=-6 --save b.toml")
            .contains("no longer moves it")
    );
}
