//! Draws the pictures of docs/fields.md with `sough field`.

use std::fs;

use anyhow::Result;

use crate::shell::{self, sough};

const FOLDER: &str = "docs/images";
const KINDS: &str = "white value perlin gradient simplex opensimplex worley worley2 worley-edge";
const PATTERNS: &str = "checker hash ign";
const TILE: &str = "--size 160 --step 0.04 --seed 3";

/// A name, and its flags beside `TILE`.
const TILES: [(&str, &str); 8] = [
    ("fbm", "--kind perlin --octaves 4"),
    ("ridged", "--kind perlin --octaves 4 --fractal ridged"),
    ("billow", "--kind perlin --octaves 4 --fractal billow"),
    ("warp", "--kind perlin --octaves 4 --warp 0.8"),
    ("color", "--kind worley --warp 0.3 --view color"),
    ("height", "--kind gradient --octaves 3 --view height"),
    ("flow", "--kind gradient --view flow"),
    ("dither", "--kind opensimplex --levels 2 --dither ign"),
];

pub fn draw() -> Result<()> {
    fs::create_dir_all(FOLDER)?;
    for kind in KINDS.split(' ') {
        field(kind, &format!("--kind {kind} {TILE}"))?;
    }
    for pattern in PATTERNS.split(' ') {
        field(pattern, &format!("--kind {pattern} --size 160 --step 0.25"))?;
    }
    for (name, flags) in TILES {
        field(name, &format!("{flags} {TILE}"))?;
    }
    field("line", "--kind value --dims 1 --size 660x160 --octaves 5 --view color --seed 3")
}

fn field(name: &str, flags: &str) -> Result<()> {
    shell::run(&mut sough(&format!("field {flags} -o {FOLDER}/field-{name}.png")))
}
