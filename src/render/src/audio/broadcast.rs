//! The `bext` chunk of a Broadcast Wave file, version 2 (EBU Tech 3285).

use sough_analysis::{Loudness, TruePeak, decibels};
use sough_library::units;

use super::{Chunk, Layout, Recipe, Spec};

/// Where the five figures of loudness lie in the chunk's body.
pub const LOUDNESS_OFFSET: usize = 412;
const BODY_BYTES: usize = 602;
const DESCRIPTION_BYTES: usize = 256;
/// Stands for a figure that was not measured.
const UNKNOWN: i16 = 0x7fff;

/// What a Broadcast Wave chunk says, beside the loudness that is measured for it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Broadcast {
    /// Up to 256 bytes are kept. By default it names the sound.
    pub description: Option<String>,
    /// The time of the first frame, in seconds since midnight.
    pub time_reference: f64,
}

impl Broadcast {
    /// Reads a time of day: a time such as `1:00:00` or `3600.5`, or a timecode with its frame rate,
    /// such as `01:00:00:12@25`. The rate may be left out where the frames are 0.
    pub fn parse_timecode(text: &str) -> Result<f64, String> {
        const FORMS: &str = "write a time such as 1:00:00, or a timecode that drops no frames as \
            01:00:00:12@25, at 23.976, 24, 25, 29.97, 30, 48, 50, 59.94 or 60";
        let (code, rate) = text.split_once('@').map_or((text, None), |(code, it)| (code, Some(it)));
        let (clock, frames) = match code.rsplit_once(':').filter(|_| code.split(':').count() == 4) {
            Some((clock, frames)) => (clock, frames.trim().parse::<u8>().or(Err(FORMS))?),
            None => (code, 0),
        };
        // At NTSC's rates a second of timecode lasts a thousandth longer.
        let (frame_rate, stretch) = match rate.map(str::trim) {
            None => (1, 1.0),
            Some("23.976" | "23.98") => (24, 1.001),
            Some("29.97") => (30, 1.001),
            Some("59.94") => (60, 1.001),
            Some(rate) => (units::whole(24..=60)(rate).or(Err(FORMS))?, 1.0),
        };
        let seconds = units::time(clock).ok().filter(|_| frames < frame_rate).ok_or(FORMS)?;
        let time = (seconds + f64::from(frames) / f64::from(frame_rate)) * stretch;
        (seconds < 86_400.0).then_some(time).ok_or("a time of day lies below 24:00:00".into())
    }

    /// The chunk, with no loudness yet. It has no date, so that the same render gives the same bytes.
    pub(super) fn chunk(&self, rate: u32, title: &str) -> Chunk {
        let mut body = vec![0; BODY_BYTES];
        let mut put = |at: usize, bytes: &[u8]| body[at..][..bytes.len()].copy_from_slice(bytes);
        let description = units::printable(self.description.as_deref().unwrap_or(title));
        put(0, &description.as_bytes()[..description.floor_char_boundary(DESCRIPTION_BYTES)]);
        put(256, Recipe::software().as_bytes());
        put(338, &units::frames(self.time_reference, rate).to_le_bytes());
        put(346, &2u16.to_le_bytes());
        put(LOUDNESS_OFFSET, [UNKNOWN.to_le_bytes(); 5].as_flattened());
        Chunk::new(*b"bext", &body)
    }
}

/// Measures a file as it is written.
pub struct BroadcastMeter {
    loudness: Loudness,
    true_peak: TruePeak,
}

impl BroadcastMeter {
    pub fn new(spec: &Spec) -> Self {
        let layout = Layout::declared(spec.layout.channels, spec.layout.mask);
        Self {
            loudness: Loudness::new(spec.rate.into(), &layout.loudness_weights()),
            true_peak: TruePeak::new(spec.layout.channels.into()),
        }
    }

    pub fn push(&mut self, block: &[impl AsRef<[f32]>]) {
        self.loudness.push(block);
        self.true_peak.push(block);
    }

    /// The integrated loudness, its range and the true peak, as they are stored.
    pub fn figures(&self) -> Vec<u8> {
        let figures = [
            self.loudness.lufs(),
            self.loudness.range_lu(),
            Some(decibels(self.true_peak.peak().powi(2))),
        ];
        let stored = |db: Option<f64>| {
            db.filter(|db| db.abs() < 99.99).map_or(UNKNOWN, |db| (db * 100.0).round() as i16)
        };
        figures.into_iter().map(stored).flat_map(i16::to_le_bytes).collect()
    }
}
