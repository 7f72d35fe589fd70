//! The many shapes of audio file that `analyze` and `--input` must read.

use approx::assert_abs_diff_eq;

use crate::support::{Folder, db, mono_format, number, peak_db, riff, text};

/// Checks the length, RMS, peak and DC that `report` gives against `samples`.
fn assert_describes(report: &serde_json::Value, samples: &[f64], what: &str) {
    let mean =
        |term: fn(f64) -> f64| samples.iter().map(|&s| term(s)).sum::<f64>() / samples.len() as f64;
    assert!(samples.iter().all(|sample| sample.is_finite()), "{what}");
    let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    assert_eq!(
        number(&report["frames"]) * number(&report["channels"]),
        samples.len() as f64,
        "{what}"
    );
    // The report has four decimals.
    for (field, value) in [("rms_dbfs", db(mean(|s| s * s))), ("peak_dbfs", db(peak * peak))] {
        assert!(
            (number(&report[field]) - value).abs() < 1e-4,
            "{what}: {field} is {}, not {value}",
            report[field]
        );
    }
    if report["channels"] == 1 {
        assert_abs_diff_eq!(number(&report["dc"]), mean(|s| s), epsilon = 1e-6);
    }
    assert_intact(report, what);
}

fn assert_intact(report: &serde_json::Value, what: &str) {
    let notes = report["notes"].to_string();
    assert!(!notes.contains("cut short") && !notes.contains("damaged"), "{what}: {notes}");
}

/// `make` gives the line that writes audio under a name, or to a pipe for `-`.
fn assert_file_and_pipe(folder: &Folder, make: impl Fn(&str) -> String) {
    folder.run(&make("audio"));
    let samples = folder.decode("audio");
    assert_describes(&folder.analyze("audio"), &samples, &make("audio"));
    let piped = folder.json(&format!("{} | sough analyze - --json", make("-")));
    assert_describes(&piped, &samples, &make("-"));
}

#[test]
fn files_and_pipes_from_ffmpeg_read_as_ffmpeg_reads_them() {
    let folder = Folder::new();
    let kinds = [
        "-c:a pcm_u8 -f wav",
        "-c:a pcm_s16le -write_bext 1 -metadata title=odd -f wav",
        "-c:a pcm_s24le -ac 6 -f wav",
        "-c:a pcm_s32le -f wav",
        "-c:a pcm_f32le -f wav",
        "-c:a pcm_f64le -f wav",
        "-c:a pcm_s24le -rf64 always -f wav",
        "-sample_fmt s16 -f flac",
        "-sample_fmt s32 -ac 2 -f flac",
        "-c:a pcm_s16be -f aiff",
        "-c:a pcm_s24be -ac 2 -f aiff",
        "-c:a pcm_s16le -f aiff",
        "-c:a pcm_f32be -f aiff",
    ];
    for kind in kinds {
        let make = format!("ffmpeg -v error -y -f lavfi -i anoisesrc=d=0.3001:a=0.5:seed=1 {kind}");
        assert_file_and_pipe(&folder, |name| format!("{make} {name}"));
    }
}

#[test]
fn files_and_pipes_from_sox_read_as_ffmpeg_reads_them() {
    let folder = Folder::new();
    for kind in [
        "-b 8 -t wav",
        "-b 24 -c 2 -t wav",
        "-e float -b 64 -t wav",
        "-b 24 -t flac",
        "-b 8 -t aiff",
        "-b 24 -c 2 -t aiff",
    ] {
        assert_file_and_pipe(&folder, |name| {
            format!("sox -V1 -R -n -r 44100 {kind} {name} synth 0.3 pinknoise gain -3")
        });
    }
}

#[test]
fn unusual_but_ordinary_headers_give_the_same_samples() {
    let values: Vec<i32> = (0..999).map(|n| n * 7919 % 4_000_001 - 1_500_000).collect();
    let samples: Vec<f64> =
        values.iter().map(|&value| f64::from(value) / f64::from(1 << 23)).collect();
    let words = |shift: u32| -> Vec<u8> {
        values.iter().flat_map(|v| (v << shift).to_le_bytes()).collect()
    };
    let packed: Vec<u8> = words(0).chunks(4).flat_map(|word| word[..3].to_vec()).collect();
    let (plain, roomy) = (mono_format(1, 3, 24), mono_format(1, 4, 24));
    let pcm_guid = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    let extensible =
        [&mono_format(0xfffe, 4, 32)[..], &[22, 0, 24, 0, 4, 0, 0, 0], pcm_guid].concat();
    let with_sizes = |size: [u8; 4]| {
        let mut file = riff(&[(b"fmt ", &plain), (b"data", &packed)]);
        file[4..8].copy_from_slice(&size);
        file[40..44].copy_from_slice(&size);
        file
    };
    let files = [
        (
            "odd chunks",
            riff(&[
                (b"bext", &[7; 603]),
                (b"fmt ", &plain),
                (b"iXML", b"x"),
                (b"data", &packed),
                (b"id3 ", &[9; 99]),
            ]),
        ),
        ("24 bits at the top of 4 bytes", riff(&[(b"fmt ", &extensible), (b"data", &words(8))])),
        ("24 bits at the top, plain", riff(&[(b"fmt ", &roomy), (b"data", &words(8))])),
        ("24 bits at the bottom", riff(&[(b"fmt ", &roomy), (b"data", &words(0))])),
        ("a streaming length", with_sizes([0xff; 4])),
        ("a length never filled in", with_sizes([0; 4])),
    ];
    let folder = Folder::new();
    for (what, file) in files {
        folder.write("a.wav", file);
        assert_describes(&folder.analyze("a.wav"), &samples, what);
    }
}

