//! Sets a plan's gains and its ceiling, so that the file has the level that was asked for and no
//! clipped sample.

use sough_analysis::decibels;

use super::level::{self, amplitude};
use super::limiter::{Ceiling, REACH_SECONDS};
use super::options::Level;
use super::plan::Plan;
use crate::{OnStatus, Result, Status};
use sough_audio::{invalid, require};

/// Where peaks are held when a level can only be reached by limiting, as EBU R 128 has it.
pub const USUAL_CEILING_DB: f64 = -1.0;
/// The limiter's reaches, from the gentlest on. A shorter one lets a denser sound get louder.
const REACHES_SECONDS: [f64; 4] = [REACH_SECONDS, 0.003, 0.0008, 0.0002];
/// How close the search comes to the level in its first pass, and the passes that it may take at one reach.
const TOLERANCE_DB: f64 = 0.01;
const MAX_PASSES: usize = 10;
/// When a dB of gain brings less level than this, a shorter reach does better.
const LEAST_YIELD: f64 = 0.2;
/// At the shortest reach, the search gives up below this.
const LAST_YIELD: f64 = 0.02;
/// The yield that is assumed until two passes differ by the gain that it takes to measure one.
const USUAL_YIELD: f64 = 0.7;
const MEASURABLE_DB: f64 = 0.2;
const MAX_STEP_DB: f64 = 9.0;
/// A gain that moves makes peaks of its own, so the limiter aims a little lower.
const SLACK_DB: f64 = 0.02;

/// `cap_db` is a true peak that must not be passed. Returns the one that now holds, if any. The level
/// is aimed `extra_db` higher.
pub fn fit(
    plan: &mut Plan,
    cap_db: Option<f64>,
    extra_db: f64,
    on_status: OnStatus,
) -> Result<Option<f64>> {
    let job = plan.job;
    (plan.noise_gain, plan.gain, plan.ceiling) = (None, None, None);
    let plain = plan.can_clip.then_some(Ceiling::FULL_SCALE);
    let safety = cap_db.map(|db| held_at(db, REACH_SECONDS)).or(plain);
    if job.options.level().is_none() && job.options.snr.is_none() {
        plan.ceiling = safety;
        return Ok(cap_db);
    }
    // Floats hold any sum, so nothing more has to be measured.
    if let (Some(snr_db), None, None) = (job.options.snr, job.options.level(), safety) {
        plan.noise_gain = Some(level::noise_gain(snr_db, plan, on_status)?);
        return Ok(None);
    }
    let (gain, peak) = scale(plan, cap_db.is_some(), on_status)?;
    let gain = gain.map(|gain| gain * amplitude(extra_db) as f32);
    let peak_db = decibels(peak.powi(2)) + extra_db;
    let most_db = cap_db.or(plan.can_clip.then_some(0.0)).unwrap_or(f64::INFINITY);
    (plan.gain, plan.ceiling) = (gain, safety);
    match job.options.level().filter(|level| level.mean_db().is_some()) {
        _ if peak_db <= most_db => Ok(cap_db),
        _ if job.options.snr.is_some() => {
            let down_db = peak_db - cap_db.unwrap_or(-0.1) + 2.0 * SLACK_DB;
            plan.gain = Some(gain.unwrap_or(1.0) * amplitude(-down_db) as f32);
            let note = format!(
                "the sum is turned down by {down_db:.2} dB, so that it does not clip and the ratio holds"
            );
            on_status(if job.options.level().is_some() {
                Status::Warning(note)
            } else {
                Status::Note(note)
            });
            Ok(cap_db)
        }
        Some(level) => {
            let cap_db = cap_db.unwrap_or(USUAL_CEILING_DB);
            reach(plan, level, Some(cap_db), extra_db, on_status).map(|()| Some(cap_db))
        }
        None => Ok(cap_db),
    }
}

/// The gain with which the sound alone has the level that was asked for, in a file with no options.
pub fn gain_to_keep(plan: &mut Plan, on_status: OnStatus) -> Result<f32> {
    let (gain, peak) = scale(plan, false, on_status)?;
    plan.gain = gain;
    let level = plan
        .job
        .options
        .level()
        .filter(|level| level.mean_db().is_some() && plan.job.options.snr.is_none());
    if let Some(level) = level.filter(|_| peak > 1.0) {
        reach(plan, level, None, 0.0, on_status)?;
    }
    Ok(plan.noise_gain.unwrap_or(1.0) * plan.gain.unwrap_or(1.0))
}

