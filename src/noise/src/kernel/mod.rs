//! One octave of each kind, written once over vectors. A new kind is a file here and a line in
//! [`with_kernel`].

mod directions;
pub(crate) mod gradient;
pub(crate) mod opensimplex;
pub(crate) mod simplex;
pub(crate) mod value;
pub(crate) mod white;
pub(crate) mod worley;

use fearless_simd::prelude::*;

use crate::lattice::draw;
use crate::site::Site;
use crate::{Curve, Fractal};

/// A vector of points on a line.
pub(crate) struct Line<S: Simd> {
    pub(crate) simd: S,
    /// How far into its cell each point lies, 0…1.
    pub(crate) fraction: S::f32s,
    /// Bits that tell apart any two positions in a cell.
    pub(crate) fraction_bits: S::u32s,
    /// The random bits of the cell before, the point's own cell, and the two after.
    pub(crate) bits: [S::u32s; 4],
}

pub(crate) trait Kernel {
    /// By dimension from 1: the share of the sum of a point's coordinates that is added to each
    /// of them, to turn this kind's lattice into a square one.
    const SKEW: [f64; 3] = [0.0; 3];

    /// Whether it follows a curve, and so takes a [blended](Site::blended) site.
    const BLENDS: bool = false;

    /// The greatest size of a result, which is divided out afterward along with other gains.
    fn peak(dimensions: usize, curve: Curve) -> f32;

    /// The noise in one dimension.
    fn line<S: Simd>(line: &Line<S>, curve: Curve) -> S::f32s;

    /// The noise in two or three dimensions.
    fn field<S: Simd, const D: usize>(site: &Site<S, D>, curve: Curve) -> S::f32s;

    /// The noise in any dimension. In one, the site is never blended.
    #[inline(always)]
    fn at<S: Simd, const D: usize>(site: &Site<S, D>, curve: Curve) -> S::f32s {
        if const { D > 1 } {
            return Self::field(site, curve);
        }
        let mut bits = [site.word(0, 0); 4];
        for n in 0..4 {
            // With no other axis to mix with, a word needs a second round.
            let once = draw::<S>(site.word(0, n as i32 - 1), 0);
            bits[n] = draw::<S>(once ^ (once >> 16), 1);
        }
        let (simd, fraction) = (site.simd, site.fractions[0]);
        Self::line(&Line { simd, fraction, fraction_bits: fraction.to_bits(), bits }, curve)
    }
}

/// A kernel that blends the corners of a square cell, each of which rises straight along y.
pub(crate) trait Blended: Kernel {
    /// What a corner gives where the point is level with it in y, and its slope along y unless it is
    /// flat. `offset` leads from the corner to the point. The slope times any number is exact.
    fn corner<S: Simd, const D: usize>(
        word: S::u32s,
        offset: [S::f32s; D],
    ) -> (S::f32s, Option<S::f32s>);
}

/// Evaluates `$body` with `$kernel` naming the [`Kernel`] type of a kind.
macro_rules! with_kernel {
    ($kind:expr, $kernel:ident => $body:expr) => {
        with_kernel!(@match $kind, $kernel, $body,
            Value: value::Value,
            Gradient: gradient::Gradient,
            Perlin: gradient::Perlin,
            Simplex: simplex::Simplex,
            OpenSimplex: opensimplex::OpenSimplex,
            Worley: worley::Nearest,
            Worley2: worley::Second,
            WorleyEdge: worley::Edge,
            White: white::White,
        )
    };
    (@match $kind:expr, $kernel:ident, $body:expr, $($name:ident: $file:ident::$type:ident,)+) => {
        match $kind {
            $($crate::Kind::$name => {
                type $kernel = $crate::kernel::$file::$type;
                $body
            })+
        }
    };
}
pub(crate) use with_kernel;

/// Scales a kernel's result and folds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fold {
    pub(crate) gain: f32,
    /// Where zero ends up, if the result is folded there.
    pub(crate) crease: Option<f32>,
}

impl Fold {
    /// Maps ±`peak` into ±`amplitude`.
    #[inline(always)]
    pub(crate) fn new(fractal: Fractal, peak: f32, amplitude: f32) -> Self {
        // Room for rounding, so that no sum of octaves needs clamping.
        let amplitude = amplitude * (1.0 - 1e-5);
        let gain = amplitude * peak.recip();
        match fractal {
            Fractal::Fbm => Self { gain, crease: None },
            Fractal::Ridged => Self { gain: -2.0 * gain, crease: Some(amplitude) },
            Fractal::Billow => Self { gain: 2.0 * gain, crease: Some(-amplitude) },
        }
    }

    #[inline(always)]
    pub(crate) fn apply<S: Simd>(self, raw: S::f32s) -> S::f32s {
        match self.crease {
            None => raw * self.gain,
            Some(crease) => raw.abs() * self.gain + crease,
        }
    }
}