#[test]
fn lossless_m4a_caf_and_ogg_read_as_ffmpeg_reads_them() {
    let folder = Folder::new();
    for kind in [
        "-c:a alac -ac 2 -f ipod",
        "-c:a alac -f caf",
        "-c:a pcm_s24be -ac 2 -f caf",
        "-c:a pcm_f32le -f caf",
        "-c:a flac -f ogg",
    ] {
        folder
            .run(&format!("ffmpeg -v error -y -f lavfi -i anoisesrc=d=0.3:a=0.5:seed=1 {kind} a"));
        assert_describes(&folder.analyze("a"), &folder.decode("a"), kind);
    }
}

#[test]
fn lossy_files_give_the_samples_that_ffmpeg_decodes() {
    let folder = Folder::new();
    folder.run("sough render brown -d 3 --rate 44100 --seed 1 --rms -25 -o a.wav");
    for (options, name) in [
        ("-q:a 4", "a.mp3"),
        ("-q:a 4 -write_xing 0 -id3v2_version 0", "bare.mp3"),
        ("-c:a libvorbis", "a.ogg"),
        ("-aac_pns 0", "a.m4a"),
    ] {
        folder.run(&format!("ffmpeg -v error -i a.wav {options} {name}"));
        assert_intact(&folder.analyze(name), name);
        let output = folder.run(&format!("sough render through --input {name} --seed 1 -o b.wav"));
        assert_eq!(text(&output.stderr), "", "{name}");
        let (ours, theirs) = (folder.decode("b.wav"), folder.decode(name));
        assert!(ours.len() >= 2 * 3 * 44_100 && ours.len() <= theirs.len(), "{name}");
        let errors = ours.iter().zip(theirs).map(|(a, b)| (a - b) as f32);
        assert!(peak_db(&errors.collect::<Vec<_>>()) < -90.0, "{name}");
    }
    for name in ["a.mp3", "a.ogg"] {
        let piped = folder.json(&format!("cat {name} | sough analyze - --json"));
        assert_eq!(piped["frames"], 3 * 44_100, "{name}");
        assert_intact(&piped, name);
    }
}

#[test]
fn a_tag_at_the_end_or_a_header_from_a_pipe_loses_no_frame() {
    let folder = Folder::new();
    folder.run("sox -R -n -r 44100 -b 16 -c 2 a.wav synth 0.7 pinknoise gain -6");
    let written = |kind: &str| folder.run(&format!("sox a.wav -t {kind} -")).stdout;
    let tag = [&b"TAG"[..], &[b'x'; 125]].concat();
    for (what, file) in [("flac", [written("flac"), tag].concat()), ("aiff", written("aiff"))] {
        folder.write("b", file);
        for line in ["sough render through --input b", "cat b | sough render through --input -"] {
            let output = folder.run(&format!("{line} --seed 1 -o c.wav"));
            assert_eq!(text(&output.stderr), "", "{what}: {line}");
            assert!(folder.decode("c.wav") == folder.decode("a.wav"), "{what}: {line}");
        }
    }
}

#[test]
fn a_channel_layout_counts_the_same_in_every_container() {
    let folder = Folder::new();
    for (layout, channels) in [("2.1", 3), ("quad", 4), ("4.1", 5), ("5.1", 6), ("6.1", 7)] {
        let each: String = (0..channels).map(|channel| format!("|c{channel}=c0")).collect();
        let make = format!(
            "ffmpeg -v error -y -f lavfi -i anoisesrc=d=1:a=0.1:seed=1 -af pan={layout}{each}"
        );
        let [wav, flac, caf] = ["a.wav", "a.flac", "a.caf"].map(|name| {
            folder.run(&format!("{make} {name}"));
            number(&folder.analyze(name)["lufs"])
        });
        assert!((flac - wav).abs() < 0.01, "{layout}: {flac} in FLAC, {wav} in WAV");
        if ["quad", "5.1"].contains(&layout) {
            assert!((caf - wav).abs() < 0.01, "{layout}: {caf} in CAF, {wav} in WAV");
        }
    }
}

