//! What the sources need to fill the audible band, or everything up to half the sample rate.

use std::sync::{Arc, Mutex, PoisonError};

use crate::choices::Response;
use crate::dsp::color_table::ColorTable;
use crate::dsp::shaping::Shaping;
use crate::dsp::upsampling::{LOWEST_BASE_HZ, Upsampling};

/// A rate that lacks treble is compared with this one.
pub const REFERENCE_RATE: f32 = 48_000.0;

pub struct Band {
    pub upsampling: Upsampling,
    pub colors: ColorTable,
    /// The colors at [`REFERENCE_RATE`], where the sample rate cannot hold the audible band.
    pub reference: Option<ColorTable>,
}

impl Band {
    pub fn new(sample_rate: f32, wideband: bool) -> Self {
        let upsampling = Upsampling::new(sample_rate, wideband);
        let reference = (sample_rate < LOWEST_BASE_HZ)
            .then(|| ColorTable::new(&Upsampling::new(REFERENCE_RATE, false)));
        Self { colors: ColorTable::new(&upsampling), reference, upsampling }
    }

    /// The one that other engines use or have used. It takes longer to make than a short render does, so
    /// it is kept until another sample rate is asked for.
    pub fn shared(sample_rate: f32, wideband: bool) -> Arc<Self> {
        type Key = (f32, bool);
        static KEPT: Mutex<Vec<(Key, Arc<Band>)>> = Mutex::new(Vec::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|((rate, _), band)| *rate == sample_rate || Arc::strong_count(band) > 1);
        let known = kept.iter().find(|(key, _)| *key == (sample_rate, wideband));
        known.map(|(_, band)| band.clone()).unwrap_or_else(|| {
            let band = Arc::new(Self::new(sample_rate, wideband));
            kept.push(((sample_rate, wideband), band.clone()));
            band
        })
    }

    /// A low sample rate packs white noise into fewer Hz, so a filter passes more of it. This is
    /// the share of its power to keep, so that it is no louder than at [`REFERENCE_RATE`].
    pub fn white_trim(&self, shaping: &Shaping) -> f32 {
        let Some(reference) = &self.reference else { return 1.0 };
        if shaping.filter.response == Response::Off && shaping.edges[1].wet == 0.0 {
            return 1.0;
        }
        let passed = |colors: &ColorTable| colors.filtered_power(0.0, shaping)[1];
        (passed(reference) / passed(&self.colors)).min(1.0)
    }
}
