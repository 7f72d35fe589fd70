//! Apple's bundles, signatures and packages. These variables name what to sign with, where they are set:
//! `SOUGH_MACOS_IDENTITY`, `SOUGH_MACOS_INSTALLER_IDENTITY`, and notarytool's `SOUGH_NOTARY_PROFILE`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::shell::{self, VERSION};

/// The oldest macOS that the downloads run on.
pub const OLDEST: &str = "11.0";

/// A dictionary of texts, with `more` entries as XML.
pub fn dictionary(texts: &[(&str, &str)], more: &str) -> String {
    let entries =
        texts.iter().map(|(key, text)| format!("<key>{key}</key><string>{text}</string>\n"));
    format!("<dict>\n{}{more}</dict>\n", String::from_iter(entries))
}

fn write_plist(path: &Path, content: &str) -> Result<()> {
    Ok(fs::write(
        path,
        format!("<?xml version=\"1.0\"?>\n<plist version=\"1.0\">{content}</plist>\n"),
    )?)
}

/// Makes a signed bundle of this `kind` around `code`, with `more` entries for its `Info.plist`.
pub fn bundle(code: &Path, bundle: &Path, kind: &str, more: &str) -> Result<()> {
    let contents = bundle.join("Contents");
    shell::copy(code, &shell::empty_folder(contents.join("MacOS"))?.join("Sough"))?;
    let entries = [
        ("CFBundleExecutable", "Sough"),
        (
            "CFBundleIdentifier",
            &format!("sough.{}", bundle.extension().unwrap_or_default().display()),
        ),
        ("CFBundleName", "Sough"),
        ("CFBundlePackageType", kind),
        ("CFBundleShortVersionString", VERSION),
        ("CFBundleVersion", VERSION),
        ("LSMinimumSystemVersion", OLDEST),
    ];
    write_plist(&contents.join("Info.plist"), &dictionary(&entries, more))?;
    fs::write(contents.join("PkgInfo"), format!("{kind}????"))?;
    sign(bundle)
}

/// Apple silicon loads only signed code. Where there is no identity, a signature without one will do.
pub fn sign(code: &Path) -> Result<()> {
    let mut codesign = Command::new("codesign");
    match env::var("SOUGH_MACOS_IDENTITY") {
        Ok(identity) => codesign.args(["--timestamp", "--options", "runtime", "--sign", &identity]),
        Err(_) => codesign.args(["--sign", "-"]),
    };
    shell::run(codesign.arg("--force").arg(code))
}

/// Writes a package that installs each of `items`, given with its place below the disk's root.
pub fn package(id: &str, items: &[(&Path, &str)], package: &Path) -> Result<()> {
    let work = shell::empty_folder(shell::target_dir().join("package"))?;
    let (root, list) = (work.join("root"), work.join("bundles.plist"));
    let mut bundles = String::new();
    for (item, place) in items {
        fs::create_dir_all(root.join(place).with_file_name(""))?;
        shell::copy(item, &root.join(place))?;
        if item.join("Contents").is_dir() {
            // Otherwise the installer updates any copy that it finds, such as one in Downloads.
            let entries =
                [("RootRelativeBundlePath", *place), ("BundleOverwriteAction", "upgrade")];
            bundles += &dictionary(&entries, "<key>BundleIsRelocatable</key><false/>\n");
        }
    }
    write_plist(&list, &format!("<array>\n{bundles}</array>"))?;
    let mut build = Command::new("pkgbuild");
    build.args(["--identifier", id, "--version", VERSION, "--install-location", "/"]);
    build.args(env::var("SOUGH_MACOS_INSTALLER_IDENTITY").iter().flat_map(|it| ["--sign", it]));
    shell::run(build.arg("--root").arg(root).arg("--component-plist").arg(list).arg(package))?;
    let Ok(profile) = env::var("SOUGH_NOTARY_PROFILE") else { return Ok(()) };
    shell::run(
        Command::new("xcrun")
            .args(["notarytool", "submit", "--wait", "--keychain-profile", &profile])
            .arg(package),
    )?;
    shell::run(Command::new("xcrun").args(["stapler", "staple"]).arg(package))
}
