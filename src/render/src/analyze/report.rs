//! The figures that `sough analyze` reports.

use serde::Serialize;
use sough_analysis::{DB_PER_OCTAVE, Spectrum, decibels, power_law};
use sough_support::units::{rounded, show_hz};

use super::measurement::Measurement;
use super::period;
use super::target::Target;
use sough_audio::Recipe;

/// With more scatter than this, the next color lies within six deviations and might pass too.
const MAX_SLOPE_SCATTER: f64 = DB_PER_OCTAVE / 6.0;

/// The figures of one file. The field names are the JSON format, frozen by a release. A figure that
/// does not exist is `None`, and a note says why.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The file's path, or `standard input`.
    pub file: String,
    /// Frames each second.
    pub sample_rate: u32,
    /// The number of channels.
    pub channels: u16,
    /// The frames that were read.
    pub frames: u64,
    /// The same as a time.
    pub seconds: f64,
    /// The time of day of the first frame, if the file states it.
    pub timecode: Option<String>,
    /// The same in samples since midnight.
    pub time_reference: Option<u64>,
    /// The RMS of all channels, where a full-scale square wave is 0.
    pub rms_dbfs: Option<f64>,
    /// The same where a full-scale sine is 0.
    pub rms_dbfs_aes17: Option<f64>,
    /// The RMS of each channel.
    pub channel_rms_dbfs: Vec<Option<f64>>,
    /// The largest sample.
    pub peak_dbfs: Option<f64>,
    /// Its distance from the RMS.
    pub crest_db: Option<f64>,
    /// The integrated loudness after ITU-R BS.1770.
    pub lufs: Option<f64>,
    /// The largest magnitude between the samples too, after ITU-R BS.1770.
    pub true_peak_dbtp: Option<f64>,
    /// The loudness range after EBU Tech 3342.
    pub loudness_range_lu: Option<f64>,
    /// The A-weighted level after IEC 61672-1, on the scale of `rms_dbfs`.
    pub a_weighted_dbfs: Option<f64>,
    /// The C-weighted level, likewise.
    pub c_weighted_dbfs: Option<f64>,
    /// The active speech level after ITU-T P.56, likewise.
    pub active_speech_dbfs: Option<f64>,
    /// The mean of the channel where it is largest.
    pub dc: f64,
    /// Of the first two channels.
    pub correlation: Option<f64>,
    /// The frequencies that were judged.
    pub band_hz: [f64; 2],
    /// The slope that fits the third octaves best.
    pub slope_db_per_octave: Option<f64>,
    /// Its standard deviation.
    pub slope_scatter: Option<f64>,
    /// How far the spectrum is from being a straight slope at all.
    pub slope_error_db: Option<f64>,
    /// The verdict, if a spectrum was expected.
    pub expected: Option<Expected>,
    /// The seed, if Sough made the file.
    pub seed: Option<u32>,
    /// The whole recipe, if Sough made the file.
    pub settings: Option<Recipe>,
    /// Sentences on what is missing or wrong.
    pub notes: Vec<String>,
    /// The third octaves.
    pub bands: Vec<BandLevel>,
}

/// How a file compares with the spectrum that was expected of it.
#[derive(Clone, Debug, Serialize)]
pub struct Expected {
    /// The slope that was expected, unless it was another curve.
    pub slope_db_per_octave: Option<f64>,
    /// The error that is allowed.
    pub tolerance_db: f64,
    /// The error that scatter cannot explain.
    pub error_db: Option<f64>,
    /// Whether the file passes.
    pub met: bool,
}

/// The level of one third octave.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct BandLevel {
    /// Its center.
    pub hz: f64,
    /// Its power.
    pub db: f64,
}

