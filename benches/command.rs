//! The wall time of whole runs of `sough`, beside SoX and ffmpeg or beside itself on one thread.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

/// Half an hour of pink noise in two independent channels, as 24-bit WAV at 48 kHz.
const PINK: [(&str, &str); 4] = [
    ("sough", "sough render pink -d 30m -o -"),
    (ONE_THREAD, "sough render pink -d 30m -o - --threads 1"),
    ("SoX", "sox -r 48000 -c 2 -n -b 24 -t wav - synth 1800 pinknoise pinknoise"),
    (
        "ffmpeg",
        "ffmpeg -filter_complex anoisesrc=c=pink:d=1800[l];anoisesrc=c=pink:d=1800[r];[l][r]amerge \
         -c:a pcm_s24le -f wav -",
    ),
];
const ANALYZE: [(&str, &str); 2] = [
    ("sough", "sough analyze in.wav"),
    ("ffmpeg", "ffmpeg -nostats -i in.wav -af ebur128=framelog=verbose -f null -"),
];
const ONE_THREAD: &str = "one thread";

/// Work that only Sough does, each with the command that makes its input.
const ALONE: [(&str, Option<&str>); 6] = [
    ("render rain -d 10m -o -", None),
    ("render gray -d 10m -o -", None),
    ("render downpour -d 2m -o -", None),
    ("field --kind perlin --size 2048 --octaves 6 --view height -o out.png", None),
    ("match in.wav -o -", Some("sough render campfire -d 20 --seed 1 -o in.wav")),
    ("match in.wav --steady -o -", Some("sough render fan -d 10m --seed 1 -o in.wav")),
];

fn run(folder: &Path, line: &str) {
    let mut words = line.split_whitespace();
    let program =
        words.next().filter(|&name| name != "sough").unwrap_or(env!("CARGO_BIN_EXE_sough"));
    let mut command = Command::new(program);
    command.args(words).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(command.status().is_ok_and(|status| status.success()), "`{line}` failed");
}

fn compare(
    criterion: &mut Criterion,
    name: &str,
    preparation: Option<&str>,
    lines: &[(&str, &str)],
) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let mut preparation = preparation;
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(1)).measurement_time(Duration::from_secs(3));
    for (contender, line) in lines {
        group.bench_function(*contender, |bencher| {
            preparation.take().inspect(|line| run(folder.path(), line));
            bencher.iter(|| run(folder.path(), line));
        });
    }
}

fn commands(criterion: &mut Criterion) {
    compare(criterion, "render pink -d 30m -o -", None, &PINK);
    compare(criterion, "analyze, 1 h", Some("sough render pink -d 1h -o in.wav"), &ANALYZE);
    for (work, preparation) in ALONE {
        let lines = [format!("sough {work}"), format!("sough {work} --threads 1")];
        compare(criterion, work, preparation, &[("sough", &lines[0]), (ONE_THREAD, &lines[1])]);
    }
}

criterion_group!(benches, commands);
criterion_main!(benches);
