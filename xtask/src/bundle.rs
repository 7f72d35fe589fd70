//! `cargo xtask bundle`: builds `Sough.vst3` and `Sough.clap`, which hold the same library.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::hosts;
use crate::shell::{self, cargo, target_dir};

const MACOS_TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];
/// The editor needs it. On older systems the plugins offer none.
const OLDEST_MACOS: &str = "14.0";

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
    write(&folder.join(library), target_dir().join("bundled"))
}

/// Makes an optimized build with Cargo's `words`, and puts these of its files into `folder`.
pub fn build_into(folder: &Path, words: &str, files: &[&str], universal: bool) -> Result<()> {
    let mut build = cargo(&format!("build --release --locked {words}"));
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
    write(&target_dir().join("debug").join(library_name()), target_dir().join("hosts/bundled"))
}

fn library_name() -> String {
    format!("{DLL_PREFIX}sough_plugin{DLL_SUFFIX}")
}

/// Lays the bundles out in `folder` as the formats prescribe for this system.
fn write(library: &Path, folder: PathBuf) -> Result<PathBuf> {
    let folder = shell::empty_folder(folder)?;
    let (vst3, clap) = (folder.join("Sough.vst3"), folder.join("Sough.clap"));
    let (machine, file) = match (OS, ARCH) {
        ("macos", _) => {
            write_for_macos(library, &vst3, "vst3")?;
            write_for_macos(library, &clap, "clap")?;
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

fn write_for_macos(library: &Path, bundle: &Path, format: &str) -> Result<()> {
    let contents = bundle.join("Contents");
    shell::copy(library, &shell::empty_folder(contents.join("MacOS"))?.join("Sough"))?;
    let entries = [
        ("CFBundleExecutable", "Sough"),
        ("CFBundleIdentifier", &format!("sough.{format}")),
        ("CFBundleName", "Sough"),
        ("CFBundlePackageType", "BNDL"),
        ("CFBundleShortVersionString", env!("CARGO_PKG_VERSION")),
        ("CFBundleVersion", env!("CARGO_PKG_VERSION")),
        ("LSMinimumSystemVersion", OLDEST_MACOS),
    ];
    let entries = entries.map(|(key, text)| format!("<key>{key}</key><string>{text}</string>\n"));
    let plist = format!("<plist version=\"1.0\"><dict>\n{}</dict></plist>\n", entries.concat());
    fs::write(contents.join("Info.plist"), format!("<?xml version=\"1.0\"?>\n{plist}"))?;
    fs::write(contents.join("PkgInfo"), "BNDL????")?;
    // Apple silicon loads only signed code, and a signature without an identity will do.
    shell::run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(bundle))
}
