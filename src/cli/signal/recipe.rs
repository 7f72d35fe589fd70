//! The definition of each test signal.

use std::f64::consts::PI;
use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::Args;

/// 87 seconds at 48 kHz.
pub const MAX_PERIOD: u32 = 1 << 22;
const DEFAULT_PERIOD: u32 = 1 << 16;
const DEFAULT_RMS_DB: f64 = -20.0;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Name {
    /// Pink in every FFT bin of one period, with a low crest factor
    PeriodicPink,
    /// White in every FFT bin of one period, with a low crest factor
    PeriodicWhite,
    /// Pink noise built to the figures of SMPTE ST 2095-1
    Smpte,
    /// Pink noise between two 24 dB/octave Butterworth edges
    BandPink,
}

/// A signal with nothing left open.
pub struct Recipe {
    name: Name,
    rate: f64,
    band: RangeInclusive<f64>,
    pub period: usize,
    pub rms_db: f64,
    pub max_crest_db: f64,
}

impl Recipe {
    /// `frames` is how long the signal will sound. `band-pink` does not repeat within that.
    pub fn new(args: &Args, frames: u64) -> Result<Self> {
        let rate = f64::from(args.rate);
        let (band, period, rms_db, max_crest_db) = match args.name {
            Name::PeriodicPink | Name::PeriodicWhite => {
                (10.0..=(rate / 2.0).min(22_400.0), DEFAULT_PERIOD, DEFAULT_RMS_DB, 6.0)
            }
            Name::BandPink => {
                let period = frames.clamp(args.rate.into(), MAX_PERIOD.into()) as u32;
                (500.0..=2000.0, period, DEFAULT_RMS_DB, 12.0)
            }
            Name::Smpte => {
                ensure!(
                    args.band.is_none() && args.period.is_none(),
                    "the standard fixes smpte's band and period; for your own, use band-pink"
                );
                let period = match args.rate {
                    48_000 => 1 << 19,
                    96_000 => 1 << 20,
                    other => bail!("smpte is defined at --rate 48000 and 96000, not {other}"),
                };
                (10.0..=22_400.0, period, -21.5, 12.0)
            }
        };
        let band = args.band.clone().unwrap_or(band);
        ensure!(
            *band.end() <= rate / 2.0,
            "--band must end by {} Hz, half the sample rate",
            rate / 2.0
        );
        let (period, rms_db) = (args.period.unwrap_or(period) as usize, args.rms.unwrap_or(rms_db));
        Ok(Self { name: args.name, rate, band, period, rms_db, max_crest_db })
    }

    /// The relative power in one FFT bin of a period.
    pub fn power(&self, bin: usize) -> f64 {
        let hz = bin as f64 * self.rate / self.period as f64;
        let (low, high) = (*self.band.start(), *self.band.end());
        let butterworth = |ratio: f64| 1.0 / (1.0 + ratio.powi(8));
        let edges = |warp: &dyn Fn(f64) -> f64| {
            butterworth(warp(low) / warp(hz)) * butterworth(warp(hz) / warp(high))
        };
        match self.name {
            Name::PeriodicPink => f64::from(self.band.contains(&hz)) / hz,
            Name::PeriodicWhite => f64::from(self.band.contains(&hz)),
            Name::BandPink => edges(&|hz| hz) / hz,
            // Digital filters, as the standard's are: analog ones would cost 0.3 dB at 16 kHz.
            Name::Smpte => edges(&|hz| (PI * hz / self.rate).tan()) / hz,
        }
    }
}

/// The name and the options that choose this signal.
impl Display for Recipe {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let name = self.name.to_possible_value().ok_or(fmt::Error)?;
        write!(f, "{} --rms {}", name.get_name(), self.rms_db)?;
        if self.name != Name::Smpte {
            write!(
                f,
                " --period {} --band {}-{}",
                self.period,
                self.band.start(),
                self.band.end()
            )?;
        }
        Ok(())
    }
}
