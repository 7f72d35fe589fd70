//! Installs what the tasks need beyond Rust: Debian packages, and under `target/` packages from
//! PyPI and conda-forge.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{run, succeeds, target_dir};

/// What the app needs to build.
pub const APP_PACKAGES: &[&str] = &["pkg-config", "libasound2-dev", "libjack-jackd2-dev"];

/// Installs those of the Debian `packages` that are missing. On other systems it names them and
/// goes on, since their equivalents may well be there.
pub fn debian(packages: &[&str]) -> Result<()> {
    if !succeeds(Command::new("dpkg-query").arg("--version")) {
        eprintln!("note: this needs your system's equivalents of: {}", packages.join(", "));
        return Ok(());
    }
    let missing: Vec<&str> = packages.iter().copied().filter(|name| !installed(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    // A stale index may still serve, so only the installation has to succeed.
    if let Err(error) = run(apt_get().arg("update")) {
        eprintln!("note: {error}");
    }
    run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(&missing))
        .with_context(|| format!("as root, run `apt-get install {}`", missing.join(" ")))
}

fn installed(package: &str) -> bool {
    let query = Command::new("dpkg-query").args(["-Wf", "${db:Status-Status}\n", package]).output();
    query.is_ok_and(|output| {
        String::from_utf8_lossy(&output.stdout).lines().any(|status| status == "installed")
    })
}

fn apt_get() -> Command {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    command.args(["-o", "DPkg::Lock::Timeout=300"]);
    command
}

/// Returns the interpreter of a Python environment in `folder`, which is made unless it is there.
pub fn venv(folder: &Path) -> Result<PathBuf> {
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !succeeds(Command::new(&python).args(["-c", "import pip"])) {
        let system = if cfg!(windows) { "python" } else { "python3" };
        if !succeeds(Command::new(system).args(["-c", "import ensurepip"])) {
            debian(&["python3-venv"])?;
        }
        run(Command::new(system).args(["-m", "venv", "--clear"]).arg(folder))
            .context("this needs Python 3 with its venv module")?;
    }
    Ok(python)
}

/// A call of this interpreter's pip, to which the packages are still to be added.
pub fn pip_install(python: &Path) -> Command {
    let mut pip = Command::new(python);
    pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
    pip
}

/// Returns a Python interpreter that has `requirements`, each written as pip takes it.
pub fn python(requirements: &[&str]) -> Result<PathBuf> {
    let venv = target_dir().join("venv");
    let (python, record) = (self::venv(&venv)?, venv.join("installed.txt"));
    let installed = fs::read_to_string(&record).unwrap_or_default();
    if !requirements.iter().all(|wanted| installed.lines().any(|line| line == *wanted)) {
        run(pip_install(&python).args(requirements))?;
        fs::write(&record, installed + &requirements.join("\n") + "\n")?;
    }
    Ok(python)
}

/// Returns the folder of an environment that has `packages` from conda-forge. What they depend on
/// is left to the system.
pub fn conda(name: &str, packages: &[String]) -> Result<PathBuf> {
    let folder = target_dir().join("tools").join(name);
    let (record, wanted) = (folder.join("installed.txt"), packages.join("\n"));
    if fs::read_to_string(&record).ok().as_ref() != Some(&wanted) {
        // It may be left from an installation that was cut short.
        let _ = fs::remove_dir_all(&folder);
        let options = "create --yes --quiet --no-deps --override-channels --channel conda-forge";
        let mut create = Command::new("micromamba");
        run(create.args(options.split(' ')).arg("--prefix").arg(&folder).args(packages))?;
        fs::write(record, wanted)?;
    }
    Ok(folder)
}
