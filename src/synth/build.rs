//! Lists the files in `presets/` for `Factory`, so that adding a preset is adding a file.
//!
//! The folder in this crate links to the one at the top of the repository, which lets
//! `cargo package` take the presets along.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let mut folder = variable("CARGO_MANIFEST_DIR").join("presets");
    if folder.is_file() {
        // Where git cannot make links, as on Windows by default, it writes the target as text.
        folder = folder.with_file_name(fs::read_to_string(&folder)?);
    }
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml")) {
            entries.push(format!("Factory {{ name: {name:?}, toml: include_str!({path:?}) }}"));
        }
    }
    entries.sort();
    fs::write(variable("OUT_DIR").join("factory.rs"), format!("[{}]", entries.join(",\n")))
}
