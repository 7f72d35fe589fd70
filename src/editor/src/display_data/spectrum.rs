//! The live spectrum and its slope, and the spectrum that the patch should have.

use sough_analysis::{Welch, audible, decibels};
use sough_synth::preview::{ExpectedSpectrum, curve_db};
use sough_synth::{Param, Patch, Source};

pub const LOW_HZ: f32 = 20.0;
pub const HIGH_HZ: f32 = 20_000.0;
const POINTS_PER_OCTAVE: f32 = 18.0;

const MEMORY_SECONDS: f64 = 0.35;
/// Frames arrive twelve times a second. The curve glides between them.
const CURVE_EASE_SECONDS: f32 = 0.06;
/// Long enough for the slope's first decimal to stand still.
const SLOPE_EASE_SECONDS: f32 = 1.0;
const SILENCE_DB: f64 = -90.0;
const FLOOR_DB: f32 = -140.0;

/// A frequency in Hz, and a density in dBFS per Hz.
pub type Point = (f32, f32);

pub struct LiveSpectrum {
    welch: Welch,
    expectation: ExpectedSpectrum,
    sample_rate: f64,
    curve: Vec<Point>,
    slope: Option<f32>,
}

impl LiveSpectrum {
    pub fn new(sample_rate: f32) -> Self {
        let size = super::frame_size(8192, sample_rate);
        let welch = Welch::live(sample_rate.into(), 2, size, MEMORY_SECONDS);
        let expectation = ExpectedSpectrum::new(sample_rate);
        Self { welch, expectation, sample_rate: sample_rate.into(), curve: Vec::new(), slope: None }
    }

    pub fn push(&mut self, audio: &[Vec<f32>; 2], seconds: f32) {
        self.welch.push(audio);
        let Some(spectrum) = self.welch.spectrum() else { return };
        let ease = |from: f32, to: f32, time: f32| to + (from - to) * (-seconds / time).exp();

        let points =
            spectrum.curve(f64::from(LOW_HZ) / 1.2..=HIGH_HZ.into(), POINTS_PER_OCTAVE.into());
        self.curve.resize(points.len(), (0.0, FLOOR_DB));
        for (shown, (hz, db)) in self.curve.iter_mut().zip(points) {
            *shown = (hz as f32, ease(shown.1, FLOOR_DB.max(db as f32), CURVE_EASE_SECONDS));
        }

        let sounds = decibels(spectrum.power().iter().sum()) > SILENCE_DB;
        let slope = spectrum.slope(audible(self.sample_rate)).filter(|_| sounds);
        let slope = slope.map(|slope| slope.db_per_octave as f32);
        self.slope =
            slope.map(|to| self.slope.map_or(to, |from| ease(from, to, SLOPE_EASE_SECONDS)));
    }

    pub fn curve(&self) -> &[Point] {
        &self.curve
    }

    /// In dB per octave, unless the output is silent.
    pub fn slope(&self) -> Option<f32> {
        self.slope
    }

    /// What the patch should give, from those of its layers whose spectrum is known.
    pub fn expected(&self, patch: &Patch) -> Option<Vec<Point>> {
        let steps = (0..).map(|step| LOW_HZ * (step as f32 / POINTS_PER_OCTAVE).exp2());
        let top_hz = HIGH_HZ.min(self.sample_rate as f32 / 2.0);
        let hz: Vec<f32> = steps.take_while(|&hz| hz < top_hz).collect();
        let density = self.expectation.density(patch, &hz)?;
        Some(hz.into_iter().zip(density).map(|(hz, it)| (hz, decibels(it.into()) as f32)).collect())
    }

