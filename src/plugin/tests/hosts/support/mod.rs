//! What the tests share: a small CLAP host, the command as a reference, and measurements.

mod host;
#[cfg(target_os = "linux")]
pub mod screen;
#[cfg(target_os = "linux")]
pub mod servers;
mod track;

use std::path::PathBuf;
use std::process::Command;

use sough_analysis::{Spectrum, decibels};

pub use host::Plugin;
pub use track::{Stereo, Track};

pub const RATE: usize = 48_000;
/// How far two renders of the same sound may differ.
pub const SAME_DBFS: f64 = -100.0;

/// A sine at the pitch of its key, which ends within 10 ms of the note.
pub const SINE: &str = "seed = 5
    env1 = { attack = 0, release = 0.005 }
    layer1 = { source = 'orbit', body = 1, width = 0 }";

/// The folder into which Cargo put this test's libraries.
fn deps_dir() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// What `sough render` writes with these arguments.
pub fn render(arguments: &[&str]) -> Stereo {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("reference.wav");
    let output = Command::new(deps_dir().with_file_name("sough"))
        .args(["render", "--format", "f32", "-o"])
        .arg(&path)
        .args(arguments)
        .output()
        .expect("`cargo test --workspace` builds the command");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    read_wav(&path)
}

pub fn read_wav(path: &std::path::Path) -> Stereo {
    let reader = hound::WavReader::open(path).unwrap();
    let samples: Vec<f32> = reader.into_samples().map(Result::unwrap).collect();
    [0, 1].map(|channel| samples.iter().skip(channel).step_by(2).copied().collect())
}

/// The largest difference between two stereo signals, in dBFS.
pub fn difference_db(a: &Stereo, b: &Stereo) -> f64 {
    assert_eq!(a[0].len(), b[0].len());
    let pairs = a.iter().flatten().zip(b.iter().flatten());
    peak_db(&pairs.map(|(a, b)| a - b).collect::<Vec<_>>())
}

pub fn peak_db(samples: &[f32]) -> f64 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    decibels(samples.iter().map(|&sample| f64::from(sample).powi(2)).fold(0.0, f64::max))
}

pub fn rms_db(samples: &[f32]) -> f64 {
    let energy: f64 = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
    decibels(energy / samples.len() as f64)
}

/// The strongest tone as a fractional MIDI key, from the centroid of the bins under its window.
pub fn pitch(samples: &[f32]) -> f64 {
    let spectrum = Spectrum::of(samples, RATE as f64).unwrap();
    let power = spectrum.power();
    let top = (3..power.len() - 3).max_by(|&a, &b| power[a].total_cmp(&power[b])).unwrap();
    let sum = |weight: fn(usize) -> f64| -> f64 {
        (top - 3..=top + 3).map(|bin| power[bin] * weight(bin)).sum()
    };
    let hz = sum(|bin| bin as f64) / sum(|_| 1.0) * spectrum.bin_hz();
    69.0 + 12.0 * (hz / 440.0).log2()
}
