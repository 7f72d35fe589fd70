//! Turns the kernels' WGSL into GLSL or HLSL, line by line.
//!
//! A compiler such as naga would lose the names and the comments, need an entry point, and weigh more
//! than the rest of this crate. So the kernels keep to what the languages share: every declaration has
//! its type and starts a line or a `for`, and every vector is written with all its parts.

use crate::choice::choice;

choice! {
    /// A shading language.
    Language {
        /// For OpenGL 3.3, WebGL 2, Shadertoy and Godot.
        #[default]
        Glsl = "glsl",
        /// For WebGPU and Bevy.
        Wgsl = "wgsl",
        /// For Direct3D and Unity.
        Hlsl = "hlsl",
    }
}

/// The words that differ, in WGSL, GLSL and HLSL.
const WORDS: [[&str; 3]; 11] = [
    ["f32", "float", "float"],
    ["i32", "int", "int"],
    ["u32", "uint", "uint"],
    ["vec2f", "vec2", "float2"],
    ["vec3f", "vec3", "float3"],
    ["vec3i", "ivec3", "int3"],
    ["vec3u", "uvec3", "uint3"],
    ["vec4u", "uvec4", "uint4"],
    ["fract", "fract", "frac"],
    ["mix", "mix", "lerp"],
    ["bitcast", "floatBitsToUint", "asuint"],
];

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_word(character))
}

/// Replaces each whole word for which `replacement` has one.
pub fn replace_words(text: &str, replacement: impl Fn(&str) -> Option<String>) -> String {
    let replace = |piece: &str| {
        let word = piece.trim_end_matches(|character| !is_in_word(character));
        replacement(word).map_or_else(|| piece.to_owned(), |new| new + &piece[word.len()..])
    };
    text.split_inclusive(|character| !is_in_word(character)).map(replace).collect()
}

pub fn translate(wgsl: &str, language: Language) -> String {
    let column = match language {
        Language::Wgsl => return wgsl.to_owned(),
        Language::Glsl => 1,
        Language::Hlsl => 2,
    };
    let word = |word: &str| WORDS.iter().find(|row| row[0] == word).map(|row| row[column].into());
    let line = |line: &str| {
        if line.trim_start().starts_with("//") {
            return format!("{line}\n");
        }
        let line = function(line).or_else(|| variable(line)).unwrap_or_else(|| line.to_owned());
        replace_words(&line.replace("bitcast<u32>", "bitcast"), word) + "\n"
    };
    wgsl.lines().map(line).collect()
}

/// `fn name(a: A) -> B {` becomes `B name(A a) {`.
fn function(line: &str) -> Option<String> {
    let (name, rest) = line.strip_prefix("fn ")?.split_once('(')?;
    let (parameters, result) = rest.strip_suffix(" {")?.split_once(") -> ")?;
    let parameters = parameters.split(", ").filter_map(|parameter| parameter.split_once(": "));
    let parameters: Vec<_> = parameters.map(|(name, kind)| format!("{kind} {name}")).collect();
    Some(format!("{result} {name}({}) {{", parameters.join(", ")))
}

/// `let a: A = …` becomes `A a = …`.
fn variable(line: &str) -> Option<String> {
    let (before, rest) = line.split_once("let ").or_else(|| line.split_once("var "))?;
    let (name, rest) = rest.split_once(": ")?;
    let (kind, value) = rest.split_once(" = ")?;
    Some(format!("{before}{kind} {name} = {value}"))
}

/// Whether a name is one of the words that the code uses, or of the languages' commonest.
pub fn is_reserved(name: &str) -> bool {
    const COMMON: &str = "main fn let var const if else for while do return in out bool void half \
        abs clamp dot floor length max min noise pow sample sqrt step texture";
    words(COMMON).chain(WORDS.into_iter().flatten()).any(|word| word == name)
}
