//! Tries the ways to describe a texture, and keeps the one whose trial lies closest to the recording.

use sough_support::Threads;
use sough_synth::texture::Statistics;

use super::cochleagram::Cochleagram;
use super::modulation::Spectra;
use super::study::{Study, Variant};
use super::summary::Summary;
use crate::Error;
use crate::fit::Progress;

/// A trial has its share of chance, so a change must shorten the distance by this much.
const MARGIN: f32 = 0.002;

/// A sound that repeats this clearly keeps its rhythm, even if scattered events have nearer statistics.
const CLEAR_BEAT: f32 = 0.4;

impl Variant {
    const FIRST: Self = Self {
        rhythm: false,
        bed: 0,
        emphasis_db: 0.0,
        long: None,
        short: None,
        follow: 0.5,
        sharpness: 0.0,
        depth: 1.0,
    };

    /// With `change` made, and then every setting undone that could have no effect.
    fn changed(mut self, change: fn(&mut Self), study: &Study) -> Self {
        change(&mut self);
        self.bed = self.bed.min(study.beds.len() - 1);
        if self.long.or(self.short).is_none() && self.bed == 0 {
            self.follow = Self::FIRST.follow;
        }
        if self.bed == 0 {
            self.emphasis_db = 0.0;
        }
        self.rhythm =
            study.pulse.as_ref().is_some_and(|pulse| self.rhythm || pulse.prominence > CLEAR_BEAT);
        self
    }
}

/// Each is tried in turn on the best variant so far.
const CHANGES: [fn(&mut Variant); 17] = [
    |_| {},
    |variant| variant.rhythm = true,
    |variant| variant.bed = 1,
    |variant| variant.bed = 2,
    |variant| variant.short = Some(6.5),
    |variant| variant.short = Some(4.5),
    |variant| variant.short = Some(3.2),
    |variant| variant.long = Some(4.5),
    |variant| variant.bed = usize::from(variant.bed != 1),
    |variant| variant.follow = 1.0,
    |variant| variant.follow = 0.0,
    |variant| variant.rhythm = true,
    |variant| variant.emphasis_db = 2.0,
    |variant| variant.sharpness = 0.5,
    |variant| variant.sharpness = if variant.sharpness > 0.0 { 1.1 } else { -0.5 },
    |variant| variant.depth = 1.12,
    |variant| variant.depth = if variant.depth > 1.0 { 1.25 } else { 0.88 },
];

/// The best statistics, their bed, and their distance.
///
/// Spare threads try the next changes on the guess that the leader stays. A wrong guess only wastes
/// its trial, so the result does not depend on how many threads there are.
pub fn best(
    study: &Study,
    threads: Threads,
    progress: &mut Progress,
) -> Result<(Statistics, usize, f64), Error> {
    let summary = |(of, kurtoses): &(Cochleagram, _)| {
        Summary::new(of, *kurtoses, &study.weights, study.pulse.as_ref())
    };
    let (whole, plain) = (&study.beds[0], study.render(&study.beds[0].steady)?);
    let goal =
        Summary::new(&whole.cochleagram, study.kurtoses, &study.weights, study.pulse.as_ref());
    let flicker = Spectra::of(&plain.0, &study.plans);
    let judge = |variant: Variant| -> Result<_, Error> {
        let statistics = study.fit(variant, &flicker);
        let distance = goal.distance(&summary(&study.render(&statistics)?));
        Ok((variant, statistics, distance))
    };
    let mut best = (whole.steady.clone(), goal.distance(&summary(&plain)), 0);
    // The search goes on from the best variant, even while steady noise is better still.
    let (mut leader, mut tried, mut judged) = ((Variant::FIRST, f32::MAX), Vec::new(), Vec::new());
    for index in 0..CHANGES.len() {
        progress.report((index + 1) as f32 / (CHANGES.len() + 2) as f32)?;
        let changed = |&change: &_| leader.0.changed(change, study);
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
            if distance < leader.1 - MARGIN {
                leader = (variant, distance);
            }
            if distance < best.1 - MARGIN {
                best = (statistics, distance, variant.bed);
            }
        }
    }
    Ok((best.0, best.2, best.1.into()))
}
