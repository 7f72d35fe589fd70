//! The report as a person reads it.

use std::fmt::{self, Display, Formatter};

use sough_analysis::decibels;

use super::color_name;
use super::report::{Expected, Report};
use crate::units::{printable, rounded, show_hz, show_time};

/// A spectrum within this of a straight line, with a slope within this of a color's, gets its name.
const LIKENESS_DB: f64 = 0.5;

/// More of a recorded preset would push the measurements off the screen.
const PRESET_LINES: usize = 10;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let plural = |count: u64| if count == 1 { "" } else { "s" };
        writeln!(
            f,
            "{}: {} ({} frame{}), {} Hz, {} channel{}",
            printable(&self.file),
            show_time(self.seconds),
            self.frames,
            plural(self.frames),
            self.sample_rate,
            self.channels,
            plural(self.channels.into())
        )?;
        for (label, text) in self.rows() {
            writeln!(f, "  {label:<12} {text}")?;
        }
        for note in &self.notes {
            writeln!(f, "{note}")?;
        }
        if let Some(settings) = &self.settings {
            writeln!(
                f,
                "\nMade by `sough {}` with seed {}",
                printable(&settings.command),
                settings.seed
            )?;
            let mut lines = settings.preset.iter().flat_map(|preset| preset.lines());
            for line in lines.by_ref().take(PRESET_LINES) {
                writeln!(f, "{}", format!("  {}", printable(line)).trim_end())?;
            }
            if let more @ 1.. = lines.count() {
                writeln!(f, "  … and {more} more lines, which --json gives")?;
            }
        }
        Ok(())
    }
}

impl Report {
    fn rows(&self) -> impl Iterator<Item = (&'static str, String)> {
        let sounding = self.channel_rms_dbfs.iter().flatten().count();
        let whose = match sounding {
            all if all == usize::from(self.channels) => String::new(),
            1 => " in the one channel that sounds".to_owned(),
            some => format!(" in the {some} channels that sound"),
        };
        // The fields are means over all channels, the silent ones too.
        let lift_db = decibels(f64::from(self.channels) / sounding.max(1) as f64);
        let rms = self.rms_dbfs.zip(self.rms_dbfs_aes17).map(|(plain, aes17)| {
            let (plain, aes17) = (short(plain + lift_db), short(aes17 + lift_db));
            format!("{plain:.2} dBFS ({aes17:.2} on the AES17 scale){whose}")
        });
        let peak = self.peak_dbfs.zip(self.crest_db).map(|(peak, crest)| {
            format!("{:.2} dBFS (crest factor {:.2} dB)", short(peak), short(crest - lift_db))
        });
        let level = |db: &Option<f64>| db.map_or("silent".into(), |db| format!("{:.2}", short(db)));
        let levels: Vec<String> = self.channel_rms_dbfs.iter().map(level).collect();
        let sounds = self.peak_dbfs.is_some();
        let rows = [
            ("RMS", rms),
            ("By channel", (sounds && self.channels > 1).then(|| levels.join(", "))),
            ("Peak", peak),
            ("Loudness", self.lufs.map(|lufs| format!("{:.2} LUFS", short(lufs)))),
            ("DC", sounds.then(|| format!("{:.6}", rounded(self.dc, 6)))),
            ("Correlation", self.correlation.map(|value| format!("{:.3}", rounded(value, 3)))),
            ("Slope", self.slope_in_words()),
            ("Expected", self.expected.as_ref().map(Expected::to_string)),
        ];
        rows.into_iter().filter_map(|(label, text)| Some((label, text?)))
    }

    fn slope_in_words(&self) -> Option<String> {
        let (slope, error_db) = self.slope_db_per_octave.zip(self.slope_error_db)?;
        let missed = self.expected.as_ref().filter(|expected| !expected.met);
        let missed = missed.and_then(|missed| color_name(missed.slope_db_per_octave, LIKENESS_DB));
        let remark = match color_name(slope, LIKENESS_DB).filter(|&color| Some(color) != missed) {
            _ if error_db > LIKENESS_DB => format!(", but bands stray from it by {error_db:.1} dB"),
            Some(color) => format!(" ({color})"),
            None => String::new(),
        };
        let ([low, high], scatter) = (self.band_hz.map(show_hz), self.slope_scatter?);
        Some(format!("{:.2} ± {scatter:.2} dB/octave from {low} to {high}{remark}", short(slope)))
    }
}

impl Display for Expected {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let verdict = if self.met { "met" } else { "MISSED" };
        write!(f, "{:.2} dB/octave: {verdict}", self.slope_db_per_octave)?;
        self.error_db.map_or(Ok(()), |error_db| {
            write!(f, ", off by {error_db:.2} dB beyond scatter ({} allowed)", self.tolerance_db)
        })
    }
}

fn short(value: f64) -> f64 {
    rounded(value, 2)
}
