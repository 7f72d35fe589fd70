//! `--rms`, `--lufs` and `--peak`: plays the sound once to measure it, and finds the gain.

use anyhow::{Context, Result, ensure};
use sough_analysis::{Levels, Loudness, decibels};

use super::performance::Performance;
use super::plan::{Plan, is_rereadable};
use crate::audio::Reader;
use crate::progress::Progress;
use crate::units;

/// How much of an endless render is measured.
const SAMPLE_SECONDS: u64 = 60;
/// Loudness is gated at a fixed level, so it is measured near the level at which it will be heard.
const MAX_GATING_PASSES: usize = 3;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct LevelArgs {
    /// Scale the file to this RMS level in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    rms: Option<f64>,
    /// Scale the file to this integrated loudness
    #[arg(long, value_parser = units::number(-60.0..=0.0, &["lufs"]), allow_hyphen_values = true)]
    lufs: Option<f64>,
    /// Scale the file to this sample peak in dBFS
    #[arg(long, value_name = "DB", value_parser = units::level, allow_hyphen_values = true)]
    peak: Option<f64>,
}

impl LevelArgs {
    /// The option that was given, as it could be typed.
    pub fn option(&self) -> Option<String> {
        let options = [("--rms", self.rms), ("--lufs", self.lufs), ("--peak", self.peak)];
        options.into_iter().find_map(|(flag, value)| Some(format!("{flag} {}", value?)))
    }

    /// The gain that brings `plan` to the level asked for, if one was.
    pub fn gain(&self, plan: &Plan) -> Result<Option<f32>> {
        let Some(option) = self.option() else { return Ok(None) };
        self.find_gain(plan).map(Some).context(option)
    }

    fn find_gain(&self, plan: &Plan) -> Result<f32> {
        let is_piped = plan.input.as_deref().is_some_and(|path| !is_rereadable(path));
        ensure!(!is_piped, "the input is read twice, so it must be a file");
        ensure!(
            self.peak.is_none() || plan.spec.frames.is_some(),
            "noise without end has no known peak; use --rms or --lufs"
        );
        let (levels, lufs) = self.measure(plan, 1.0)?;
        ensure!(levels.peak() > 0.0, "the sound is silent, and no gain changes that");
        let gain = if let Some(target) = self.peak {
            // Rounding down keeps the peak from passing the target.
            ((amplitude(target) / levels.peak()) as f32).next_down()
        } else if let Some(target) = self.rms {
            amplitude(target - decibels(levels.power())) as f32
        } else {
            self.gain_for_loudness(plan, &levels, lufs)?
        };
        ensure!(gain.is_finite(), "the sound is too faint to be raised that far");
        Ok(gain)
    }

    fn gain_for_loudness(
        &self,
        plan: &Plan,
        levels: &Levels,
        mut lufs: Option<f64>,
    ) -> Result<f32> {
        let target = self.lufs.unwrap_or_default();
        let is_long_enough = levels.frames() * 10 >= 4 * u64::from(plan.spec.rate);
        ensure!(is_long_enough, "a loudness takes at least 400 ms; use --rms or --peak");
        let mut gain_db = 0.0;
        for _ in 0..MAX_GATING_PASSES {
            let missing_db = target - lufs.unwrap_or(decibels(levels.power()) + gain_db);
            gain_db += missing_db;
            // Above −40 LUFS the gate at −70 takes out too little to matter.
            if lufs.is_some_and(|lufs| lufs.min(target) > -40.0 || missing_db.abs() < 0.01) {
                break;
            }
            lufs = self.measure(plan, amplitude(gain_db) as f32)?.1;
        }
        ensure!(lufs.is_some(), "the sound has no loudness to measure; use --rms or --peak");
        Ok(amplitude(gain_db) as f32)
    }

    fn measure(&self, plan: &Plan, gain: f32) -> Result<(Levels, Option<f64>)> {
        let spec = plan.spec;
        let mut performance =
            Performance::new(plan, plan.input.as_deref().map(Reader::open).transpose()?)?;
        performance.skip_to_start()?;
        let total = spec.frames.unwrap_or(plan.fade + SAMPLE_SECONDS * u64::from(spec.rate));
        let (mut position, settled) = (0, if spec.frames.is_some() { 0 } else { plan.fade });
        let mut progress = Progress::new("Measuring", Some(total), spec.rate);
        let mut levels = Levels::new(spec.layout.channels.into());
        let mut loudness = Loudness::new(spec.rate.into(), &spec.layout.loudness_weights());
        while position < total {
            let Some(block) = performance.next()? else { break };
            if position >= settled {
                levels.push(block);
                if self.lufs.is_some() {
                    super::amplify(block, gain);
                    loudness.push(block);
                }
            }
            position += block[0].len() as u64;
            progress.advance(block[0].len());
        }
        Ok((levels, loudness.lufs()))
    }
}

/// Levels are rounded first, so that the last digits of a system's logarithm cannot reach the file.
fn amplitude(db: f64) -> f64 {
    libm::pow(10.0, units::rounded(db, 4) / 20.0)
}
