//! No sample is clipped, and a level that was asked for is reached.

use crate::support::*;

const LOUD: &str = "pink --set volume=12 --seed 3";

/// The integrated loudness and the true peak, as ffmpeg measures them.
fn loudness(folder: &Folder, name: &str) -> [f64; 2] {
    let said = folder.said(&format!("ffmpeg -nostats -i {name} -af ebur128=peak=true -f null -"));
    ["I:", "Peak:"].map(|label| figure(&said, label))
}

#[test]
fn what_would_clip_is_limited_and_all_else_is_untouched() {
    let folder = Folder::new();
    let mut samples: Vec<f32> = (0..48_000).map(|at| 0.5 * (at as f32 / 9.0).sin()).collect();
    (samples[8190], samples[30_000]) = (2.0, -4.0);
    folder.write("free.wav", float_wav(&samples));
    let said = folder.said("sough render through --input free.wav --format s32 -o held.wav");
    let held = folder.samples("held.wav");
    assert!((peak_db(&held) + 0.1).abs() < 0.01 && said.contains("by up to 12.14 dB"), "{said}");
    // The limiter reaches 24 ms to either side.
    let is_far = |at: &usize| at.abs_diff(8190).min(at.abs_diff(30_000)) > 1152;
    assert!((0..48_000).filter(is_far).all(|at| (samples[at] - held[at]).abs() < 1e-8));
}

#[test]
fn no_kind_of_file_decodes_past_full_scale() {
    let folder = Folder::new();
    for name in ["a.wav", "a.flac", "a.ogg"] {
        folder.run(&format!("sough render {LOUD} -d 2 -o {name}"));
        assert!((-3.0..0.0).contains(&peak_db(&folder.samples(name))), "{name}");
    }
    folder.refuses("sough signal periodic-white --rms -6.1 -d 1 -o s.ogg", "would clip");
}

#[test]
fn a_limited_render_starts_anywhere_pipes_and_loops() {
    let folder = Folder::new();
    folder.run(&format!("sough render {LOUD} -d 3 -o whole.wav"));
    let whole = folder.samples("whole.wav");
    folder.run(&format!("sough render {LOUD} --start 1 -d 1 -o part.wav"));
    assert!(difference_db(&folder.samples("part.wav"), &whole[96_000..192_000]) < -100.0);
    let piped =
        folder.run(&format!("sough render {LOUD} -d inf -o - | ffmpeg -i - -t 2 -f f64le -"));
    assert!(doubles(&piped.stdout).into_iter().map(|it| it as f32).eq(whole[..192_000].to_vec()));

    // The gain is the limited loop over the free one. At the seam it moves no faster than elsewhere.
    let line = "sough render brown --with brown=24 --channels 1 --loop -d 0.5 --seed 2";
    folder.run(&format!("{line} --format f32 -o free.wav"));
    folder.run(&format!("{line} --format s32 -o held.wav"));
    let [free, held] = ["free.wav", "held.wav"].map(|name| folder.samples(name));
    let [first, last] = [0, free.len() - 1].map(|at| held[at] / free[at]);
    assert!(first < 0.7 && (first - last).abs() < 1.0 / 576.0, "{first} {last}");
}

#[test]
fn a_level_that_would_clip_is_reached_under_the_ceiling() {
    let folder = Folder::new();
    for (options, name, lufs, ceiling) in [
        ("campfire --lufs -12", "a.wav", -12.0, -1.0),
        ("campfire --lufs -12", "a.ogg", -12.0, -1.0),
        ("pink --lufs -7", "a.wav", -7.0, -1.0),
        ("brown --lufs -20 --true-peak -9", "a.wav", -20.0, -9.0),
    ] {
        folder.run(&format!("sough render {options} -d 4 --seed 1 -o {name}"));
        let [found, peak] = loudness(&folder, name);
        assert!((found - lufs).abs() <= 0.2 && peak <= ceiling, "{options}: {found} {peak}");
    }
    folder.run("sough render --from a.wav -o again.wav");
    assert!(folder.read("a.wav") == folder.read("again.wav"));
    folder.refuses("sough render white --rms -2 -d 0.5 -o b.wav", "reaches only");
}

#[test]
fn a_sum_that_would_clip_is_turned_down_and_keeps_its_ratio() {
    let folder = Folder::new();
    folder.run("sox -n -r 48000 -b 24 tone.wav synth 1 sine 1000 gain -3");
    let said = folder.run("sough render white --input tone.wav --snr 0 --seed 1 -o sum.wav").stderr;
    let [tone, sum] = ["tone.wav", "sum.wav"].map(|name| folder.samples(name));
    let gain = (mean_product(&sum, &tone) / mean_product(&tone, &tone)) as f32;
    let noise: Vec<f32> = sum.iter().zip(&tone).map(|(sum, tone)| sum - gain * tone).collect();
    let ratio_db = rms_db(&tone) + db(f64::from(gain * gain)) - rms_db(&noise);
    assert!(peak_db(&sum) < 0.0 && ratio_db.abs() < 0.2, "{ratio_db}");
    assert!(text(&said).contains("turned down"));
}

#[test]
fn a_dark_ogg_loop_does_not_click() {
    let folder = Folder::new();
    folder.run("sough render womb --loop -d 5 --seed 1 -o l.ogg");
    folder.run("ffmpeg -i l.ogg -c:a pcm_f32le l.wav");
    folder.run("sox l.wav l.wav twice.wav sinc 4k");
    let treble = folder.samples("twice.wav");
    let [seam, rest] = [479_000..481_000, 10_000..470_000].map(|span| peak_db(&treble[span]));
    assert!(seam < rest + 3.0, "{seam} {rest}");
}
