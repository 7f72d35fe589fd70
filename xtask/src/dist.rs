//! `cargo xtask dist`: one archive with everything that a user needs, and on Windows and macOS an installer.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::bundle::{self, build_into};
use crate::shell::{self, VERSION, target_dir};
use crate::{installers, licenses, tools};

/// Each program's package and name.
const PROGRAMS: [(&str, &str); 2] = [("sough", "sough"), ("sough-app", "sough-app")];
const C_PACKAGE: &str = "sough-capi";
/// Each shell, and the name under which it looks for a completion script.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "sough.bash"),
    ("fish", "sough.fish"),
    ("powershell", "_sough.ps1"),
    ("zsh", "_sough"),
];

pub fn run(args: &bundle::Args) -> Result<()> {
    let machine = if args.universal { "universal" } else { ARCH };
    let name = format!("sough-{VERSION}-{OS}-{machine}");
    let dist = target_dir().join("dist");
    let staging = shell::empty_folder(dist.join(&name))?;

    tools::debian(tools::APP_PACKAGES)?;
    shell::copy(&bundle::run(args)?, &staging)?;
    for (package, program) in PROGRAMS {
        let (words, file) =
            (format!("-p {package} --bin {program}"), format!("{program}{EXE_SUFFIX}"));
        build_into(&staging, &words, &[&file], args.universal)?;
    }
    add_c_library(&shell::empty_folder(staging.join("c"))?, args.universal)?;
    if cfg!(windows) {
        let app = fs::read(staging.join("sough-app.exe"))?;
        let twin = for_console(app).context("sough-app.exe is no Windows window program")?;
        fs::write(staging.join("sough-app.com"), twin)?;
    }
    let print = |words: &[&str]| shell::read(Command::new(staging.join("sough")).args(words));
    fs::write(staging.join("sough.1"), print(&["man"])?)?;
    let completions = shell::empty_folder(staging.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        fs::write(completions.join(file), print(&["completions", shell])?)?;
    }
    for text in ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "presets"] {
        shell::copy(Path::new(text), &staging.join(text))?;
    }
    let packages =
        [&PROGRAMS.map(|(package, _)| package)[..], &[C_PACKAGE, "sough-plugin"]].concat();
    let notices = licenses::notices(&packages, None)?;
    fs::write(staging.join("THIRD-PARTY.txt"), notices)?;

    match OS {
        "windows" => {
            installers::for_windows(&staging, &dist.join(format!("{name}-setup.exe")), &[])?
        }
        "macos" => installers::for_macos(&staging, &dist.join(format!("{name}.pkg")))?,
        _ => {}
    }
    let archive = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
    // Windows has a tar too, which writes zip files. That of Git's shell does not.
    let tar = std::env::var_os("SYSTEMROOT")
        .map_or("tar".into(), |root| Path::new(&root).join("System32/tar.exe"));
    shell::run(Command::new(tar).args(["-acf", &archive, &name]).current_dir(&dist))?;
    println!("{}", dist.join(archive).display());
    Ok(())
}

/// Prints the notes of the release with this tag.
pub fn print_notes(tag: &str) -> Result<()> {
    ensure!(tag == format!("v{VERSION}"), "the tag is {tag}, but Cargo.toml has version {VERSION}");
    let changelog = fs::read_to_string("CHANGELOG.md")?;
    let own = changelog
        .split("\n## ")
        .find_map(|section| section.strip_prefix(VERSION)?.strip_prefix(['\r', '\n']));
    println!(
        "{}",
        own.with_context(|| format!("CHANGELOG.md has no section for {VERSION}"))?.trim()
    );
    Ok(())
}

/// Marks a Windows window program as a console program. A terminal waits only for those, and prefers
/// `NAME.com` to `NAME.exe`.
fn for_console(mut program: Vec<u8>) -> Option<Vec<u8>> {
    // In the PE format, the header's offset stands at byte 60, and the subsystem 92 bytes into it.
    const WINDOWS_GUI: u8 = 2;
    const WINDOWS_CONSOLE: u8 = 3;
    let header = u32::from_le_bytes(*program.get(60..)?.first_chunk()?) as usize;
    let subsystem = program.get_mut(header + 92).filter(|byte| **byte == WINDOWS_GUI)?;
    *subsystem = WINDOWS_CONSOLE;
    Some(program)
}

/// The libraries, with their header and an example.
fn add_c_library(folder: &Path, universal: bool) -> Result<()> {
    let files: &[&str] = match OS {
        "windows" => &["sough_capi.dll", "sough_capi.dll.lib", "sough_capi.lib"],
        "macos" => &["libsough_capi.dylib", "libsough_capi.a"],
        _ => &["libsough_capi.so", "libsough_capi.a"],
    };
    build_into(folder, &format!("--package {C_PACKAGE}"), files, universal)?;
    shell::copy(Path::new("src/capi/include"), folder)?;
    shell::copy(Path::new("src/capi/examples"), folder)
}
