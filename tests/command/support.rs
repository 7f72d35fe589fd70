//! A scratch folder to run commands in, and a WAV parser that shares no code with the command's.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use realfft::RealFftPlanner;
use serde_json::Value;

/// Names a Windows build to test in place of this one.
const UNDER_WINE: &str = "SOUGH_UNDER_WINE";

/// A temporary folder. Command lines are split as a shell would, and run inside it.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The names in the folder, hidden ones too, sorted.
    pub fn list(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, where the word `sough` stands for the one under test.
    pub fn command(&self, line: &str) -> Command {
        let real = |word: String| match std::env::var(UNDER_WINE) {
            _ if word != "sough" => vec![word],
            Ok(program) => vec!["wine".into(), program],
            Err(_) => vec![env!("CARGO_BIN_EXE_sough").into()],
        };
        let words: Vec<String> = shlex::split(line).unwrap().into_iter().flat_map(real).collect();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("SOUGH_PRESETS", self.path("presets"));
        command
    }

    /// Runs a line whose stages are joined by ` | `, and returns what the last one did.
    pub fn attempt(&self, line: &str) -> Output {
        let (feeder, last) = line.split_once(" | ").map_or((None, line), |(a, b)| (Some(a), b));
        let mut feeder =
            feeder.map(|line| self.command(line).stdout(Stdio::piped()).spawn().unwrap());
        let input =
            feeder.as_mut().map_or(Stdio::null(), |child| child.stdout.take().unwrap().into());
        let output = self.command(last).stdin(input).output();
        feeder.map(|mut child| child.wait());
        output.unwrap_or_else(|error| panic!("cannot start `{last}`: {error}"))
    }

    /// Runs a line that must succeed.
    pub fn run(&self, line: &str) -> Output {
        let output = self.attempt(line);
        assert!(output.status.success(), "`{line}` failed: {}", text(&output.stderr));
        output
    }

    /// Runs a line that must exit with 2, mention `cause`, and leave the folder as it was.
    pub fn refuses(&self, line: &str, cause: &str) {
        let before = self.list();
        let output = self.attempt(line);
        let message = text(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "`{line}` said: {message}");
        assert!(message.contains(cause), "`{line}` should mention `{cause}`, but said: {message}");
        assert_eq!(self.list(), before, "after `{line}`");
    }

    /// What a line that must succeed writes to its standard output.
    pub fn printed(&self, line: &str) -> String {
        text(&self.run(line).stdout)
    }

    /// What it writes to its standard error.
    pub fn said(&self, line: &str) -> String {
        text(&self.run(line).stderr)
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_slice(&self.run(line).stdout).unwrap()
    }

    pub fn analyze(&self, arguments: &str) -> Value {
        self.json(&format!("sough analyze --json {arguments}"))
    }

    /// The channels that a subcommand writes as floats, with a fixed seed.
    pub fn audio(&self, arguments: &str) -> Vec<Vec<f32>> {
        floats(&self.run(&format!("sough {arguments} --seed 7 --format f32 -o -")).stdout)
    }

    /// A file's interleaved samples as ffmpeg decodes them.
    pub fn decode(&self, name: &str) -> Vec<f64> {
        doubles(&self.run(&format!("ffmpeg -v error -i {name} -f f64le -")).stdout)
    }

    /// The same, as the floats that Sough works in.
    pub fn samples(&self, name: &str) -> Vec<f32> {
        self.decode(name).into_iter().map(|sample| sample as f32).collect()
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// The number that follows the last `label` in a report.
pub fn figure(report: &str, label: &str) -> f64 {
    report.rsplit_once(label).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

pub fn doubles(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&sample| f64::from_le_bytes(sample)).collect()
}

/// The little-endian number in `bytes`.
pub fn little(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The body of the first chunk with this name, as far as `file` holds it.
pub fn chunk<'a>(file: &'a [u8], id: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = &file[12..];
    while let Some((head, body)) = rest.split_at_checked(8) {
        let size = little(&head[4..]) as usize;
        if &head[..4] == id {
            return Some(&body[..size.min(body.len())]);
        }
        rest = body.get(size.next_multiple_of(2)..)?;
    }
    None
}

/// The channels of a WAV file of 32-bit floats.
pub fn floats(file: &[u8]) -> Vec<Vec<f32>> {
    let channels = little(&chunk(file, b"fmt ").unwrap()[2..4]) as usize;
    let samples = chunk(file, b"data").unwrap().as_chunks().0;
    let channel = |first| {
        samples.iter().skip(first).step_by(channels).map(|&s| f32::from_le_bytes(s)).collect()
    };
    (0..channels).map(channel).collect()
}

/// A RIFF file with these chunks.
pub fn riff(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut body = b"WAVE".to_vec();
    for (id, bytes) in chunks {
        body.extend([&id[..], &(bytes.len() as u32).to_le_bytes(), bytes].concat());
        body.resize(body.len().next_multiple_of(2), 0);
    }
    [b"RIFF", &(body.len() as u32).to_le_bytes(), &body[..]].concat()
}

/// The body of a plain `fmt` chunk for mono at 48 kHz.
pub fn mono_format(tag: u16, width: u16, bits: u16) -> Vec<u8> {
    let rates = [48_000, 48_000 * u32::from(width)].map(u32::to_le_bytes).concat();
    [[tag, 1].map(u16::to_le_bytes).concat(), rates, [width, bits].map(u16::to_le_bytes).concat()]
        .concat()
}

/// A mono WAV file of these samples.
pub fn float_wav(samples: &[f32]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    riff(&[(b"fmt ", &mono_format(3, 4, 32)), (b"data", &data)])
}

pub fn db(power: f64) -> f64 {
    10.0 * power.log10()
}

pub fn mean_product(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>() / a.len() as f64
}

pub fn rms_db(samples: &[f32]) -> f64 {
    db(mean_product(samples, samples))
}

pub fn peak_db(samples: &[f32]) -> f64 {
    assert!(!samples.iter().any(|sample| sample.is_nan()), "a sample is NaN");
    db(samples.iter().map(|&sample| f64::from(sample).powi(2)).fold(0.0, f64::max))
}

/// The level of the largest difference between two equally long stretches.
pub fn difference_db(a: &[f32], b: &[f32]) -> f64 {
    assert_eq!(a.len(), b.len());
    peak_db(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>())
}

/// The power in each bin of one FFT over all of `samples`, with no window.
pub fn bin_powers(samples: &[f32]) -> Vec<f64> {
    let fft = RealFftPlanner::<f64>::new().plan_fft_forward(samples.len());
    let mut input: Vec<f64> =
        samples.iter().map(|&s| f64::from(s) / samples.len() as f64).collect();
    let mut bins = fft.make_output_vec();
    fft.process(&mut input, &mut bins).unwrap();
    bins.iter().map(|bin| 2.0 * bin.norm_sqr()).collect()
}

/// The peak of `samples` as a periodic, band-limited wave, from 32 points to each.
pub fn true_peak_db(samples: &[f32]) -> f64 {
    let (mut planner, length) = (RealFftPlanner::<f32>::new(), samples.len());
    let (forward, inverse) =
        (planner.plan_fft_forward(length), planner.plan_fft_inverse(32 * length));
    let (mut bins, mut wave) = (inverse.make_input_vec(), inverse.make_output_vec());
    forward.process(&mut samples.to_vec(), &mut bins[..=length / 2]).unwrap();
    inverse.process(&mut bins, &mut wave).unwrap();
    peak_db(&wave) - 2.0 * db(length as f64)
}

/// The frequency of a sine at 48 kHz, from its first and last rising zero crossings.
pub fn sine_hz(samples: &[f32]) -> f64 {
    let rising = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f64> =
        rising.map(|(n, pair)| n as f64 + f64::from(pair[0] / (pair[0] - pair[1]))).collect();
    48_000.0 * (times.len() - 1) as f64 / (times[times.len() - 1] - times[0])
}

/// The distance between the highest and the lowest value.
pub fn spread(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = values.into_iter().inspect(|value| assert!(!value.is_nan(), "a value is NaN"));
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
    assert!(low <= high, "no values");
    high - low
}
