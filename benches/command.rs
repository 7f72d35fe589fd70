//! The wall time of whole runs of `sough`, beside SoX and ffmpeg or beside itself on one thread.

#[path = "support/turns.rs"]
mod turns;

use std::path::Path;
use std::process::{Command, Stdio};

const ROUNDS: usize = 6;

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
    ("ffmpeg", "ffmpeg -nostats -i in.wav -af ebur128=peak=true:framelog=verbose -f null -"),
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

/// Prints a row for each of `lines` but the first, which is Sough's.
fn compare(work: &str, preparation: Option<&str>, lines: &[(&str, &str)]) {
    if !turns::is_wanted(work) {
        return;
    }
    let folder = tempfile::tempdir().expect("a scratch folder");
    preparation.inspect(|line| run(folder.path(), line));
    let least = turns::least(ROUNDS, lines.len(), |at| run(folder.path(), lines[at].1));
    for ((peer, _), time) in lines.iter().zip(&least).skip(1) {
        println!(
            "| `{work}` | {:.2} s | {peer} | {time:.2} s | {:.1}× |",
            least[0],
            time / least[0]
        );
    }
}

fn main() {
    println!("\n| Work | Sough | Beside | Its time | Sough's speed |\n|---|--:|---|--:|--:|");
    compare("render pink -d 30m -o -", None, &PINK);
    compare("analyze in.wav", Some("sough render pink -d 30m -o in.wav"), &ANALYZE);
    for (work, preparation) in ALONE {
        let lines = [format!("sough {work}"), format!("sough {work} --threads 1")];
        compare(work, preparation, &[("sough", &lines[0]), (ONE_THREAD, &lines[1])]);
    }
}
