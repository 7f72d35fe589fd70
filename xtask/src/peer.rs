//! Times one instance of the plugin beside a free peer, in Ardour on Linux.

use std::process::Command;

use anyhow::Result;

use crate::{bundle, shell, tools};

const LIBRARIES: &str = "/usr/lib/ardour7";

pub fn bench() -> Result<()> {
    tools::debian(&["ardour", "lsp-plugins-lv2"])?;
    let (bundles, home) = (bundle::run(&bundle::Args::default())?, tempfile::tempdir()?);
    let plugin = home.path().join(".vst3/Sough.vst3");
    shell::copy(&bundles.join("Sough.vst3"), &plugin)?;
    shell::copy(&bundles.join(bundle::PRESETS), &home.path().join(".vst3/presets"))?;
    // Ardour trusts its scan only if that is a whole second younger than the plugin.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let mut scan = Command::new(format!("{LIBRARIES}/ardour-vst3-scanner"));
    shell::read(
        scan.arg("-f").arg(plugin).env("HOME", home.path()).env("LD_LIBRARY_PATH", LIBRARIES),
    )?;
    shell::run(
        Command::new("ardour7-lua").arg("src/plugin/benches/peer.lua").env("HOME", home.path()),
    )
}
