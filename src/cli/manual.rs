//! `sough completions` and `sough man`: help for shells, derived from the arguments themselves.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use crate::Command;

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "sough", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// One page, with a section for each subcommand.
pub fn man_page() -> Result<()> {
    let mut command = Command::command().disable_help_subcommand(true);
    command.build();
    let (top, mut page) = (Man::new(command.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    for subcommand in command.get_subcommands() {
        let (man, mut body) = (Man::new(subcommand.clone()), Vec::new());
        man.render_synopsis_section(&mut body)?;
        man.render_description_section(&mut body)?;
        man.render_options_section(&mut body)?;
        writeln!(page, ".SH \"SOUGH {}\"", subcommand.get_name().to_uppercase())?;
        for line in String::from_utf8(body)?.lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    top.render_extra_section(&mut page)?;
    Ok(io::stdout().write_all(&page)?)
}
