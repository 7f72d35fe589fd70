//! Gathers the licenses of the crates that are built into the programs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use crate::shell::{self, cargo};

/// The names of license files begin with one of these. OFL and UFL are font licenses.
const NAMES: [&str; 8] =
    ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE", "OFL", "UFL"];

const EDITOR_PACKAGE: &str = "sough-plugin";
const EDITOR_FONT_LICENSE: &str = "src/editor/assets/Inter-LICENSE.txt";
const RECORDING_CREDIT: &str = "# Learned from a recording by ";

/// A list of what `packages` depend on, followed by each license text once. Without a `target`, they
/// are built for this system.
pub fn notices(packages: &[&str], target: Option<&str>) -> Result<String> {
    let mut tree = cargo("tree --locked --edges normal,no-proc-macro --prefix none --format {p}");
    tree.args(target.into_iter().flat_map(|target| ["--target", target]));
    let tree = shell::read(tree.args(packages.iter().flat_map(|package| ["--package", package])))?;
    let built_in: BTreeSet<&str> = tree.lines().collect();

    let mut notices =
        "Sough is built with these crates. Their source is at the addresses given.\n\n".to_owned();
    let mut texts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in shell::packages("")? {
        let [name, version, license, manifest] = ["name", "version", "license", "manifest_path"]
            .map(|field| shell::text(&package, field));
        if !built_in.contains(format!("{name} v{version}").as_str()) {
            continue;
        }
        let files = license_files(&Path::new(manifest).with_file_name(""));

        writeln!(
            notices,
            "{name} {version} ({license}): https://crates.io/crates/{name}/{version}"
        )?;
        if files.is_empty() {
            let text = standard_text(license)
                .with_context(|| format!("{name} states no known license"))?;
            let authors: Vec<_> = package["authors"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .collect();
            let holders =
                if authors.is_empty() { "its contributors".to_owned() } else { authors.join(", ") };
            texts.entry(text).or_default().push(format!("{name} (copyright {holders})"));
        }
        for file in files {
            let text = String::from_utf8_lossy(&fs::read(file)?).trim().to_owned();
            texts.entry(text).or_default().push(name.to_owned());
        }
    }
    notices += &recordings()?;
    if packages.contains(&EDITOR_PACKAGE) {
        let font = fs::read_to_string(EDITOR_FONT_LICENSE)?;
        texts.entry(font).or_default().push("the editor's font, Inter".to_owned());
    }
    for (text, names) in texts {
        writeln!(notices, "\n{}\nFor {}:\n\n{text}", "=".repeat(80), names.join(", "))?;
    }
    Ok(notices)
}

/// The credits of the recordings that presets were learned from, which open their files.
fn recordings() -> Result<String> {
    let mut credits: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in fs::read_dir("presets")? {
        let path = entry?.path();
        let text = fs::read_to_string(&path)?;
        let credit = text.lines().next().and_then(|line| line.strip_prefix(RECORDING_CREDIT));
        if let Some((credit, name)) = credit.zip(path.file_stem()) {
            credits.entry(credit.to_owned()).or_default().insert(name.display().to_string());
        }
    }
    let mut notices =
        "\nThese presets hold statistics that were taken from recordings, and none of \
        their audio.\nCC BY is the Creative Commons Attribution license: \
        https://creativecommons.org/licenses/\n\n"
            .to_owned();
    for (credit, names) in credits {
        writeln!(notices, "{}: recorded by {credit}", Vec::from_iter(names).join(", "))?;
    }
    Ok(notices)
}

/// For a crate that ships no text of its own: that of each license which it names.
fn standard_text(license: &str) -> Result<String> {
    let expression = spdx::Expression::parse_mode(license, spdx::ParseMode::LAX)
        .map_err(|error| anyhow!("{error}"))?;
    let ids = expression.requirements().filter_map(|term| term.req.license.id());
    let texts: Vec<_> = ids.map(|id| id.text().trim()).collect();
    ensure!(!texts.is_empty(), "`{license}` has no standard text");
    Ok(texts.join("\n\n"))
}

fn license_files(folder: &Path) -> Vec<PathBuf> {
    let paths = |folder: PathBuf| {
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let is_license = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        path.is_file() && NAMES.iter().any(|start| name.starts_with(start))
    };
    // Fonts and bundled C libraries have licenses of their own.
    let folders = ["", "fonts", "ogg_vendor", "vorbis_vendor"].map(|name| folder.join(name));
    folders.into_iter().flat_map(paths).filter(is_license).collect()
}
