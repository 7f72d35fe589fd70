//! A field as the source code of a function for a GPU.

mod entry;
mod translate;

use std::fmt;

use crate::kernel::{Kernel, with_kernel};
use crate::{Curve, Kind, Noise, Pattern};
pub use translate::Language;
use translate::{replace_words, translate, words};

const KERNELS: &str = include_str!("kernels.wgsl");

/// A function's name that some language would not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidName(String);

impl fmt::Display for InvalidName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{:?} cannot name a function. Use up to 64 letters and digits that start with a letter, \
             with single underscores between them, and no word of the language's own",
            self.0
        )
    }
}

impl std::error::Error for InvalidName {}

#[derive(Clone, Copy, Debug)]
enum Field {
    Noise(Noise),
    Tile(Noise, [f64; 3]),
    Pattern(Pattern),
}

/// Writes `float sough_noise(p)`, which gives a GPU the values that this crate gives the processor.
///
/// ```
/// use sough_noise::{Kind, Language, Noise, Shader};
///
/// let code = Shader::new(&Noise::new(Kind::Perlin, 7), 2).named("hills")?.code(Language::Glsl);
/// assert!(code.contains("float hills(vec2 p)"));
/// # Ok::<(), sough_noise::InvalidName>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    field: Field,
    dimensions: usize,
    name: String,
}

impl Shader {
    /// The noise in 1, 2 or 3 dimensions.
    pub fn new(noise: &Noise, dimensions: usize) -> Self {
        Self::of(Field::Noise(*noise), dimensions)
    }

    /// The noise as a [`Tile`](crate::Tile) of this size.
    pub fn tile(noise: &Noise, size: &[f64]) -> Self {
        Self::of(Field::Tile(*noise, crate::tile::lengths(size)), size.len())
    }

    /// A pattern with one pixel to a cell. A third dimension counts frames.
    pub fn pattern(pattern: Pattern, dimensions: usize) -> Self {
        Self::of(Field::Pattern(pattern), dimensions)
    }

    fn of(field: Field, dimensions: usize) -> Self {
        Self { field, dimensions: dimensions.clamp(1, 3), name: "sough_noise".into() }
    }

    /// Gives the function another name. Those of its helpers start with it, so that several fields can
    /// share a shader.
    pub fn named(self, name: &str) -> Result<Self, InvalidName> {
        let is_part =
            |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric());
        let is_valid = name.len() <= 64
            && name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.split('_').all(is_part)
            && !name.starts_with("gl_")
            && !translate::is_reserved(name);
        if is_valid {
            Ok(Self { name: name.into(), ..self })
        } else {
            Err(InvalidName(name.into()))
        }
    }

    /// The code, which needs nothing around it.
    pub fn code(&self, language: Language) -> String {
        let fill = |text: &str| replace_words(text, |word| self.blank(word));
        // From the last function up, each is kept if one below it calls it.
        let mut code = self.entry();
        for function in KERNELS.rsplit("\n\n") {
            let name = function.lines().find_map(|line| words(line.strip_prefix("fn ")?).next());
            if name.is_some_and(|name| words(&code).any(|word| word == name)) {
                code = format!("{}\n\n{code}", fill(function).trim_end());
            }
        }
        let helper = |word: &str| word.starts_with('_').then(|| format!("{}{word}", self.name));
        let code = translate(&replace_words(&code, helper), language);
        format!("{}\n{code}", self.header(language))
    }

    /// What stands for a word in capitals in the kernels.
    fn blank(&self, word: &str) -> Option<String> {
        let (dimensions, is_tile) = (self.dimensions, matches!(self.field, Field::Tile(..)));
        let Noise { kind, curve, .. } = match self.field {
            Field::Noise(noise) | Field::Tile(noise, _) => noise,
            Field::Pattern(_) => Noise::default(),
        };
        let either = |first: bool, [yes, no]: [&str; 2]| if first { yes } else { no }.to_owned();
        Some(match word {
            "DIMS" => dimensions.to_string(),
            "CORNERS" => (1 << dimensions).to_string(),
            "KERNEL" => kernel(kind, dimensions).into(),
            "WARP_KERNEL" => kernel(Kind::Simplex, dimensions).into(),
            "WORD" => either(is_tile, ["_wrapped_word", "_word"]),
            "SKEWED_WORD" => either(is_tile, ["_turned_word", "_word"]),
            "UNSKEW" => either(dimensions == 2, ["0.21132487", "0.16666667"]),
            "CURVE" => format!("_{}", curve.name()),
            "ANCHOR" => either(curve == Curve::Hold, ["0.5", "0.0"]),
            "DOT" => either(kind == Kind::Perlin, ["_fixed_dot", "_any_dot"]),
            "SLOPE" => either(kind == Kind::Perlin, ["_fixed_slope", "_signed"]),
            "PEAK" => {
                let peak = with_kernel!(kind, K => K::peak(dimensions, curve));
                format!("{:?}", peak / unit(kind))
            }
            "WEIGHTS" => match kind {
                Kind::Worley2 => "vec2f(0.0, 1.0)",
                Kind::WorleyEdge => "vec2f(-1.0, 1.0)",
                _ => "vec2f(1.0, 0.0)",
            }
            .into(),
            _ => return None,
        })
    }
}

fn kernel(kind: Kind, dimensions: usize) -> &'static str {
    match (kind, dimensions) {
        (Kind::Value, 1) => "_value_line",
        (Kind::Value, _) => "_value",
        (Kind::Gradient | Kind::Perlin, 1) => "_ramps_line",
        (Kind::Gradient | Kind::Perlin, _) => "_ramps",
        (Kind::Simplex, 1) => "_simplex_line",
        (Kind::Simplex, _) => "_simplex",
        (Kind::OpenSimplex, 1) => "_opensimplex_line",
        (Kind::OpenSimplex, 2) => "_triangles",
        (Kind::OpenSimplex, _) => "_centered_cubes",
        (Kind::Worley | Kind::Worley2 | Kind::WorleyEdge, _) => "_worley",
        (Kind::White, _) => "_white",
    }
}

/// What a result of 1 from a shader's kernel is in the units of this crate's, which leave bits unscaled.
fn unit(kind: Kind) -> f32 {
    match kind {
        Kind::Value | Kind::White => (1u64 << 31) as f32,
        Kind::Worley | Kind::Worley2 | Kind::WorleyEdge => (1u64 << 32) as f32,
        Kind::Gradient | Kind::Perlin | Kind::Simplex | Kind::OpenSimplex => 1.0,
    }
}
