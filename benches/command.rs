//! The CPU time of whole runs of `sough`, beside SoX and ffmpeg doing the same job.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

/// Ten minutes of pink noise in two independent channels, as 24-bit WAV at 48 kHz.
const RENDER: [&str; 3] = [
    "sough render pink -d 10m -o out.wav",
    "sox -r 48000 -c 2 -n -b 24 out.wav synth 600 pinknoise pinknoise",
    "ffmpeg -y -filter_complex anoisesrc=c=pink:d=600[l];anoisesrc=c=pink:d=600[r];[l][r]amerge \
     -c:a pcm_s24le out.wav",
];
const ANALYZE: [&str; 2] = [
    "sough analyze hour.wav",
    "ffmpeg -nostats -i hour.wav -af ebur128=framelog=verbose -f null -",
];

fn run(folder: &Path, line: &str) {
    let mut words = line.split_whitespace();
    let program =
        words.next().filter(|&name| name != "sough").unwrap_or(env!("CARGO_BIN_EXE_sough"));
    let mut command = Command::new(program);
    command.args(words).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(command.status().is_ok_and(|status| status.success()), "`{line}` failed");
}

/// The user and system time of all finished child processes.
#[cfg(unix)]
fn clock() -> Duration {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the system keeps this count");
    Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64)
}

/// Elapsed time stands in for CPU time.
#[cfg(not(unix))]
fn clock() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn compare(criterion: &mut Criterion, name: &str, preparation: Option<&str>, lines: &[&str]) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let mut preparation = preparation;
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(1)).measurement_time(Duration::from_secs(3));
    for line in lines {
        group.bench_function(line.split(' ').next().unwrap_or_default(), |bencher| {
            preparation.take().inspect(|line| run(folder.path(), line));
            bencher.iter_custom(|runs| {
                let before = clock();
                for _ in 0..runs {
                    // Deleting the last run's file is no part of this one's work.
                    let _ = std::fs::remove_file(folder.path().join("out.wav"));
                    run(folder.path(), line);
                }
                clock() - before
            });
        });
    }
}

fn commands(criterion: &mut Criterion) {
    compare(criterion, "render pink, 10 min", None, &RENDER);
    compare(criterion, "analyze, 1 h", Some("sough render pink -d 1h -o hour.wav"), &ANALYZE);
}

criterion_group!(benches, commands);
criterion_main!(benches);
