//! Prepares a recording for the `shots` source: parts it into examples, and makes them equally loud.

use std::ops::Range;

use sough_support::FftPlanner;
use sough_synth::recording::{COLOR_BYTES, Cut, MAX_SECONDS, Take};
use sough_synth::{Envelope, Global, Layer, Mode, Patch, Section, Source, Trigger};

use super::{lower_rate, set_layer};
use crate::Error;
use crate::fit::Fit;
use crate::levels::db;
use crate::periodogram::Periodogram;
use crate::stats::{dot, mean, quantile, round, running_quantile, smooth};

pub const LEAST_SECONDS: f64 = 0.005;
const MOST_EXAMPLES: usize = 64;
/// The level is measured in steps of this time.
const STEP_SECONDS: f64 = 0.002;
/// Two peaks are two examples if they lie so many steps apart, and the level between them falls so far
/// under the lower one. A heel and a toe come closer.
const LEAST_STEPS_APART: usize = 110;
const LEAST_DIP_DB: f32 = 15.0;
/// A peak further under the highest is a rustle, an echo or a bounce.
const MOST_UNDER_DB: f32 = 12.0;
/// An example lasts until it is this far under its peak, or this close to the recording's floor.
const DECAY_DB: f32 = 60.0;
const OVER_FLOOR_DB: f32 = 4.0;
/// The silence around each example, which the source's filters may read into.
const PADDING: usize = 64;
/// The range of pitches that a preset starts with, in semitones.
const PITCH_JITTER: f32 = 1.5;

pub fn learn(mut channels: Vec<Vec<f32>>, rate: f64) -> Result<Fit, Error> {
    let rate = (rate / lower_rate(&mut channels, rate, &FftPlanner::default()) as f64).round();
    let step = (STEP_SECONDS * rate) as usize;
    for samples in channels.iter_mut().filter(|it| it.len() as f64 > rate) {
        let offset = quantile(&mut samples.clone(), 0.5);
        samples.iter_mut().for_each(|sample| *sample -= offset);
    }
    let spans = part(&channels, step);
    let energy = |span: &Range<usize>| {
        channels.iter().map(|it| dot(&it[span.clone()], &it[span.clone()])).sum::<f32>()
            / channels.len() as f32
    };
    let peak = |span: &Range<usize>| {
        channels.iter().flat_map(|it| &it[span.clone()]).fold(0.0, |peak, it| it.abs().max(peak))
    };
    // None is raised past the recording's peak.
    let highest = peak(&(0..channels[0].len()));
    let most = spans
        .iter()
        .map(|span| energy(span) * (highest / peak(span)).powi(2))
        .fold(f32::MAX, f32::min);
    let wanted = mean(&Vec::from_iter(spans.iter().map(|span| energy(span).ln()))).exp().min(most);

    let mut take = Take {
        rate: rate as u32,
        channels: vec![vec![0.0; PADDING]; channels.len()],
        ..Take::default()
    };
    for span in &spans {
        let (gain, first) = ((wanted / energy(span)).sqrt(), take.channels[0].len());
        if first + span.len() + PADDING > (MAX_SECONDS * take.rate) as usize && first > PADDING {
            break;
        }
        let (rise, fall) =
            (if span.start > 0 { step } else { 1 }, (span.len() / 10).min(25 * step));
        for (stored, samples) in take.channels.iter_mut().zip(&channels) {
            let faded = |(at, sample): (usize, &f32)| {
                let ends =
                    ((at + 1) as f32 / rise as f32).min((span.len() - at) as f32 / fall as f32);
                sample * gain * ends.min(1.0)
            };
            stored
                .extend(samples[span.clone()].iter().enumerate().map(faded).chain([0.0; PADDING]));
            stored.truncate((MAX_SECONDS * take.rate) as usize);
        }
        let cut =
            |frame: usize, ends| Cut { frame: frame as u32, room: 0, lengths: u16::MAX, ends };
        take.cuts.extend([cut(first, 0), cut(take.channels[0].len() - PADDING / 2, u16::MAX)]);
    }
    take.colors = vec![[0; COLOR_BYTES]; take.cuts.len()];
    let (count, used_seconds) = (take.cuts.len() / 2, take.channels[0].len() as f64 / rate);
    let silence = vec![0.0; (0.2 * rate) as usize];
    let padded =
        Vec::from_iter(take.channels.iter().map(|it| [&silence[..], it, &silence].concat()));
    let recording = Periodogram::of(&padded, rate).spectrum();

    // A layer's level is that of an example's loudest tenth of a second.
    let tenth = (0.1 * rate) as usize;
    let loudest = padded[0].windows(tenth).step_by(step).map(|it| dot(it, it)).fold(0.0, f32::max);
    let mut patch = Patch::default();
    set_layer(
        &mut patch,
        Source::Shots,
        &mut take,
        f64::from(loudest.max(wanted / 100.0)) / tenth as f64,
        &recording,
    );
    patch.set_examples(0, take)?;
    let longest = spans.iter().map(Range::len).max().unwrap_or(0) as f64 / rate;
    let apart = (spans[spans.len() - 1].start - spans[0].start) as f64
        / rate
        / (spans.len() - 1).max(1) as f64;
    for (id, value) in [
        (Global::Mode.into(), Mode::Keys.into()),
        (Global::Trigger.into(), Trigger::Oneshot.into()),
        (Envelope::Attack.of(0), 0.0),
        // The envelope holds for as long as the longest example takes an octave down.
        (Envelope::Decay.of(0), round(2.0 * longest + 0.1, 2) as f32),
        (Layer::Follow.of(0), 0.0),
        (Layer::PitchJitter.of(0), PITCH_JITTER),
        (Layer::Variety.of(0), 9.0),
        (
            Layer::PerMinute.of(0),
            round(60.0 / if apart > 0.0 { apart } else { (2.0 * longest).max(1.0) }, 0) as f32,
        ),
    ] {
        patch.set(id, value);
    }
    Ok(Fit {
        patch,
        used_seconds,
        played: recording.clone(),
        recording,
        distance: None,
        notice: None,
        examples: Some(count),
    })
}

