//! Times of day, as a Broadcast Wave file and SMPTE timecode give them.

use sough_support::{Length, units};

const FORMS: &str = "write a time such as 1:00:00, samples as 172800000smp, or a timecode as \
    01:00:00:12@25, at 23.976, 24, 25, 29.97, 30, 48, 50, 59.94 or 60; drop-frame is 01:00:00;12@29.97";
const DAY_SECONDS: f64 = 86_400.0;

/// How a timecode counts its frames.
#[derive(Clone, Copy)]
pub struct FrameRate {
    /// The frames in a second of timecode.
    nominal: u64,
    /// At NTSC's rates, such a second lasts a thousandth longer.
    is_slow: bool,
    /// Drop-frame timecode makes up for that: it skips numbers in nine minutes of ten.
    drops: bool,
}

impl FrameRate {
    pub fn new(per_second: f64, drops: bool) -> Option<Self> {
        let nominal = per_second.round() as u64;
        let is_slow = (nominal as f64 / 1.001 - per_second).abs() < 0.005;
        let is_known = (24..=120).contains(&nominal) && (is_slow || per_second == nominal as f64);
        (is_known && (!drops || nominal.is_multiple_of(30))).then_some(Self {
            nominal,
            is_slow,
            drops,
        })
    }

    fn per_second(self) -> f64 {
        self.nominal as f64 / if self.is_slow { 1.001 } else { 1.0 }
    }

    /// The numbers that such a minute skips.
    fn skipped(self) -> u64 {
        if self.drops { self.nominal / 15 } else { 0 }
    }

    /// The timecode of the frame in which a time lies, as [`parse_timecode`] reads it.
    pub fn show(self, seconds: f64) -> String {
        let frames = (seconds * self.per_second() + 0.01) as u64;
        let short_minute = 60 * self.nominal - self.skipped();
        let ten_minutes = 10 * short_minute + self.skipped();
        let short_minutes = (frames % ten_minutes).saturating_sub(self.skipped()) / short_minute;
        let number = frames + self.skipped() * (9 * (frames / ten_minutes) + short_minutes);
        let (mark, rate) = (if self.drops { ';' } else { ':' }, self.per_second());
        let rate = units::rounded(rate, if self.nominal == 24 { 3 } else { 2 });
        format!("{}{mark}{:02}@{rate}", clock(number / self.nominal), number % self.nominal)
    }
}

pub fn clock(seconds: u64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Reads a time such as `1:00:00`, `172800000smp`, or a timecode with its frame rate, such as
/// `01:00:00:12@25` or `01:00:00;12@29.97`. The rate may be left out where the frames are 0,
/// and for drop-frame at 29.97.
pub fn parse_timecode(text: &str) -> Result<Length, String> {
    let text = text.trim().to_lowercase();
    if text.ends_with("smp") {
        return Length::parse(&text);
    }
    let (code, rate) = text.split_once('@').map_or((&*text, None), |(code, it)| (code, Some(it)));
    let drops =
        code.contains(';') || rate.is_some_and(|it| it.ends_with("df") && !it.ends_with("ndf"));
    let code = code.replace(';', ":");
    let (time, frame) = match code.rsplit_once(':').filter(|_| code.split(':').count() == 4) {
        Some((time, frame)) => (time, frame.trim().parse::<u64>().or(Err(FORMS))?),
        None => (&*code, 0),
    };
    let seconds = units::time(time).or(Err(FORMS))?;
    if seconds >= DAY_SECONDS {
        return Err("a time of day lies below 24:00:00".into());
    }
    let Some(rate) = rate.or(drops.then_some("29.97")) else {
        return (frame == 0).then_some(Length::Seconds(seconds)).ok_or(FORMS.into());
    };
    let rate = rate.trim_end_matches(['n', 'd', 'f']).trim().parse().ok();
    let rate = rate.and_then(|rate| FrameRate::new(rate, drops));
    let rate = rate.filter(|rate| frame < rate.nominal).ok_or(FORMS)?;
    let minutes = seconds as u64 / 60;
    if seconds % 60.0 == 0.0 && !minutes.is_multiple_of(10) && frame < rate.skipped() {
        return Err(format!(
            "drop-frame skips that number; the minute opens on frame {}",
            rate.skipped()
        ));
    }
    let skipped = rate.skipped() * (minutes - minutes / 10);
    let frames = seconds * rate.nominal as f64 + frame as f64 - skipped as f64;
    Ok(Length::Seconds(frames / rate.per_second()))
}
