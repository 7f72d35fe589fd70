//! Reads any supported audio file, or standard input, block by block.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use symphonia::core::io::ReadOnlySource;

use super::coded::Coded;
use super::wav::Wav;
use super::{Block, Layout, MAX_CHANNELS, Settings};
use crate::paths;

const MAX_RATE: u32 = 768_000;

/// The formats that are read.
pub const FORMATS: &str = "WAV, RF64, FLAC or AIFF";
/// What to do about a file that cannot be read here.
pub const CONVERT: &str = "convert it on the way in with `ffmpeg -i FILE -f wav - | sough …`, \
    naming `-` as the file";

/// What a file's header says.
#[derive(Clone, Debug)]
pub struct Info {
    pub rate: u32,
    pub layout: Layout,
    /// The length, if the header gives one.
    pub frames: Option<u64>,
    /// The bits of a sample, if it is an integer.
    pub integer_bits: Option<u32>,
    pub settings: Option<Settings>,
}

/// One format's way to get at its samples.
pub trait Decoder {
    /// Replaces each channel of `block` with its next samples. Returns false at the end.
    fn decode(&mut self, block: &mut Block) -> Result<bool>;
}

/// An open audio file. Its errors name it.
pub struct Reader {
    pub name: String,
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
        let is_stdin = paths::is_dash(path);
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        let (info, decoder) = open(path).with_context(|| format!("cannot read {name}"))?;
        let block = vec![Vec::new(); info.layout.channels.into()];
        Ok(Self { name, info, decoder, block, frames: 0, non_finite: 0, has_ended: false })
    }

    /// The next block, in which silence has replaced any sample that is not a finite number.
    pub fn next(&mut self) -> Result<Option<&Block>> {
        let more = self.decoder.decode(&mut self.block);
        if !more.with_context(|| format!("cannot read {} past frame {}", self.name, self.frames))? {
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

    /// What was wrong with the file, as far as it has been read.
    pub fn flaws(&self) -> Vec<String> {
        let non_finite = (self.non_finite > 0).then(|| {
            format!("{} samples are not finite numbers, and were taken as 0.", self.non_finite)
        });
        let cut_short = self
            .info
            .frames
            .filter(|&promised| self.has_ended && promised > self.frames)
            .map(|promised| {
                format!("The file is cut short: it has {} of its {promised} frames.", self.frames)
            });
        non_finite.into_iter().chain(cut_short).collect()
    }
}

/// Refuses a header whose figures no real file has, before memory is set aside for them.
pub fn check_shape(rate: u32, channels: usize) -> Result<()> {
    ensure!(
        (1..=MAX_CHANNELS.into()).contains(&channels),
        "it has {channels} channels, and Sough reads 1 to {MAX_CHANNELS}"
    );
    ensure!(
        (1..=MAX_RATE).contains(&rate),
        "its sample rate is {rate} Hz, and Sough reads 1 to {MAX_RATE}"
    );
    Ok(())
}

fn open(path: &Path) -> Result<(Info, Box<dyn Decoder>)> {
    if paths::is_dash(path) {
        ensure!(!io::IsTerminal::is_terminal(&io::stdin()), "it is a terminal; pipe audio into it");
        return open_stream(io::stdin());
    }
    let mut file = File::open(path)?;
    if !file.metadata()?.is_file() {
        return open_stream(file);
    }
    let is_wav = is_wav(&first_bytes(&mut file)?)?;
    file.rewind()?;
    if is_wav { Wav::open(Box::new(file)) } else { Coded::open(Box::new(file)) }
}

fn open_stream(mut stream: impl Read + Send + Sync + 'static) -> Result<(Info, Box<dyn Decoder>)> {
    let first = first_bytes(&mut stream)?;
    let is_wav = is_wav(&first)?;
    let stream = Cursor::new(first).chain(stream);
    if is_wav {
        Wav::open(Box::new(stream))
    } else {
        Coded::open(Box::new(ReadOnlySource::new(stream)))
    }
}

fn first_bytes(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(4).read_to_end(&mut bytes).map(|_| bytes)
}

fn is_wav(first_bytes: &[u8]) -> Result<bool> {
    match first_bytes {
        b"RIFF" | b"RF64" | b"BW64" => Ok(true),
        // Some taggers put ID3 in front of FLAC.
        b"fLaC" | b"FORM" | [b'I', b'D', b'3', _] => Ok(false),
        [] => bail!("it is empty"),
        _ => bail!("it is not {FORMATS}; {CONVERT}"),
    }
}
