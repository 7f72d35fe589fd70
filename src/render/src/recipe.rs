//! A job's options as the command line that a file records, and back.
//!
//! A recipe is data. It is read by the declaration of the job's options alone, and opens no file.

use std::path::Path;

use clap::{Args, Command};
use serde::Serialize;
use serde_json::Value;
use sough_audio::{Broadcast, Container, Reader, Recipe, invalid};
use sough_support::printable;

use crate::Result;

/// Each option that is given, as its flag and its value.
fn flags(options: &impl Serialize) -> Vec<String> {
    fn text(value: &Value) -> String {
        match value {
            Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(","),
            _ => value
                .as_f64()
                .map_or(value.as_str().unwrap_or_default().into(), |it| it.to_string()),
        }
    }
    let fields = serde_json::to_value(options).expect("options are plain text and numbers");
    let given = fields
        .as_object()
        .into_iter()
        .flatten()
        .filter(|it| it.1 == true || !text(it.1).is_empty());
    let flag = |(name, value): (&String, &Value)| match name.as_str() {
        "duration" => format!("-d {}", text(value)),
        _ => format!("--{} {}", name.replace('_', "-"), text(value)).trim_end().to_owned(),
    };
    given.map(flag).collect()
}

/// The command line for a recipe, which opens with these `words`.
pub fn command(words: &str, options: &impl Serialize) -> String {
    format!("{words} {}", flags(options).join(" "))
}

/// What `take` makes of the recipe and the Broadcast Wave chunk of a file that `sough NAME` made. Its problems
/// name the file.
pub fn read<T>(
    path: &Path,
    name: &str,
    take: impl FnOnce(Recipe, Option<Broadcast>) -> Result<T, String>,
) -> Result<T> {
    let Reader { name: file, info, .. } = Reader::open(path)?;
    let broadcast = info.take.broadcast(info.rate);
    let none = "it holds none: Sough did not make it, or another program has rewritten it";
    let taken = info.recipe.ok_or(none.into()).and_then(|recipe| {
        match recipe.command.split(' ').next().unwrap_or_default() {
            made if made == name => take(recipe, broadcast),
            made @ ("render" | "signal") => Err(format!("use `sough {made} --from` for it")),
            made => Err(format!(
                "`sough {made}` made it, and <from> takes files of `render` and `signal`"
            )),
        }
    });
    taken.map_err(|problem| invalid!("cannot use the recipe of {file}: {}", printable(problem)))
}

/// Lays the options of a recorded command under those that are `given`. An option is left out if a given
/// one replaces it or conflicts with it, or if the `destination` cannot take it.
pub fn fill<T: Args + Serialize>(
    given: &mut T,
    recorded: &str,
    destination: &Path,
) -> Result<(), String> {
    let mut parser =
        T::augment_args(Command::new("sough")).no_binary_name(true).disable_help_flag(true);
    parser.build();
    let option = |flag: &str| {
        let name = flag.split(' ').next()?.trim_start_matches('-');
        parser
            .get_arguments()
            .find(|it| it.get_long() == Some(if name == "d" { "duration" } else { name }))
    };
    let (own, container) = (flags(given), Container::of(destination));
    let is_replaced = |flag: &str| {
        let conflicts = |a, b| parser.get_arg_conflicts_with(a).contains(&b);
        let pairs = own.iter().filter_map(|own| option(own).zip(option(flag)));
        pairs.into_iter().any(|(own, old)| own == old || conflicts(own, old) || conflicts(old, own))
    };
    let fits = |flag: &str| match flag.split_once(' ') {
        Some(("--quality", _)) => container == Container::Ogg,
        Some(("--format", "s16" | "s24")) => container != Container::Ogg,
        Some(("--format", _)) => container == Container::Wav,
        _ => true,
    };
    let recorded = recorded.replace(" --", "\n--").replace(" -d ", "\n-d ");
    let kept = recorded.lines().skip(1).filter(|flag| fits(flag) && !is_replaced(flag));
    // A switch that is not named again would be turned off.
    let switches = own.iter().map(String::as_str).filter(|flag| !flag.contains(' '));
    let matches =
        parser.clone().try_get_matches_from(kept.chain(switches).flat_map(str::split_whitespace));
    matches.and_then(|matches| given.update_from_arg_matches(&matches)).map_err(|error| {
        let error = error.to_string();
        let problem = error.lines().next().unwrap_or_default().trim_start_matches("error: ");
        format!("{problem}; a newer Sough may know it")
    })
}
