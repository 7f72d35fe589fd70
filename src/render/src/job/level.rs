//! Plays the sound once to measure it, and finds the gain that gives a level or a ratio.

use std::fmt::{self, Display, Formatter};

use sough_analysis::{Levels, Loudness, TruePeak, decibels};
use sough_library::units;

use super::plan::Plan;
use super::renderer::{Renderer, amplify};
use crate::audio::Layout;
use crate::error::require;
use crate::{OnStatus, Progress, Result, Stage};

/// How much of an endless render is measured.
const SAMPLE_SECONDS: u64 = 60;
/// Loudness is gated at a fixed level, so it is measured near the level at which it will be heard.
const MAX_GATING_PASSES: usize = 3;

/// The level to which a whole file is scaled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Level {
    /// The RMS of all channels, in dBFS.
    Rms(f64),
    /// The integrated loudness, in LUFS.
    Lufs(f64),
    /// The largest sample, in dBFS.
    Peak(f64),
    /// The largest magnitude between the samples too, in dBTP.
    TruePeak(f64),
}

/// The option as it is typed.
impl Display for Level {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Rms(db) => write!(f, "--rms {db}"),
            Self::Lufs(lufs) => write!(f, "--lufs {lufs}"),
            Self::Peak(db) => write!(f, "--peak {db}"),
            Self::TruePeak(db) => write!(f, "--true-peak {db}"),
        }
    }
}

/// What one pass has measured. The costly meters run only for the level that needs them.
struct Meters {
    levels: Levels,
    loudness: Loudness,
    true_peak: TruePeak,
}

impl Level {
    /// The gain that brings `plan` to this level.
    pub(super) fn gain(self, plan: &Plan, on_status: OnStatus) -> Result<f32> {
        require!(
            matches!(self, Self::Rms(_) | Self::Lufs(_)) || plan.spec.frames.is_some(),
            "level",
            "{self}: noise without end has no known peak; use --rms or --lufs"
        );
        let meters = self.measure(plan, 1.0, on_status)?;
        let peak = meters.levels.peak();
        require!(peak > 0.0, "level", "{self}: the sound is silent, and no gain changes that");
        let gain = match self {
            Self::Rms(db) => amplitude(db - decibels(meters.levels.power())) as f32,
            Self::Lufs(lufs) => self.gain_for_loudness(lufs, plan, &meters, on_status)?,
            // Rounding down keeps a peak from passing its target.
            Self::Peak(db) => ((amplitude(db) / peak) as f32).next_down(),
            Self::TruePeak(db) => {
                amplitude(db - decibels(meters.true_peak.peak().powi(2)) - 1e-4) as f32
            }
        };
        require!(gain.is_finite(), "level", "{self}: the sound is too faint to be raised that far");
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
            "level",
            "{self}: a loudness takes at least 400 ms; use --rms or --peak"
        );
        let (mut gain_db, mut lufs) = (0.0, loudness.lufs());
        for _ in 0..MAX_GATING_PASSES {
            let missing_db = target - lufs.unwrap_or(decibels(levels.power()) + gain_db);
            gain_db += missing_db;
            // Above −40 LUFS the gate at −70 takes out too little to matter.
            if lufs.is_some_and(|lufs| lufs.min(target) > -40.0 || missing_db.abs() < 0.01) {
                break;
            }
            lufs = self.measure(plan, amplitude(gain_db) as f32, on_status)?.loudness.lufs();
        }
        require!(
            lufs.is_some(),
            "level",
            "{self}: the sound has no loudness to measure; use --rms or --peak"
        );
        Ok(amplitude(gain_db) as f32)
    }

    /// `gain` applies to the loudness alone.
    fn measure(self, plan: &Plan, gain: f32, on_status: OnStatus) -> Result<Meters> {
        let (spec, channels) = (plan.spec, plan.spec.layout.channels.into());
        let mut renderer = Renderer::new(plan, plan.reopen_input()?)?;
        renderer.begin(matches!(self, Self::Rms(_) | Self::Peak(_)), on_status)?;
        let total = spec.frames.unwrap_or(plan.fade + SAMPLE_SECONDS * u64::from(spec.rate));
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
            let Some(block) = renderer.next()? else { break };
            if progress.frames >= settled {
                meters.levels.push(block);
                match self {
                    Self::Lufs(_) => {
                        amplify(block, gain);
                        meters.loudness.push(block);
                    }
                    Self::TruePeak(_) => meters.true_peak.push(block),
                    Self::Rms(_) | Self::Peak(_) => {}
                }
            }
            progress.advance(block[0].len(), on_status);
        }
        Ok(meters)
    }
}

/// The gain that puts the preset `snr_db` below the input, over the part of the input that the file
/// has, and before any fade.
pub(super) fn noise_gain(snr_db: f64, plan: &Plan, on_status: OnStatus) -> Result<f32> {
    let (spec, option) = (plan.spec, format!("--snr {snr_db}"));
    let mut renderer = Renderer::new(plan, plan.reopen_input()?)?;
    renderer.begin(true, on_status)?;
    let mut progress = Progress::new(Stage::Measuring, spec.frames, spec.rate);
    let [mut signal, mut noise] = [(); 2].map(|()| Levels::new(spec.layout.channels.into()));
    while let Some([input, sound]) = renderer.next_input_and_sound()? {
        signal.push(&input);
        noise.push(&sound);
        progress.advance(input[0].len(), on_status);
    }
    require!(signal.power() > 0.0, "snr_db", "{option}: the input is silent, so it has no level");
    let gain = amplitude(decibels(signal.power()) - decibels(noise.power()) - snr_db) as f32;
    let is_audible = noise.power() > 0.0 && gain.is_finite();
    require!(is_audible, "snr_db", "{option}: the preset is silent, and no gain changes that");
    Ok(gain)
}

/// Levels are rounded first, so that the last digits of a system's logarithm cannot reach the file.
fn amplitude(db: f64) -> f64 {
    libm::pow(10.0, units::rounded(db, 4) / 20.0)
}
