//! Audio that a sound holds, for the sources that play it.

pub mod material;
pub mod stored;

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use self::material::Material;
use self::stored::{Stored, Take};
use super::data::SourceData;
use super::spectrum::sliders::BandPowers;
use super::streams::Streams;
use crate::dsp::upsampling::Upsampling;
use crate::dsp::{Stereo, lerp, share_of_tick};

pub struct Prepared {
    pub material: Arc<Material>,
    pub cells: BandPowers,
}

/// The data of `grains`, or with `EXAMPLES` that of `shots`, whose every piece is one example.
#[derive(Clone, Default)]
pub struct Recording<const EXAMPLES: bool> {
    hash: String,
    /// A recipe's recording lacks both.
    stored: Option<Stored>,
    material: Arc<Material>,
}

impl<const EXAMPLES: bool> Recording<EXAMPLES> {
    pub fn new(take: Take) -> Result<Self, String> {
        Self::open(Stored::new(take)?)
    }

    fn open(stored: Stored) -> Result<Self, String> {
        if !stored.has_audio() {
            return Ok(Self { hash: stored.hash, ..Self::default() });
        }
        let material = Arc::new(Material::new(stored.take()?)?);
        Ok(Self { hash: stored.digest(), stored: Some(stored), material })
    }

    /// What stands for it in a recipe.
    pub fn withheld(&self) -> Self {
        Self { hash: self.hash.clone(), ..Self::default() }
    }

    pub fn is_withheld(&self) -> bool {
        !self.hash.is_empty() && self.stored.is_none()
    }
}

impl<const EXAMPLES: bool> PartialEq for Recording<EXAMPLES> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.stored.is_some() == other.stored.is_some()
    }
}

impl<const EXAMPLES: bool> Debug for Recording<EXAMPLES> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "Recording({})", self.hash)
    }
}

impl<const EXAMPLES: bool> SourceData for Recording<EXAMPLES> {
    const KEY: Option<&str> = Some(if EXAMPLES { "examples" } else { "recording" });
    const CROSSFADES: bool = false;
    type Tables = Prepared;

    fn read(value: &toml::Value) -> Result<Self, String> {
        let form = "it takes a table with audio, which `sough match` writes";
        Self::open(value.clone().try_into().map_err(|_| form)?)
    }

    fn write(&self) -> toml::Value {
        match &self.stored {
            Some(stored) => {
                toml::Value::try_from(stored).expect("numbers, text and lists are TOML")
            }
            None => toml::Table::from_iter([("hash".into(), self.hash.clone().into())]).into(),
        }
    }

    fn prepare(&self, upsampling: &Upsampling) -> Prepared {
        let cells = BandPowers::of(self.material.spectrum.iter().copied(), upsampling.base_rate);
        Prepared { material: self.material.clone(), cells }
    }
}

/// Turns the right channel toward the left as the width falls, and keeps its power.
#[derive(Default)]
pub struct Narrowing(Option<[f32; 2]>);

impl Narrowing {
    pub fn process(&mut self, [left, right]: &mut Stereo, streams: &Streams, material: &Material) {
        let [shared, own] = streams.gains;
        let power = (1.0 + 2.0 * shared * own * material.correlation).max(0.25);
        let to = streams.gains.map(|gain| gain / power.sqrt());
        let from = self.0.replace(to).unwrap_or(to);
        for (frame, (left, right)) in left.iter().zip(right).enumerate() {
            let gain = |stream: usize| lerp(from[stream], to[stream], share_of_tick(frame));
            *right = left * gain(0) + *right * gain(1);
        }
    }
}
