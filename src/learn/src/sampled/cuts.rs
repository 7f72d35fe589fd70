//! Finds where a recording may be cut: between its events, and always at the same point of a beat.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::ops::Range;

use sough_support::sort_by_number;
use sough_synth::recording::{COLOR_BYTES, Cut, LENGTHS, MAX_PIECES, piece_seconds};

use crate::levels::{BANDS, Background, Bands, Levels, bands_within, strongest};
use crate::stats::{mean, quantile, running_quantile, smooth};

/// With its two crossfades, a piece of the usual length stays under five seconds.
const LONGEST_SECONDS: f64 = 4.15;
/// A recording has about this many pieces at least.
const FEWEST_PIECES: f64 = 6.0;
/// Costs are in dB of prominence. These are for a piece of twice or half the usual length, for each
/// second that is left out at an end, and for a cut off the beat.
const LENGTH_COST: f32 = 1.5;
const UNUSED_COST: f32 = 4.0;
const OFF_BEAT_COST: f32 = 25.0;
/// To lose a whole event at an end is so many times worse than a cut in one as prominent.
const LOST_EVENT_WEIGHT: f32 = 4.0;
/// A crossfade reaches at most this far to each side, and stops where the prominence has risen by the second.
const MOST_ROOM_SECONDS: f64 = 0.4;
const ROOM_DB: f32 = 6.0;
/// The frames between two places that are tried, and those at each end of a run that are not.
const STEP: usize = 2;
const MARGIN: usize = 5;
/// The frames on each side of a cut that give its color.
const COLOR_FRAMES: usize = 16;

/// A place that is tried.
#[derive(Clone, Copy)]
struct Place {
    sample: usize,
    /// That of a cut here.
    cost: f32,
}

/// `runs` are the stretches without a splice, and `beats` the samples at which a rhythm's cycles start.
pub fn find(
    levels: &Levels,
    rate: f64,
    runs: &[Range<usize>],
    beats: &[usize],
) -> (Vec<Cut>, Vec<[u8; COLOR_BYTES]>) {
    let prominence =
        strongest(&levels.prominence(Background::Usual, 1.0), bands_within(40.0..14_000.0));
    // A crossfade may pass over a click, and not over what lasts.
    let lasting = running_quantile(&prominence, 1, 0.0);
    // A gap within a call or a phrase is a worse place than a rest.
    let near = running_quantile(&prominence, 1, 1.0).into_iter().zip(smooth(&prominence, 16));
    let costs = Vec::from_iter(near.map(|(near, wide)| near + 0.5 * wide));
    let frame = |sample: usize| ((sample + levels.hop / 2) / levels.hop).clamp(1, costs.len()) - 1;
    let beats = quietest_phase(beats, levels.hop, |sample| costs[frame(sample)]);
    let runs = without_fades(levels, runs);
    let seconds = runs.iter().map(Range::len).sum::<usize>() as f64 / rate;
    let usual = quantile(&mut costs.clone(), 0.1);

    let mut cuts = BTreeMap::new();
    for run in runs {
        let inner = run.start + MARGIN * levels.hop..run.end - MARGIN * levels.hop;
        let off_beat = if beats.is_empty() { 0.0 } else { OFF_BEAT_COST };
        let anywhere = inner.clone().step_by(STEP * levels.hop).map(|sample| (sample, off_beat));
        let on_beat = beats.iter().filter(|beat| inner.contains(beat)).map(|&sample| (sample, 0.0));
        let tried = BTreeMap::from_iter(anywhere.chain(on_beat));
        let place =
            |(sample, more)| Place { sample, cost: (costs[frame(sample)] - usual).max(0.0) + more };
        let places = Vec::from_iter(tried.into_iter().map(place));
        // What an end loses of a rhythm is there in every other cycle.
        let losses = end_losses(&places, beats.is_empty(), rate);
        for length in 0..LENGTHS {
            let wanted = piece_seconds(length)
                .min(seconds / FEWEST_PIECES)
                .max(1.25 * seconds / MAX_PIECES as f64);
            let longest = LONGEST_SECONDS.max(2.5 * wanted).min(seconds / 2.5);
            let shortest = (0.3 * wanted).max(1.1 * seconds / MAX_PIECES as f64);
            let chosen =
                choose(&places, &losses, [shortest, wanted, longest].map(|it| it * rate), rate);
            for &sample in &chosen {
                let (at, most) = (frame(sample), (MOST_ROOM_SECONDS * rate) as usize);
                let is_clear = |reach: &usize| {
                    let sides = [at.saturating_sub(*reach), (at + reach).min(costs.len() - 1)];
                    sides.iter().all(|&side| {
                        prominence[side] < prominence[at] + 2.0 * ROOM_DB
                            && lasting[side] < prominence[at] + ROOM_DB
                    })
                };
                let clear = (1..most / levels.hop).take_while(is_clear).count() + 1;
                let room =
                    (clear * levels.hop).min(most).min(sample - run.start).min(run.end - sample);
                let cut = Cut { frame: sample as u32, room: room as u32, lengths: 0, ends: 0 };
                let cut = cuts.entry(sample).or_insert(cut);
                cut.lengths |= 1 << length;
                cut.ends |= u16::from(chosen.last() == Some(&sample)) << length;
            }
        }
    }
    let loudest = levels.median_db(0..costs.len()).into_iter().fold(f32::MIN, f32::max);
    let color = |&sample: &usize| {
        let at = frame(sample);
        let sides =
            [at.saturating_sub(COLOR_FRAMES)..at + 1, at..costs.len().min(at + COLOR_FRAMES + 1)];
        let sides: [Bands; 2] = sides.map(|frames| levels.median_db(frames));
        from_fn(|byte| (2.0 * (sides[byte / BANDS][byte % BANDS] - loudest + 60.0)).round() as u8)
    };
    let colors = cuts.keys().map(color).collect();
    (cuts.into_values().collect(), colors)
}

