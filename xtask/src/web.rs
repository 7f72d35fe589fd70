//! `cargo xtask web`: builds the web player as a folder of static files.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cross::{CONDA_RUST, Toolchain};
use crate::shell::{self, target_dir};
use crate::{licenses, tools};

/// Three browsers, and a screen and a sound server for the two that Playwright cannot drive.
const DEBIAN_PACKAGES: &[&str] = &[
    "chromium",
    "firefox-esr",
    "webkit2gtk-driver",
    "gstreamer1.0-plugins-good",
    "pulseaudio",
    "pulseaudio-utils",
    "xvfb",
    "xauth",
];
const SOURCE: &str = "src/web";
const TARGET: &str = "wasm32-unknown-unknown";
/// It is downloaded only when someone asks for it.
const LEARNER: &str = "learn.wasm";
const SERVICE_WORKER: &str = "service-worker.js";

#[derive(clap::Args)]
pub struct Args {
    /// Then serve it to this computer, on this port
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8000")]
    serve: Option<u16>,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = build()?;
    println!("{}", folder.display());
    let Some(port) = args.serve else { return Ok(()) };
    let mut server = Command::new(tools::python(&[])?);
    server.args(["-m", "http.server", "--bind", "127.0.0.1", &port.to_string(), "--directory"]);
    shell::run(server.arg(folder))
}

/// Lints the TypeScript, and drives the player in Chromium, Firefox and WebKit.
pub fn test() -> Result<()> {
    tools::debian(DEBIAN_PACKAGES)?;
    let player = build()?;
    shell::run(&mut node_tool("@biomejs/biome/bin/biome", "ci --error-on-warnings"))?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let chromium =
        std::env::split_paths(&path).map(|it| it.join("chromium")).find(|it| it.exists());
    let chromium = std::env::var_os("SOUGH_CHROMIUM").or(chromium.map(PathBuf::into_os_string));
    let mut test = Command::new("node");
    test.current_dir(SOURCE).args(["--test", "--test-reporter=spec", "--test-concurrency=1"]);
    let files = shell::files(&Path::new(SOURCE).join("tests"))?.into_iter();
    test.args(
        files
            .filter(|it| it.to_string_lossy().ends_with(".test.js"))
            .map(|it| Path::new("tests").join(it)),
    );
    test.env("SOUGH_CHROMIUM", chromium.context("set SOUGH_CHROMIUM to the path of Chromium")?);
    shell::run(test.env("SOUGH_PLAYER", player).env("SOUGH_COMMAND", shell::debug_command()))
}

fn node_tool(script: &str, words: &str) -> Command {
    let mut command = Command::new("node");
    command.current_dir(SOURCE).arg(format!("node_modules/{script}")).args(words.split(' '));
    command
}

fn build() -> Result<PathBuf> {
    let (npm, source) = (if cfg!(windows) { "npm.cmd" } else { "npm" }, Path::new(SOURCE));
    if !shell::succeeds(Command::new(npm).arg("--version")) {
        tools::debian(&["npm"])?;
    }
    shell::run(Command::new(npm).current_dir(source).args(["ci", "--no-audit", "--no-fund"]))?;
    let folder = shell::empty_folder(target_dir().join("player"))?;
    shell::copy(&source.join("static"), &folder)?;
    for config in ["tsconfig.json", "tsconfig.service-worker.json"] {
        shell::run(node_tool("typescript/bin/tsc", &format!("-p {config} --outDir")).arg(&folder))?;
    }

    let words =
        format!("build --locked --profile web -p sough-web -p sough-web-learn --target {TARGET}");
    let mut cargo = Toolchain::with(&[TARGET], CONDA_RUST)?.cargo(&words)?;
    // In the manifest, this line would make `cargo install` warn of a package that it does not build.
    cargo.args(["--config", "profile.web.package.sough-web.opt-level=3"]);
    let built = target_dir().join("wasm");
    // Every browser since 2023 has these vectors.
    cargo.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", "-C target-feature=+simd128");
    shell::run(cargo.env("CARGO_TARGET_DIR", &built))?;
    for (module, name) in [("sough_web.wasm", "sough.wasm"), ("sough_web_learn.wasm", LEARNER)] {
        shell::copy(&built.join(TARGET).join("web").join(module), &folder.join(name))?;
    }
    fs::write(
        folder.join("THIRD-PARTY.txt"),
        licenses::notices(&["sough-web", "sough-web-learn"], Some(TARGET))?,
    )?;
    list_files_for_offline_use(&folder)?;
    Ok(folder)
}

/// Any change to a file changes the service worker's text, which is how a browser learns of an update.
fn list_files_for_offline_use(folder: &Path) -> Result<()> {
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name != SERVICE_WORKER);
    names.sort();
    let mut version = DefaultHasher::new();
    for name in &names {
        fs::read(folder.join(name))?.hash(&mut version);
    }
    names.retain(|name| name != LEARNER);
    let (files, version) = (serde_json::to_string(&names)?, version.finish());
    let code = fs::read_to_string(folder.join(SERVICE_WORKER))?;
    let list = format!("const FILES = {files};\nconst VERSION = \"{version:x}\";\n");
    Ok(fs::write(folder.join(SERVICE_WORKER), list + &code)?)
}
