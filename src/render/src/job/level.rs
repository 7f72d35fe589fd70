//! Plays the sound once to measure it, and finds the gain that gives a level or a ratio.

use sough_analysis::{ActiveSpeech, Levels, Loudness, TruePeak, decibels};
use sough_support::units;

use super::options::Level;
use super::pass::Pass;
use super::plan::Plan;
use super::renderer::{Renderer, amplify};
use crate::{OnStatus, Progress, Result, Stage, Status};
use sough_audio::{Audio, Layout, invalid, require};

/// How much of an endless render is measured.
const SAMPLE_SECONDS: u64 = 60;
/// Loudness is gated at a fixed level, so it is measured near the level at which it will be heard.
const MAX_GATING_PASSES: usize = 3;

/// What one pass has measured. The costly meters run only where they are needed.
pub struct Meters {
    pub levels: Levels,
    loudness: Loudness,
    pub true_peak: TruePeak,
}

impl Level {
    /// Its figure as `meters` have it.
    pub(super) fn read(self, meters: &Meters) -> f64 {
        let lufs = meters.loudness.lufs().filter(|_| matches!(self, Self::Lufs(_)));
        lufs.unwrap_or(decibels(meters.levels.power()))
    }

    /// The gain that brings `plan` to this level, if `meters` are what it measures without.
    pub(super) fn gain(self, plan: &Plan, meters: &Meters, on_status: OnStatus) -> Result<f32> {
        let peak = meters.levels.peak();
        require!(peak > 0.0, "{self}: the sound is silent, and no gain changes that");
        let gain = match self {
            Self::Rms(db) => amplitude(db - decibels(meters.levels.power())) as f32,
            Self::Lufs(lufs) => self.gain_for_loudness(lufs, plan, meters, on_status)?,
            // Rounding down keeps a peak from passing its target.
            Self::Peak(db) => ((amplitude(db) / peak) as f32).next_down(),
            Self::TruePeak(db) => {
                amplitude(db - decibels(meters.true_peak.peak().powi(2)) - 1e-4) as f32
            }
        };
        require!(gain.is_finite(), "{self}: the sound is too faint to be raised that far");
        Ok(gain)
    }

    fn gain_for_loudness(
        self,
        target: f64,
        plan: &Plan,
        Meters { levels, loudness, .. }: &Meters,
        on_status: OnStatus,
    ) -> Result<f32> {
        require!(
            levels.frames() * 10 >= 4 * u64::from(plan.spec.rate),
            "{self}: a loudness takes at least 400 ms; use <rms> or <peak>"
        );
        let (mut gain_db, mut lufs) = (0.0, loudness.lufs());
        for _ in 0..MAX_GATING_PASSES {
            let missing_db = target - lufs.unwrap_or(decibels(levels.power()) + gain_db);
            gain_db += missing_db;
            // Above −40 LUFS the gate at −70 takes out too little to matter.
            if lufs.is_some_and(|lufs| lufs.min(target) > -40.0 || missing_db.abs() < 0.01) {
                break;
            }
            lufs = measure(plan, amplitude(gain_db) as f32, false, on_status)?.loudness.lufs();
        }
        require!(
            lufs.is_some(),
            "{self}: the sound has no loudness to measure; use <rms> or <peak>"
        );
        Ok(amplitude(gain_db) as f32)
    }
}

/// Plays the plan as it stands. `gain` applies to the loudness alone.
pub fn measure(
    plan: &Plan,
    gain: f32,
    with_true_peak: bool,
    on_status: OnStatus,
) -> Result<Meters> {
    let (spec, channels) = (plan.spec, plan.spec.layout.channels.into());
    let with_loudness = matches!(plan.job.options.level(), Some(Level::Lufs(_)));
    let is_light = !with_loudness && !with_true_peak;
    let mut pass = Pass::begin(plan, plan.reopen_input()?, is_light, on_status)?;
    // The whole of an input counts, even where the sound goes on without end.
    let input_frames =
        plan.job.options.input.as_ref().filter(|_| spec.frames.is_none()).map(Audio::count_frames);
    let sample =
        (SAMPLE_SECONDS * u64::from(spec.rate)).max(input_frames.transpose()?.unwrap_or(0));
    let total = spec.frames.unwrap_or(plan.fade + sample);
    // An ambisonic file names no speakers, so it is weighted as it will be when it is read.
    let layout = Layout::declared(spec.layout.channels, spec.layout.mask);
    let settled = if spec.frames.is_some() { 0 } else { plan.fade };
    let mut progress = Progress::new(Stage::Measuring, Some(total), spec.rate);
    let mut meters = Meters {
        levels: Levels::new(channels),
        loudness: Loudness::new(spec.rate.into(), &layout.loudness_weights()),
        true_peak: TruePeak::new(channels),
    };
    while progress.frames < total {
        let Some(block) = pass.next()? else { break };
        if progress.frames >= settled {
            meters.levels.push(block);
            if with_true_peak {
                meters.true_peak.push(block);
            }
            if with_loudness {
                amplify(block, gain);
                meters.loudness.push(block);
            }
        }
        progress.advance(block[0].len(), on_status);
    }
    if meters.levels.peak() == 0.0 {
        warn_of_input_flaws(&mut pass.renderer, on_status)?;
    }
    Ok(meters)
}

/// For a render that is about to be refused as silent, since a damaged input may be the cause.
pub fn warn_of_input_flaws(renderer: &mut Renderer, on_status: OnStatus) -> Result<()> {
    renderer.input_flaws()?.into_iter().map(Status::Warning).for_each(on_status);
    Ok(())
}

/// The gain that puts the preset `snr_db` below the input, over the part of the input that the file
/// has, and before any fade.
pub(super) fn noise_gain(snr_db: f64, plan: &Plan, on_status: OnStatus) -> Result<f32> {
    let (spec, option) = (plan.spec, format!("<snr> {snr_db}"));
    let mut renderer = Renderer::new(plan, plan.reopen_input()?)?;
    renderer.begin(true, on_status)?;
    let mut progress = Progress::new(Stage::Measuring, spec.frames, spec.rate);
    let [mut signal, mut noise] = [(); 2].map(|()| Levels::new(spec.layout.channels.into()));
    let mut speech = plan.job.options.active_speech.then(|| ActiveSpeech::new(spec.rate.into()));
    while let Some([input, sound]) = renderer.next_input_and_sound()? {
        signal.push(&input);
        speech.iter_mut().for_each(|speech| speech.push(&input));
        noise.push(&sound);
        progress.advance(input[0].len(), on_status);
    }
    if signal.power() == 0.0 {
        warn_of_input_flaws(&mut renderer, on_status)?;
    }
    require!(signal.power() > 0.0, "{option}: the input is silent, so it has no level");
    let power = speech.map_or(Some(signal.power()), |speech| speech.power());
    let power = power.ok_or_else(|| invalid!("<active-speech>: the input holds no speech"))?;
    let gain = amplitude(decibels(power) - decibels(noise.power()) - snr_db) as f32;
    let is_audible = noise.power() > 0.0 && gain.is_finite();
    require!(is_audible, "{option}: the preset is silent, and no gain changes that");
    Ok(gain)
}

/// Levels are rounded first, so that the last digits of a system's logarithm cannot reach the file.
pub fn amplitude(db: f64) -> f64 {
    libm::pow(10.0, units::rounded(db, 4) / 20.0)
}