#[test]
fn a_file_that_is_cut_short_or_damaged_never_passes_in_silence() {
    let folder = Folder::new();
    let check = |name: &str, file: &[u8], flaw: &str| {
        folder.write(name, file);
        for line in [
            format!("sough analyze {name}"),
            format!("sough render through --input {name} -o b.wav"),
            format!("sough render through --input {name} --rms -20 -o b.wav"),
            format!("cat {name} | sough render through --input - -o b.wav"),
        ] {
            let output = folder.attempt(&line);
            let said = text(&[output.stdout, output.stderr].concat());
            assert!(said.contains(flaw), "`{line}` said: {said}");
        }
    };
    for name in ["a.wav", "a.flac", "a.aiff", "a.caf", "a.mp3", "a.ogg"] {
        folder.run(&format!("ffmpeg -v error -f lavfi -i anoisesrc=d=5:a=0.5:seed=1 {name}"));
        let mut file = folder.read(name);
        let middle = file.len() / 2;
        check(name, &file[..middle + 1], "cut short");
        if ["a.flac", "a.ogg"].contains(&name) {
            file[middle..middle + 16].fill(0);
            check(name, &file, "damaged");
        }
    }
    // With no length in its header, only the numbers of its frames show the gap.
    let mut file = folder.run("ffmpeg -v error -f lavfi -i anoisesrc=d=1:seed=1 -f flac -").stdout;
    let middle = file.len() / 2;
    file[middle..middle + 16].fill(0);
    check("a.flac", &file, "4608 frames are lost");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let format = mono_format(1, 2, 16);
    let changed = |at: usize, bytes: &[u8]| {
        let mut format = format.clone();
        format[at..at + bytes.len()].copy_from_slice(bytes);
        riff(&[(b"fmt ", &format), (b"data", &[0; 8])])
    };
    let files = [
        (Vec::new(), "empty"),
        (b"OggS and so on".to_vec(), "ffmpeg -i"),
        (b"fLaC and so on".to_vec(), "FLAC"),
        (riff(&[(b"fmt ", &format)]), "ends before its samples"),
        (riff(&[(b"data", &[0; 8])]), "`fmt`"),
        (riff(&[(b"fmt ", &format[..9]), (b"data", &[])]), "too short"),
        (riff(&[(b"JUNK", &[][..]); 1001]), "1000 chunks"),
        (changed(0, &[0x55, 0]), "compressed"),
        (changed(2, &[0, 0]), "0 channels"),
        (changed(2, &[255, 255]), "65535 channels"),
        (changed(4, &[255; 4]), "sample rate"),
        (changed(12, &[0, 0]), "in 0 bytes"),
    ];
    let folder = Folder::new();
    for (file, cause) in files {
        folder.write("a.wav", file);
        folder.refuses("sough analyze a.wav --plot a.png", cause);
    }
    folder.refuses("sough analyze missing.wav", "missing.wav");
}

#[test]
fn damage_anywhere_in_a_header_never_crashes() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["a.wav", "a.flac", "a.aiff", "a.caf", "a.mp3", "a.ogg", "a.m4a"] {
        let make = "ffmpeg -v error -f lavfi -i anoisesrc=d=0.1:r=8000:seed=1 -ac 2";
        folder.run(&format!("{make} -movflags faststart {name}"));
        let intact = folder.read(name);
        for _ in 0..60 {
            let mut file = intact.clone();
            for _ in 0..2 {
                let header = if name == "a.m4a" { 750 } else { 96 };
                file[random.usize(4..header)] = [0, 1, 0x7f, 0x80, 0xff][random.usize(..5)];
            }
            folder.write(name, &file);
            let output = folder.attempt(&format!("sough analyze {name}"));
            let (code, said) = (output.status.code(), text(&output.stderr));
            assert!(matches!(code, Some(0 | 2)), "{name}: {said}");
        }
    }
}

#[test]
fn damage_to_the_sizes_of_rf64_or_to_recorded_settings_never_crashes() {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(2);
    let recorded = folder.run("sough signal periodic-pink --period 1024 -d 0.1 -o -").stdout;
    let sizes = [[4072u64, 4000, 1000].map(u64::to_le_bytes).concat(), vec![0; 4]].concat();
    let mut rf64 =
        riff(&[(b"ds64", &sizes), (b"fmt ", &mono_format(3, 4, 32)), (b"data", &[0x3c; 4000])]);
    rf64[..8].copy_from_slice(b"RF64\xff\xff\xff\xff");
    rf64[76..80].fill(0xff);
    for intact in [recorded, rf64] {
        folder.write("a.wav", &intact);
        folder.run("sough analyze a.wav");
        let header = intact.windows(4).position(|name| name == b"data").unwrap() + 8;
        for _ in 0..100 {
            let mut file = intact.clone();
            for _ in 0..2 {
                file[random.usize(4..header)] = random.choice(*b"\0\x7f\xff09-\" ").unwrap();
            }
            folder.write("a.wav", &file);
            let output = folder.attempt("sough analyze a.wav");
            assert!(matches!(output.status.code(), Some(0 | 2)), "{}", text(&output.stderr));
        }
    }
}
