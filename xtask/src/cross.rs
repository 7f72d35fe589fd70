//! `cargo xtask cross`: checks the code for systems and processors other than this one.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, target_dir};
use crate::tools;

const WINDOWS: &str = "x86_64-pc-windows-msvc";
const MACOS: &str = "aarch64-apple-darwin";
const ARM_LINUX: &str = "aarch64-unknown-linux-gnu";
/// conda-forge has each target's standard library for only some releases of Rust.
pub const CONDA_RUST: &str = "1.96.0";
/// So `noise`, `synth` and what they use must build with this older release too.
const CONDA_RUST_FOR_ARM: &str = "1.94.0";
const DEBIAN_PACKAGES: &[&str] = &["qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"];

/// The tests that hold the frozen sound of the noise and of the engine. Of those that are skipped, the first
/// starts programs of its own, which would not run under QEMU. The others would take it a quarter of an hour,
/// and the release workflow runs them on Apple silicon.
const FINGERPRINTS: &str = "--package sough-noise --test core --package sough-synth --test sound \
    --no-fail-fast -- frozen:: --skip every_instruction_set --skip later_on --skip every_factory_scene";

pub fn run() -> Result<()> {
    tools::debian(&[DEBIAN_PACKAGES, tools::APP_PACKAGES].concat())?;
    let toolchain = Toolchain::with(&[WINDOWS, MACOS], CONDA_RUST)?;
    for target in [WINDOWS, MACOS] {
        // The Ogg encoder is left out, since it would need a C compiler for the target. The Python
        // module has no code of its own for any system.
        let words = format!(
            "clippy --keep-going --workspace --exclude sough-python --locked --no-default-features \
            --target {target} -- -D warnings"
        );
        shell::run(&mut toolchain.cargo(&words)?)?;
    }
    check_neon()
}

fn check_neon() -> Result<()> {
    let toolchain = Toolchain::with(&[ARM_LINUX], CONDA_RUST_FOR_ARM)?;
    let words = format!("test --locked --ignore-rust-version --target {ARM_LINUX} {FINGERPRINTS}");
    let (mut test, key) = (toolchain.cargo(&words)?, ARM_LINUX.to_uppercase().replace('-', "_"));
    test.env(format!("CARGO_TARGET_{key}_LINKER"), "aarch64-linux-gnu-gcc")
        .env(format!("CARGO_TARGET_{key}_RUNNER"), "qemu-aarch64 -L /usr/aarch64-linux-gnu")
        .env_remove("SOUGH_SIMD");
    let report = shell::read_shown(&mut test)?;
    ensure!(!report.contains("ok. 0 passed"), "no test's name begins with `frozen::` any more");
    Ok(())
}

/// A Rust that has the standard library of other targets.
pub enum Toolchain {
    /// The one that built this program.
    Own,
    /// One from conda-forge, in this folder.
    Conda(PathBuf),
}

impl Toolchain {
    pub fn with(targets: &[&str], conda_version: &str) -> Result<Self> {
        let sysroot = shell::read(Command::new("rustc").args(["--print", "sysroot"]))?;
        let libraries = PathBuf::from(sysroot.trim()).join("lib/rustlib");
        if targets.iter().all(|target| libraries.join(target).exists()) {
            return Ok(Self::Own);
        }
        if !shell::succeeds(Command::new("micromamba").arg("--version")) {
            shell::run(Command::new("rustup").args(["target", "add"]).args(targets))
                .context("this needs rustup or micromamba, to install other targets")?;
            return Ok(Self::Own);
        }
        let name = format!("rust-{conda_version}-{}", targets.join("-"));
        let mut packages = vec![format!("rust={conda_version}")];
        // Build scripts run here, so they need this system's library.
        let host = shell::read(Command::new("rustc").args(["--print", "host-tuple"]))?;
        let targets = targets.iter().copied().chain([host.trim()]);
        packages.extend(targets.map(|target| format!("rust-std-{target}={conda_version}")));
        tools::conda(&name, &packages).map(Self::Conda)
    }

    /// A call of its Cargo with `words`, split at spaces.
    pub fn cargo(&self, words: &str) -> Result<Command> {
        let Self::Conda(folder) = self else { return Ok(cargo(words)) };
        let bin = folder.join("bin");
        // Cargo looks in its own home for `cargo-clippy` first, unless the PATH places that home.
        let home = env::var_os("CARGO_HOME").map(|home| PathBuf::from(home).join("bin"));
        let path = env::var_os("PATH").unwrap_or_default();
        let path = [bin.clone()].into_iter().chain(env::split_paths(&path)).chain(home);
        let mut command = Command::new(bin.join("cargo"));
        command.args(words.split_whitespace()).env("PATH", env::join_paths(path)?);
        // Another compiler would make Cargo build the usual folder's contents anew each time.
        let name = folder.file_name().unwrap_or_default();
        command.env("CARGO_TARGET_DIR", target_dir().join("cross").join(name));
        command.env("RUSTC", bin.join("rustc")).env_remove("LD_LIBRARY_PATH");
        Ok(command)
    }
}
