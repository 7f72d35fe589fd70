//! The project's tasks, run as `cargo xtask TASK`. Each task is one module.

mod docs;
mod gallery;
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
    /// Regenerate the pages and pictures under docs/ that come from the code
    Docs,
}

fn main() -> Result<()> {
    let task = Task::parse();
    std::env::set_current_dir(shell::root())?;
    match task {
        Task::Test => test::run(),
        Task::Docs => docs::run(),
    }
}
