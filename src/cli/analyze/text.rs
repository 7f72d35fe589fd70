//! The report as a person reads it.

use std::fmt::{self, Display, Formatter};

use sough_analysis::{color_name, decibels};
use sough_render::analyze::{Expected, Report};
use sough_support::printable;
use sough_support::units::{rounded, show_hz, show_time};

/// A spectrum within this of a straight line, with a slope within this of a color's, gets its name.
const LIKENESS_DB: f64 = 0.5;

/// More of a recorded preset would push the measurements off the screen.
const PRESET_LINES: usize = 10;
/// A knob's automation from a table can have thousands of points.
const LANE_CHARS: usize = 200;

pub struct Text<'a>(pub &'a Report);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(report) = self;
        let plural = |count: u64| if count == 1 { "" } else { "s" };
        writeln!(
            f,
            "{}: {} ({} frame{}), {} Hz, {} channel{}",
            printable(&report.file),
            show_time(report.seconds),
            report.frames,
            plural(report.frames),
            report.sample_rate,
            report.channels,
            plural(report.channels.into())
        )?;
        for (label, text) in rows(report) {
            writeln!(f, "  {label:<12} {text}")?;
        }
        for note in &report.notes {
            writeln!(f, "{note}")?;
        }
        if let Some(settings) = &report.settings {
            writeln!(
                f,
                "\nMade by `sough {}` with seed {}",
                printable(&settings.command),
                settings.seed
            )?;
            for lane in &settings.automation {
                let cut = lane.char_indices().nth(LANE_CHARS).map(|(end, _)| &lane[..end]);
                let more = if cut.is_some() { "…, which --json gives whole" } else { "" };
                writeln!(f, "  --automate {}{more}", printable(cut.unwrap_or(lane)))?;
            }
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

fn rows(report: &Report) -> impl Iterator<Item = (&'static str, String)> {
    let sounding = report.channel_rms_dbfs.iter().flatten().count();
    let whose = match sounding {
        all if all == usize::from(report.channels) => String::new(),
        1 => " in the one channel that sounds".to_owned(),
        some => format!(" in the {some} channels that sound"),
    };
    // The fields are means over all channels, the silent ones too.
    let lift_db = decibels(f64::from(report.channels) / sounding.max(1) as f64);
    let rms = report.rms_dbfs.zip(report.rms_dbfs_aes17).map(|(plain, aes17)| {
        let (plain, aes17) = (short(plain + lift_db), short(aes17 + lift_db));
        format!("{plain:.2} dBFS ({aes17:.2} on the AES17 scale){whose}")
    });
    let peak = report.peak_dbfs.zip(report.crest_db).map(|(peak, crest)| {
        format!("{:.2} dBFS (crest factor {:.2} dB)", short(peak), short(crest - lift_db))
    });
    let true_peak = report.true_peak_dbtp.zip(report.rms_dbfs).map(|(peak, rms)| {
        format!("{:.2} dBTP (true crest {:.2} dB)", short(peak), short(peak - rms - lift_db))
    });
    let weighted = report.a_weighted_dbfs.zip(report.c_weighted_dbfs).map(|(a, c)| {
        format!("{:.2} dBFS(A), {:.2} dBFS(C)", short(a + lift_db), short(c + lift_db))
    });
    // Without pauses, it would only repeat the RMS.
    let speech =
        report.active_speech_dbfs.zip(report.rms_dbfs).filter(|(active, rms)| active - rms > 0.1);
    let speech = speech.map(|(active, rms)| {
        let share = 100.0 * 10f64.powf((rms - active) / 10.0);
        format!("{:.2} dBFS for {share:.0}% of the time (ITU-T P.56)", short(active + lift_db))
    });
    let range = report.loudness_range_lu.map(|range| format!(" (range {range:.1} LU)"));
    let range = range.unwrap_or_default();
    let level = |db: &Option<f64>| db.map_or("silent".into(), |db| format!("{:.2}", short(db)));
    let levels: Vec<String> = report.channel_rms_dbfs.iter().map(level).collect();
    let sounds = report.peak_dbfs.is_some();
    let timecode = report.timecode.as_ref().zip(report.time_reference);
    let rows = [
        (
            "Timecode",
            timecode.map(|(code, samples)| format!("{code} ({samples} samples after midnight)")),
        ),
        ("RMS", rms),
        ("By channel", (sounds && report.channels > 1).then(|| levels.join(", "))),
        ("Weighted", weighted),
        ("Active", speech),
        ("Peak", peak),
        ("True peak", true_peak),
        ("Loudness", report.lufs.map(|lufs| format!("{:.2} LUFS{range}", short(lufs)))),
        ("DC", sounds.then(|| format!("{:.6}", rounded(report.dc, 6)))),
        ("Correlation", report.correlation.map(|value| format!("{:.3}", rounded(value, 3)))),
        ("Slope", slope_in_words(report)),
        ("Expected", report.expected.as_ref().map(verdict)),
    ];
    rows.into_iter().filter_map(|(label, text)| Some((label, text?)))
}

fn slope_in_words(report: &Report) -> Option<String> {
    let (slope, error_db) = report.slope_db_per_octave.zip(report.slope_error_db)?;
    let missed = report.expected.as_ref().filter(|expected| !expected.met);
    let missed = missed.and_then(|missed| color_name(missed.slope_db_per_octave?, LIKENESS_DB));
    let remark = match color_name(slope, LIKENESS_DB).filter(|&color| Some(color) != missed) {
        _ if error_db > LIKENESS_DB => format!(", but bands stray from it by {error_db:.1} dB"),
        Some(color) => format!(" ({color})"),
        None => String::new(),
    };
    let ([low, high], scatter) = (report.band_hz.map(show_hz), report.slope_scatter?);
    Some(format!("{:.2} ± {scatter:.2} dB/octave from {low} to {high}{remark}", short(slope)))
}

fn verdict(Expected { slope_db_per_octave, tolerance_db, error_db, met, .. }: &Expected) -> String {
    let error = error_db.map_or(String::new(), |error_db| {
        format!(", off by {error_db:.2} dB beyond scatter ({tolerance_db} allowed)")
    });
    let target = slope_db_per_octave.map_or("the curve".into(), |it| format!("{it:.2} dB/octave"));
    format!("{target}: {}{error}", if *met { "met" } else { "MISSED" })
}

fn short(value: f64) -> f64 {
    rounded(value, 2)
}
