//! `cargo xtask api`: checks that programs written against the released libraries still build.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{shell, tools};

const RELEASED_COMMIT: &str = "0e259f7f33dc0698deef2f745f764d8a25ef3939";
const RELEASED_LIBRARIES: [&str; 4] =
    ["sough-analysis", "sough-library", "sough-noise", "sough-synth"];

/// A shallow clone or an archive of the source lacks it.
pub fn has_released_commit() -> bool {
    shell::succeeds(Command::new("git").args(["cat-file", "-e", RELEASED_COMMIT]))
}

pub fn run() -> Result<()> {
    ensure!(
        has_released_commit(),
        "this needs a clone with the released commit; run `git fetch --unshallow`"
    );
    let mut check = Command::new(tools::cargo_program("cargo-semver-checks", "0.51.0")?);
    // A minor release may add and deprecate, but not break.
    check.args(["semver-checks", "--release-type", "minor", "--baseline-rev", RELEASED_COMMIT]);
    check.args(RELEASED_LIBRARIES.map(|library| format!("--package={library}")));
    shell::run(&mut check).context("the libraries' API must stay as it was released")
}
