//! Gaps in speech over an ambience that is known.

use std::f64::consts::TAU;
use std::ops::Range;

use sough_analysis::decibels;
use sough_learn::{Filled, Filler};

use crate::support::*;

const QUARTER: usize = RATE as usize / 4;
const GAPS: [Range<f64>; 4] = [1.6..1.75, 5.9..8.3, 19.5..21.0, 27.0..39.0];

fn fill(take: &[f32], ranges: &[Range<u64>]) -> (Vec<f32>, Vec<Filled>) {
    let mut filler = Filler::new(RATE, 1, 0.0, ranges, 1).unwrap();
    let (mut ahead, mut mended, mut filled) = (take.chunks(5000), Vec::new(), Vec::new());
    for block in take.chunks(3000) {
        while filler.needs_more(block.len()) {
            filler.look(ahead.next().map(|it| [it.to_vec()]).as_ref().map(|it| &it[..]));
        }
        let mut block = [block.to_vec()];
        filled.extend(filler.mend(&mut block).unwrap());
        mended.extend(&block[0]);
    }
    (mended, filled)
}

fn gaps() -> [Range<usize>; 4] {
    GAPS.map(|gap| frames(gap.start)..frames(gap.end))
}

/// The take with its gaps, and its speech, which stops short of each.
fn take(ambience: &[f32], gaps: &[Range<f64>]) -> [Vec<f32>; 2] {
    let is_near = |t: f64| gaps.iter().any(|gap| (gap.start - 0.1..gap.end + 0.1).contains(&t));
    let gate = low_passed(&signal(45.0, |t| f64::from(u8::from(!is_near(t)))), 50.0);
    let speech = Vec::from_iter(talk(45.0).iter().zip(gate).map(|(voice, gate)| voice * gate));
    let mut take = sum(ambience, &speech);
    gaps.iter().for_each(|gap| take[frames(gap.start)..frames(gap.end)].fill(0.0));
    [take, speech]
}

fn step_db(samples: &[f32], at: usize) -> f64 {
    let level = |part: &[f32]| {
        level_db(&sum(
            &low_passed(part, 8000.0),
            &low_passed(part, 200.0).iter().map(|it| -it).collect::<Vec<_>>(),
        ))
    };
    (level(&samples[at - QUARTER..at]) - level(&samples[at..at + QUARTER])).abs()
}

#[test]
fn a_fill_meets_the_ambience_holds_no_speech_and_leaves_the_rest() {
    let room = sum(&low_passed(&white(1, 45.0, 0.01), 150.0), &white(2, 45.0, 3e-4));
    let swell =
        signal(45.0, |t| 10f64.powf(0.3 * (TAU * 0.11 * t).sin() + 0.1 * (TAU * 0.37 * t).sin()));
    let road = Vec::from_iter(room.iter().zip(swell).map(|(noise, gain)| noise * gain));
    for ambience in [room, road] {
        let [take, speech] = take(&ambience, &GAPS);
        let (mended, filled) = fill(&take, &[]);
        assert_eq!(
            Vec::from_iter(
                filled.iter().map(|it| it.frames.start as usize..it.frames.end as usize)
            ),
            gaps()
        );
        let is_far = |at: &usize| {
            gaps().iter().all(|gap| !(gap.start - QUARTER..gap.end + QUARTER).contains(at))
        };
        assert!((0..take.len()).filter(is_far).all(|at| mended[at] == take[at]));
        let mut own = Vec::from_iter((1..170).map(|nth| step_db(&ambience, nth * QUARTER)));
        own.sort_by(f64::total_cmp);
        let bed = Vec::from_iter(mended.iter().zip(speech).map(|(all, speech)| all - speech));
        let loudest = ambience.chunks(2400).map(level_db).fold(f64::MIN, f64::max);
        for gap in gaps() {
            for edge in [gap.start, gap.end] {
                assert!(
                    step_db(&bed, edge) < own[160].max(1.5),
                    "{} dB at {edge}",
                    step_db(&bed, edge)
                );
            }
            // The speech lies 25 dB above the ambience.
            assert!(mended[gap].chunks_exact(2400).all(|part| level_db(part) < loudest + 2.0));
        }
    }
}

#[test]
fn a_hum_goes_on_through_a_fill() {
    // After the third gap, 15 ms of a phrase would be left, which counts as a click of the ambience.
    let mut gaps = GAPS;
    gaps[2].end += 0.15;
    for hz in [50.0, 60.0] {
        let hum =
            signal(45.0, |t| 0.004 * (TAU * hz * t).sin() + 0.002 * (TAU * 3.0 * hz * t).sin());
        let [take, speech] = take(&sum(&hum, &white(1, 45.0, 2e-4)), &gaps);
        let bed =
            Vec::from_iter(fill(&take, &[]).0.iter().zip(speech).map(|(all, speech)| all - speech));
        bed.chunks_exact(frames(1.0 / hz))
            .for_each(|cycle| assert_near(level_db(cycle), level_db(&hum), 0.7));
    }
}

#[test]
fn the_fades_that_an_editor_left_at_a_gap_leave_no_dip() {
    let gain = signal(6.0, |t| (((t - 3.0).abs() - 0.5) / 0.08).clamp(0.0, 1.0));
    let take =
        Vec::from_iter(white(1, 6.0, 0.01).iter().zip(gain).map(|(noise, gain)| noise * gain));
    fill(&take, &[])
        .0
        .chunks(frames(0.02))
        .for_each(|part| assert_near(level_db(part), -40.0, 1.5));
}

#[test]
fn a_named_range_is_replaced_and_the_floor_stands_in_for_missing_pauses() {
    let (hiss, range) = (white(1, 6.0, 0.001), frames(2.0) as u64..frames(4.0) as u64);
    let (mended, filled) = fill(&sum(&hiss, &voice(6.0)), std::slice::from_ref(&range));
    assert_eq!(filled, [Filled { frames: range, steady_share: 1.0 }]);
    // The voice ends at 4 kHz, and above it the hiss can be told.
    let top = |samples: &[f32]| {
        decibels(spectrum(&samples[frames(2.0)..frames(4.0)]).power_between(6e3, 16e3))
    };
    assert_near(top(&mended), top(&hiss), 1.5);
    assert!(level_db(&mended[frames(2.0)..frames(4.0)]) < level_db(&voice(6.0)) - 6.0);
}
