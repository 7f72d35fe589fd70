//! A name that cannot take the audio is refused before any work.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use sough_audio::{Container, output, paths};
use sough_render::Length;

/// Extensions that ffmpeg can encode audio for.
const ENCODED: &str = "aac ac3 aif aifc aiff alac au caf m4a m4b m4r mka mkv mov mp2 mp3 mp4 \
    opus spx w64 webm wma wv";

/// For audio of this `length`, which an encoder could take from a pipe.
pub fn check_audio(path: &Path, length: Option<Length>) -> Result<()> {
    let (extension, name) = (paths::extension(path), path.to_string_lossy());
    let advice = match extension.as_str() {
        "mid" | "midi" => {
            "To play a song, use --midi; `sough trace` writes MIDI controllers".into()
        }
        _ if ENCODED.split(' ').any(|known| known == extension) => format!(
            "For .{extension}, pipe it into an encoder by ending the command with\n    \
             -o - | ffmpeg -i - {}",
            shlex::try_quote(&name).unwrap_or_default()
        ),
        _ => "End the name in one of those".into(),
    };
    if Container::of(path) == Container::Wav {
        check_name(path, &format!(".wav, .flac and .ogg. {advice}"))?;
    }
    let fits = length != Some(Length::Endless) || output::is_special(path);
    ensure!(fits, "`-d inf` would fill the disk; give a length, or pipe with `-o -`");
    Ok(())
}

/// For a WAV file. Another extension is refused with `advice`.
pub fn check_wav(path: &Path, advice: &str) -> Result<()> {
    check_name(path, &format!(".wav. {advice}"))
}

fn check_name(path: &Path, what_is_written: &str) -> Result<()> {
    ensure!(
        !paths::is_dash(path) || !io::stdout().is_terminal(),
        "standard output is a terminal; name a file, or add a player: `| ffplay -nodisp -`"
    );
    let is_wav = ["wav", "wave", "bwf", "rf64", ""].contains(&paths::extension(path).as_str());
    if !is_wav && !output::is_special(path) {
        bail!("cannot write {}: Sough writes only {what_is_written}", path.display());
    }
    Ok(())
}
