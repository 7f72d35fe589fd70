//! Reads any supported audio file, or standard input, block by block.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read, Seek};
use std::path::Path;

use crate::paths::is_dash;

use super::decoder::{Decoder, Opened};
use super::{Block, Info, ReadError, symphonia, wav};
use crate::require_valid;
use crate::{Error, Result};

/// Enough of a file to tell its format, and to hold a streamed header.
const HEAD_BYTES: u64 = 512;

/// An open audio file: WAV, W64, FLAC, AIFF, CAF, MP3, Ogg, Opus or MP4. Its errors name it.
pub struct Reader {
    /// The file's path, or `standard input`.
    pub name: String,
    /// What its header says.
    pub info: Info,
    decoder: Box<dyn Decoder>,
    block: Block,
    frames: u64,
    non_finite: u64,
    has_ended: bool,
}

impl Reader {
    /// Opens `path`, where `-` is standard input. The content decides the format.
    pub fn open(path: &Path) -> Result<Self> {
        let name = if is_dash(path) { "standard input".into() } else { path.display().to_string() };
        Self::new(name, open(path))
    }

    pub(crate) fn new(name: String, opened: Result<Opened, ReadError>) -> Result<Self> {
        let (info, decoder) = opened.map_err(|cause| Error::Read { name: name.clone(), cause })?;
        let block = vec![Vec::new(); info.layout.channels.into()];
        Ok(Self { name, info, decoder, block, frames: 0, non_finite: 0, has_ended: false })
    }

    /// The next block, in which silence has replaced any sample that is not a finite number.
    #[expect(clippy::should_implement_trait, reason = "an iterator cannot lend its items")]
    pub fn next(&mut self) -> Result<Option<&Block>> {
        let failed = |cause| Error::Read {
            name: format!("{} past frame {}", self.name, self.frames),
            cause,
        };
        if self.has_ended || !self.decoder.decode(&mut self.block).map_err(failed)? {
            self.has_ended = true;
            return Ok(None);
        }
        if self.info.integer_bits.is_none() {
            for sample in self.block.iter_mut().flatten().filter(|sample| !sample.is_finite()) {
                *sample = 0.0;
                self.non_finite += 1;
            }
        }
        self.frames += self.block[0].len() as u64;
        Ok(Some(&self.block))
    }

    /// One sentence for each thing that is wrong with the file, as far as it has been read.
    pub fn flaws(&self) -> Vec<String> {
        let (frames, faults) = (self.frames, self.decoder.faults());
        let skipped = faults.skipped_frames;
        let mut flaws = Vec::new();
        if let count @ 1.. = self.non_finite {
            flaws.push(format!("{count} samples are not finite numbers, and were taken as 0."));
        }
        if let count @ 2.. = self.info.tracks {
            flaws.push(format!("The file has {count} audio tracks, and only the first was read."));
        }
        if skipped > 0 {
            flaws.push(format!("The file is damaged: {skipped} frames are lost, and left out."));
        }
        match self.info.frames {
            Some(promised) if self.has_ended && promised > frames.saturating_add(skipped) => flaws
                .push(format!("The file is cut short: it has {frames} of its {promised} frames.")),
            _ if faults.is_truncated => {
                flaws.push(format!("The file is cut short: it breaks off after {frames} frames."))
            }
            _ => {}
        }
        flaws
    }
}

fn open(path: &Path) -> Result<Opened, ReadError> {
    if is_dash(path) {
        require_valid!(!io::stdin().is_terminal(), "it is a terminal; pipe audio into it");
        let head = read_head(&mut io::stdin())?;
        return open_stream(head, io::stdin());
    }
    let mut file = File::open(path)?;
    let (metadata, head) = (file.metadata()?, read_head(&mut file)?);
    if metadata.is_file() && symphonia::needs_seeking(&head, metadata.len()) {
        file.rewind()?;
        return symphonia::open_file(&head, file);
    } else if metadata.is_file() && wav::begins(&head) {
        return wav::open(Box::new(Cursor::new(head).chain(file)), Some(File::open(path)?));
    }
    open_stream(head, file)
}

fn open_stream(
    head: Vec<u8>,
    rest: impl Read + Send + Sync + 'static,
) -> Result<Opened, ReadError> {
    require_valid!(!head.is_empty(), "it is empty");
    match wav::begins(&head) {
        true => wav::open(Box::new(Cursor::new(head).chain(rest)), None),
        false => symphonia::open_stream(head, rest),
    }
}

fn read_head(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(HEAD_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}
