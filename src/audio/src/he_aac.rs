//! Recognizes HE-AAC. Symphonia would decode only its lower half, at half the sample rate.

use symphonia::core::io::{BitReaderLtr, ReadBitsLtr};

/// The object types of spectral band replication (SBR), and of that with parametric stereo.
const SBR: u32 = 5;
const PARAMETRIC_STEREO: u32 = 29;
/// Opens the extension of a configuration that plain decoders pass over.
const EXTENSION: u32 = 0x2b7;
const FILL_ELEMENT: u32 = 6;
/// What a fill element holds: padding, or SBR without and with a checksum.
const PADDING: [u32; 2] = [0, 1];
const SBR_DATA: [u32; 2] = [13, 14];

/// Whether an `AudioSpecificConfig` (ISO/IEC 14496-3, 1.6.2.1) announces it.
pub fn is_announced(config: &[u8]) -> bool {
    [SBR, PARAMETRIC_STEREO].map(Some).contains(&bits(config, 0, 5))
        || bits(config, 16, 17) == Some(EXTENSION << 6 | SBR << 1 | 1)
}

/// Whether a frame seems to carry SBR, which a file need not announce. About one plain frame in
/// fifty seems to as well.
///
/// SBR lies in a fill element near the frame's end. Only a decoder can find that from the front,
/// so this tries each length from the back.
pub fn seems_to_be_in(frame: &[u8]) -> bool {
    // The frame closes with three ones, and zeros up to a whole byte.
    let Some(last) = frame.iter().rposition(|&byte| byte != 0) else { return false };
    let mut end = (8 * last + 8 - frame[last].trailing_zeros() as usize).saturating_sub(3);
    loop {
        if fill_element(frame, end, SBR_DATA).is_some() {
            return true;
        }
        let Some(start) = fill_element(frame, end, PADDING) else { return false };
        end = start;
    }
}

/// The first bit of a fill element of one of these `kinds` that ends before bit `end`.
fn fill_element(frame: &[u8], end: usize, kinds: [u32; 2]) -> Option<usize> {
    (0..270u32).rev().find_map(|bytes| {
        let (head, width) = match bytes {
            ..15 => (FILL_ELEMENT << 4 | bytes, 7),
            _ => (FILL_ELEMENT << 12 | 15 << 8 | (bytes - 14), 15),
        };
        let start = end.checked_sub(8 * bytes as usize + width as usize)?;
        let kind = if bytes == 0 { 0 } else { bits(frame, start + width as usize, 4)? };
        (bits(frame, start, width)? == head && kinds.contains(&kind)).then_some(start)
    })
}

fn bits(bytes: &[u8], first: usize, count: u32) -> Option<u32> {
    let mut reader = BitReaderLtr::new(bytes.get(first / 8..)?);
    reader.ignore_bits(first as u32 % 8).and_then(|()| reader.read_bits_leq32(count)).ok()
}
