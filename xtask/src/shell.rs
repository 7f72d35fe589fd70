//! Running other programs and moving files. Every task starts in the workspace's root.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The version of everything that is built.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The workspace's root.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// The folder that Cargo builds into.
pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The `sough` command that the tests build.
pub fn debug_command() -> PathBuf {
    target_dir().join(format!("debug/sough{}", env::consts::EXE_SUFFIX))
}

/// A call of Cargo with `words`, split at spaces. Add paths with `arg`.
pub fn cargo(words: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(words.split_whitespace());
    command
}

/// A call of the `sough` command, built on demand, with `words` split at spaces.
pub fn sough(words: &str) -> Command {
    cargo(&format!("run --quiet --package sough -- {words}"))
}

/// Shows `command`, runs it, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let line = describe(command);
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// Runs `command` and returns what it printed.
pub fn read(command: &mut Command) -> Result<String> {
    capture(command, |_| {})
}

/// Like [`run`], and also returns what it printed.
pub fn read_shown(command: &mut Command) -> Result<String> {
    eprintln!("$ {}", describe(command));
    capture(command, |printed| print!("{printed}"))
}

/// `show` gets what was printed even if the command fails.
fn capture(command: &mut Command, show: impl FnOnce(&str)) -> Result<String> {
    let line = describe(command);
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start `{line}`"))?;
    show(&String::from_utf8_lossy(&output.stdout));
    ensure!(output.status.success(), "`{line}` failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Whether `command` starts and succeeds. Its output is dropped.
pub fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words = std::iter::once(program).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// The packages that `cargo metadata` describes when given `options`.
pub fn packages(options: &str) -> Result<Vec<Value>> {
    let metadata = read(&mut cargo(&format!("metadata --locked --format-version 1 {options}")))?;
    Ok(serde_json::from_value(serde_json::from_str::<Value>(&metadata)?["packages"].take())?)
}

/// A text field of a JSON object, or nothing.
pub fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

/// Creates `folder`, or empties it.
pub fn empty_folder(folder: PathBuf) -> Result<PathBuf> {
    let cleared = if folder.exists() { fs::remove_dir_all(&folder) } else { Ok(()) };
    let created = cleared.and_then(|()| fs::create_dir_all(&folder));
    created.with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// The files in `folder` and below it, each as a path from there.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let name = PathBuf::from(entry?.file_name());
        match folder.join(&name) {
            inner if inner.is_dir() => found.extend(files(&inner)?.iter().map(|it| name.join(it))),
            _ => found.push(name),
        }
    }
    found.sort();
    Ok(found)
}

/// Copies a file, or a folder with all that it holds.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to)
            .map(drop)
            .with_context(|| format!("cannot copy {}", from.display()));
    }
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}
