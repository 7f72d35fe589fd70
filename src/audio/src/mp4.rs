//! What Symphonia passes over in an MP4 or QuickTime file: the edit list, and the byte order.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// The index of a day of video is about a fifth of this.
const MAX_INDEX_BYTES: u64 = 512 << 20;

/// The `moov` box, which describes the tracks.
pub struct Index(Vec<u8>);

impl Index {
    /// Finds it among the file's boxes, and rewinds the file. A damaged one is left to Symphonia.
    pub fn read(file: &mut (impl Read + Seek)) -> io::Result<Self> {
        let (mut at, mut head, mut index) = (0, Vec::new(), Vec::new());
        loop {
            head.clear();
            file.seek(SeekFrom::Start(at))?;
            file.by_ref().take(16).read_to_end(&mut head)?;
            let Some((name, body)) = header(&head).filter(|it| it.1.end < 1 << 48) else { break };
            if &name == b"moov" {
                file.seek(SeekFrom::Start(at + body.start))?;
                let bytes = (body.end - body.start).min(MAX_INDEX_BYTES);
                file.by_ref().take(bytes).read_to_end(&mut index)?;
                break;
            }
            at += body.end;
        }
        file.rewind().map(|()| Self(index))
    }

    fn track(&self, id: u32) -> Option<&[u8]> {
        let has_id = |track: &&[u8]| after_dates(find(track, "tkhd")) == Some(id.into());
        children(&self.0, "trak").find(has_id)
    }

    /// The stretches of a track that are played, in frames. The last may run on to the track's end.
    pub fn edits(&self, id: u32, rate: u32) -> Option<Vec<Range<u64>>> {
        let track = self.track(id)?;
        let list = find(track, "edts/elst")?;
        let ticks = [find(&self.0, "mvhd"), find(track, "mdia/mdhd")].map(after_dates);
        let [movie_hz, media_hz] = [ticks[0]?, ticks[1]?].map(|hz| hz.max(1) as f64);
        let frames = |ticks: u64, hz: f64| (ticks as f64 * f64::from(rate) / hz).round() as u64;
        let width = if *list.first()? == 1 { 8 } else { 4 };
        let edit = |entry: &[u8]| {
            let (length, start) = (big(&entry[..width]), &entry[width..2 * width]);
            // A negative start is a pause before the track, and a length of 0 has no end.
            let start = (start[0] < 0x80).then(|| frames(big(start), media_hz))?;
            let length = if length == 0 { u64::MAX } else { frames(length, movie_hz) };
            Some(start..start.saturating_add(length))
        };
        let edits: Vec<_> = list.get(8..)?.chunks_exact(2 * width + 4).filter_map(edit).collect();
        (!edits.is_empty()).then_some(edits)
    }

    /// Whether a track has samples of 24 bits or more, with their high byte first. QuickTime's
    /// have, unless an `enda` box says otherwise.
    pub fn is_big_endian(&self, id: u32) -> bool {
        let descriptions = self.track(id).and_then(|track| find(track, "mdia/minf/stbl/stsd"));
        let Some(entry) = descriptions.and_then(|all| all.get(8..)) else { return false };
        matches!(entry.get(4..8), Some(b"in24" | b"in32" | b"fl32" | b"fl64"))
            && !entry.windows(6).any(|bytes| bytes == b"enda\0\x01")
    }
}

/// The name of the box that opens `bytes`, and where its body lies.
fn header(bytes: &[u8]) -> Option<([u8; 4], Range<u64>)> {
    let body = match big(bytes.get(..4)?) {
        1 => 16..big(bytes.get(8..16)?),
        size => 8..size,
    };
    (body.start <= body.end).then_some((*bytes.get(4..)?.first_chunk()?, body))
}

/// The bodies of the boxes of this name in `parent`.
fn children<'a>(mut parent: &'a [u8], name: &'a str) -> impl Iterator<Item = &'a [u8]> {
    let boxes = std::iter::from_fn(move || {
        let (own_name, body) = header(parent)?;
        let (whole, rest) = parent.split_at_checked(body.end.try_into().ok()?)?;
        parent = rest;
        Some((own_name, &whole[body.start as usize..]))
    });
    boxes.filter(move |(own_name, _)| own_name == name.as_bytes()).map(|(_, body)| body)
}

fn find<'a>(parent: &'a [u8], path: &'a str) -> Option<&'a [u8]> {
    path.split('/').try_fold(parent, |parent, name| children(parent, name).next())
}

/// The number behind the two dates of a header box: a track's ID, or the ticks in a second.
fn after_dates(body: Option<&[u8]>) -> Option<u64> {
    let at = if *body?.first()? == 1 { 20 } else { 12 };
    body?.get(at..at + 4).map(big)
}

fn big(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