/// The samples of each example, in order.
fn part(channels: &[Vec<f32>], step: usize) -> Vec<Range<usize>> {
    let frames = channels[0].len();
    let power = |first: usize| {
        let parts = channels.iter().map(|samples| &samples[first..frames.min(first + step)]);
        parts.map(|part| dot(part, part)).sum::<f32>()
    };
    let powers = Vec::from_iter((0..frames).step_by(step).map(power));
    // Over 20 ms, the zero crossings of a thump leave no dips.
    let levels = Vec::from_iter(smooth(&powers, 5).into_iter().map(db));
    let highest = levels.iter().copied().fold(f32::MIN, f32::max);
    let tops = running_quantile(&levels, LEAST_STEPS_APART, 1.0);
    let lowest = |steps: Range<usize>| {
        steps.rev().min_by(|&a, &b| levels[a].total_cmp(&levels[b])).unwrap_or(0)
    };
    let mut peaks: Vec<usize> = Vec::new();
    for at in (0..levels.len())
        .filter(|&at| levels[at] == tops[at] && levels[at] > highest - MOST_UNDER_DB)
    {
        match peaks.last_mut() {
            Some(last)
                if levels[lowest(*last..at)] > levels[*last].min(levels[at]) - LEAST_DIP_DB =>
            {
                *last = if levels[at] > levels[*last] { at } else { *last };
            }
            _ => peaks.push(at),
        }
    }
    // A lone example that fills its file has no floor.
    let floor = quantile(&mut levels.clone(), 0.1) + OVER_FLOOR_DB;
    let has_floor = levels.iter().filter(|&&db| db < floor).count() > (levels.len() / 4).max(50)
        && floor < highest - 20.0;
    let quiet = |peak: usize, range_db: f32| {
        (levels[peak] - range_db).max(if has_floor { floor } else { f32::MIN })
    };
    let loudest_of_late = running_quantile(&levels, 25, 1.0);
    let start = |(index, &peak): (usize, &usize)| {
        let from = index.checked_sub(1).map_or(0, |last| peaks[last]);
        let earliest = if index == 0 { 0 } else { lowest(from..peak) };
        // It begins after the last rest of 100 ms, or else at the lowest point since the one before.
        let least =
            quiet(peak, 40.0).max(if index == 0 { f32::MIN } else { levels[earliest] + 3.0 });
        let rested = (earliest..peak).rfind(|&at| loudest_of_late[at] < least).unwrap_or(earliest);
        (rested..peak).find(|&at| db(powers[at]) > least + 6.0).unwrap_or(rested).saturating_sub(1)
    };
    let starts = Vec::from_iter(peaks.iter().enumerate().map(start));
    let span = |(index, (&start, &peak)): (usize, (&usize, &usize))| {
        let next = starts.get(index + 1).copied().unwrap_or(levels.len());
        let end = (peak + 1..next)
            .find(|&at| loudest_of_late[at] < quiet(peak, DECAY_DB))
            .unwrap_or(next);
        start * step..frames.min(end.max(start + 3) * step)
    };
    starts.iter().zip(&peaks).enumerate().map(span).take(MOST_EXAMPLES).collect()
}
