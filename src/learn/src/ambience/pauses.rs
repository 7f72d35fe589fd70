//! Tells a take's ambience from the speech over it.
//!
//! Speech is what rises well above the level that its bands keep for a second on end, for longer than
//! a click and in the range of a voice. A gust or a passing car is slower, and most birds are higher.

use std::ops::Range;

use sough_support::FftPlanner;

use crate::levels::{Background, Levels, bands_within, db, strongest};
use crate::stats::{SILENCE, quantile, smooth};

/// Speech has this share of the prominence that the stretch's strongest frames have, held between two
/// figures in dB. So the talk in a café's background is ambience beside a nearer voice.
const SPEECH_SHARE: f32 = 0.35;
const SPEECH_DB: [f32; 2] = [2.0, 6.0];
/// The same for what is surely speech. All else is measured as ambience, although it may not be copied.
const SURE_SHARE: f32 = 0.5;
const SURE_DB: [f32; 2] = [3.0, 12.0];
/// A word goes on for up to so many frames while any band is prominent, as in a soft ending, an echo,
/// or the hiss after a stop.
const MOST_TRAILING: usize = 30;
/// The frames that are left out before and after that.
const MARGINS: [usize; 2] = [6, 12];
/// What stands this far above the usual level is never copied, even if it lasts. It may be a held note.
const TOO_LOUD_DB: f32 = 9.0;
/// A shorter lull lies within speech, not between it.
const LEAST_FRAMES: usize = 15;

/// The samples of a stretch that hold no speech.
pub struct Pauses {
    /// Where the ambience can be measured.
    pub calm: Vec<Range<usize>>,
    /// The part of that which may be copied, with no doubt.
    pub safe: Vec<Range<usize>>,
    /// The quietest moments outside the holes, in which speech may linger.
    pub lulls: Vec<Range<usize>>,
}

impl Pauses {
    /// The `holes` are passed over, and so is digital silence.
    pub fn find(
        channels: &[Vec<f32>],
        rate: f64,
        holes: &[Range<usize>],
        plans: &FftPlanner,
    ) -> Self {
        let all = Levels::new(channels, rate, plans);
        let (hop, count) = (all.hop, all.powers.len());
        let mut is_whole =
            Vec::from_iter(all.powers.iter().map(|it| it.iter().sum::<f32>() > SILENCE));
        for hole in holes {
            is_whole[(hole.start / hop).saturating_sub(1).min(count)
                ..hole.end.div_ceil(hop).min(count)]
                .fill(false);
        }
        let frames = Vec::from_iter((0..count).filter(|&frame| is_whole[frame]));
        if frames.is_empty() {
            return Self { calm: Vec::new(), safe: Vec::new(), lulls: Vec::new() };
        }
        let (levels, voice) = (all.only(&frames), bands_within(170.0..2400.0));
        let prominence = levels.prominence(Background::Lasting, 0.5);
        let voiced = strongest(&prominence, voice.clone());
        let any = strongest(&prominence, bands_within(80.0..12_000.0));
        let top = quantile(&mut voiced.clone(), 0.97);
        let [least, sure] = [(SPEECH_SHARE, SPEECH_DB), (SURE_SHARE, SURE_DB)]
            .map(|(share, db)| (share * top).clamp(db[0], db[1]));
        let [mut is_calm, mut is_safe] = [(); 2].map(|()| vec![true; frames.len()]);
        for at in (0..frames.len()).filter(|&at| voiced[at] > least) {
            let word =
                |reach: [usize; 2]| at.saturating_sub(reach[0])..frames.len().min(at + reach[1]);
            let sides = [
                &any[at.saturating_sub(MOST_TRAILING)..at],
                &any[at..any.len().min(at + MOST_TRAILING)],
            ];
            let sounds = |db: &f32| *db > least / 3.0;
            let joined = [
                sides[0].iter().rev().take_while(|it| sounds(it)).count(),
                sides[1].iter().take_while(|it| sounds(it)).count(),
            ];
            let is_clear = |db: &f32| *db > least / 2.0;
            let apart = [
                sides[0].iter().position(is_clear).map_or(0, |first| sides[0].len() - first),
                sides[1].iter().rposition(is_clear).unwrap_or(0),
            ];
            is_safe[word([0, 1].map(|side| joined[side].max(apart[side]) + MARGINS[side]))]
                .fill(false);
            if voiced[at] > sure {
                is_calm[word(joined.map(|frames| frames.min(MOST_TRAILING * 2 / 3) + 3))]
                    .fill(false);
            }
        }
        let lasting = strongest(&levels.prominence(Background::Usual, 0.5), voice.clone());
        for at in (0..frames.len()).filter(|&at| lasting[at] >= TOO_LOUD_DB) {
            is_safe[at.saturating_sub(MARGINS[0])..frames.len().min(at + MARGINS[0])].fill(false);
        }
        let level = |powers: &[f32; _]| powers[voice.clone()].iter().map(|&it| db(it)).sum();
        let loudness = smooth(&Vec::from_iter(levels.powers.iter().map(level)), 2);
        let low = quantile(&mut loudness.clone(), 0.2);
        // A run reaches from the start of its first frame to the end of its last.
        let runs = |least: usize, is_kept: &dyn Fn(usize) -> bool| {
            let kept =
                Vec::from_iter((0..frames.len()).filter(|&at| is_kept(at)).map(|at| frames[at]));
            let runs = kept.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() >= least);
            runs.map(|run| run[0] * hop..(run[run.len() - 1] + 2) * hop).collect()
        };
        Self {
            calm: runs(LEAST_FRAMES / 2, &|at| is_calm[at]),
            safe: runs(LEAST_FRAMES, &|at| is_safe[at]),
            lulls: runs(3, &|at| loudness[at] <= low),
        }
    }
}

/// The best that a stretch has of a background that never rests.
pub fn calmest(channels: &[Vec<f32>], rate: f64) -> Vec<Range<usize>> {
    let Pauses { safe, lulls, .. } = Pauses::find(channels, rate, &[], &FftPlanner::default());
    // Between digital silences, even the lulls are speech.
    let is_gated = channels[0].iter().filter(|&&it| it == 0.0).count() > channels[0].len() / 20;
    if is_gated || safe.iter().map(Range::len).sum::<usize>() > channels[0].len() / 10 {
        safe
    } else {
        lulls
    }
}
