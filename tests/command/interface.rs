//! What scripts rely on: flags and JSON fields. Also that the manual keeps up with them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::Folder;

const COMMANDS: [&str; 12] = [
    "play",
    "render",
    "analyze",
    "match",
    "fill",
    "signal",
    "trace",
    "field",
    "shader",
    "wavetable",
    "presets",
    "params",
];

fn project_file(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap().replace('\r', "")
}

/// Each option with its value's name and its default, as `-h` shows them.
fn flags(folder: &Folder, command: &str) -> Vec<String> {
    let help = folder.printed(&format!("sough {command} -h"));
    let options =
        help.lines().map(str::trim).filter(|line| line.starts_with('-') && !line.starts_with("-h"));
    options.map(|line| format!("{command} {}", line.split("  ").next().unwrap())).collect()
}

fn collect_fields(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, v)| collect_fields(&format!("{path}.{name}"), v, found))
        }
        Value::Array(items) => {
            items.iter().for_each(|item| collect_fields(&format!("{path}[]"), item, found))
        }
        Value::Null => {}
        Value::Bool(_) => drop(found.insert(format!("{path}: boolean"))),
        Value::Number(_) => drop(found.insert(format!("{path}: number"))),
        Value::String(_) => drop(found.insert(format!("{path}: string"))),
    }
}

/// A line may be added to the snapshot, but none may change or go.
#[test]
fn flags_and_json_fields_are_as_released() {
    let folder = Folder::new();
    let mut found: BTreeSet<String> =
        COMMANDS.iter().flat_map(|command| flags(&folder, command)).collect();
    fs::create_dir(folder.path("presets")).unwrap();
    folder.write("presets/own.toml", "format = 1");
    folder.run("sough render white -d 0.3 --seed 1 -o short.wav");
    folder.run("sough render white -d 3 --seed 1 --timecode 1:00:00 -o a.wav");
    for line in ["analyze a.wav --expect white", "analyze short.wav", "presets", "params"] {
        let command = line.split(' ').next().unwrap();
        collect_fields(
            &format!("{command} --json "),
            &folder.json(&format!("sough {line} --json")),
            &mut found,
        );
    }
    let released: BTreeSet<String> =
        project_file("tests/command/interface.txt").lines().map(str::to_owned).collect();
    let lines = |set: &BTreeSet<String>, other| {
        set.difference(other).map(|line| format!("{line}\n")).collect::<String>()
    };
    assert!(
        found == released,
        "gone:\n{}new:\n{}",
        lines(&released, &found),
        lines(&found, &released)
    );
}

#[test]
fn the_manual_and_the_man_page_name_every_flag() {
    let folder = Folder::new();
    let manual = [
        "docs/command.md",
        "docs/match.md",
        "docs/film.md",
        "docs/signals.md",
        "docs/fields.md",
        "docs/shaders.md",
    ]
    .map(project_file)
    .concat();
    let man_page = folder.printed("sough man").replace("\\-", "-");
    for flag in COMMANDS.iter().flat_map(|command| flags(&folder, command)) {
        let name = flag.split([' ', ',', '[']).nth(1).unwrap();
        assert!(manual.contains(&format!("`{name}")) && man_page.contains(name), "{flag}");
    }
}

#[test]
fn the_parameter_reference_is_current() {
    let page = Folder::new().printed("sough params --markdown");
    assert!(page == project_file("docs/parameters.md"), "run `cargo xtask docs`");
}

#[test]
fn every_listed_default_can_be_set_and_changes_nothing() {
    let folder = Folder::new();
    folder.write("plain.toml", "format = 1");
    let params = folder.json("sough params --json");
    let assignment = |param: &Value| format!(" --set {}={}", param["key"], param["default"]);
    let all: String = params.as_array().unwrap().iter().map(assignment).collect();
    let render = |options: &str| {
        folder.run(&format!("sough render plain.toml -d 10ms --seed 1{options} -o -")).stdout
    };
    assert!(all.len() > 1000 && render(&all) == render(""));
}
