//! The project's tasks, run as `cargo xtask TASK`. Each task is one module.

mod bundle;
mod docs;
mod gallery;
mod hosts;
mod screenshot;
mod shell;
mod test;
mod tools;

use anyhow::Result;
use clap::Parser;

/// Builds, checks and packages Sough
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install what the checks need, then run them all
    Test,
    /// Build the VST3 and CLAP plugins into target/bundled
    Bundle(bundle::Args),
    /// Regenerate the pages and pictures under docs/ that come from the code
    Docs,
}

fn main() -> Result<()> {
    let task = Task::parse();
    std::env::set_current_dir(shell::root())?;
    match task {
        Task::Test => test::run(),
        Task::Bundle(args) => bundle::run(&args).map(drop),
        Task::Docs => docs::run(),
    }
}
