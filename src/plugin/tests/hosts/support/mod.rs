//! What the tests share: small CLAP and VST3 hosts, the command as a reference, and measurements.

mod host;
mod measure;
#[cfg(target_os = "linux")]
pub mod screen;
#[cfg(target_os = "linux")]
#[allow(dead_code)] // The app's tests use the rest.
pub mod servers;
mod track;
pub mod vst3;

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use clack_host::utils::ClapId;

pub use host::{ENTRY, Plugin};
pub use measure::*;
pub use track::{Stereo, Track};

/// How far two renders of the same sound may differ.
pub const SAME_DBFS: f64 = -100.0;

/// The universal SysEx message for master coarse tuning.
pub const TWO_SEMITONES_UP: &[u8] = &[0xf0, 0x7f, 0x7f, 0x04, 0x04, 0, 66, 0xf7];

/// The folder into which Cargo put this test's libraries.
fn deps_dir() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// The plugins' library for the format `clap` or `vst3`: from the bundles that `SOUGH_BUNDLES` names, or else as Cargo built it.
pub fn library(format: &str) -> PathBuf {
    let inside = match (OS, format) {
        ("macos", _) => format!("Sough.{format}/Contents/MacOS/Sough"),
        (_, "clap") => "Sough.clap".into(),
        ("windows", _) => format!("Sough.vst3/Contents/{ARCH}-win/Sough.vst3"),
        _ => format!("Sough.vst3/Contents/{ARCH}-linux/Sough.so"),
    };
    std::env::var_os("SOUGH_BUNDLES").map_or_else(
        || deps_dir().join(format!("{DLL_PREFIX}sough_plugin{DLL_SUFFIX}")),
        |folder| Path::new(&folder).join(inside),
    )
}

/// The ID, in both formats, of the parameter that a new instance shows under this name.
pub fn parameter_id(name: &str) -> u32 {
    static IDS: LazyLock<Vec<(String, ClapId)>> = LazyLock::new(|| Plugin::effect().parameters());
    IDS.iter().find(|(other, _)| other == name).expect(name).1.get()
}

/// Noise of this many frames, just under full scale.
pub fn noise(frames: usize) -> Stereo {
    let mut random = fastrand::Rng::with_seed(3);
    [(); 2].map(|()| (0..frames).map(|_| random.f32() * 1.998 - 0.999).collect())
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

/// A mono file is read into both sides.
pub fn read_wav(path: &Path) -> Stereo {
    let reader = hound::WavReader::open(path).unwrap();
    let channels = usize::from(reader.spec().channels);
    let samples: Vec<f32> = reader.into_samples().map(Result::unwrap).collect();
    [0, channels - 1].map(|side| samples.iter().skip(side).step_by(channels).copied().collect())
}

pub fn write_wav(path: &Path, channels: &[Vec<f32>]) {
    let spec = hound::WavSpec {
        channels: channels.len() as u16,
        sample_rate: RATE as u32,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    for frame in 0..channels[0].len() {
        channels.iter().for_each(|channel| writer.write_sample(channel[frame]).unwrap());
    }
    writer.finalize().unwrap();
}

/// The largest difference between two stereo signals, in dBFS.
pub fn difference_db(a: &Stereo, b: &Stereo) -> f64 {
    assert_eq!(a[0].len(), b[0].len());
    let pairs = a.iter().flatten().zip(b.iter().flatten());
    peak_db(&pairs.map(|(a, b)| a - b).collect::<Vec<_>>())
}
