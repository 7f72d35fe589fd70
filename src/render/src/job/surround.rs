//! `--layout`: named layouts, and what their channels need beyond independent noise.

use std::f64::consts::PI;

use sough_audio::Layout;

/// The channel of the LFE in every layout that has one.
pub const LFE_CHANNEL: usize = 3;
/// After this long the LFE's filter has forgotten its start, by 40 time constants.
pub const LFE_SETTLING_SECONDS: f64 = 0.5;
/// A Butterworth low-pass of order 12 from here is 19 dB down at 120 Hz, and 72 dB at 200 Hz.
const LFE_CUTOFF_HZ: f64 = 100.0;
const LFE_SECTIONS: usize = 6;

/// A layout of speakers, or an ambisonic one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedLayout {
    /// One channel.
    Mono,
    /// Left and right.
    Stereo,
    /// Front and back pairs.
    Quad,
    /// Left, right, center, LFE and a back pair.
    Surround51,
    /// 5.1 and a side pair.
    Surround71,
    /// 7.1 and four speakers overhead.
    Surround714,
    /// First-order ambisonics in ACN order with SN3D weights: W, Y, Z, X.
    Ambix,
}

impl serde::Serialize for NamedLayout {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(Self::ALL.iter().find(|(_, layout)| layout == self).map_or("", |it| it.0))
    }
}

impl NamedLayout {
    /// Every layout, with its name on the command line.
    pub const ALL: &[(&str, Self)] = &[
        ("mono", Self::Mono),
        ("stereo", Self::Stereo),
        ("quad", Self::Quad),
        ("5.1", Self::Surround51),
        ("7.1", Self::Surround71),
        ("7.1.4", Self::Surround714),
        ("ambix", Self::Ambix),
    ];

    /// Its channels and their mask.
    pub fn layout(self) -> Layout {
        const TOP_FRONT_AND_BACK: u32 = 0x2_d000;
        match self {
            Self::Mono => Layout::usual(1),
            Self::Stereo => Layout::usual(2),
            Self::Quad => Layout::usual(4),
            Self::Surround51 => Layout::usual(6),
            Self::Surround71 => Layout::usual(8),
            Self::Surround714 => {
                Layout { channels: 12, mask: Layout::usual(8).mask | TOP_FRONT_AND_BACK }
            }
            Self::Ambix => Layout { channels: 4, mask: 0 },
        }
    }

    pub(super) fn has_lfe(self) -> bool {
        matches!(self, Self::Surround51 | Self::Surround71 | Self::Surround714)
    }
}

/// The low-pass of the LFE channel.
pub struct LfeFilter([Biquad; LFE_SECTIONS]);

struct Biquad {
    gain: f64,
    feedback: [f64; 2],
    state: [f64; 2],
}

impl LfeFilter {
    pub fn new(rate: u32) -> Self {
        let k = libm::tan(PI * LFE_CUTOFF_HZ / f64::from(rate));
        Self(std::array::from_fn(|section| {
            let damping =
                2.0 * libm::cos(PI * (2 * section + 1) as f64 / (4 * LFE_SECTIONS) as f64);
            let scale = 1.0 / (1.0 + damping * k + k * k);
            let feedback = [2.0 * (k * k - 1.0) * scale, (1.0 - damping * k + k * k) * scale];
            Biquad { gain: k * k * scale, feedback, state: [0.0; 2] }
        }))
    }

    pub fn process(&mut self, samples: &mut [f32]) {
        for sample in samples {
            let step = |input: f64, Biquad { gain, feedback, state }: &mut Biquad| {
                let (fed, output) = (*gain * input, *gain * input + state[0]);
                *state = [2.0 * fed - feedback[0] * output + state[1], fed - feedback[1] * output];
                output
            };
            *sample = self.0.iter_mut().fold(f64::from(*sample), step) as f32;
        }
        // Denormal numbers would slow the silence after a sound.
        let states = self.0.iter_mut().flat_map(|section| &mut section.state);
        states.filter(|state| state.abs() < 1e-60).for_each(|state| *state = 0.0);
    }
}

/// Encodes four channels as sources at the corners of a tetrahedron: left front up, right front
/// down, left back down, right back up. Independent ones of equal power make a diffuse field, in
/// which W has that power, the others a third of it, and no two are correlated.
pub fn encode_ambix(block: &mut [Vec<f32>]) {
    let [w, y, z, x] = block else { return };
    let directional = 0.5 / 3f32.sqrt();
    for (((w, y), z), x) in w.iter_mut().zip(y).zip(z).zip(x) {
        let [a, b, c, d] = [*w, *y, *z, *x];
        *w = 0.5 * (a + b + c + d);
        [*y, *z, *x] = [a - b + c - d, a - b - c + d, a + b - c - d].map(|sum| directional * sum);
    }
}
