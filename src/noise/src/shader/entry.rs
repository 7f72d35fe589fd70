//! The part of a shader that differs for each field: its opening comment, and the function that sums
//! the octaves.

use super::{Field, Language, Shader, unit};
use crate::placement::Placement;
use crate::{Kind, Noise};

/// Up to this many cells of the finest octave from the origin, a float places a point well enough.
const RANGE_CELLS: f64 = 1000.0;
/// And up to this warp, in the same cells.
const WARP_CELLS: f64 = 50.0;

fn list(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

impl Shader {
    pub(super) fn header(&self, language: Language) -> String {
        let about = match self.field {
            Field::Pattern(pattern) => {
                format!("The pattern {} from Sough, from -1 to 1. p is in pixels.", pattern.name())
            }
            Field::Noise(noise) => describe(&noise),
            Field::Tile(noise, size) => {
                let size = list(size[..self.dimensions].iter().map(f64::to_string));
                format!(
                    "{}\nIt repeats after ({size}) cells, where 0 means never.",
                    describe(&noise)
                )
            }
        };
        let precision = (language == Language::Glsl)
            .then_some("In WebGL 2, put `precision highp float; precision highp int;` above it.");
        about.lines().chain(precision).map(|line| format!("// {line}\n")).collect()
    }

    pub(super) fn entry(&self) -> String {
        let (kind, point) = match self.dimensions {
            1 => ("f32", "vec3f(p, 0.0, 0.0)"),
            2 => ("vec2f", "vec3f(p, 0.0)"),
            _ => ("vec3f", "p"),
        };
        let body = match self.field {
            Field::Pattern(pattern) => {
                vec![format!("return _{}(vec3i(floor(q)));", pattern.name())]
            }
            Field::Noise(noise) => self.sum(&noise, None),
            Field::Tile(noise, size) => self.sum(&noise, Some(size)),
        };
        let (name, body) = (&self.name, body.join("\n").replace('\n', "\n    "));
        format!("fn {name}(p: {kind}) -> f32 {{\n    let q: vec3f = {point};\n    {body}\n}}\n")
    }

    fn sum(&self, noise: &Noise, size: Option<[f64; 3]>) -> Vec<String> {
        let call =
            |function, layer| self.call(function, &Placement::new(&layer, self.dimensions, size));
        let mut lines = vec!["var bend: vec3f = vec3f(0.0, 0.0, 0.0);".to_owned()];
        if noise.is_warped() {
            let warp = |axis| match axis < self.dimensions {
                true => call("_warp", noise.warp_layer(axis)),
                false => "0.0".into(),
            };
            lines.push(format!("bend = vec3f({});", list((0..3).map(warp))));
        }
        lines.push("var sum: f32 = 0.0;".into());
        lines.extend(noise.layers().map(|layer| format!("sum += {};", call("_octave", layer))));
        lines.push("return sum;".into());
        lines
    }

    /// The expression for one octave.
    fn call(&self, function: &str, layer: &Placement) -> String {
        // A power of two scales a point exactly, and leaves a matrix near 1.
        let most = layer.stretch.iter().fold(0.0, |most, it| it.max(most)) * layer.frequency;
        let scale = libm::exp2(libm::floor(libm::log2(most)));
        let place = |row: usize| {
            if row >= self.dimensions {
                return "vec2f(0.0, 0.0)".into();
            }
            let factors = layer.matrix[row].map(|factor| factor / scale);
            let hi = factors.map(|factor| libm::round(factor * 256.0));
            let lo =
                list((0..3).map(|axis| format!("{:?}", (factors[axis] - hi[axis] / 256.0) as f32)));
            let (hi, shift) = (list(hi.map(|it| (it as i32).to_string())), layer.shift[row] as f32);
            format!("_place(q * {scale:?}, bend * {scale:?}, vec3i({hi}), vec3f({lo}), {shift:?})")
        };
        let keys =
            layer.hash.starts.into_iter().chain([layer.hash.key]).map(|key| format!("{key}u"));
        let (keys, periods) = (list(keys), list(layer.periods.map(|period| period.to_string())));
        let places: String = (0..3).map(|row| format!("\n    {},", place(row))).collect();
        let raw = format!("{function}({places}\n    vec4u({keys}), vec3i({periods}))");
        let gain = layer.fold.gain * unit(layer.kind);
        match layer.fold.crease {
            None => format!("{gain:?} * {raw}"),
            Some(crease) => format!("{crease:?} + {gain:?} * abs({raw})"),
        }
    }
}

fn describe(noise: &Noise) -> String {
    let Noise { kind, curve, fractal, seed, octaves, lacunarity, roughness, warp } = *noise;
    let finest = noise.layers::<1>().last().map_or(1.0, |layer| layer.frequency.into());
    let range = match kind {
        Kind::White => {
            "It hashes the very bits of p, so only a single octave matches `sough field`.".into()
        }
        _ if f64::from(warp) * finest > WARP_CELLS => {
            "So strong a warp magnifies rounding, and it may stray from `sough field`.".into()
        }
        _ => format!(
            "It is within 0.001 of `sough field` while p is within {} cells of the origin.",
            (RANGE_CELLS / finest) as f32
        ),
    };
    format!(
        "Noise from Sough, from -1 to 1. p is in cells.\n\
         --kind {} --curve {} --fractal {} --seed {seed}\n\
         --octaves {octaves} --lacunarity {lacunarity} --roughness {roughness} --warp {warp}\n{range}",
        kind.name(),
        curve.name(),
        fractal.name(),
    )
}
