//! Prepares a recording for the `grains` source: takes out its hum, and finds its cuts.

use std::f64::consts::TAU;
use std::ops::Range;

use realfft::num_complex::Complex64;
use sough_support::{FftPlanner, sort_by_number};
use sough_synth::recording::{MAX_HUM, Take};
use sough_synth::{Patch, Source};

use super::{cuts, lower_rate, set_layer};
use crate::fit::{Fit, Progress, trial};
use crate::hum::Track;
use crate::levels::Levels;
use crate::lines::Line;
use crate::periodogram::Periodogram;
use crate::stats::round;
use crate::{Error, lines, texture};

pub const LEAST_SECONDS: f64 = 1.0;
/// Hum has at least this share of its line's power in the longest run. With less, the line is a note in another run.
const LEAST_HUM_SHARE: f64 = 0.3;

/// `splices` are the samples at which something was left out.
pub fn learn(
    mut channels: Vec<Vec<f32>>,
    rate: f64,
    splices: &[usize],
    progress: &mut Progress,
) -> Result<Fit, Error> {
    let plans = FftPlanner::default();
    let factor = lower_rate(&mut channels, rate, &plans);
    let (rate, frames) = ((rate / factor as f64).round(), channels[0].len());
    let splices = Vec::from_iter(splices.iter().map(|sample| frames.min(sample / factor)));
    let ends = [&[0], &splices[..], &[frames]].concat();
    let runs =
        Vec::from_iter(ends.windows(2).map(|pair| pair[0]..pair[1]).filter(|run| !run.is_empty()));
    let fine = Periodogram::of(&channels, rate);
    let (mut lines, _) = lines::split(&fine, |_, width_hz| width_hz < lines::WIDEST_HUM_HZ);
    sort_by_number(&mut lines, |line| -line.power);
    let hum = lines.iter().filter_map(|line| take_out(&mut channels, &runs, line, rate));
    let hum = hum.take(MAX_HUM).collect();
    progress.report(0.3)?;

    let beats = texture::beats(&channels[0], rate, &splices, &plans);
    let (cuts, colors) = cuts::find(&Levels::new(&channels, rate, &plans), rate, &runs, &beats);
    if cuts.len() < 2 {
        let longest = runs.iter().map(Range::len).max().unwrap_or(0);
        return Err(Error::TooShort { seconds: longest as f64 / rate, least: LEAST_SECONDS });
    }
    progress.report(0.6)?;
    let (mut patch, recording) = (Patch::default(), fine.spectrum());
    let mut take = Take { rate: rate as u32, channels, hum, cuts, colors, spectrum: Vec::new() };
    set_layer(&mut patch, Source::Grains, &mut take, recording.power().iter().sum(), &recording);
    patch.set_recording(0, take)?;
    let used_seconds = frames as f64 / rate;
    let played = trial(&patch, rate, used_seconds)?;
    Ok(Fit { patch, used_seconds, recording, played, distance: None, notice: None, examples: None })
}

/// Takes a line out of the audio if it is steady, and returns it as a preset stores it.
fn take_out(
    channels: &mut [Vec<f32>],
    runs: &[Range<usize>],
    &Line { hz, power, .. }: &Line,
    rate: f64,
) -> Option<[f64; 5]> {
    let longest = runs.iter().max_by_key(|run| run.len())?;
    let tracks =
        Vec::from_iter(channels.iter().map(|it| Track::new(&it[longest.clone()], hz, rate)));
    let main = tracks
        .iter()
        .max_by(|a, b| a.power().total_cmp(&b.power()))
        .filter(|it| it.is_steady() && it.power() / 2.0 > LEAST_HUM_SHARE * power)?;
    for samples in channels {
        for run in runs {
            let part = &mut samples[run.clone()];
            Track::new(part, hz, rate).subtract(part);
        }
    }
    // Phases that are all read in the middle keep the waveform of a buzz.
    let (middle, turns) = (longest.len() / 2, main.mean_turns());
    let phase = main.at(middle).arg() / TAU - turns * middle as f64 + 0.25;
    let [[left, left_turns], [right, right_turns]] =
        [&tracks[0], &tracks[tracks.len() - 1]].map(|track| {
            let apart: Complex64 =
                track.peaks.iter().zip(&main.peaks).map(|(own, main)| own * main.conj()).sum();
            [track.power().sqrt(), round((phase + apart.arg() / TAU).rem_euclid(1.0), 3)]
        });
    Some([round(turns * rate, 4), left, left_turns, right, right_turns])
}
