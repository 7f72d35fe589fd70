//! The manual's recipes for hearing research, run as they are printed.

use approx::assert_abs_diff_eq;

use crate::support::{Folder, bin_powers, db, float_wav, mean_product, number, rms_db};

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

/// Three seconds of a tone at −20 dBFS, between two of silence on each side.
fn padded_tone() -> Vec<f32> {
    let tone = (0..3 * 48_000).map(|frame| (frame as f32 * 0.05).sin() * 0.02f32.sqrt());
    [vec![0.0; 96_000], tone.collect(), vec![0.0; 96_000]].concat()
}

#[test]
fn an_active_speech_level_leaves_the_pauses_out_of_the_ratio() {
    let (folder, speech) = (Folder::new(), padded_tone());
    folder.write("a.wav", float_wav(&speech));
    let noise_db = |option: &str| {
        let sum = folder.audio(&format!("render pink --input a.wav --snr 5 {option}")).remove(0);
        rms_db(&Vec::from_iter(sum.iter().zip(&speech).map(|(sum, speech)| sum - speech)))
    };
    let active_db = number(&folder.analyze("a.wav")["active_speech_dbfs"]);
    // The envelope's fall and the hangover add some 0.3 s.
    assert!((active_db - (-20.0 + db(3.0 / 3.28))).abs() < 0.05, "{active_db}");
    assert!((noise_db("--active-speech") - (active_db - 5.0)).abs() < 0.001);
    assert!((noise_db("") - (-25.0 + db(3.0 / 7.0))).abs() < 0.001);
    folder.refuses("sough render pink --active-speech -o b.wav", "add --snr");
}

#[test]
fn a_recording_is_the_noise_as_its_grains_would_be() {
    let folder = Folder::new();
    folder.write("a.wav", float_wav(&padded_tone()));
    folder.run("sough render brown -d 4 --seed 1 -o cafe.wav");
    folder.run("sough match cafe.wav --grains -o cafe.toml");
    let noisy = |noise: &str| folder.audio(&format!("render {noise} --input a.wav --snr 0"));
    assert_eq!(noisy("cafe.wav"), noisy("cafe.toml"));
    assert_eq!(noisy("cafe.wav --with cafe.wav=-3"), noisy("cafe.toml --with cafe.toml=-3"));
    assert_ne!(noisy("cafe.wav"), noisy("cafe.wav --with cafe.wav"));
    folder.run("sough render cafe.wav --input a.wav --snr 0 -o b.wav");
    folder.run("sough render cafe.wav --from b.wav --input a.wav -o c.wav");
    assert_eq!(folder.read("b.wav"), folder.read("c.wav"));
    for noise in ["cafe.wav", "pink --with cafe.wav"] {
        folder.refuses(
            &format!("sough render {noise} --input a.wav --snr 0 -o cafe.wav"),
            "also the noise",
        );
    }
}

#[test]
fn an_absolute_curve_has_its_spectrum_level_whatever_the_notch_and_the_rate() {
    let folder = Folder::new();
    folder.write("wide.csv", "Hz,dB\n200,-70\n30000,-70\n");
    folder.write("notch.csv", "200,-70\n2000,-70\n2000,-200\n5000,-200\n5000,-70\n6000,-70\n");
    let line = |points: &str| {
        format!("render pink --set layer1.source=spectrum --set layer1.points={points}:absolute")
    };
    for (points, rate) in [
        ("wide.csv", 44_100),
        ("wide.csv", 96_000),
        ("notch.csv", 16_000),
        ("[[500,-70],[2500,-70]]", 48_000),
    ] {
        let samples = folder.audio(&format!("{} --rate {rate} -d 30", line(points))).remove(0);
        let powers = bin_powers(&samples);
        let scale = mean_product(&samples, &samples) / powers.iter().sum::<f64>();
        let per_hz = |low: usize, high: usize| {
            db(scale * powers[30 * low..30 * high].iter().sum::<f64>() / (high - low) as f64)
        };
        assert!(
            (per_hz(600, 1900) + 70.0).abs() < 0.1,
            "{points} at {rate}: {}",
            per_hz(600, 1900)
        );
        assert!(per_hz(30, 150) < -110.0, "{points}");
    }
    folder.refuses(&format!("sough {} -o a.wav", line("[[100,40],[900,40]]")), "sum to 69.0 dBFS");
    folder.refuses(&format!("sough {} -o a.wav", line("[[100,-60]]")), "needs two");
}

#[test]
fn a_file_does_not_name_the_recording_that_was_its_noise() {
    let folder = Folder::new();
    folder.run("sough render pink -d 6 --seed 1 -o patient17.wav");
    folder.run("sough render white -d 1 --seed 1 -o speech.wav");
    folder.run("sough render patient17.wav --input speech.wav --snr 0 --seed 1 -o a.wav");
    assert!(!String::from_utf8_lossy(&folder.read("a.wav")).contains("patient17"));
    folder.run("sough render patient17.wav --from a.wav --input speech.wav -o b.wav");
    assert_eq!(folder.read("b.wav"), folder.read("a.wav"));
}
