//! `sough presets`: lists the factory presets and the user's own.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use sough_library::Library;
use sough_synth::{ParamId, Preset};

use crate::say;
use crate::units::printable;

#[derive(clap::Args)]
pub struct Args {
    /// Print this preset as TOML, to copy and change
    #[arg(value_name = "PRESET", conflicts_with = "json")]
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
        let text = match sough_synth::Factory::find(&name) {
            Some(factory) => factory.toml().to_owned(),
            None => library.load(&name)?.to_toml(),
        };
        return Ok(out.write_all(text.as_bytes())?);
    }
    let rows = rows(&library)?;
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&rows)?)?);
    }
    let width = rows.iter().map(|row| row.name.chars().count().min(24)).max().unwrap_or(0);
    for group in rows.chunk_by(|a, b| a.category == b.category) {
        writeln!(out, "{}", printable(&group[0].category))?;
        for Row { name, mode, description, .. } in group {
            let line = format!("  {name:<width$}  {mode:<9}  {description}");
            writeln!(out, "{}", printable(line.trim_end()))?;
        }
        writeln!(out)?;
    }
    Ok(writeln!(out, "Your own presets go in {}", library.folder().display())?)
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
