//! The definition of each test signal.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use clap::ValueEnum;

use super::{PERIODS, Signal, program};
use crate::Result;
use sough_audio::{invalid, require};

const DEFAULT_PERIOD: u32 = 1 << 16;
/// Eleven seconds at 48 kHz, which puts 50 lines into the third octave at 20 Hz.
const PROGRAM_PERIOD: u32 = 1 << 19;
const DEFAULT_RMS_DB: f64 = -20.0;

/// Which test signal to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// Pink in every FFT bin of one period, with a low crest factor.
    PeriodicPink,
    /// White in every FFT bin of one period, with a low crest factor.
    PeriodicWhite,
    /// Pink noise built to the figures of SMPTE ST 2095-1.
    Smpte,
    /// Pink noise between two 24 dB/octave Butterworth edges.
    BandPink,
    /// Program noise with the spectrum of IEC 60268-1.
    #[value(name = "iec-60268-1")]
    Iec60268,
    /// Program noise with the spectrum of EIA-426-B.
    #[value(name = "eia-426-b")]
    Eia426B,
}

impl Kind {
    /// Its name on the command line, and one line on what it is.
    pub(super) fn words(self) -> (String, String) {
        let value = self.to_possible_value().expect("no kind is skipped");
        (value.get_name().into(), value.get_help().map(ToString::to_string).unwrap_or_default())
    }
}

/// A signal with every default filled in.
pub struct Definition {
    kind: Kind,
    rate: f64,
    band: RangeInclusive<f64>,
    pub period: usize,
    pub rms_db: f64,
    pub max_crest_db: f64,
    is_steep: bool,
}

impl Definition {
    /// `frames` is how long the signal will sound. `band-pink` does not repeat within that.
    pub fn new(signal: &Signal, kind: Kind, sample_rate: u32, frames: u64) -> Result<Self> {
        let rate = f64::from(sample_rate);
        let nyquist = rate / 2.0;
        let (band, period, rms_db, max_crest_db) = match kind {
            Kind::PeriodicPink | Kind::PeriodicWhite => {
                (10.0..=nyquist.min(22_400.0), DEFAULT_PERIOD, DEFAULT_RMS_DB, 6.0)
            }
            Kind::BandPink => {
                let period = frames.clamp(sample_rate.into(), (*PERIODS.end()).into()) as u32;
                (500.0..=2000.0, period, DEFAULT_RMS_DB, 12.0)
            }
            Kind::Iec60268 | Kind::Eia426B => {
                let (name, _) = kind.words();
                require!(signal.band.is_none(), "the standard fixes {name}'s band");
                require!(rate >= 44_100.0, "{name} needs <rate> 44100 or more");
                let period = PROGRAM_PERIOD * (sample_rate / 44_100).next_power_of_two();
                (10.0..=nyquist.min(22_400.0), period, DEFAULT_RMS_DB, 6.0)
            }
            Kind::Smpte => {
                require!(
                    signal.band.is_none() && signal.period.is_none(),
                    "the standard fixes smpte's band and period; for your own, use band-pink"
                );
                let period = match sample_rate {
                    48_000 => Ok(1 << 19),
                    96_000 => Ok(1 << 20),
                    _ => Err(invalid!("smpte is defined at <rate> 48000 and 96000, not {rate}")),
                };
                (10.0..=22_400.0, period?, -21.5, 12.0)
            }
        };
        require!(!signal.steep || kind == Kind::BandPink, "<steep> is only for band-pink");
        let max_crest_db = signal.crest.unwrap_or(max_crest_db);
        let band = signal.band.clone().unwrap_or(band);
        require!(*band.end() <= nyquist, "<band> must end by {nyquist} Hz, half the sample rate");
        let (period, rms_db) = (signal.period.unwrap_or(period), signal.rms.unwrap_or(rms_db));
        let (shortest, longest) = PERIODS.into_inner();
        require!(PERIODS.contains(&period), "<period> takes {shortest} to {longest}");
        Ok(Self {
            kind,
            rate,
            band,
            period: period as usize,
            rms_db,
            max_crest_db,
            is_steep: signal.steep,
        })
    }

    /// The relative power in one FFT bin of a period.
    pub fn power(&self, bin: usize) -> f64 {
        let hz = bin as f64 * self.rate / self.period as f64;
        let (low, high) = (*self.band.start(), *self.band.end());
        let butterworth = |ratio: f64| 1.0 / (1.0 + ratio.powi(8));
        let edges = |warp: &dyn Fn(f64) -> f64| {
            butterworth(warp(low) / warp(hz)) * butterworth(warp(hz) / warp(high))
        };
        let in_band = f64::from(self.band.contains(&hz));
        match self.kind {
            Kind::PeriodicPink => in_band / hz,
            Kind::PeriodicWhite => in_band,
            Kind::Iec60268 => in_band * program::iec_60268(hz) / hz,
            Kind::Eia426B => in_band * program::eia_426_b(hz) / hz,
            Kind::BandPink if self.is_steep => in_band / hz,
            Kind::BandPink => edges(&|hz| hz) / hz,
            // Digital filters, as the standard's are: analog ones would cost 0.3 dB at 16 kHz.
            Kind::Smpte => edges(&|hz| (PI * hz / self.rate).tan()) / hz,
        }
    }

    /// The options that choose this signal, with their defaults filled in.
    pub fn options(&self, signal: &Signal) -> Signal {
        let has_band =
            matches!(self.kind, Kind::PeriodicPink | Kind::PeriodicWhite | Kind::BandPink);
        Signal {
            rms: Some(self.rms_db),
            period: (self.kind != Kind::Smpte).then_some(self.period as u32),
            band: has_band.then(|| self.band.clone()),
            ..signal.clone()
        }
    }
}
