//! `sough shader`: writes a field as a function in a shading language.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use sough_audio::output::Output;
use sough_audio::paths;
use sough_noise::{Language, Shader, Tile};
use sough_picture::{Error, Shape, Source, roundings};
use sough_support::one_of;
use sough_support::units::{self, number};

use crate::say;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.glsl|.wgsl|.hlsl", default_value = "-")]
    output: PathBuf,
    /// [default: by the name after -o, or glsl on standard output]
    #[arg(long, value_name = "L", ignore_case = true)]
    #[arg(value_parser = one_of(Language::ALL.iter().map(|&it| (it.name(), it))))]
    language: Option<Language>,
    /// The function's name, with which its helpers' names start too
    #[arg(long, default_value = "sough_noise")]
    name: String,
    #[command(flatten)]
    shape: Shape,
    /// Whether the function takes a number, a 2-vector or a 3-vector
    #[arg(long, value_name = "1|2|3", default_value_t = 2, value_parser = units::whole::<u8>(1..=3))]
    dims: u8,
    /// Repeat after so many cells; one length serves every axis, and 0 never repeats [default: 8]
    #[arg(long, value_name = "X[,Y[,Z]]", num_args = 0..=1, default_missing_value = "8")]
    #[arg(value_delimiter = ',', value_parser = number(0.0..=1e6, &[]))]
    tile: Vec<f64>,
}

pub fn run(args: Args) -> Result<()> {
    let by_name = match paths::extension(&args.output).as_str() {
        "glsl" | "frag" | "vert" | "comp" | "gdshader" | "gdshaderinc" => Some(Language::Glsl),
        "wgsl" => Some(Language::Wgsl),
        "hlsl" | "hlsli" | "cginc" => Some(Language::Hlsl),
        _ => paths::is_dash(&args.output).then_some(Language::Glsl),
    };
    let language = args.language.or(by_name).with_context(|| {
        let name = args.output.display();
        format!("cannot write {name}: end the name in .glsl, .wgsl or .hlsl, or give --language")
    })?;
    let dimensions = usize::from(args.dims);
    let size = if let [length] = args.tile[..] { vec![length; dimensions] } else { args.tile };
    let shader = match args.shape.source() {
        Source::Noise(noise) if size.is_empty() => Shader::new(&noise, dimensions),
        Source::Noise(noise) => {
            let given = size.len();
            ensure!(given == dimensions, "--tile has {given} lengths, but --dims is {dimensions}");
            roundings(&Tile::new(&noise, &size)).iter().for_each(say);
            Shader::tile(&noise, &size)
        }
        Source::Pattern(pattern) if size.is_empty() => Shader::pattern(pattern, dimensions),
        _ => bail!(Error::PatternTile),
    };
    let code = shader.named(&args.name).context("--name")?.code(language);
    let mut output = Output::create(&args.output)?;
    // Godot takes a whole shader only with its type, and an include only without.
    if paths::extension(&args.output) == "gdshader" {
        output.write_all(b"shader_type canvas_item;\n\n")?;
    }
    output.write_all(code.as_bytes())?;
    Ok(output.finish()?)
}