impl Report {
    /// The figures of `measurement`. `expectation` is a spectrum and the error allowed, in dB.
    pub fn new(measurement: &Measurement, expectation: Option<(&Target, f64)>) -> Self {
        let Measurement { reader, levels, lufs, spectrum, asked, band, .. } = measurement;
        let spectrum = spectrum.as_ref();
        let tidy = |value: f64| rounded(value, 4);
        let level = |power: f64| (power > 0.0).then(|| tidy(decibels(power)));
        let (rms_dbfs, peak_dbfs) = (level(levels.power()), level(levels.peak().powi(2)));

        let is_constant = levels.dc().abs() >= levels.peak() * (1.0 - 1e-9);
        let varying = spectrum.filter(|_| !is_constant || levels.correlation().is_some());
        let slope = varying.and_then(|spectrum| spectrum.slope(band.clone()));
        let error_from = |slope| Some(varying?.compare(band.clone(), power_law(slope))?.error_db);
        let is_conclusive = slope.is_some_and(|slope| slope.scatter <= MAX_SLOPE_SCATTER);
        let expected = expectation.map(|(target, tolerance_db)| {
            let error_db = varying.and(target.compare(measurement)).map(|found| found.error_db);
            Expected {
                slope_db_per_octave: if let Target::Slope(it) = *target {
                    Some(tidy(it))
                } else {
                    None
                },
                tolerance_db,
                error_db: error_db.map(tidy),
                met: is_conclusive && error_db.is_some_and(|error_db| error_db <= tolerance_db),
            }
        });
        let judged = spectrum.map_or(Vec::new(), |spectrum| spectrum.bands(band.clone()));
        let lowest_hz = judged.first().map_or(0.0, |lowest| lowest.low_hz).max(*band.start());

        let mut report = Self {
            file: reader.name.clone(),
            sample_rate: reader.info.rate,
            channels: reader.info.layout.channels,
            frames: levels.frames(),
            seconds: levels.frames() as f64 / f64::from(reader.info.rate),
            timecode: reader.info.take.timecode(reader.info.rate),
            time_reference: reader.info.take.time_reference(),
            rms_dbfs,
            // On this scale a full-scale sine, of half a square wave's power, is 0 dB.
            rms_dbfs_aes17: rms_dbfs.map(|db| tidy(db + DB_PER_OCTAVE)),
            channel_rms_dbfs: levels.channel_powers().map(level).collect(),
            peak_dbfs,
            crest_db: peak_dbfs.zip(rms_dbfs).map(|(peak, rms)| tidy(peak - rms)),
            lufs: lufs.map(tidy),
            true_peak_dbtp: level(measurement.true_peak.powi(2)),
            loudness_range_lu: measurement.loudness_range_lu.map(tidy),
            a_weighted_dbfs: level(measurement.a_weighted),
            c_weighted_dbfs: level(measurement.c_weighted),
            active_speech_dbfs: measurement.active_speech.and_then(level),
            dc: rounded(levels.dc(), 9),
            correlation: levels.correlation().map(tidy),
            band_hz: [tidy(lowest_hz), tidy(*band.end())],
            slope_db_per_octave: slope.map(|slope| tidy(slope.db_per_octave)),
            slope_scatter: slope.map(|slope| tidy(slope.scatter)),
            slope_error_db: slope.and_then(|slope| error_from(slope.db_per_octave)).map(tidy),
            expected,
            seed: reader.info.recipe.as_ref().map(|recipe| recipe.seed),
            settings: reader.info.recipe.clone(),
            notes: reader.flaws(),
            bands: spectrum.map_or(Vec::new(), |spectrum| whole_bands(spectrum, measurement)),
        };
        if let Some(period) = period::recorded(&reader.info).filter(|_| band != asked) {
            report.notes.push(format!(
                "A period of {period} samples has too few lines in the bands below {}, so they \
                 are not judged.",
                show_hz(*band.start())
            ));
        }
        if expectation.is_some() && slope.is_some() && !is_conclusive {
            report.notes.push("The file is too short to tell one color from another.".into());
        }
        report.explain_missing_figures(varying.is_none() && spectrum.is_some());
        report
    }

    fn explain_missing_figures(&mut self, is_constant: bool) {
        let mut note = |text: &str| self.notes.push(text.to_owned());
        if self.frames == 0 {
            return note("The file holds no audio.");
        } else if self.peak_dbfs.is_none() {
            return note("The file is digital silence.");
        }
        if is_constant {
            note("The file holds one constant value, so it has no slope.");
        } else if self.slope_db_per_octave.is_none() {
            note("The file is too short, or the band too narrow, to measure a slope.");
        }
        match self.lufs {
            Some(_) => {}
            None if self.seconds < 0.4 => {
                note("The file is too short for a loudness: that takes 400 ms.")
            }
            None if self.sample_rate < 8000 => {
                note("A loudness takes a sample rate of 8000 Hz or more.")
            }
            None => note("The file is too quiet for a loudness: it stays under -70 LUFS."),
        }
    }
}

/// The third octaves in the band, the last one at its full width as a meter would show it.
fn whole_bands(spectrum: &Spectrum, measurement: &Measurement) -> Vec<BandLevel> {
    let judged = spectrum.bands(measurement.asked.clone()).len();
    let bands = spectrum.bands(*measurement.asked.start()..=f64::INFINITY).into_iter().take(judged);
    bands.map(|band| BandLevel { hz: rounded(band.hz, 2), db: rounded(band.db, 4) }).collect()
}
