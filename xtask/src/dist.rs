//! `cargo xtask dist`: one archive with everything that a user needs.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::bundle::{self, MACOS_TARGETS};
use crate::shell::{self, cargo, target_dir};
use crate::{licenses, tools};

/// Each program's package and name.
const PROGRAMS: [(&str, &str); 2] = [("sough", "sough"), ("sough-plugin", "sough-app")];
/// Each shell, and the name under which it looks for a completion script.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "sough.bash"),
    ("fish", "sough.fish"),
    ("powershell", "_sough.ps1"),
    ("zsh", "_sough"),
];

pub fn run(args: &bundle::Args) -> Result<()> {
    let machine = if args.universal { "universal" } else { ARCH };
    let name = format!("sough-{}-{OS}-{machine}", env!("CARGO_PKG_VERSION"));
    let dist = shell::empty_folder(target_dir().join("dist"))?;
    let stage = shell::empty_folder(dist.join(&name))?;

    tools::debian(tools::APP_PACKAGES)?;
    let bundles = bundle::run(args)?;
    for plugin in ["Sough.vst3", "Sough.clap"] {
        shell::copy(&bundles.join(plugin), &stage.join(plugin))?;
    }
    for (package, program) in PROGRAMS {
        add_program(&stage, package, program, args.universal)?;
    }
    let print = |words: &[&str]| shell::read(Command::new(stage.join("sough")).args(words));
    fs::write(stage.join("sough.1"), print(&["man"])?)?;
    let completions = shell::empty_folder(stage.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        fs::write(completions.join(file), print(&["completions", shell])?)?;
    }
    for text in ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "presets"] {
        shell::copy(Path::new(text), &stage.join(text))?;
    }
    let notices = licenses::notices(&PROGRAMS.map(|(package, _)| package))?;
    fs::write(stage.join("THIRD-PARTY.txt"), notices)?;

    let archive = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
    // Windows has a tar too, and there it writes zip files.
    shell::run(Command::new("tar").args(["-acf", &archive, &name]).current_dir(&dist))?;
    println!("{}", dist.join(archive).display());
    Ok(())
}

fn add_program(stage: &Path, package: &str, program: &str, universal: bool) -> Result<()> {
    let mut build = cargo(&format!("build --release --locked --package {package} --bin {program}"));
    let file = format!("{program}{EXE_SUFFIX}");
    if !universal {
        shell::run(&mut build)?;
        return shell::copy(&target_dir().join("release").join(&file), &stage.join(&file));
    }
    shell::run(build.args(MACOS_TARGETS.map(|target| format!("--target={target}"))))?;
    let halves = MACOS_TARGETS.map(|target| target_dir().join(target).join("release").join(&file));
    shell::run(
        Command::new("lipo").args(halves).args(["-create", "-output"]).arg(stage.join(&file)),
    )
}