/// Sets the gain of the noise. Returns the gain for the level, and the peak that then results.
fn scale(plan: &mut Plan, is_true_peak: bool, on_status: OnStatus) -> Result<(Option<f32>, f64)> {
    let job = plan.job;
    if let Some(level) = job.options.level().filter(|level| level.mean_db().is_none()) {
        require!(
            plan.spec.frames.is_some(),
            "{level}: noise without end has no known peak; use <rms> or <lufs>"
        );
    }
    plan.noise_gain =
        job.options.snr.map(|db| level::noise_gain(db, plan, on_status)).transpose()?;
    let with_true_peak = is_true_peak || matches!(job.options.level(), Some(Level::TruePeak(_)));
    let meters = level::measure(plan, 1.0, with_true_peak, on_status)?;
    let gain = job.options.level().map(|level| level.gain(plan, &meters, on_status)).transpose()?;
    let peak = if is_true_peak { meters.true_peak.peak() } else { meters.levels.peak() };
    Ok((gain, peak * f64::from(gain.unwrap_or(1.0))))
}

/// Raises the gain until `level` is met behind the limiter. With no `cap_db`, that is the plain one
/// at full scale, which comes as close as it can.
fn reach(
    plan: &mut Plan,
    level: Level,
    cap_db: Option<f64>,
    extra_db: f64,
    on_status: OnStatus,
) -> Result<()> {
    let mut gain_db = decibels(f64::from(plan.gain.unwrap_or(1.0)).powi(2));
    let (wanted_db, mut loudest_db) = (level.mean_db().unwrap_or_default() + extra_db, f64::MIN);
    let reaches = if cap_db.is_some() { &REACHES_SECONDS[..] } else { &REACHES_SECONDS[..1] };
    for &seconds in reaches {
        let (mut aim_db, mut last) = (cap_db, None::<(f64, f64)>);
        let least_yield =
            if REACHES_SECONDS.ends_with(&[seconds]) { LAST_YIELD } else { LEAST_YIELD };
        for pass in 1..=MAX_PASSES {
            // Each pass is easier to satisfy, and aims further under the cap.
            let patience = pass as f64;
            plan.gain = Some(amplitude(gain_db) as f32);
            plan.ceiling = Some(aim_db.map_or(Ceiling::FULL_SCALE, |db| held_at(db, seconds)));
            let meters = level::measure(plan, 1.0, cap_db.is_some(), on_status)?;
            let (level_db, peak_db) =
                (level.read(&meters), decibels(meters.true_peak.peak().powi(2)));
            let (missing_db, over_db) =
                (wanted_db - level_db, peak_db - cap_db.unwrap_or(f64::MAX));
            if missing_db.abs() <= TOLERANCE_DB * patience && over_db <= 0.0 {
                return Ok(());
            }
            loudest_db = loudest_db.max(level_db - over_db.max(0.0));
            let slope = match last.replace((gain_db, level_db)) {
                Some((gain, level)) if (gain_db - gain).abs() > MEASURABLE_DB => {
                    (level_db - level) / (gain_db - gain)
                }
                _ => USUAL_YIELD,
            };
            if over_db > 0.0 {
                (aim_db, last) = (aim_db.map(|db| db - over_db - SLACK_DB * patience), None);
            } else if slope < least_yield && missing_db > 0.0 {
                break;
            }
            gain_db +=
                (missing_db / slope.clamp(least_yield, 1.0)).clamp(-MAX_STEP_DB, MAX_STEP_DB);
        }
    }
    let Some(cap_db) = cap_db else {
        let warning = format!(
            "the saved sound by itself reaches only {loudest_db:.1}; render it with {level}"
        );
        on_status(Status::Warning(warning));
        return Ok(());
    };
    Err(invalid!(
        "{level}: with peaks at {cap_db:.1} dBTP this sound reaches only {:.1}; ask for less",
        loudest_db - extra_db
    ))
}

fn held_at(true_peak_db: f64, reach_seconds: f64) -> Ceiling {
    let [threshold, target] =
        [0.5, 1.0].map(|slack| amplitude(true_peak_db - slack * SLACK_DB) as f32);
    Ceiling { threshold, target, is_true_peak: true, reach_seconds }
}
