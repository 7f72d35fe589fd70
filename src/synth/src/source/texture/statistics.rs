//! What a preset stores of a texture, as its `[layerN.texture]` table.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::scale::{BANDS, Bands, RESONATORS};

/// The most partials in a texture.
pub const MAX_PARTIALS: usize = 64;
/// The most bands of modulation rate.
pub const MAX_RATES: usize = 40;
/// The most factors of one rate's covariance.
pub const MAX_RANK: usize = 16;
/// The most kinds of event.
pub const MAX_EVENTS: usize = 48;
/// The most kinds of click, and the most clicks of one kind in a second.
pub const MAX_CLICKS: usize = 24;
/// See [`MAX_CLICKS`].
pub const MAX_CLICK_HZ: f64 = 30.0;
/// The times after its start at which each part of a click ends. The first part is an impulse.
pub const CLICK_SLOTS_MS: [f64; 4] = [0.8, 2.5, 7.0, 18.0];
/// The most steps in a rhythm's cycle.
pub const MAX_STEPS: usize = 256;
/// The rows of [`Statistics::quantiles`].
pub const QUANTILES: usize = 15;
/// Standard deviations from one quantile to the next. The middle one is the median.
pub const QUANTILE_STEP: f32 = 0.5;
/// The rows of an [`Event::shape`].
pub const SLOTS: usize = 12;
/// An event's shape is silent at this level and below.
pub const SILENT_DB: f32 = -30.0;

/// The share of an event's length at which a slot begins. The first slots are the shortest.
pub fn slot_start(slot: usize) -> f32 {
    (slot * slot) as f32 / (SLOTS * SLOTS) as f32
}

/// A texture's statistics. Every part may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Statistics {
    /// The mean power of each resonator, in dB.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spectrum: Vec<f64>,
    /// Sinusoids: Hz, power in dB on the scale of `spectrum`, and the line's width in Hz.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partials: Vec<[f64; 3]>,
    /// For each band, the power to which the layer's width is raised.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub width: Vec<f64>,
    /// How far the channels' envelopes part at full width, from 0 to 1.
    pub spread: f64,
    /// How far the events' levels follow the bands' gains, from 0 to 1.
    pub follow: f64,
    /// The distribution of each band's gain, in dB.
    #[serde(skip_serializing_if = "Matrix::is_empty")]
    pub quantiles: Matrix,
    /// How the gains move together, once the quantiles have made them Gaussian.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modulation: Vec<Modulation>,
    /// What stands out from the rest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// What comes round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rhythm: Option<Rhythm>,
    /// How loud it may get.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling: Option<Ceiling>,
    /// What is too short for the bands' gains.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clicks: Vec<Click>,
    /// The frequency above which it is empty, as a lossy file is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cutoff: Option<f64>,
    /// The texture that `morph` leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second: Option<Box<Second>>,
}

/// The other end of a morph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Second {
    /// How much louder it is than the first, in dB.
    pub level: f64,
    /// It has no second one itself.
    pub texture: Statistics,
}

/// One kind of click.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Click {
    /// How many there are in a second.
    pub hz: f64,
    /// The range of their levels, in dB.
    pub variety: f64,
    /// Their mean energy, in dB above that of one second of `spectrum`.
    pub energy: f64,
    /// For each of the [`CLICK_SLOTS_MS`], its energy per hertz in each band, in dB under the highest of all.
    pub shape: Matrix,
}

/// How loud a texture may get, in dB above its mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ceiling {
    /// Over 100 ms.
    pub loudest: f64,
    /// In one sample.
    pub peak: f64,
}

/// The covariance of the bands' gains within one band of modulation rates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modulation {
    /// The lowest and the highest rate.
    pub hz: [f64; 2],
    /// The deviation that each band has by itself, then the real and the imaginary part of each
    /// factor that the bands share.
    pub factors: Matrix,
}

/// One kind of event, such as a crackle, a drop or a clap of thunder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// How many there are in a second.
    pub hz: f64,
    /// How long each lasts.
    pub seconds: f64,
    /// The range of their levels, in dB.
    pub variety: f64,
    /// Their mean power in each slot of time, in dB above the band's mean without events.
    pub shape: Matrix,
}

/// A pattern of gains that repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rhythm {
    /// The mean length of a cycle.
    pub seconds: f64,
    /// The range within which a cycle starts early or late, as a share of its length.
    pub jitter: f64,
    /// The mean gain at each step of the cycle, in dB.
    pub shape: Matrix,
    /// For each resonator, the power that is there between the beats, in dB against its mean.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rest: Vec<f64>,
}

/// Rows of one number for each band, rounded to 255 levels and stored as Base64.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Matrix {
    step: f64,
    #[serde(serialize_with = "encode", deserialize_with = "decode")]
    bytes: Vec<u8>,
}

fn encode<S: serde::Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&STANDARD.encode(bytes))
}

fn decode<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
    STANDARD.decode(String::deserialize(from)?).map_err(serde::de::Error::custom)
}

