//! Interleaves samples into the bytes of a WAV file.

use std::array::from_fn;

use fearless_simd::{dispatch, prelude::*, u8x16, u32x4};
use sough_noise::simd_level;

/// Interleaves the low `WIDTH` bytes of each channel's words.
pub fn pack<const WIDTH: usize>(channels: &[Vec<u32>], bytes: &mut [u8]) {
    let done = match channels {
        [left, right] if cfg!(target_endian = "little") => {
            dispatch!(simd_level(), simd => pack_stereo::<_, WIDTH>(simd, left, right, bytes))
        }
        _ => 0,
    };
    let samples = &mut bytes.as_chunks_mut::<WIDTH>().0[done * channels.len()..];
    for (channel, words) in channels.iter().enumerate() {
        for (frame, word) in samples.chunks_exact_mut(channels.len()).zip(&words[done..]) {
            frame[channel].copy_from_slice(&word.to_le_bytes()[..WIDTH]);
        }
    }
}

/// Packs all but the last few frames, and returns how many. Two frames are one store of 16 bytes,
/// whose excess the next store overwrites.
#[inline(always)]
fn pack_stereo<S: Simd, const WIDTH: usize>(
    simd: S,
    left: &[u32],
    right: &[u32],
    bytes: &mut [u8],
) -> usize {
    let kept = u8x16::load_array(simd, from_fn(|at| (at / WIDTH % 4 * 4 + at % WIDTH) as u8));
    let left = left[..left.len().saturating_sub(2)].as_chunks().0;
    for (index, (&left, &right)) in left.iter().zip(right.as_chunks().0).enumerate() {
        let (first, second) =
            u32x4::load_array(simd, left).interleave(u32x4::load_array(simd, right));
        let bytes = &mut bytes[8 * WIDTH * index..][..4 * WIDTH + 16];
        first.bitcast::<u8x16<S>>().swizzle_dyn(kept).store_slice(&mut bytes[..16]);
        second.bitcast::<u8x16<S>>().swizzle_dyn(kept).store_slice(&mut bytes[4 * WIDTH..]);
    }
    4 * left.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<const WIDTH: usize>(frames: u32) {
        let word = |frame: u32, side: u32| (2 * frame + side + 1).wrapping_mul(0x0913_2547);
        let channels = [0, 1].map(|side| (0..frames).map(|frame| word(frame, side)).collect());
        let plain: Vec<u8> = (0..2 * frames)
            .flat_map(|at| word(at / 2, at % 2).to_le_bytes().into_iter().take(WIDTH))
            .collect();
        let mut packed = vec![0; plain.len()];
        pack::<WIDTH>(&channels, &mut packed);
        assert_eq!(packed, plain);
    }

    #[test]
    fn stereo_of_any_length_and_width_equals_a_plain_interleave() {
        for frames in 0..20 {
            check::<2>(frames);
            check::<3>(frames);
            check::<4>(frames);
        }
    }
}
