//! `cargo xtask audio-unit`: the CLAP plugins wrapped for Logic and GarageBand. It needs Apple's SDK and a C++
//! compiler, so it is built apart from the other downloads.

use anyhow::{Result, ensure};

use crate::shell::{self, VERSION, target_dir};
use crate::{bundle, macos};

/// The name, type and subtype of each plugin, in the order of the CLAP's. Projects store these codes.
const UNITS: [[&str; 3]; 2] =
    [["Sough: Sough", "aumu", "Sgh1"], ["Sough: Sough FX", "aufx", "SghF"]];
const MANUFACTURER: &str = "Sugh";

pub fn run(args: &bundle::Args) -> Result<()> {
    ensure!(cfg!(target_os = "macos"), "an Audio Unit can be built only on macOS");
    let (folder, library) =
        (shell::empty_folder(target_dir().join("audio-unit"))?, bundle::library_name());
    bundle::build_into(
        &folder,
        "--package sough-plugin --features audio-unit",
        &[&library],
        args.universal,
    )?;
    let number = VERSION
        .split('.')
        .try_fold(0, |number, part| part.parse().map(|part: u32| number << 8 | part))?;
    let describe = |(index, [name, kind, subtype]): (usize, [&str; 3])| {
        let factory = format!("GetPluginFactoryAUV2_{index}");
        let texts = [
            ("name", name),
            ("description", name),
            ("type", kind),
            ("subtype", subtype),
            ("manufacturer", MANUFACTURER),
            ("factoryFunction", &factory),
        ];
        // The editor reads and writes the user's presets and recordings.
        let files =
            macos::dictionary(&[], "<key>temporary-exception.files.all.read-write</key><true/>\n");
        macos::dictionary(
            &texts,
            &format!(
                "<key>version</key><integer>{number}</integer>\n<key>resourceUsage</key>{files}"
            ),
        )
    };
    let (units, component) = (
        String::from_iter(UNITS.into_iter().enumerate().map(describe)),
        folder.join("Sough.component"),
    );
    macos::bundle(
        &folder.join(library),
        &component,
        "BNDL",
        &format!("<key>AudioComponents</key><array>\n{units}</array>\n"),
    )?;
    let package = folder.join(format!("sough-{VERSION}-audio-unit.pkg"));
    macos::package(
        "sough.audio-unit",
        &[(&component, "Library/Audio/Plug-Ins/Components/Sough.component")],
        &package,
    )
}
