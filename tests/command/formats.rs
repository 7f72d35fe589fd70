//! FLAC, Ogg Vorbis and Broadcast Wave, as ffmpeg, libsndfile and libvorbis read them.

use approx::assert_abs_diff_eq;
use serde_json::Value;

use crate::support::{Folder, chunk, doubles, little, number};

fn by_libsndfile(folder: &Folder, name: &str) -> Vec<f64> {
    doubles(&folder.run(&format!("sox -t sndfile {name} -t f64 -")).stdout)
}

fn probe(folder: &Folder, name: &str) -> Value {
    folder.json(&format!("ffprobe -v error -of json -show_format -show_streams {name}"))
}

#[test]
fn a_flac_holds_the_very_samples_of_the_wav() {
    let folder = Folder::new();
    for line in [
        "render pink --seed 1 -d 0.3 --start 1",
        "render white --seed 1 -d 3smp --channels 1",
        "render white --seed 1 -d 0.2 --format s16 --set volume=20 --rate 44100",
        "render pink --seed 1 -d 0.1 --layout 7.1 --rate 192000",
        "render snare --seed 1 -d auto",
        "signal periodic-pink --period 4096 -d 0.2",
    ] {
        folder.run(&format!("sough {line} -o a.wav"));
        folder.run(&format!("sough {line} -o a.FLAC"));
        let samples = folder.decode("a.wav");
        assert!(folder.decode("a.FLAC") == samples, "{line}");
        assert!(by_libsndfile(&folder, "a.FLAC") == by_libsndfile(&folder, "a.wav"), "{line}");
    }
}

#[test]
#[cfg(feature = "ogg")]
fn an_ogg_has_the_frames_and_the_channels_of_the_wav() {
    let folder = Folder::new();
    for (line, channels) in [
        ("render brown --seed 1 -d 14401smp --loop", 2),
        ("render brown --seed 1 -d 0.3 --rate 8000 --channels 1", 1),
        ("render brown --seed 1 -d 0.3 --layout 5.1", 6),
        ("render brown --seed 1 -d 0.3 --layout 7.1", 8),
        ("signal band-pink -d 0.3", 2),
    ] {
        folder.run(&format!("sough {line} -o a.wav"));
        folder.run(&format!("sough {line} -o a.ogg"));
        let (wav, ogg) = (folder.decode("a.wav"), folder.decode("a.ogg"));
        let by_libvorbis = doubles(&folder.run("sox a.ogg -t f64 -").stdout);
        assert_eq!(by_libvorbis.len(), wav.len(), "{line}");
        assert_eq!(probe(&folder, "a.ogg")["streams"][0]["duration_ts"], wav.len() / channels);
        for channel in 0..channels {
            let pairs = || wav.iter().zip(&ogg).skip(channel).step_by(channels);
            let error: f64 = pairs().map(|(a, b)| (a - b).powi(2)).sum();
            assert!(error < 0.05 * pairs().map(|(a, _)| a * a).sum::<f64>(), "{line}: {channel}");
        }
    }
    let bytes = |quality: i32| {
        folder.run(&format!("sough render pink --seed 1 -d 1 --quality {quality} -o q.ogg"));
        folder.read("q.ogg")
    };
    assert!(bytes(-1) == bytes(-1) && 3 * bytes(-1).len() < bytes(10).len());
}

#[test]
fn a_loop_carries_its_points_as_tags() {
    let folder = Folder::new();
    for name in ["a.flac"].into_iter().chain(cfg!(feature = "ogg").then_some("a.ogg")) {
        let tags = |options: &str| {
            folder.run(&format!("sough render pink -d 0.25 {options} -o {name}"));
            let found = probe(&folder, name);
            let tags = found["format"].get("tags").unwrap_or(&found["streams"][0]["tags"]);
            ["LOOPSTART", "LOOPLENGTH", "LOOPEND"].map(|tag| tags[tag].clone())
        };
        assert_eq!(tags("--loop"), ["0", "12000", "12000"]);
        assert!(tags("").iter().all(Value::is_null));
    }
}

#[test]
fn a_broadcast_wave_has_its_description_time_and_loudness() {
    let folder = Folder::new();
    folder.run("sough render pink --seed 1 -d 2 --lufs -23 -o plain.wav");
    for (options, description, frames) in [
        ("--bext", "pink: ", 0u64),
        ("--bext='Room tone' --timecode 1:00:00", "Room tone", 172_800_000),
        ("--timecode 01:00:00:12@25", "pink: ", 172_823_040),
        ("--timecode 23:00:00:00@29.97", "pink: ", 3_978_374_400),
    ] {
        folder.run(&format!("sough render pink --seed 1 -d 2 --lufs -23 {options} -o a.wav"));
        let tags = &probe(&folder, "a.wav")["format"]["tags"];
        assert_eq!(tags["time_reference"], frames.to_string());
        let file = folder.read("a.wav");
        let body = chunk(&file, b"bext").unwrap();
        assert!(body.starts_with(description.as_bytes()) && little(&body[346..348]) == 2);
        let figure = |at: usize| f64::from(little(&body[at..at + 2]) as i16) / 100.0;
        assert_eq!(figure(412), -23.0);
        let true_peak = number(&folder.analyze("a.wav")["true_peak_dbtp"]);
        assert_abs_diff_eq!(figure(416), true_peak, epsilon = 0.011);
        assert!(by_libsndfile(&folder, "a.wav") == by_libsndfile(&folder, "plain.wav"));
    }
    assert!(chunk(&folder.read("plain.wav"), b"bext").is_none());
}

#[test]
fn what_a_kind_of_file_cannot_take_is_refused() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--format f32 -o a.flac", "--format s24"),
        ("--format s16 -o a.ogg", "no sample format"),
        ("--layout 7.1.4 -o a.flac", "up to 8 channels"),
        ("--rate 384000 -o a.ogg", "192000"),
        ("--quality 5 -o a.flac", "for an .ogg file"),
        ("--quality 11 -o a.ogg", "-1 to 10"),
        ("--bext -o a.flac", "for a .wav file"),
        ("--bext -o -", "must name a file"),
        ("--timecode 01:00:00:12 -o a.wav", "@25"),
        ("--timecode 25:00:00 -o a.wav", "24:00:00"),
        ("-d inf -o a.flac", "fill the disk"),
        ("-d 0.1 --lufs -20 -o a.flac", "400 ms"),
    ] {
        folder.refuses(&format!("sough render pink {options}"), cause);
    }
}
