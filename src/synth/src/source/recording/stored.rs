//! A recording as a preset stores it: its audio as FLAC, and where it may be cut.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flac_codec::decode::{FlacSampleReader, Metadata};
use flac_codec::encode::{FlacChannelWriter, Options};
use serde::{Deserialize, Serialize};

/// The most audio that a layer holds, and its highest sample rate.
pub const MAX_SECONDS: u32 = 60;
/// See [`MAX_SECONDS`].
pub const MAX_RATE: u32 = 48_000;
/// The most lines of hum.
pub const MAX_HUM: usize = 32;
/// How many lengths of piece a recording is cut for.
pub const LENGTHS: usize = 9;
/// The most pieces of one length.
pub const MAX_PIECES: usize = 256;
/// The bytes that describe the sound around a cut.
pub const COLOR_BYTES: usize = 48;
const FULL_SCALE: f32 = 32_767.0;

/// The usual length of the pieces in one of the [`LENGTHS`], in seconds. They lie half an octave apart.
pub fn piece_seconds(length: usize) -> f64 {
    0.25 * libm::exp2(length as f64 / 2.0)
}

/// A place where a recording may be cut.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u32, u32, u16, u16)", into = "(u32, u32, u16, u16)")]
pub struct Cut {
    /// Where it lies.
    pub frame: u32,
    /// The frames to each side that a crossfade may take.
    pub room: u32,
    /// Bit n is set if it parts the pieces of length n.
    pub lengths: u16,
    /// Bit n is set if no piece of length n begins here, since what follows is left out.
    pub ends: u16,
}

impl From<(u32, u32, u16, u16)> for Cut {
    fn from((frame, room, lengths, ends): (u32, u32, u16, u16)) -> Self {
        Self { frame, room, lengths, ends }
    }
}

impl From<Cut> for (u32, u32, u16, u16) {
    fn from(cut: Cut) -> Self {
        (cut.frame, cut.room, cut.lengths, cut.ends)
    }
}

/// What a learner hands over.
#[derive(Clone, Debug, Default)]
pub struct Take {
    /// Frames each second.
    pub rate: u32,
    /// One or two, without the hum, at the level that a layer has at 0 dB.
    pub channels: Vec<Vec<f32>>,
    /// Each line's Hz, and then its peak and its phase in turns on the left and on the right.
    pub hum: Vec<[f64; 5]>,
    /// In order.
    pub cuts: Vec<Cut>,
    /// For each cut, the levels of some bands before and after it, in halves of a dB.
    pub colors: Vec<[u8; COLOR_BYTES]>,
    /// The power in each twelfth of an octave, from half the rate down, in dB.
    pub spectrum: Vec<f64>,
}

/// A recipe has only the `hash`, and a preset all but that.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stored {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hash: String,
    /// The value of a sample at full scale.
    peak: f64,
    spectrum: Vec<f64>,
    hum: Vec<[f64; 5]>,
    cuts: Vec<Cut>,
    colors: String,
    flac: String,
}

impl Stored {
    pub fn new(take: Take) -> Result<Self, String> {
        let Take { rate, channels, hum, cuts, colors, spectrum } = take;
        let peak = channels.iter().flatten().fold(1e-6, |peak, sample| sample.abs().max(peak));
        let steps = |samples: &Vec<f32>| {
            Vec::from_iter(samples.iter().map(|sample| (sample / peak * FULL_SCALE).round() as i32))
        };
        let (mut bytes, options) = (Cursor::new(Vec::new()), Options::default().no_padding());
        let (count, frames) = (channels.len() as u8, channels.first().map(|it| it.len() as u64));
        FlacChannelWriter::new(&mut bytes, options.no_seektable(), rate, 16, count, frames)
            .and_then(|mut writer| {
                writer.write(Vec::from_iter(channels.iter().map(steps)))?;
                writer.finalize()
            })
            .map_err(|error| error.to_string())?;
        let [colors, flac] = [colors.as_flattened(), bytes.get_ref()].map(|it| STANDARD.encode(it));
        Ok(Self { hash: String::new(), peak: peak.into(), spectrum, hum, cuts, colors, flac })
    }

    pub fn has_audio(&self) -> bool {
        !self.flac.is_empty()
    }

    /// Tells any two recordings apart.
    pub fn digest(&self) -> String {
        let mut digest = md5::Context::new();
        let cuts = self.cuts.iter().flat_map(|cut| {
            [cut.frame, cut.room, cut.lengths.into(), cut.ends.into()].map(f64::from)
        });
        let numbers = [&[self.peak], &self.spectrum[..], self.hum.as_flattened()].concat();
        numbers.into_iter().chain(cuts).for_each(|number| digest.consume(number.to_le_bytes()));
        digest.consume(&self.colors);
        digest.consume(&self.flac);
        format!("md5:{:x}", digest.finalize())
    }

    /// Decodes and checks it.
    pub fn take(&self) -> Result<Take, String> {
        let damaged = |key: &str| format!("`{key}` is damaged; match the recording again");
        let (rate, channels) = self.decode().ok_or_else(|| damaged("flac"))?;
        let colors = STANDARD.decode(&self.colors).map_err(|_| damaged("colors"))?;
        let is_line = |line: &[f64; 5]| {
            (1.0..f64::from(rate) / 2.0).contains(&line[0])
                && line[1..].iter().all(|value| value.abs() <= 1.0)
        };
        let cuts_fit = self.cuts.len() <= 2 * LENGTHS * MAX_PIECES
            && self.cuts.is_sorted_by(|a, b| a.frame < b.frame)
            && self.cuts.iter().all(|cut| cut.frame as usize <= channels[0].len());
        let checks = [
            ("peak", (1e-9..=1e3).contains(&self.peak)),
            (
                "spectrum",
                self.spectrum.len() <= 256 && self.spectrum.iter().all(|db| db.abs() <= 300.0),
            ),
            ("hum", self.hum.len() <= MAX_HUM && self.hum.iter().all(is_line)),
            ("cuts", cuts_fit),
            ("colors", colors.len() == self.cuts.len() * COLOR_BYTES),
        ];
        if let Some((key, _)) = checks.into_iter().find(|(_, holds)| !holds) {
            return Err(damaged(key));
        }
        let (hum, cuts, spectrum) = (self.hum.clone(), self.cuts.clone(), self.spectrum.clone());
        Ok(Take { rate, channels, hum, cuts, colors: colors.as_chunks().0.to_vec(), spectrum })
    }

    fn decode(&self) -> Option<(u32, Vec<Vec<f32>>)> {
        let bytes = STANDARD.decode(&self.flac).ok()?;
        let mut reader = FlacSampleReader::new(&bytes[..]).ok()?;
        let (rate, count) = (reader.sample_rate(), usize::from(reader.channel_count()));
        let fits =
            (8000..=MAX_RATE).contains(&rate) && count <= 2 && reader.bits_per_sample() == 16;
        let (mut channels, scale) = (vec![Vec::new(); count], self.peak as f32 / FULL_SCALE);
        while fits && channels[0].len() <= (MAX_SECONDS * rate) as usize {
            let steps = reader.fill_buf().ok()?;
            if steps.is_empty() {
                return Some((rate, channels));
            }
            for (first, samples) in channels.iter_mut().enumerate() {
                samples.extend(steps[first..].iter().step_by(count).map(|&it| it as f32 * scale));
            }
            let read = steps.len();
            reader.consume(read);
        }
        None
    }
}
