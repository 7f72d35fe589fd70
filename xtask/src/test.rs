//! `cargo xtask test`: the checks, the quickest first.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{self, cargo};
use crate::{bundle, cross, hosts, tools, web, wheel};

/// The programs that the tests compare the command with.
const DEBIAN_PACKAGES: &[&str] = &["ffmpeg", "sox"];

#[derive(clap::Args)]
pub struct Args {
    /// Then install and run the outside judges: DAWs, sound servers, Python, browsers and other targets
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args) -> Result<()> {
    tools::debian(&[DEBIAN_PACKAGES, tools::APP_PACKAGES].concat())?;
    shell::run(&mut cargo("fmt --all --check"))?;
    check_format_of_sources()?;
    shell::run(&mut cargo("clippy --workspace --all-targets --locked -- -D warnings"))?;
    let bundles = bundle::for_tests()?;
    let mut tests = cargo("test --workspace --locked --no-fail-fast");
    tests.env("SOUGH_BUNDLES", &bundles);
    if !args.all {
        return shell::run(&mut tests);
    }
    tools::debian(hosts::DEBIAN_PACKAGES)?;
    tests.args(["--", "--include-ignored"]);
    shell::run(&mut tests)?;
    lint_python()?;
    hosts::validate_clap(&bundles)?;
    hosts::test_vst3(&bundles)?;
    test_shaders()?;
    wheel::test()?;
    web::test()?;
    cross::run()
}

/// Runs the shaders on Mesa's software renderers.
fn test_shaders() -> Result<()> {
    if !cfg!(target_os = "linux") {
        eprintln!("note: the shaders are run only on Linux, so their tests are skipped");
        return Ok(());
    }
    tools::debian(&["glslang-tools", "libegl1", "libvulkan1", "mesa-vulkan-drivers"])?;
    let mut python = Command::new(tools::python(&["moderngl==5.13.0", "wgpu==0.33.0", "numpy"])?);
    shell::run(python.env("SOUGH_COMMAND", shell::debug_command()).arg("tests/shaders.py"))
}

fn lint_python() -> Result<()> {
    let python = tools::python(&["ruff==0.14.0"])?;
    for check in [&["check"][..], &["format", "--check"]] {
        let mut ruff = Command::new(&python);
        shell::run(ruff.args(["-m", "ruff"]).args(check).args(["--no-cache", "src", "tests"]))?;
    }
    Ok(())
}

/// A macro declares the synth's sources, and `cargo fmt` does not look into macros.
fn check_format_of_sources() -> Result<()> {
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--edition", "2024", "--check"]);
    for entry in Path::new("src/synth/src/source").read_dir()? {
        rustfmt.args(Some(entry?.path()).filter(|path| path.is_file()));
    }
    shell::run(&mut rustfmt)
}
