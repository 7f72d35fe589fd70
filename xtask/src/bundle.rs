//! `cargo xtask bundle`: builds `Sough.vst3` and `Sough.clap`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::hosts;
use crate::shell::{self, cargo, target_dir};

const PACKAGE: &str = "sough-plugin";
pub const MACOS_TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];

#[derive(clap::Args, Default)]
pub struct Args {
    /// On macOS, build for both Apple silicon and Intel
    #[arg(long)]
    pub universal: bool,
}

/// Writes the optimized bundles, and returns their folder.
pub fn run(args: &Args) -> Result<PathBuf> {
    let mut build = cargo("build --release --locked --lib --no-default-features --package");
    build.arg(PACKAGE);
    if args.universal {
        build.args(MACOS_TARGETS.map(|target| format!("--target={target}")));
    }
    shell::run(&mut build)?;
    nice_plug_xtask::bundle(&target_dir(), PACKAGE, &["--release".into()], args.universal)?;
    Ok(target_dir().join("bundled"))
}

/// Bundles the debug build, which has the allocation guard, and returns the folder. That lies apart
/// from the one above, so that nobody installs a test build by mistake.
pub fn for_tests() -> Result<PathBuf> {
    hosts::build()?;
    let library = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", PACKAGE.replace('-', "_"));
    let stage = target_dir().join("hosts");
    fs::create_dir_all(stage.join("debug"))?;
    fs::copy(target_dir().join("debug").join(&library), stage.join("debug").join(&library))?;
    nice_plug_xtask::bundle(&stage, PACKAGE, &[], false)?;
    Ok(stage.join("bundled"))
}
