//! The spectrum that a file is expected to have.

use sough_analysis::{Comparison, Spectrum, power_law};
use sough_synth::{Global, Layer, Part, Patch, Section, Sound, Source, preview};

use super::measurement::Measurement;
use crate::{OnStatus, Result, Status};
use sough_audio::require;

/// The spectrum that a file is expected to have, at any level.
#[derive(Clone, Debug)]
pub enum Target {
    /// A straight line, in dB per octave.
    Slope(f64),
    /// Points of Hz and dB relative to pink noise, by rising frequency.
    Table(Vec<[f32; 2]>),
    /// What these patches play together, each at a gain. Make it with [`Target::of_sound`].
    Patches(Vec<(Patch, f64)>),
}

impl Target {
    /// The spectrum of a mix, or of a preset made into one. It refuses a source whose spectrum is
    /// not known in advance, and warns of whatever else it cannot take into account.
    pub fn of_sound(sound: &Sound, on_status: OnStatus) -> Result<Self> {
        let mut patches = Vec::new();
        for (part, Part { patch, .. }) in sound.parts().iter().enumerate() {
            let sources = patch.sources();
            require!(sources != [Source::Off; _], "this preset is silent");
            for source in sources {
                require!(
                    source.info().is_none_or(|info| info.has_spectrum),
                    "the spectrum of a `{}` layer is not known in advance; give a table, \
                     or a preset of steady noise",
                    source.name()
                );
            }
            let (patch, had_moving_routes) = patch.settled();
            let is_driven = Layer::Drive.each().any(|id| patch.uses(id) && patch.get(id) > 0.0);
            if had_moving_routes || is_driven || patch.get(Global::SpaceMix) > 0.0 {
                let text =
                    "the expected spectrum leaves out the preset's modulation, drive and reverb";
                on_status(Status::Warning(text.into()));
            }
            patches.push((patch, sound.gain(part, |knob| sound.get(knob)).into()));
        }
        Ok(Self::Patches(patches))
    }

    /// The power per Hz at each frequency, for the file that was measured.
    pub fn density(&self, measurement: &Measurement) -> Box<dyn Fn(f64) -> f64 + '_> {
        match (self, &measurement.spectrum) {
            (Self::Slope(slope), _) => Box::new(power_law(*slope)),
            (Self::Table(points), _) => {
                let top_db = points.iter().map(|point| point[1]).fold(f32::MIN, f32::max);
                let db = move |hz: f64| f64::from(preview::curve_db(points, hz as f32) - top_db);
                Box::new(move |hz| 10f64.powf(db(hz) / 10.0) / hz)
            }
            (Self::Patches(patches), Some(spectrum)) => {
                let bins = densities_in_bins(patches, spectrum, measurement.reader.info.rate);
                let bin_hz = spectrum.bin_hz();
                Box::new(move |hz| bins[((hz / bin_hz).round() as usize).min(bins.len() - 1)])
            }
            (Self::Patches(_), None) => Box::new(|_| 0.0),
        }
    }

    /// Compares the measured spectrum with this one.
    pub(super) fn compare(&self, measurement: &Measurement) -> Option<Comparison> {
        let (spectrum, band) = (measurement.spectrum.as_ref()?, measurement.band.clone());
        match self {
            Self::Slope(slope) => spectrum.compare(band, power_law(*slope)),
            _ => spectrum.compare_to_curve(band, self.density(measurement)),
        }
    }
}

fn densities_in_bins(patches: &[(Patch, f64)], spectrum: &Spectrum, rate: u32) -> Vec<f64> {
    let bins = 0..spectrum.power().len();
    let hz: Vec<f32> = bins.map(|bin| (bin.max(1) as f64 * spectrum.bin_hz()) as f32).collect();
    let rate = rate.clamp(*sough_audio::RATES.start(), *sough_audio::RATES.end());
    let (expected, mut sum) = (preview::ExpectedSpectrum::new(rate as f32), vec![0.0; hz.len()]);
    for (patch, gain) in patches {
        let (densities, gain) = (expected.density(patch, &hz), gain * gain);
        for (sum, &density) in sum.iter_mut().zip(densities.iter().flatten()) {
            *sum += gain * f64::from(density);
        }
    }
    sum
}
