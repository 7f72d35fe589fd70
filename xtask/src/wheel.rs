//! `cargo xtask wheel`: the Python package, with the command inside it.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, target_dir};
use crate::{bundle, licenses, macos, tools};

const SOURCE: &str = "src/python";
const MATURIN: &str = "maturin==1.9.6";
/// What the package's tests need beside it.
const TEST_TOOLS: [&str; 3] = ["pytest==8.4.2", "mypy==1.18.2", "soundfile==0.13.1"];

/// Builds the optimized wheel into `target/dist`, and returns its path.
pub fn run(args: &bundle::Args) -> Result<PathBuf> {
    let command = format!("sough{EXE_SUFFIX}");
    bundle::build_into(&scripts()?, "-p sough --bin sough", &[&command], args.universal)?;
    let universal = args.universal.then_some("--target=universal2-apple-darwin");
    let wheel = pack(&Vec::from_iter(["--release", "--strip"].into_iter().chain(universal)))?;
    let kept = target_dir().join("dist").join(wheel.file_name().unwrap_or_default());
    fs::create_dir_all(target_dir().join("dist"))?;
    shell::copy(&wheel, &kept)?;
    println!("{}", kept.display());
    Ok(kept)
}

/// Installs a debug build in a fresh environment outside the checkout, and tests it there.
pub fn test() -> Result<()> {
    shell::copy(&shell::debug_command(), &scripts()?.join(format!("sough{EXE_SUFFIX}")))?;
    let (folder, source) = (tempfile::tempdir()?, shell::root().join(SOURCE));
    let python = install(&pack(&[])?, folder.path(), &TEST_TOOLS)?;
    let module = |words: &str| {
        let mut command = Command::new(&python);
        command.current_dir(folder.path()).args(["-B", "-m"]).args(words.split(' '));
        command
    };
    shell::run(&mut module("mypy --strict --package sough"))?;
    shell::run(&mut module("mypy.stubtest sough._core"))?;
    let mut tests = module("pytest --quiet --import-mode=importlib -p no:cacheprovider");
    shell::run(tests.arg(source.join("tests")))
}

/// Times the optimized wheel beside the command in it.
pub fn bench() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let python = install(&run(&bundle::Args::default())?, folder.path(), &[])?;
    shell::run(Command::new(python).arg(Path::new(SOURCE).join("benches/add_noise.py")))
}

/// The folder, emptied, whose programs maturin has pip put on the path.
fn scripts() -> Result<PathBuf> {
    let data = shell::empty_folder(Path::new(SOURCE).join("sough._core.data"))?;
    let texts = shell::empty_folder(data.join("data/share/doc/sough"))?;
    fs::write(texts.join("THIRD-PARTY.txt"), licenses::notices(&["sough", "sough-python"], None)?)?;
    for license in ["LICENSE-APACHE", "LICENSE-MIT"] {
        shell::copy(Path::new(license), &texts.join(license))?;
    }
    shell::empty_folder(data.join("scripts"))
}

fn pack(options: &[&str]) -> Result<PathBuf> {
    let (python, folder) =
        (tools::python(&[MATURIN])?, shell::empty_folder(target_dir().join("wheel"))?);
    let mut maturin = Command::new(python);
    maturin.current_dir(SOURCE).args(["-m", "maturin", "build", "--locked"]).args(options);
    maturin.env("CARGO_TARGET_DIR", target_dir()).env("MACOSX_DEPLOYMENT_TARGET", macos::OLDEST);
    shell::run(maturin.arg("--out").arg(&folder))?;
    Ok(folder.join(shell::files(&folder)?.first().context("maturin made no wheel")?))
}

/// Makes an environment in `folder`, and returns its interpreter.
fn install(wheel: &Path, folder: &Path, others: &[&str]) -> Result<PathBuf> {
    let python = tools::venv(folder)?;
    shell::run(tools::pip_install(&python).arg("--no-compile").arg(wheel).args(others))?;
    Ok(python)
}
