//! The outside programs that the plugins and the app are tried in.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{self, cargo};
use crate::tools;

/// A DAW, a sound server, and a screen with OpenGL, a window manager, a mouse and keyboard layouts.
pub const DEBIAN_PACKAGES: &[&str] = &[
    "ardour",
    "jackd2",
    "libgl1",
    "libgl1-mesa-dri",
    "libx11-xcb1",
    "libxcursor1",
    "libxkbcommon-x11-0",
    "openbox",
    "x11-xkb-utils",
    "xdotool",
    "xvfb",
];

/// Makes the debug build of the plugins and the app.
pub fn build() -> Result<()> {
    // With `--tests` the dependencies get the same features as in `cargo test`, and build once.
    shell::run(&mut cargo("build --workspace --locked --lib --bins --tests"))
}

/// Loads the VST3 bundle from the folder `bundles` in pedalboard.
pub fn test_vst3(bundles: &Path) -> Result<()> {
    let mut python = Command::new(tools::python(&["pedalboard==0.9.26"])?);
    python.env("SOUGH_COMMAND", shell::debug_command());
    shell::run(
        python.env("SOUGH_BUNDLES", bundles).arg("src/plugin/tests/hosts/pedalboard_host.py"),
    )
}

/// Runs `clap-validator` on the CLAP bundle. It is not on crates.io, so it may be missing.
pub fn validate_clap(bundles: &Path) -> Result<()> {
    if !shell::succeeds(Command::new("clap-validator").arg("--version")) {
        eprintln!("note: clap-validator is not on the PATH, so its checks are skipped");
        return Ok(());
    }
    let mut validator = Command::new("clap-validator");
    validator.args(["validate", "--only-failed"]).arg(bundles.join("Sough.clap"));
    shell::run(&mut validator)
}
