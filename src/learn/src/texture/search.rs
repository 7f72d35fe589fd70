//! Tries the ways to describe a texture, and keeps the one whose trial lies closest to the recording.

use sough_support::Threads;
use sough_synth::texture::Statistics;

use super::cochleagram::Cochleagram;
use super::modulation::Spectra;
use super::study::{Study, Variant};
use super::summary::Summary;
use crate::Error;
use crate::fit::Progress;

/// A trial has its share of chance, so a change must shorten the distance at least to this.
const MARGIN: f32 = 0.96;

impl Variant {
    const FIRST: Self =
        Self { rhythm: false, long: None, short: None, follow: 0.5, sharpness: 0.0, depth: 1.0 };

    /// With `change` made, and then every setting undone that could have no effect.
    fn changed(mut self, change: fn(&mut Self), has_period: bool) -> Self {
        change(&mut self);
        if self.long.or(self.short).is_none() {
            self.follow = Self::FIRST.follow;
        }
        self.rhythm &= has_period;
        self
    }
}

/// Each is tried in turn on the best variant so far.
const CHANGES: [fn(&mut Variant); 12] = [
    |_| {},
    |variant| variant.rhythm = true,
    |variant| variant.short = Some(6.5),
    |variant| variant.short = Some(4.5),
    |variant| variant.short = Some(3.2),
    |variant| variant.long = Some(4.5),
    |variant| variant.follow = 1.0,
    |variant| variant.follow = 0.0,
    |variant| variant.sharpness = 0.5,
    |variant| variant.sharpness = if variant.sharpness > 0.0 { 1.1 } else { -0.5 },
    |variant| variant.depth = 1.12,
    |variant| variant.depth = if variant.depth > 1.0 { 1.25 } else { 0.88 },
];

/// The best statistics, and their distance.
///
/// Spare threads try the next changes on the guess that the leader stays. A wrong guess only wastes
/// its trial, so the result does not depend on how many threads there are.
pub fn best(
    study: &Study,
    threads: Threads,
    progress: &mut Progress,
) -> Result<(Statistics, f64), Error> {
    let summary = |of: &Cochleagram| Summary::new(of, &study.weights, study.period);
    let (goal, plain) = (summary(&study.cochleagram), study.render(&study.steady)?);
    let flicker = Spectra::of(&plain, &study.plans);
    let judge = |variant: Variant| -> Result<_, Error> {
        let statistics = study.fit(variant, &flicker);
        let distance = goal.distance(&summary(&study.render(&statistics)?));
        Ok((variant, statistics, distance))
    };
    let mut best = (study.steady.clone(), goal.distance(&summary(&plain)));
    // The search goes on from the best variant, even while steady noise is better still.
    let (mut leader, mut tried, mut judged) = ((Variant::FIRST, f32::MAX), Vec::new(), Vec::new());
    for index in 0..CHANGES.len() {
        progress.report((index + 1) as f32 / (CHANGES.len() + 2) as f32)?;
        let changed = |&change: &_| leader.0.changed(change, study.period.is_some());
        let variant = changed(&CHANGES[index]);
        if tried.contains(&variant) {
            continue;
        }
        if judged.iter().all(|(known, _, _)| *known != variant) {
            let mut due = Vec::new();
            for next in CHANGES[index..].iter().map(changed) {
                if due.len() < threads.count() && !tried.contains(&next) && !due.contains(&next) {
                    due.push(next);
                }
            }
            judged = threads.map(due, judge).into_iter().collect::<Result<_, _>>()?;
        }
        tried.push(variant);
        for (_, statistics, distance) in judged.extract_if(.., |(known, _, _)| *known == variant) {
            if distance < MARGIN * leader.1 {
                leader = (variant, distance);
            }
            if distance < MARGIN * best.1 {
                best = (statistics, distance);
            }
        }
    }
    Ok((best.0, best.1.into()))
}