impl Matrix {
    /// Rounds these rows.
    pub fn new(rows: &[Bands]) -> Self {
        let values = rows.as_flattened();
        let largest = values.iter().fold(0.0, |most, value| value.abs().max(most));
        let step = (f64::from(largest) / 127.0 * 1e5).ceil().max(1.0) / 1e5;
        let bytes = values.iter().map(|value| (value / step as f32).round() as i8 as u8).collect();
        Self { step, bytes }
    }

    /// The rows, as rounded.
    pub fn rows(&self) -> Vec<Bands> {
        let value = |byte: u8| f32::from(byte as i8) * self.step as f32;
        self.bytes.as_chunks::<BANDS>().0.iter().map(|row| row.map(value)).collect()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    fn check(&self, key: &str, fits: impl Fn(usize) -> bool) -> Result<(), String> {
        within(&format!("{key}.step"), [self.step], 0.0, 1.0)?;
        if self.bytes.len().is_multiple_of(BANDS) && fits(self.bytes.len() / BANDS) {
            return Ok(());
        }
        Err(format!("`{key}.bytes` has the wrong length; learn the texture again"))
    }
}

fn within(
    key: &str,
    values: impl IntoIterator<Item = f64>,
    low: f64,
    high: f64,
) -> Result<(), String> {
    match values.into_iter().find(|value| !(low..=high).contains(value)) {
        Some(value) => Err(format!("`{key}` takes {low} to {high}, not {value}")),
        None => Ok(()),
    }
}

impl Statistics {
    /// Names the first key that is out of range. The limits bound what a texture costs to play.
    pub(crate) fn check(&self) -> Result<(), String> {
        let rest = self.rhythm.as_ref().map_or(&[][..], |rhythm| &rhythm.rest);
        for (key, length, whole) in [
            ("spectrum", self.spectrum.len(), RESONATORS),
            ("width", self.width.len(), BANDS),
            ("rhythm.rest", rest.len(), RESONATORS),
        ] {
            if length != 0 && length != whole {
                return Err(format!("`{key}` takes {whole} numbers, not {length}"));
            }
        }
        for (key, length, most) in [
            ("partials", self.partials.len(), MAX_PARTIALS),
            ("modulation", self.modulation.len(), MAX_RATES),
            ("events", self.events.len(), MAX_EVENTS),
            ("clicks", self.clicks.len(), MAX_CLICKS),
        ] {
            if length > most {
                return Err(format!("`{key}` takes at most {most} entries, not {length}"));
            }
        }
        within("spectrum", self.spectrum.iter().copied(), -200.0, 100.0)?;
        within("width", self.width.iter().copied(), 0.01, 100.0)?;
        within("spread", [self.spread], 0.0, 1.0)?;
        within("follow", [self.follow], 0.0, 1.0)?;
        for &[hz, db, width_hz] in &self.partials {
            within("partials: Hz", [hz], 1.0, 24_000.0)?;
            within("partials: dB", [db], -200.0, 100.0)?;
            within("partials: width", [width_hz], 0.0, 100.0)?;
        }
        self.quantiles.check("quantiles", |rows| rows == 0 || rows == QUANTILES)?;
        for Modulation { hz, factors } in &self.modulation {
            within("modulation.hz", [hz[0]], 0.0, 400.0)?;
            within("modulation.hz", [hz[1]], hz[0] + 0.001, 400.0)?;
            factors.check("modulation.factors", |rows| rows % 2 == 1 && rows / 2 <= MAX_RANK)?;
        }
        for event in &self.events {
            within("events.seconds", [event.seconds], 0.005, 30.0)?;
            within("events.hz", [event.hz], 0.001, 8.0 / event.seconds)?;
            within("events.variety", [event.variety], 0.0, 60.0)?;
            event.shape.check("events.shape", |rows| rows == SLOTS)?;
        }
        within("ceiling", self.ceiling.iter().flat_map(|it| [it.loudest, it.peak]), 0.0, 100.0)?;
        if let Some(rhythm) = &self.rhythm {
            within("rhythm.seconds", [rhythm.seconds], 0.005, 60.0)?;
            within("rhythm.jitter", [rhythm.jitter], 0.0, 0.8)?;
            rhythm.shape.check("rhythm.shape", |rows| (1..=MAX_STEPS).contains(&rows))?;
        }
        within("rhythm.rest", rest.iter().copied(), -100.0, 20.0)?;
        within("cutoff", self.cutoff, 1000.0, 24_000.0)?;
        for click in &self.clicks {
            within("clicks.hz", [click.hz], 0.001, MAX_CLICK_HZ)?;
            within("clicks.variety", [click.variety], 0.0, 60.0)?;
            within("clicks.energy", [click.energy], -200.0, 60.0)?;
            click.shape.check("clicks.shape", |rows| rows == CLICK_SLOTS_MS.len())?;
        }
        match &self.second {
            Some(second) if second.texture.second.is_some() => {
                Err("a layer holds at most two textures".into())
            }
            Some(second) => {
                within("second.level", [second.level], -60.0, 60.0).and(second.texture.check())
            }
            None => Ok(()),
        }
    }
}
