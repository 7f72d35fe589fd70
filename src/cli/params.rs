//! `sough params`: prints the parameter table as text, as JSON, or as the manual's reference page.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use sough_synth::{Domain, Layer, Modulator, Param, Patch, Section, Whole};

#[derive(clap::Args)]
pub struct Args {
    /// List only those with this in their key, choices or help
    #[arg(conflicts_with = "markdown")]
    word: Option<String>,
    /// Print JSON, with every key
    #[arg(long)]
    json: bool,
    /// Print the manual's reference page
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub fn run(args: Args) -> Result<()> {
    let out = &mut io::stdout().lock();
    let word = args.word.unwrap_or_default().trim().to_lowercase();
    let found: Vec<&Param> = listed().filter(|param| mentions(param, &word)).collect();
    ensure!(!found.is_empty(), "no parameter mentions `{word}`; `sough params` lists them all");
    if args.json {
        let all: Vec<Value> = found.into_iter().map(as_json).collect();
        writeln!(out, "{}", serde_json::to_string_pretty(&all)?)?;
    } else if args.markdown {
        write_markdown(out)?;
    } else {
        write_text(&found, out)?;
    }
    Ok(())
}

/// A part's parameters, and those of any sound as a whole.
fn listed() -> impl Iterator<Item = &'static Param> {
    Param::all().iter().chain(Whole::FIELDS.iter().map(|field| field.of(0).param()))
}

/// The field names are the JSON format, frozen by a release.
fn as_json(param: &Param) -> Value {
    let domain = param.domain();
    // By way of its text, 0.7 stays 0.7 and does not become 0.699999988.
    let number = |value: f32| serde_json::from_str(&value.to_string()).unwrap_or(Value::Null);
    let (min, max) = domain.range();
    let (kind, curve) = match domain {
        Domain::Linear { .. } => ("number", Some("linear")),
        Domain::Log { .. } => ("number", Some("log")),
        Domain::Whole { .. } => ("integer", Some("linear")),
        Domain::Choice { .. } => ("choice", None),
        Domain::Toggle => ("toggle", None),
        _ => ("key", None),
    };
    let default = match domain {
        Domain::Toggle => json!(param.default() > 0.0),
        _ if curve.is_some() => number(param.default()),
        _ => json!(param.format_exact(param.default())),
    };
    json!({
        "key": param.key(),
        "label": param.label(),
        "type": kind,
        "unit": domain.unit().symbol(),
        "min": curve.map(|_| number(min)),
        "max": curve.map(|_| number(max)),
        "curve": curve,
        "choices": if let Domain::Choice { names, .. } = domain { Some(names) } else { None },
        "default": default,
        "automatable": param.is_automatable(),
        "help": param.help(),
    })
}

fn mentions(param: &Param, word: &str) -> bool {
    let choices = if let Domain::Choice { names, .. } = param.domain() { names } else { &[] };
    let texts = [param.key(), param.label(), param.help()];
    texts.iter().chain(choices).any(|text| text.to_lowercase().contains(word))
}

fn write_text(params: &[&'static Param], out: &mut impl Write) -> io::Result<()> {
    for (title, params) in groups(params) {
        writeln!(out, "{title}")?;
        for param in params {
            let (key, default) = (param.key(), default_in_words(param));
            writeln!(out, "  {key:<18} {}; default {default}", param.accepts())?;
            writeln!(out, "  {:<18} {}", "", help(param))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "Set one with --set KEY=VALUE, or in a preset's file.")
}

fn write_markdown(out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "# Parameters\n\n\
         Set a parameter with `--set KEY=VALUE`, or in a preset, where the part of the key before \
         the dot\nis the `[section]`. A number may carry its unit, as in `1.2k` or `250ms`. Those \
         marked ~ are\ncontinuous: they glide, and a route can move them.\n\n\
         `cargo xtask docs` writes this page from the parameter table."
    )?;
    for (title, params) in groups(&Vec::from_iter(listed())) {
        writeln!(out, "\n## {title}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|")?;
        for param in params {
            let mark = if param.domain().is_continuous() { " ~" } else { "" };
            let (key, takes, default) = (param.key(), param.accepts(), default_in_words(param));
            writeln!(out, "| `{key}`{mark} | {takes} | {default} | {} |", help(param))?;
        }
    }
    Ok(())
}

/// A section's name without its number: `layer` for `layer2.pan`.
fn family(param: &Param) -> &str {
    param.section().trim_end_matches(char::is_numeric)
}

/// The parameters under a title for each kind of section, with repeated sections shown once.
fn groups(params: &[&'static Param]) -> impl Iterator<Item = (String, Vec<&'static Param>)> {
    let groups = params.chunk_by(|a, b| family(a) == family(b)).map(|params| {
        let (first, last) = (params[0].section(), params[params.len() - 1].section());
        let title = match first {
            "" if Whole::locate(params[0].id()).is_some() => "The whole sound".to_owned(),
            "" => "General".to_owned(),
            _ if first == last => first.to_owned(),
            _ => format!("{first} to {last}"),
        };
        (title, params.iter().copied().filter(|param| param.section() == first).collect())
    });
    groups.collect::<Vec<_>>().into_iter()
}

fn default_in_words(param: &Param) -> String {
    let in_words = |param: &Param| param.format_exact(param.default());
    let copies =
        Param::all().iter().filter(|p| family(p) == family(param) && p.name() == param.name());
    match copies.map(in_words).find(|other| *other != in_words(param)) {
        Some(other) => format!("{} ({other} in the others)", in_words(param)),
        None => in_words(param),
    }
}

/// The help, followed by the sources or shapes that it applies to if it does not apply to all.
fn help(param: &Param) -> String {
    let source = Layer::locate(param.id()).map(|(layer, _)| Layer::Source.of(layer));
    let selector = source.or(Modulator::locate(param.id()).map(|it| Modulator::Shape.of(it.0)));
    let Some((selector, Domain::Choice { names, .. })) =
        selector.map(|id| (id, id.param().domain()))
    else {
        return param.help().to_owned();
    };
    let is_used_with = |choice: usize| {
        let mut patch = Patch::default();
        patch.set(selector, choice as f32);
        patch.uses(param.id())
    };
    let choices = || names.iter().enumerate().filter(|(_, name)| **name != "off");
    let users: Vec<&str> =
        choices().filter(|(index, _)| is_used_with(*index)).map(|(_, name)| *name).collect();
    if users.is_empty() || users.len() == choices().count() {
        return param.help().to_owned();
    }
    format!("{} For {}.", param.help(), users.join(", "))
}
