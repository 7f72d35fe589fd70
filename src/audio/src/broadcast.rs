//! What a WAV file says about its take: the `bext` chunk of Broadcast Wave (EBU Tech 3285), and `iXML`.

use std::ops::Range;

use sough_analysis::{Loudness, TruePeak, decibels};
use sough_support::{Length, units};

use super::timecode::{FrameRate, clock};
use super::{Chunk, Layout, Recipe, Spec};

/// Where the fields lie in the body of `bext`.
const DESCRIPTION: Range<usize> = 0..256;
const ORIGINATOR: Range<usize> = 256..288;
const TIME_REFERENCE: Range<usize> = 338..346;
const VERSION: Range<usize> = 346..348;
pub const LOUDNESS: Range<usize> = 412..422;
const BODY_BYTES: usize = 602;
/// Stands for a figure that was not measured.
const UNKNOWN: i16 = 0x7fff;
/// The elements in which iXML repeats the high and the low 32 bits of the time reference.
const IXML_TIMES: [[&str; 2]; 2] = [
    ["TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_HI", "TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_LO"],
    ["BWF_TIME_REFERENCE_HIGH", "BWF_TIME_REFERENCE_LOW"],
];

/// What a Broadcast Wave chunk should say, beside the loudness that is measured for it.
#[derive(Clone, Debug, Default)]
pub struct Broadcast {
    /// It is spelled in ASCII, of which 256 characters are kept. By default it is the input's, or
    /// names the sound.
    pub description: Option<String>,
    /// The time of the first frame, from midnight. By default it is the input's, or midnight.
    pub time: Option<Length>,
}

/// The two chunks, as they are stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TakeChunks {
    bext: Option<Vec<u8>>,
    pub(super) ixml: Option<Vec<u8>>,
}

impl TakeChunks {
    pub(super) fn set_bext(&mut self, body: Vec<u8>) {
        self.bext = (body.len() >= VERSION.end).then_some(body);
    }

    /// The samples from midnight to the first frame.
    pub fn time_reference(&self) -> Option<u64> {
        let in_bext = self.bext.as_ref().and_then(|bext| bext[TIME_REFERENCE].try_into().ok());
        in_bext.map(u64::from_le_bytes).or_else(|| {
            let [high, low] = IXML_TIMES[0].map(|name| self.element(name)?.parse::<u32>().ok());
            Some(u64::from(high?) << 32 | u64::from(low?))
        })
    }

    /// That time with the description.
    pub fn broadcast(&self, sample_rate: u32) -> Option<Broadcast> {
        let time = Length::Seconds(self.time_reference()? as f64 / f64::from(sample_rate));
        let text = self.bext.as_ref().map(|bext| String::from_utf8_lossy(&bext[DESCRIPTION]));
        Some(Broadcast {
            description: text.map(|it| it.trim_end_matches('\0').into()),
            time: Some(time),
        })
    }

    /// That time as a timecode if iXML gives a frame rate, and else by the clock.
    pub fn timecode(&self, sample_rate: u32) -> Option<String> {
        let seconds = self.time_reference()? as f64 / f64::from(sample_rate);
        let frame_rate = self.element("TIMECODE_RATE").and_then(|ratio| {
            let (frames, seconds) = ratio.split_once('/').unwrap_or((ratio, "1"));
            let per_second = frames.parse::<f64>().ok()? / seconds.parse::<f64>().ok()?;
            FrameRate::new(per_second, self.element("TIMECODE_FLAG") == Some("DF"))
        });
        let milliseconds = (seconds * 1000.0).round() as u64;
        let by_clock = || format!("{}.{:03}", clock(milliseconds / 1000), milliseconds % 1000);
        Some(frame_rate.map_or_else(by_clock, |rate| rate.show(seconds)))
    }

    /// The chunks of a file that begins so many frames into this one.
    pub fn from_frame(mut self, frames: u64) -> Self {
        if let Some(samples) = self.time_reference().filter(|_| frames > 0) {
            self.set_time_reference(samples.saturating_add(frames));
        }
        self
    }

    /// Lays what was asked for over them. A new `bext` has no date, so that the same render gives
    /// the same bytes, and by default the `title` as its description.
    pub(super) fn apply(&mut self, asked: &Broadcast, rate: u32, title: &str) {
        let time = asked
            .time
            .map(|time| units::frames(time.seconds(rate, 60.0), rate))
            .or(self.time_reference());
        let is_new = self.bext.is_none();
        let bext = self.bext.get_or_insert_default();
        bext.resize(bext.len().max(BODY_BYTES), 0);
        let mut put = |field: Range<usize>, bytes: &[u8]| {
            let padded = bytes.iter().chain(std::iter::repeat(&0));
            bext[field].iter_mut().zip(padded).for_each(|(old, new)| *old = *new);
        };
        if let Some(text) = asked.description.as_deref().or(is_new.then_some(title)) {
            put(
                DESCRIPTION,
                sough_support::printable(deunicode::deunicode(&sough_support::printable(text)))
                    .as_bytes(),
            );
        }
        if is_new {
            put(ORIGINATOR, Recipe::software().as_bytes());
        }
        put(VERSION, &2u16.to_le_bytes());
        self.set_time_reference(time.unwrap_or(0));
    }

    /// Whether `bext` has figures of loudness.
    pub(super) fn states_loudness(&self) -> bool {
        let is_stated = |figure: &[u8]| figure != [0; 2] && figure != UNKNOWN.to_le_bytes();
        let figures = self.bext.as_ref().and_then(|bext| bext.get(LOUDNESS));
        figures.is_some_and(|figures| figures.chunks(2).any(is_stated))
    }

    /// Marks those figures as not measured.
    pub(super) fn forget_loudness(&mut self) {
        if let Some(figures) = self.bext.as_mut().and_then(|bext| bext.get_mut(LOUDNESS)) {
            figures.copy_from_slice([UNKNOWN.to_le_bytes(); 5].as_flattened());
        }
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = Chunk> {
        let named = [(*b"bext", &self.bext), (*b"iXML", &self.ixml)];
        named.into_iter().filter_map(|(id, body)| Some(Chunk::new(id, body.as_ref()?)))
    }

    fn set_time_reference(&mut self, samples: u64) {
        if let Some(bext) = &mut self.bext {
            bext[TIME_REFERENCE].copy_from_slice(&samples.to_le_bytes());
        }
        let halves = [samples >> 32, samples & u64::from(u32::MAX)];
        for (name, half) in IXML_TIMES.into_iter().flat_map(|names| names.into_iter().zip(halves)) {
            if let Some((span, ixml)) = self.span_of(name).zip(self.ixml.as_mut()) {
                ixml.splice(span, half.to_string().into_bytes());
            }
        }
    }

    fn element(&self, name: &str) -> Option<&str> {
        str::from_utf8(&self.ixml.as_ref()?[self.span_of(name)?]).ok().map(str::trim)
    }

    /// Where the text of an element lies. All other bytes stay as the recorder wrote them.
    fn span_of(&self, name: &str) -> Option<Range<usize>> {
        let (ixml, tag) = (self.ixml.as_ref()?, format!("<{name}>"));
        let start = ixml.windows(tag.len()).position(|bytes| bytes == tag.as_bytes())? + tag.len();
        Some(start..start + ixml[start..].iter().position(|&byte| byte == b'<')?)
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
