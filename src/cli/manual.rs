//! `sough completions` and `sough man`: help for shells, derived from the arguments themselves.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_mangen::Man;
use sough_analysis::COLORS;
use sough_synth::Factory;

use crate::{Command, EXAMPLES};

const DESCRIPTION: &str = r#".SH DESCRIPTION
Sough is a noise synthesizer. This command plays its presets into WAV files, measures audio files,
and draws the noise itself. \fBsough presets\fR lists the sounds, and \fBsough\-app\fR plays them live.
Times read as 90, 1.5s, 250ms, 10m, 8h or 1:30:00."#;
const ENDING: &str = r#".SH "EXIT STATUS"
0 when done, 1 when \fBanalyze \-\-expect\fR misses, and 2 for bad input or a file that cannot be
read or written.
.SH ENVIRONMENT
.TP
.B SOUGH_PRESETS
The folder of your own presets, in place of \fI~/.local/share/sough/presets\fR or its like."#;

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    let offer = |arg: Arg| match arg.get_id().as_str() {
        "preset" => {
            arg.value_parser(PossibleValuesParser::new(Factory::all().iter().map(|it| it.name())))
        }
        "expect" => arg.value_parser(PossibleValuesParser::new(COLORS.map(|(name, _)| name))),
        _ => arg,
    };
    let mut command = Command::command().mut_subcommands(|command| command.mut_args(offer));
    clap_complete::generate(shell, &mut command, "sough", &mut script);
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
    writeln!(page, "{DESCRIPTION}")?;
    for subcommand in command.get_subcommands() {
        let (man, mut body) = (Man::new(subcommand.clone()), Vec::new());
        let usage = subcommand.clone().render_usage().to_string();
        writeln!(body, ".B {}", usage.trim_start_matches("Usage: ").replace('-', "\\-"))?;
        man.render_description_section(&mut body)?;
        man.render_options_section(&mut body)?;
        writeln!(page, ".SH \"SOUGH {}\"", subcommand.get_name().to_uppercase())?;
        for line in String::from_utf8(body)?.lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    let examples = EXAMPLES.trim_start_matches("Examples:\n").replace('-', "\\-");
    writeln!(page, "{ENDING}\n.SH EXAMPLES\n.nf\n{examples}\n.fi")?;
    Ok(io::stdout().write_all(&page)?)
}
