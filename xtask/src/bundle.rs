//! `cargo xtask bundle`: builds `Sough.vst3` and `Sough.clap`, which hold the same library.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shell::{self, cargo, target_dir};
use crate::{hosts, macos, vst_presets};

/// The folder beside the bundles whose contents belong in a host's folder of VST3 presets.
pub const PRESETS: &str = "vst3-presets";
const MACOS_TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];

#[derive(clap::Args, Default)]
pub struct Args {
    /// On macOS, build for both Apple silicon and Intel
    #[arg(long)]
    pub universal: bool,
}

/// Writes the optimized bundles, and returns their folder.
pub fn run(args: &Args) -> Result<PathBuf> {
    let (folder, library) = (shell::empty_folder(target_dir().join("library"))?, library_name());
    build_into(&folder, "--package sough-plugin", &[&library], args.universal)?;
    write(&folder.join(library), target_dir().join("bundled"), OS)
}

/// Makes an optimized build with Cargo's `words`, and puts these of its files into `folder`.
pub fn build_into(folder: &Path, words: &str, files: &[&str], universal: bool) -> Result<()> {
    let mut build = cargo(&format!("build --release --locked {words}"));
    build.env("MACOSX_DEPLOYMENT_TARGET", macos::OLDEST);
    if universal {
        build.args(MACOS_TARGETS.map(|target| format!("--target={target}")));
    }
    shell::run(&mut build)?;
    files.iter().try_for_each(|file| {
        let built = |target: &str| target_dir().join(target).join("release").join(file);
        if !universal {
            return shell::copy(&built(""), &folder.join(file));
        }
        let mut lipo = Command::new("lipo");
        shell::run(
            lipo.args(MACOS_TARGETS.map(built)).args(["-create", "-output"]).arg(folder.join(file)),
        )
    })
}

/// Bundles the debug build, which has the allocation guard, and returns the folder. That lies apart
/// from the one above, so that nobody installs a test build by mistake.
pub fn for_tests() -> Result<PathBuf> {
    hosts::build()?;
    write(&target_dir().join("debug").join(library_name()), target_dir().join("hosts/bundled"), OS)
}

pub fn library_name() -> String {
    format!("{DLL_PREFIX}sough_plugin{DLL_SUFFIX}")
}

/// Lays the bundles out in `folder` as the formats prescribe for the system `os`, with the VST3 presets.
pub fn write(library: &Path, folder: PathBuf, os: &str) -> Result<PathBuf> {
    let folder = shell::empty_folder(folder)?;
    vst_presets::write(&folder.join(PRESETS))?;
    let (vst3, clap) = (folder.join("Sough.vst3"), folder.join("Sough.clap"));
    let (machine, file) = match (os, ARCH) {
        ("macos", _) => {
            macos::bundle(library, &vst3, "BNDL", "")?;
            macos::bundle(library, &clap, "BNDL", "")?;
            return Ok(folder);
        }
        ("windows", "aarch64") => ("arm64-win".into(), "Sough.vst3"),
        ("windows", _) => (format!("{ARCH}-win"), "Sough.vst3"),
        _ => (format!("{ARCH}-linux"), "Sough.so"),
    };
    shell::copy(library, &shell::empty_folder(vst3.join("Contents").join(machine))?.join(file))?;
    shell::copy(library, &clap)?;
    Ok(folder)
}
