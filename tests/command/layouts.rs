//! `--layout`.

use approx::assert_abs_diff_eq;

use crate::support::{
    Folder, bin_powers, db, difference_db, mean_product, number, peak_db, rms_db,
};

#[test]
fn each_layout_is_the_one_that_ffprobe_finds() {
    let folder = Folder::new();
    let tall = ["7.1.4", "FL+FR+FC+LFE+BL+BR+SL+SR+TFL+TFR+TBL+TBR"];
    for (layout, names) in [
        ("quad", &["4,quad"][..]),
        ("5.1", &["6,5.1"]),
        ("7.1", &["8,7.1"]),
        ("7.1.4", &tall),
        ("ambix", &["4,unknown"]),
        ("mono", &["1,"]),
        ("Stereo", &["2,"]),
    ] {
        folder.run(&format!("sough render pink -d 10ms --layout {layout} -o a.wav"));
        let line = "ffprobe -v error -of csv -show_entries stream=channels,channel_layout a.wav";
        let found = folder.printed(line);
        assert!(names.iter().any(|name| found.contains(name)), "{layout}: {found}");
    }
    folder.refuses("sough render pink --layout 5.1 --channels 6 -o a.wav", "cannot be used with");
}

#[test]
fn an_lfe_gets_only_what_lies_under_120_hz_and_adds_no_loudness() {
    let folder = Folder::new();
    let (named, plain) = (
        folder.audio("render pink -d 1 --loop --layout 5.1"),
        folder.audio("render pink -d 1 --loop --channels 6"),
    );
    assert!([0, 1, 2, 4, 5].iter().all(|&channel| named[channel] == plain[channel]));
    // A loop has no leakage between bins, unless the filter's start leaves a seam in it.
    let (lfe, full) = (bin_powers(&named[3]), bin_powers(&plain[3]));
    let gain_db = |from: usize, to: usize| {
        db(lfe[from..to].iter().sum::<f64>() / full[from..to].iter().sum::<f64>())
    };
    assert!(
        gain_db(20, 80).abs() < 0.05 && gain_db(120, 130) < -18.0 && gain_db(300, 24_000) < -100.0
    );

    let line = "render pink --layout 7.1.4";
    let late = folder.audio(&format!("{line} --start 1 -d 0.2"));
    assert!(
        difference_db(&late[3], &folder.audio(&format!("{line} -d 1.2"))[3][48_000..]) < -120.0
    );

    folder.run("sough render brown --seed 1 -d 2 --layout 5.1 --lufs -24 -o a.wav");
    folder.run("sox a.wav b.wav remix 1 2 3 0 5 6");
    assert_abs_diff_eq!(number(&folder.analyze("b.wav")["lufs"]), -24.0, epsilon = 0.01);
}

#[test]
fn the_center_ignores_pan() {
    let channels = Folder::new().audio("render white -d 0.5 --layout 5.1 --set layer1.pan=1");
    assert!(peak_db(&channels[0]) < -100.0 && (rms_db(&channels[2]) + 20.0).abs() < 0.2);
}

#[test]
fn ambix_is_a_diffuse_field() {
    let channels = Folder::new().audio("render white -d 4 --layout ambix");
    for (row, a) in channels.iter().enumerate() {
        for (column, b) in channels.iter().enumerate() {
            let wanted = if row != column {
                0.0
            } else if row == 0 {
                1.0
            } else {
                1.0 / 3.0
            };
            assert_abs_diff_eq!(mean_product(a, b) / 0.01, wanted, epsilon = 0.015);
        }
    }
    let [w, y, ..] =
        &Folder::new().audio("render white -d 1 --layout ambix --set layer1.pan=-1")[..]
    else {
        panic!("too few channels")
    };
    assert!(mean_product(w, y) > 0.5 * mean_product(w, w), "left is toward +Y");
}
