//! Writes each factory sound as a `.vstpreset`, which is how a VST3 host lists it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::shell::{self, VERSION};

/// Each plugin's name and class ID.
const INSTRUMENT: (&str, &[u8; 16]) = ("Sough", b"SoughNoiseSynth1");
const EFFECT: (&str, &[u8; 16]) = ("Sough FX", b"SoughNoiseEffect");
const HEADER_BYTES: u64 = 48;

/// Hosts look in `VENDOR/PLUGIN`. Ardour looks no deeper, so the category leads each name.
pub fn write(folder: &Path) -> Result<()> {
    for file in shell::files(Path::new("presets"))? {
        let text = fs::read_to_string(Path::new("presets").join(&file))?;
        let sound: toml::Table = text.parse()?;
        let word = |key| {
            sound
                .get(key)
                .and_then(toml::Value::as_str)
                .with_context(|| format!("{} has no {key}", file.display()))
        };
        let (category, name) = (word("category")?, word("name")?);
        let (plugin, class) = if category == "Effects" { EFFECT } else { INSTRUMENT };
        let state =
            json!({ "version": VERSION, "params": {}, "fields": { "preset": text } }).to_string();
        let folder = folder.join("Sough").join(plugin);
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join(format!("{category} - {name}.vstpreset")),
            preset(class, state.as_bytes()),
        )?;
    }
    Ok(())
}

/// A header, the state, and a list of chunks that names only that state.
fn preset(class: &[u8; 16], state: &[u8]) -> Vec<u8> {
    let (id, one, length) =
        (format!("{:032X}", u128::from_be_bytes(*class)), 1u32.to_le_bytes(), state.len() as u64);
    let header =
        [b"VST3", &one[..], id.as_bytes(), &(HEADER_BYTES + length).to_le_bytes()].concat();
    [&header[..], state, b"List", &one, b"Comp", &HEADER_BYTES.to_le_bytes(), &length.to_le_bytes()]
        .concat()
}