/// Moves every beat by the same time, to where the cycle is quietest.
fn quietest_phase(beats: &[usize], hop: usize, cost: impl Fn(usize) -> f32) -> Vec<usize> {
    let mut periods = Vec::from_iter(beats.windows(2).map(|pair| (pair[1] - pair[0]) as u32));
    let Some(&first) = beats.first().filter(|_| !periods.is_empty()) else { return Vec::new() };
    let period = quantile(&mut periods, 0.5) as usize;
    let moved = |by: usize| {
        let ends = (first + by)
            .checked_sub(period)
            .into_iter()
            .chain(beats.last().map(|it| it + period + by));
        beats.iter().map(move |beat| beat + by).chain(ends)
    };
    let total = |by: usize| beats.iter().map(|beat| cost(beat + by)).sum::<f32>();
    let best = (0..period).step_by(hop / 2).min_by(|&a, &b| total(a).total_cmp(&total(b)));
    moved(best.unwrap_or(0)).collect()
}

/// Leaves out a fade at the start and at the end, and the runs that are too short to cut.
fn without_fades(levels: &Levels, runs: &[Range<usize>]) -> Vec<Range<usize>> {
    let heard = bands_within(100.0..8000.0);
    let level = |powers: &Bands| mean(&powers.map(crate::levels::db)[heard.clone()]);
    let all = smooth(&Vec::from_iter(levels.powers.iter().map(level)), 2);
    let least = quantile(&mut all[all.len() / 5..all.len() * 4 / 5].to_vec(), 0.05) - 1.5;
    let first = all.iter().position(|&db| db > least).unwrap_or(0) * levels.hop;
    let end = (all.iter().rposition(|&db| db > least).unwrap_or(0) + 2) * levels.hop;
    let kept = runs.iter().map(|run| run.start.max(first)..run.end.min(end));
    kept.filter(|run| run.len() > 8 * MARGIN * levels.hop).collect()
}

/// For each place, the cost of leaving out all before it, and that of leaving out all after it.
///
/// With `counts_events`, each second also costs what it stands above the calmest place nearer the end.
/// So a whole event is kept, and one that the end has cut short may go.
fn end_losses(places: &[Place], counts_events: bool, rate: f64) -> [Vec<f32>; 2] {
    let inward = |places: &mut dyn Iterator<Item = &Place>| {
        let (mut loss, mut calmest, mut last) = (0.0, f32::MAX, None);
        Vec::from_iter(places.map(|place| {
            let samples = last.replace(place.sample).map_or(0, |it| place.sample.abs_diff(it));
            calmest = calmest.min(place.cost);
            let event = if counts_events { place.cost - calmest } else { 0.0 };
            loss += (UNUSED_COST + LOST_EVENT_WEIGHT * event) * (samples as f64 / rate) as f32;
            loss
        }))
    };
    let mut after = inward(&mut places.iter().rev());
    after.reverse();
    [inward(&mut places.iter()), after]
}

/// The cheapest chain of places, for pieces of a shortest, a usual and a longest length in samples.
fn choose(
    places: &[Place],
    [lost_before, lost_after]: &[Vec<f32>; 2],
    [shortest, usual, longest]: [f64; 3],
    rate: f64,
) -> Vec<usize> {
    // An end may lose no more than a piece would hold.
    let is_end = |samples: usize| (samples as f64) < longest;
    let (first, last) = (places[0].sample, places[places.len() - 1].sample);
    // Cuts count by the piece, and an end by the second, so their weights must agree.
    let weight = (usual / rate) as f32;
    let mut best: Vec<(f32, Option<usize>)> = Vec::new();
    let mut winner = (f32::MAX, 0, 0);
    for (at, place) in places.iter().enumerate() {
        let earlier = (0..at).rev().map(|from| (from, (place.sample - places[from].sample) as f64));
        let chains = earlier.take_while(|it| it.1 <= longest).filter(|it| it.1 >= shortest).map(
            |(from, length)| {
                (
                    best[from].0 + weight * LENGTH_COST * ((length / usual) as f32).log2().powi(2),
                    Some(from),
                )
            },
        );
        let chain = chains.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, None));
        let total = chain.0 + weight * place.cost + lost_after[at];
        if let Some(from) = chain.1.filter(|_| is_end(last - place.sample) && total < winner.0) {
            winner = (total, from, at);
        }
        let fresh = if is_end(place.sample - first) { lost_before[at] } else { f32::INFINITY };
        let (cost, from) = if fresh <= chain.0 { (fresh, None) } else { chain };
        best.push((cost + weight * place.cost, from));
    }
    let chain = std::iter::successors(Some(winner.1), |&at| best[at].1).chain([winner.2]);
    let mut samples = Vec::from_iter(chain.map(|at| places[at].sample));
    sort_by_number(&mut samples, |&at| at as f64);
    samples.dedup();
    samples
}