    /// The measured curve relative to pink noise, at the level that puts it on a layer's own curve
    /// while nothing else is heard and no knob changes that layer.
    pub fn on_curve_scale(&self, patch: &Patch, layer: usize) -> impl Iterator<Item = Point> {
        let re_pink = |&(hz, db): &Point| (hz, db + 10.0 * hz.log10());
        let expected = self.expected(&bare_layer(patch, layer)).unwrap_or_default();
        let mut pairs: Vec<(f32, f32)> = (expected.iter().map(re_pink))
            .map(|(hz, db)| (db, db - curve_db(patch.points(layer), hz)))
            .collect();
        // The median over the loudest tenth ignores stop bands, and the rounding of sharp corners.
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        pairs.truncate(pairs.len() / 10);
        pairs.sort_by(|a, b| a.1.total_cmp(&b.1));
        let offset = pairs.get(pairs.len() / 2).map_or(0.0, |pair| pair.1);
        self.curve.iter().map(re_pink).map(move |(hz, db)| (hz, db - offset))
    }
}

/// The layer's source and data, with every knob at its default and the other layers off.
fn bare_layer(patch: &Patch, layer: usize) -> Patch {
    let (mut bare, section) = (patch.clone(), format!("layer{}", layer + 1));
    for param in Param::all() {
        match (param.name(), param.section() == section) {
            ("source", true) => {}
            ("source", false) => bare.set(param.id(), f32::from(Source::Off as u8)),
            _ => bare.set(param.id(), param.default()),
        }
    }
    bare
}

/// Where `hz` lies on a logarithmic axis from 0 to 1.
pub fn position(hz: f32) -> f32 {
    (hz / LOW_HZ).ln() / (HIGH_HZ / LOW_HZ).ln()
}

#[cfg(test)]
mod tests {
    use sough_synth::{Engine, Factory, Setup};

    use super::*;

    #[test]
    fn brown_noise_reads_its_slope_and_lies_on_the_expected_line_at_any_rate() {
        let patch = Factory::find("brown").unwrap().preset().patch;
        for rate in [44_100.0, 96_000.0] {
            let mut engine = Engine::new(Setup::new(rate), &patch).unwrap();
            let (mut live, mut audio) =
                (LiveSpectrum::new(rate), [(); 2].map(|()| vec![0.0; 4096]));
            for _ in 0..(5.0 * rate) as usize / 4096 {
                let [left, right] = &mut audio;
                engine.render(left, right);
                live.push(&audio, 4096.0 / rate);
            }
            // The display has one decimal.
            assert!((live.slope().unwrap() + 6.02).abs() < 0.1, "{:?}", live.slope());

            // Each curve's mean height above an ideal brown line. Over 10 kHz of bandwidth and
            // most of a second, noise scatters by less than 0.1 dB.
            let height = |curve: &[Point]| {
                let top = curve.iter().filter(|point| point.0 > 2000.0);
                top.clone().map(|(hz, db)| db + 20.0 * hz.log10()).sum::<f32>() / top.count() as f32
            };
            assert!((height(live.curve()) - height(&live.expected(&patch).unwrap())).abs() < 0.3);
        }
    }

    #[test]
    fn the_output_of_a_spectrum_layer_lies_on_its_curve_and_moves_with_its_level() {
        let text = "mode = 'drone'\nseed = 1\nlayer1.source = 'off'\nlayer2.source = 'spectrum'";
        let mut patch = sough_synth::Sound::from_toml(text).unwrap().first().patch.clone();
        patch.set_points(1, &[[100.0, 70.0], [2000.0, 40.0]]).unwrap();
        patch.set_text("layer2.level", "-6").unwrap();
        let mut engine = Engine::new(Setup::new(48_000.0), &patch).unwrap();
        let (mut live, mut audio) =
            (LiveSpectrum::new(48_000.0), [(); 2].map(|()| vec![0.0; 4800]));
        for _ in 0..30 {
            let [left, right] = &mut audio;
            engine.render(left, right);
            live.push(&audio, 0.1);
        }
        let top = live.on_curve_scale(&patch, 1).filter(|point| (3e3..18e3).contains(&point.0));
        let levels: Vec<f32> = top.map(|point| point.1).collect();
        let mean = levels.iter().sum::<f32>() / levels.len() as f32;
        assert!((mean - 34.0).abs() < 0.3, "{mean}");
    }

    #[test]
    fn silence_has_no_slope() {
        let mut live = LiveSpectrum::new(48_000.0);
        live.push(&[vec![0.0; 9000], vec![0.0; 9000]], 0.2);
        assert_eq!(live.slope(), None);
    }
}
