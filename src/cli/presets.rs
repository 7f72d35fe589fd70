//! `sough presets`: lists the factory presets and the user's own.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use sough_library::{Entry, Error, Library, Listing, Location};
use sough_support::printable;
use sough_synth::simplified;

use crate::say;

#[derive(clap::Args)]
pub struct Args {
    /// Print this preset as TOML, to copy and change, or list this category with its macros
    #[arg(value_name = "PRESET|CATEGORY", conflicts_with = "json")]
    show: Option<String>,
    /// List only the sounds that these words find, the best first
    #[arg(long, value_name = "WORDS", num_args = 1.., conflicts_with = "show")]
    search: Vec<String>,
    /// Print JSON in place of the list
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (library, mut out) = (Library::user(), io::stdout().lock());
    if let Some(name) = args.show {
        return show(&library, &name, &mut out);
    }
    let query = args.search.join(" ");
    let rows = rows(&library, &query);
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&rows)?)?);
    }
    if !query.is_empty() {
        ensure!(
            !rows.is_empty(),
            "no sound has all of those words; `sough presets` lists them all"
        );
        return Ok(list(&rows, false, &mut out)?);
    }
    by_category(&rows, false, &mut out)?;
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
            let mut rows = rows(library, "");
            rows.retain(|row| is_called(&row.category, name));
            ensure!(!rows.is_empty(), unknown);
            by_category(&rows, true, out)?;
            return Ok(writeln!(out, "A macro goes from 0 to 1: --set NAME=0.8")?);
        }
        location => location?.read()?.to_toml(),
    };
    Ok(out.write_all(text.as_bytes())?)
}

/// Whether `name` is the category, or whole words of it.
fn is_called(category: &str, name: &str) -> bool {
    let delimited = |text: &str| format!("-{}-", simplified(text).replace(',', ""));
    delimited(category).contains(&delimited(name))
}

fn by_category(rows: &[Listing], with_macros: bool, out: &mut impl Write) -> io::Result<()> {
    rows.chunk_by(|a, b| a.category == b.category).try_for_each(|group| {
        writeln!(out, "{}", printable(&group[0].category))?;
        list(group, with_macros, out).and_then(|()| writeln!(out))
    })
}

fn list(rows: &[Listing], with_macros: bool, out: &mut impl Write) -> io::Result<()> {
    for Listing { name, mode, description, macro_keys, .. } in rows {
        writeln!(
            out,
            "{}",
            printable(format!("  {name:<18}  {mode:<9}  {description}").trim_end())
        )?;
        if let Some(keys) = macro_keys.as_ref().filter(|_| with_macros) {
            writeln!(out, "{:33}Macros: {keys}", "")?;
        }
    }
    Ok(())
}

/// The sounds that `query` finds, which are all for an empty one.
fn rows(library: &Library, query: &str) -> Vec<Listing> {
    let warn = |error: &&Error| say(format_args!("warning: {}", printable(error)));
    let row = |entry: &Entry| entry.listing().inspect_err(warn).ok();
    Entry::search(&library.entries(), query).into_iter().filter_map(row).collect()
}
