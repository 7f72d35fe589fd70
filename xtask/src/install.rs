//! `cargo xtask install`: builds the plugins and puts them in the user's plugin folders.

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
        install().with_context(|| format!("cannot install {}", destination.display()))?;
        eprintln!("installed {}", destination.display());
    }
    eprintln!("Rescan the plugins in your host. `cargo install --path .` installs the command.");
    Ok(())
}

/// The folder that the format's specification names for one user's plugins.
fn plugin_folder(format: &str) -> Result<PathBuf> {
    let home = || env::home_dir().context("there is no home folder");
    Ok(if cfg!(windows) {
        let local = env::var_os("LOCALAPPDATA").context("LOCALAPPDATA is not set")?;
        PathBuf::from(local).join(r"Programs\Common").join(format.to_uppercase())
    } else if cfg!(target_os = "macos") {
        home()?.join("Library/Audio/Plug-Ins").join(format.to_uppercase())
    } else {
        home()?.join(format!(".{format}"))
    })
}
