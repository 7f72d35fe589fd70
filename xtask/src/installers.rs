//! Turns the folder that an archive holds into an installer for Windows or for macOS.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::bundle::PRESETS;
use crate::macos;
use crate::shell::{self, VERSION};

pub fn for_macos(staging: &Path, package: &Path) -> Result<()> {
    let app = staging.join("Sough.app");
    macos::bundle(
        &staging.join("sough-app"),
        &app,
        "APPL",
        "<key>NSHighResolutionCapable</key><true/>\n",
    )?;
    for program in ["sough", "sough-app"] {
        macos::sign(&staging.join(program))?;
    }
    let places = [
        ("Sough.vst3", "Library/Audio/Plug-Ins/VST3/Sough.vst3"),
        ("Sough.clap", "Library/Audio/Plug-Ins/CLAP/Sough.clap"),
        (&format!("{PRESETS}/Sough"), "Library/Audio/Presets/Sough"),
        ("Sough.app", "Applications/Sough.app"),
        ("sough", "usr/local/bin/sough"),
        ("sough.1", "usr/local/share/man/man1/sough.1"),
        ("THIRD-PARTY.txt", "usr/local/share/doc/sough/THIRD-PARTY.txt"),
    ]
    .map(|(item, place)| (staging.join(item), place));
    macos::package(
        "sough",
        &places.each_ref().map(|(item, place)| (item.as_path(), *place)),
        package,
    )
}

/// `options` go to NSIS. All is signed if `SOUGH_WINDOWS_CERTIFICATE` has the thumbprint of an installed certificate.
pub fn for_windows(staging: &Path, installer: &Path, options: &[&str]) -> Result<()> {
    let files = shell::files(staging)?;
    let is_code = |file: &&PathBuf| {
        file.extension()
            .is_some_and(|end| ["exe", "com", "vst3", "clap"].iter().any(|it| end == *it))
    };
    files.iter().filter(is_code).try_for_each(|file| sign(&staging.join(file)))?;
    let removals = installer.with_extension("nsh");
    fs::write(&removals, String::from_iter(files.iter().map(|file| removal(file))))?;
    let mut nsis = Command::new("makensis");
    nsis.args(["-V2", "-WX", &format!("-DVERSION={VERSION}")]).args(options);
    for (name, path) in [("SOURCE", staging), ("REMOVALS", &removals), ("INSTALLER", installer)] {
        nsis.arg(format!("-D{name}={}", path.display()));
    }
    shell::run(nsis.arg(shell::root().join("xtask").join("installer.nsi")))?;
    fs::remove_file(removals)?;
    sign(installer)
}

/// The lines that remove one installed file, and its folders once they are empty. So whatever else users keep there stays.
fn removal(file: &Path) -> String {
    let parts = Vec::from_iter(file.iter().map(|part| part.to_string_lossy()));
    let (root, parts) = match &*parts[0] {
        "Sough.vst3" => (r"$COMMONFILES64\VST3", &parts[..]),
        "Sough.clap" => (r"$COMMONFILES64\CLAP", &parts[..]),
        PRESETS => (r"$APPDATA\VST3 Presets", &parts[1..]),
        _ => ("$INSTDIR", &parts[..]),
    };
    let line = |depth: usize| {
        format!(
            "{} \"{root}\\{}\"\n",
            if depth == parts.len() { "Delete" } else { "RMDir" },
            parts[..depth].join("\\")
        )
    };
    (1..=parts.len()).rev().map(line).collect()
}

fn sign(file: &Path) -> Result<()> {
    let Ok(thumbprint) = env::var("SOUGH_WINDOWS_CERTIFICATE") else { return Ok(()) };
    let words = [
        "sign",
        "/sha1",
        &thumbprint,
        "/fd",
        "SHA256",
        "/td",
        "SHA256",
        "/tr",
        "http://timestamp.digicert.com",
    ];
    shell::run(Command::new("signtool").args(words).arg(file))
}
