//! Which speaker each channel of a file feeds, in the bits of a WAV channel mask.

const FRONT: u32 = 0x3;
const CENTER: u32 = 0x4;
const LFE: u32 = 0x8;
const BACK: u32 = 0x30;
const SIDE: u32 = 0x600;

/// For each count of channels, the WAV channel at each place of Vorbis's order (Vorbis I, 4.3.9).
pub const VORBIS_ORDERS: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 4, 5, 3],
    &[0, 2, 1, 5, 6, 4, 3],
    &[0, 2, 1, 6, 7, 4, 5, 3],
];

/// The channels of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// How many there are.
    pub channels: u16,
    /// One bit for each channel from the first on. The rest feed no particular speaker.
    pub mask: u32,
}

impl Layout {
    /// Mono, stereo, quad, 5.0, 5.1 or 7.1, and no particular speakers for other counts.
    pub fn usual(channels: u16) -> Self {
        let mask = match channels {
            1 => CENTER,
            2 => FRONT,
            4 => FRONT | BACK,
            5 => FRONT | CENTER | BACK,
            6 => FRONT | CENTER | LFE | BACK,
            8 => FRONT | CENTER | LFE | BACK | SIDE,
            _ => 0,
        };
        Self { channels, mask }
    }

    /// The layout that a file declares, where a mask of 0 declares nothing.
    pub fn declared(channels: u16, mask: u32) -> Self {
        if mask == 0 { Self::usual(channels) } else { Self { channels, mask } }
    }

    /// Each channel's weight in a loudness after ITU-R BS.1770, where speakers beside the listener
    /// count 1.5 dB more. The back pair stands there unless the layout has a side pair too.
    pub fn loudness_weights(self) -> Vec<f64> {
        let beside = if self.mask & SIDE == 0 { BACK } else { SIDE };
        let speakers =
            (0..u32::BITS).map(|bit| 1 << bit).filter(|speaker| self.mask & speaker != 0);
        let weight = |speaker: u32| match speaker {
            LFE if self.channels > 1 => 0.0,
            _ if speaker & beside != 0 => 1.41,
            _ => 1.0,
        };
        speakers.map(weight).chain(std::iter::repeat(1.0)).take(self.channels.into()).collect()
    }
}
