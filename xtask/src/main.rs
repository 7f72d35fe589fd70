//! The project's tasks, run as `cargo xtask TASK`. Each task is one module.

mod audio_unit;
mod bench;
mod bundle;
mod cross;
mod dist;
mod docs;
mod gallery;
mod hosts;
mod install;
mod installers;
mod licenses;
mod macos;
mod peer;
mod screenshot;
mod shell;
mod test;
mod tools;
mod vst_presets;
mod web;
mod wheel;
mod windows;
mod wine;

use anyhow::Result;
use clap::Parser;

/// Builds, checks and packages Sough
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the format, run clippy, and run the Rust tests
    Test(test::Args),
    /// Run clippy for Windows and macOS, and check the frozen sound on Arm under QEMU
    Cross,
    /// Build for Windows, and test that and its installer under Wine
    Windows,
    /// Build the VST3 and CLAP plugins into target/bundled
    Bundle(bundle::Args),
    /// Build the plugins and put them in your plugin folders
    Install(bundle::Args),
    /// Pack the plugins, the app and the command into an archive and an installer under target/dist
    Dist(bundle::Args),
    /// Build the Python package, with the command, into target/dist
    Wheel(bundle::Args),
    /// On macOS, build the Audio Unit and its installer into target/audio-unit
    AudioUnit(bundle::Args),
    /// Print this version's part of the changelog. A tag must name this version
    Notes { tag: String },
    /// Build the web player into target/player
    Web(web::Args),
    /// Run the benchmarks and print Sough's speed beside its peers'
    Bench(bench::Args),
    /// Regenerate the pages and pictures under docs/ that come from the code
    Docs,
}

fn main() -> Result<()> {
    let task = Task::parse();
    std::env::set_current_dir(shell::root())?;
    match task {
        Task::Test(args) => test::run(&args),
        Task::Cross => cross::run(),
        Task::Windows => windows::run(),
        Task::AudioUnit(args) => audio_unit::run(&args),
        Task::Notes { tag } => dist::print_notes(&tag),
        Task::Bundle(args) => bundle::run(&args).map(drop),
        Task::Install(args) => install::run(&args),
        Task::Dist(args) => dist::run(&args),
        Task::Wheel(args) => wheel::run(&args).map(drop),
        Task::Web(args) => web::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Docs => docs::run(),
    }
}
