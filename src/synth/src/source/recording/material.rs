//! A recording, worked into what the audio thread reads.

use super::stored::{COLOR_BYTES, Cut, LENGTHS, MAX_PIECES, Take};
use crate::dsp::db_to_gain;
use crate::dsp::tape::Tape;

/// No piece is shorter, in frames, which bounds the joins in a block.
const SHORTEST_PIECE: u32 = 64;

/// A stretch between two cuts, by their places in [`Material::cuts`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Piece {
    pub from: usize,
    pub to: usize,
}

/// The whole recording in pieces of one usual length.
#[derive(Default)]
pub struct Cutting {
    pub pieces: Vec<Piece>,
    /// For each piece, its [mismatch](Material::mismatch) with each that may follow.
    pub mismatches: Vec<u8>,
}

#[derive(Default)]
pub struct Material {
    pub rate: f64,
    pub tape: Tape,
    pub hum: Vec<[f64; 5]>,
    pub cuts: Vec<Cut>,
    /// There are none in an empty recording.
    pub cuttings: Vec<Cutting>,
    /// Of the two channels.
    pub correlation: f32,
    /// Each band's middle in Hz and its power, from the top down.
    pub spectrum: Vec<(f32, f32)>,
    colors: Vec<[u8; COLOR_BYTES]>,
}

impl Material {
    pub fn new(Take { rate, channels, hum, cuts, colors, spectrum }: Take) -> Result<Self, String> {
        let (left, right) = (&channels[0], &channels[channels.len() - 1]);
        let product =
            |a: &[f32], b: &[f32]| -> f64 { a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum() };
        let powers = (product(left, left) * product(right, right)).max(1e-30);
        let band = |(step, &db): (usize, &f64)| {
            (
                rate as f32 / 2.0 * libm::exp2f((step as f32 + 0.5) / -12.0),
                db_to_gain(2.0 * db as f32),
            )
        };
        let mut material = Self {
            rate: rate.into(),
            tape: Tape::new(&channels),
            correlation: (product(left, right) / powers.sqrt()) as f32,
            spectrum: spectrum.iter().enumerate().map(band).collect(),
            cuttings: Vec::new(),
            hum,
            cuts,
            colors,
        };
        let cuttings = (0..LENGTHS).map(|length| material.cut(length)).collect::<Option<_>>();
        material.cuttings = cuttings.ok_or("`cuts` is damaged; match the recording again")?;
        Ok(material)
    }

    fn cut(&self, length: usize) -> Option<Cutting> {
        let used = Vec::from_iter(
            (0..self.cuts.len()).filter(|&at| self.cuts[at].lengths >> length & 1 == 1),
        );
        let pieces = used.array_windows().map(|&[from, to]| Piece { from, to });
        let pieces =
            Vec::from_iter(pieces.filter(|piece| self.cuts[piece.from].ends >> length & 1 == 0));
        let fits = (1..=MAX_PIECES).contains(&pieces.len())
            && pieces.iter().all(|&piece| self.frames(piece) >= SHORTEST_PIECE);
        let row = |a: &Piece| Vec::from_iter(pieces.iter().map(|b| self.mismatch(a.to, b.from)));
        let mismatches = fits.then(|| pieces.iter().flat_map(row).collect())?;
        Some(Cutting { pieces, mismatches })
    }

    pub fn frames(&self, piece: Piece) -> u32 {
        self.cuts[piece.to].frame - self.cuts[piece.from].frame
    }

    /// The RMS difference between the band levels around two cuts, in quarters of a dB.
    pub fn mismatch(&self, a: usize, b: usize) -> u8 {
        let steps = self.colors[a].iter().zip(&self.colors[b]);
        let squares: u32 = steps.map(|(&a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum();
        (4 * squares / COLOR_BYTES as u32).isqrt().min(255) as u8
    }
}
