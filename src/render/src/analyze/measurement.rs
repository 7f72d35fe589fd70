//! Runs every meter over an audio file in one pass.

use std::ops::RangeInclusive;

use sough_analysis::{
    ActiveSpeech, Levels, Loudness, Spectrum, TruePeak, WeightedLevels, Weighting, Welch, audible,
};

use super::period;
use crate::{OnStatus, Progress, Result, Stage};
use sough_audio::{Audio, Reader, require};

/// Everything that one pass over a file yields. [`Report::new`](super::Report::new) turns it into figures.
pub struct Measurement {
    /// The file, read to its end.
    pub reader: Reader,
    /// Its RMS, peak, DC and correlation.
    pub levels: Levels,
    /// Its mean square while speech is present.
    pub active_speech: Option<f64>,
    /// Its integrated loudness.
    pub lufs: Option<f64>,
    /// Its loudness range in LU.
    pub loudness_range_lu: Option<f64>,
    /// Its true peak, with full scale as 1.
    pub true_peak: f64,
    /// Its A-weighted mean square.
    pub a_weighted: f64,
    /// Its C-weighted mean square.
    pub c_weighted: f64,
    /// Its spectrum, unless it is silent or too short.
    pub spectrum: Option<Spectrum>,
    /// The frequencies that were asked for.
    pub asked: RangeInclusive<f64>,
    /// The part of them that can be judged.
    pub band: RangeInclusive<f64>,
}

impl Measurement {
    /// Reads all of `audio`. `band` has the frequencies to judge, by default
    /// the audible ones.
    pub fn of(
        audio: &Audio,
        band: Option<RangeInclusive<f64>>,
        on_status: OnStatus,
    ) -> Result<Self> {
        let mut reader = audio.open()?;
        let (rate, layout) = (f64::from(reader.info.rate), reader.info.layout);
        if let Some(band) = &band {
            let (low, top, name) = (*band.start(), rate / 2.0, &reader.name);
            require!(low < top, "<band> starts at {low} Hz, but {name} only reaches {top} Hz");
        }
        let mut levels = Levels::new(layout.channels.into());
        let mut loudness = Loudness::new(rate, &layout.loudness_weights());
        let mut speech = ActiveSpeech::new(rate);
        let mut welch = Welch::new(rate, layout.channels.into());
        let mut true_peak = TruePeak::new(layout.channels.into());
        let mut weighted = WeightedLevels::new(rate, layout.channels.into());
        let mut progress = Progress::new(Stage::Analyzing, reader.info.frames, reader.info.rate);
        while let Some(block) = reader.next()? {
            levels.push(block);
            loudness.push(block);
            speech.push(block);
            welch.push(block);
            true_peak.push(block);
            weighted.push(block);
            progress.advance(block[0].len(), on_status);
        }
        let asked = band.map_or(audible(rate), |band| *band.start()..=band.end().min(rate / 2.0));
        let spectrum = welch.spectrum().filter(|_| levels.peak() > 0.0);
        let band = match (&spectrum, period::recorded(&reader.info)) {
            (Some(spectrum), Some(frames)) => {
                period::resolved(spectrum, asked.clone(), rate / f64::from(frames))
            }
            _ => asked.clone(),
        };
        Ok(Self {
            reader,
            levels,
            active_speech: speech.power(),
            lufs: loudness.lufs(),
            loudness_range_lu: loudness.range_lu(),
            true_peak: true_peak.peak(),
            a_weighted: weighted.power(Weighting::A),
            c_weighted: weighted.power(Weighting::C),
            spectrum,
            asked,
            band,
        })
    }
}
