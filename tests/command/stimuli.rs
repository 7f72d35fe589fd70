//! The manual's recipes for hearing research, run as they are printed.

use approx::assert_abs_diff_eq;

use crate::support::{Folder, db, number};

/// Runs the commands under a heading of the manual, and returns what each `analyze` reports.
fn follow(folder: &Folder, heading: &str) -> Vec<serde_json::Value> {
    let page = include_str!("../../docs/research.md").replace('\r', "").replace("\\\n", "");
    let section = page.split(&format!("### {heading}\n")).nth(1).unwrap();
    let mut reports = Vec::new();
    for line in section.split("```").nth(1).unwrap().lines().skip(1) {
        let line = line.split(" #").next().unwrap().trim();
        match line.strip_prefix("sough analyze ") {
            Some(arguments) => reports.push(folder.analyze(arguments)),
            None => drop(folder.run(line)),
        }
    }
    reports
}

#[test]
fn the_channels_have_the_stated_correlation() {
    // Over 10 s of 20 kHz, a correlation scatters by less than 1/√(400,000).
    let correlation = number(&follow(&Folder::new(), "Correlation")[0]["correlation"]);
    assert_abs_diff_eq!(correlation, -0.6, epsilon = 4.0 / 400_000f64.sqrt());
}

#[test]
fn delaying_the_other_channel_as_much_makes_them_equal() {
    let reports = follow(&Folder::new(), "Delay");
    assert!(number(&reports[0]["correlation"]).abs() < 0.05);
    assert!(number(&reports[1]["correlation"]) > 0.999);
}

#[test]
fn the_modulation_has_the_stated_depth_within_one_percent() {
    let reports = follow(&Folder::new(), "Amplitude modulation");
    let [carrier, sidebands] = [0, 1].map(|at| number(&reports[at]["rms_dbfs"]));
    assert_abs_diff_eq!(sidebands - carrier, db(0.5 * 0.5 / 2.0), epsilon = db(1.01 * 1.01));
}

#[test]
fn the_noise_lies_the_stated_ratio_below_the_speech() {
    let folder = Folder::new();
    folder.run("sox -n -r 48000 -b 24 speech.wav synth 2 sine 200-2000 tremolo 4 100 gain -20");
    let reports = follow(&folder, "Speech in noise");
    let [speech, noise] = [0, 1].map(|at| number(&reports[at]["rms_dbfs"]));
    assert_abs_diff_eq!(speech - noise, 5.0, epsilon = 0.001);
}
