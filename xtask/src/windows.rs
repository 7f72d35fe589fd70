//! `cargo xtask windows`: on Linux, builds for Windows and tests that under Wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{self, cargo, target_dir};
use crate::wine::{self, Wine};
use crate::{bundle, installers, tools};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// The command's tests that Wine cannot judge.
const NOT_UNDER_WINE: [&str; 6] = [
    // They start no program.
    "library::",
    // They need Unix's signals, limits, file names or ALSA.
    "failures::unix::",
    "keep_a_files_name_as_text",
    "scenes::play::",
    // They give it a file of Unix as standard input, or close a pipe of Unix early.
    "an_output_that_is_also_read",
    "a_file_past_4_gib",
];

pub fn run() -> Result<()> {
    tools::debian(
        &[wine::DEBIAN_PACKAGES, tools::APP_PACKAGES, &["ffmpeg", "sox", "nsis"]].concat(),
    )?;
    let (folder, built) = (target_dir().join("windows"), target_dir().join(TARGET).join("debug"));
    let host = build()?;
    let staging =
        bundle::write(&built.join("sough_plugin.dll"), folder.join("staging"), "windows")?;
    for program in ["sough.exe", "sough-app.exe"] {
        shell::copy(&built.join(program), &staging.join(program))?;
    }
    let wine = Wine::start(folder.join("wine"))?;
    shell::run(wine.command(&host).arg("--include-ignored").env("SOUGH_BUNDLES", &staging))?;
    test_app(&wine, &staging)?;
    test_installer(&wine, &staging, &host)?;
    // These tests run here, since they use SoX and ffmpeg.
    let mut tests = cargo("test --workspace --locked --test command --");
    tests.args(NOT_UNDER_WINE.iter().flat_map(|name| ["--skip", name]));
    shell::run(wine.enter(&mut tests).env("SOUGH_UNDER_WINE", staging.join("sough.exe")))
}

/// Builds the programs, the plugins and their tests, and returns the program with those tests.
fn build() -> Result<PathBuf> {
    let mut build = cargo(&format!(
        "build --locked --target {TARGET} --message-format json-render-diagnostics"
    ));
    build.args("-p sough -p sough-app -p sough-plugin --lib --bins --test hosts".split(' '));
    if !shell::succeeds(Command::new("rustup").args(["target", "add", TARGET])) {
        with_own_std(&mut build)?;
    }
    let messages = shell::read(&mut build)?;
    let mut artifacts =
        messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let tests =
        artifacts.find(|it| it["target"]["name"] == "hosts").context("Cargo built no tests")?;
    Ok(shell::text(&tests, "executable").into())
}

/// Where rustup cannot add the target, its standard library is built from conda-forge's copy of the source.
fn with_own_std(build: &mut Command) -> Result<()> {
    let version = shell::read(Command::new("rustc").arg("--version"))?;
    let version = version.split(' ').nth(1).context("rustc gave no version")?;
    let folder = tools::conda("rust-src", &[format!("rust-src={version}")])?;
    let source = folder.join("lib/rustlib/src/rust/library");
    for object in ["rsbegin", "rsend"] {
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--emit=obj", "--target", TARGET])
            .arg(source.join(format!("rtstartup/{object}.rs")));
        shell::run(
            rustc.arg("-o").arg(folder.join(format!("{object}.o"))).env("RUSTC_BOOTSTRAP", "1"),
        )?;
    }
    build.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
    build.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS", format!("-L {}", folder.display()));
    Ok(())
}

/// The app plays white noise with its window open, and the sound card gets that at its level.
fn test_app(wine: &Wine, staging: &Path) -> Result<()> {
    shell::read_shown(wine.command(staging.join("sough-app.exe")).args(["white", "-d", "8s"]))?;
    let bytes = fs::read(wine.recording()).context("the app played nothing")?;
    let samples = Vec::from_iter(
        bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).filter(|&it| it != 0.0),
    );
    // The fades take the first eighth and the last quarter.
    let steady = &samples[samples.len() / 4..samples.len() / 2];
    let db = 10.0
        * (steady.iter().map(|&it| f64::from(it * it)).sum::<f64>() / steady.len() as f64).log10();
    ensure!(
        samples.len() > 7 * 2 * 44_100 && (db + 20.0).abs() < 0.2,
        "the app played {} samples at {db:.2} dBFS",
        samples.len()
    );
    Ok(())
}

/// Installs, has the `host` play stored projects in the installed plugins, and uninstalls.
fn test_installer(wine: &Wine, staging: &Path, host: &Path) -> Result<()> {
    let installer = staging.with_file_name("sough-installer.exe");
    // This Wine runs only 64-bit programs, and compressing a debug build would take minutes.
    installers::for_windows(staging, &installer, &["-XTarget amd64-unicode", "-XSetCompress off"])?;
    shell::run(wine.command(&installer).arg("/S"))?;
    let [vst3, clap, program, presets] = [
        "Program Files/Common Files/VST3",
        "Program Files/Common Files/CLAP",
        "Program Files/Sough",
        "ProgramData/VST3 Presets",
    ]
    .map(|it| wine.drive(it));
    ensure!(
        shell::files(&presets)? == shell::files(&staging.join(bundle::PRESETS))?,
        "not all presets were installed"
    );
    for (folder, test) in [(&vst3, "frozen::in_vst3"), (&clap, "frozen::the_")] {
        let report = shell::read_shown(wine.command(host).arg(test).env("SOUGH_BUNDLES", folder))?;
        ensure!(!report.contains("ok. 0 passed"), "no test's name begins with `{test}` any more");
    }
    let listing = shell::read(wine.command(program.join("sough.exe")).args(["presets", "--json"]))?;
    ensure!(listing.contains("downpour"), "the installed command lists no presets");
    let user = wine
        .drive("users")
        .read_dir()?
        .flatten()
        .map(|it| it.path().join("AppData/Roaming"))
        .find(|it| it.is_dir());
    let own = shell::empty_folder(user.context("Wine has no user")?.join("Sough/presets"))?;
    let kept = [own.join("mine.toml"), presets.join("Sough/Sough/Mine.vstpreset")];
    kept.iter().try_for_each(|file| fs::write(file, ""))?;
    // It leaves the work to a copy of itself, which removes the folder last.
    shell::read(wine.command(program.join("uninstall.exe")).arg("/S"))?;
    for _ in (0..60).take_while(|_| program.exists()) {
        std::thread::sleep(std::time::Duration::from_millis(500));
    }
    let left = [shell::files(&vst3)?, shell::files(&clap)?, shell::files(&presets)?].concat();
    ensure!(!program.exists() && left.len() == 1, "uninstalling left {left:?}");
    ensure!(kept.iter().all(|file| file.exists()), "uninstalling removed a user's preset");
    Ok(())
}
