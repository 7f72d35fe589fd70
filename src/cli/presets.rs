//! `sough presets`: lists the factory presets and the user's own.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use serde::Serialize;
use sough_library::units::printable;
use sough_library::{Error, Library, Location, macro_keys, simplified};
use sough_synth::{ParamId, Preset};

use crate::say;

#[derive(clap::Args)]
pub struct Args {
    /// Print this preset as TOML, to copy and change, or list this category with its macros
    #[arg(value_name = "PRESET|CATEGORY", conflicts_with = "json")]
    show: Option<String>,
    /// Print JSON in place of the list
    #[arg(long)]
    json: bool,
}

/// The field names are the JSON format, frozen by a release.
#[derive(Serialize)]
struct Row {
    name: String,
    title: String,
    category: String,
    mode: String,
    description: String,
    macros: Vec<String>,
    path: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let (library, mut out) = (Library::user(), io::stdout().lock());
    if let Some(name) = args.show {
        return show(&library, &name, &mut out);
    }
    let rows = rows(&library)?;
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&rows)?)?);
    }
    list(&rows, false, &mut out)?;
    let mixes: String =
        library.mixes().iter().map(|mix| format!("  {}\n", printable(&mix.0))).collect();
    if !mixes.is_empty() {
        writeln!(out, "Mixes\n{mixes}")?;
    }
    writeln!(
        out,
        "`sough presets CATEGORY` adds the macros, and `sough presets NAME` prints one."
    )?;
    Ok(writeln!(out, "Your own presets go in {}", library.folder().display())?)
}

/// Prints the preset of this name, or else lists the category.
fn show(library: &Library, name: &str, out: &mut impl Write) -> Result<()> {
    let text = match library.locate(name) {
        Ok(Location::Factory(factory)) => factory.toml().to_owned(),
        Err(unknown @ Error::Unknown { .. }) => {
            let mut rows = rows(library)?;
            rows.retain(|row| is_called(&row.category, name));
            ensure!(!rows.is_empty(), unknown);
            list(&rows, true, out)?;
            return Ok(writeln!(out, "A macro goes from 0 to 1: --set NAME=0.8")?);
        }
        location => location?.read_mix()?.to_toml(),
    };
    Ok(out.write_all(text.as_bytes())?)
}

/// Whether `name` is the category, or whole words of it.
fn is_called(category: &str, name: &str) -> bool {
    let delimited = |text: &str| format!("-{}-", simplified(text).replace(',', ""));
    delimited(category).contains(&delimited(name))
}

fn list(rows: &[Row], with_macros: bool, out: &mut impl Write) -> io::Result<()> {
    let width = rows.iter().map(|row| row.name.chars().count().min(24)).max().unwrap_or(0);
    for group in rows.chunk_by(|a, b| a.category == b.category) {
        writeln!(out, "{}", printable(&group[0].category))?;
        for Row { name, mode, description, macros, .. } in group {
            let line = format!("  {name:<width$}  {mode:<9}  {description}");
            writeln!(out, "{}", printable(line.trim_end()))?;
            if let Some(keys) = macro_keys(macros).filter(|_| with_macros) {
                writeln!(out, "  {:<width$}  {:<9}  Macros: {keys}", "", "")?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn rows(library: &Library) -> Result<Vec<Row>> {
    let mode = ParamId::find("mode")?;
    let mut rows = Vec::new();
    for entry in library.entries() {
        match entry.preset {
            Ok(Preset { name: title, category, description, macros, patch, .. }) => {
                rows.push(Row {
                    name: entry.name,
                    title,
                    category,
                    mode: mode.param().format_exact(patch.get(mode)),
                    description,
                    macros: macros.into(),
                    path: entry.path.map(|path| path.display().to_string()),
                })
            }
            Err(error) => say(format_args!("warning: {}", printable(error))),
        }
    }
    Ok(rows)
}
