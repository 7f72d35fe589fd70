//! `cargo xtask install`: builds the plugins and puts them and their presets where hosts look.

use std::env;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{bundle, shell};

pub fn run(args: &bundle::Args) -> Result<()> {
    let bundles = bundle::run(args)?;
    for format in ["vst3", "clap"] {
        let (name, folder) = (format!("Sough.{format}"), plugin_folder(format)?);
        let destination = folder.join(&name);
        let install = || {
            // Copying over a plugin that a host has loaded would crash the host. Renaming does not.
            let staging = shell::empty_folder(folder.join(".sough-installing"))?;
            shell::copy(&bundles.join(&name), &staging.join(&name))?;
            if destination.symlink_metadata().is_ok() {
                fs::rename(&destination, staging.join("previous"))?;
            }
            fs::rename(staging.join(&name), &destination)?;
            anyhow::Ok(fs::remove_dir_all(staging)?)
        };
        let advice = if cfg!(windows) { "; run this as an administrator" } else { "" };
        install().with_context(|| format!("cannot install {}{advice}", destination.display()))?;
        eprintln!("installed {}", destination.display());
    }
    // The user's own presets lie there too, so nothing is removed.
    shell::copy(&bundles.join(bundle::PRESETS), &preset_folder()?)?;
    eprintln!("Rescan the plugins in your host. `cargo install --path .` installs the command.");
    Ok(())
}

fn home() -> Result<PathBuf> {
    env::home_dir().context("there is no home folder")
}

fn named_folder(variable: &str) -> Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).with_context(|| format!("{variable} is not set"))
}

/// The folder that all hosts scan. On Windows, the one for a single user is meant only for development.
fn plugin_folder(format: &str) -> Result<PathBuf> {
    Ok(match env::consts::OS {
        "windows" => named_folder("COMMONPROGRAMFILES")?.join(format.to_uppercase()),
        "macos" => home()?.join("Library/Audio/Plug-Ins").join(format.to_uppercase()),
        _ => home()?.join(format!(".{format}")),
    })
}

fn preset_folder() -> Result<PathBuf> {
    Ok(match env::consts::OS {
        "windows" => named_folder("PROGRAMDATA")?.join("VST3 Presets"),
        "macos" => home()?.join("Library/Audio/Presets"),
        _ => home()?.join(".vst3/presets"),
    })
}
