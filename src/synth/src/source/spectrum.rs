//! The `spectrum` source: Gaussian noise with any curve, under ten octave sliders.

pub mod curve;
pub mod sliders;
mod synthesis;
mod tables;

use self::curve::Curve;
use self::sliders::{BANDS, BandPowers, Equalizer};
use self::synthesis::{FRAME_SIZES, FftBuffers, NoiseStream};
use self::tables::CurveTables;
use super::data::SourceData;
use super::generator::{Controls, Density, Generator, Picture, Render, SourceInfo, Start};
use crate::dsp::upsampling::Upsampling;
use crate::dsp::{Stereo, TICK, lerp, semitones_to_ratio, share_of_tick, smoothstep};
use crate::params::table::Layer;

/// The stream that all channels share, and the left and the right channel's own.
const STREAMS: usize = 3;
/// A new `tune` remakes every stream, so it is taken up only once in so many blocks: 43 ms.
const BLOCKS_PER_TRANSPOSITION: i64 = 32;

/// A frame for each stream, and then the transposed amplitudes.
const fn buffer_samples(size: usize) -> usize {
    STREAMS * FRAME_SIZES[size] + FRAME_SIZES[size] / 2
}

impl SourceData for Curve {
    const KEY: Option<&str> = Some("points");
    const CROSSFADES: bool = true;
    type Tables = CurveTables;

    fn read(value: &toml::Value) -> Result<Self, String> {
        Self::from_toml(value)
    }

    fn write(&self) -> toml::Value {
        self.to_toml()
    }

    fn prepare(&self, upsampling: &Upsampling) -> CurveTables {
        CurveTables::new(self, upsampling)
    }
}

pub struct Spectrum {
    streams: [NoiseStream; STREAMS],
    /// Each channel's gains at the end of the last block.
    gains: Option<[[f32; 2]; 2]>,
    equalizer: Equalizer,
    /// Which of the frame sizes it uses.
    size: usize,
    wanted_semitones: f32,
    /// The transposition that sounds, and its band powers, or `None` at 0 semitones.
    semitones: f32,
    transposed: Option<BandPowers>,
    /// The streams that have yet to take up a new preset. One does so in each block, to spread their FFTs.
    due: [bool; STREAMS],
}

impl Generator for Spectrum {
    const INFO: SourceInfo = SourceInfo {
        has_spectrum: true,
        picture: Picture::Curve,
        params: &[
            Layer::Band1,
            Layer::Band2,
            Layer::Band3,
            Layer::Band4,
            Layer::Band5,
            Layer::Band6,
            Layer::Band7,
            Layer::Band8,
            Layer::Band9,
            Layer::Band10,
            Layer::Tune,
            Layer::Correlation,
            Layer::ChannelDelay,
            Layer::Seed,
        ],
        corrected: &[
            (Layer::Band1, 1.0),
            (Layer::Band2, 1.0),
            (Layer::Band3, 1.0),
            (Layer::Band4, 1.0),
            (Layer::Band5, 1.0),
            (Layer::Band6, 1.0),
            (Layer::Band7, 1.0),
            (Layer::Band8, 1.0),
            (Layer::Band9, 1.0),
            (Layer::Band10, 1.0),
        ],
        buffer_samples: [buffer_samples(0), buffer_samples(1)],
        ..SourceInfo::PLAIN
    };
    type Data = Curve;
    type Scratch = FftBuffers;

    fn prefault(scratch: &mut FftBuffers) {
        (0..FRAME_SIZES.len()).for_each(|size| scratch.claim(size));
    }

    fn new(start: &Start) -> Self {
        let [left, right] = start.streams.map(|streams| streams.seeds);
        let size = usize::from(start.voice.note_seed.is_none());
        Self {
            streams: [left[0], left[1], right[1]].map(|seed| NoiseStream::new(seed, size)),
            gains: None,
            equalizer: Equalizer::new(start.band.upsampling.base_rate),
            size,
            wanted_semitones: 0.0,
            semitones: 0.0,
            transposed: None,
            due: [start.is_switch; STREAMS],
        }
    }

    fn tune(&mut self, side: usize, controls: &Controls, _: &CurveTables) {
        if side == 0 {
            self.wanted_semitones = controls.layer[Layer::Tune];
        }
        self.equalizer.tune(side, BANDS.map(|band| controls.layer[band]));
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        let Render { block, tables, tables_changed, buffer, scratch, .. } = context;
        let frame_size = FRAME_SIZES[self.size];
        let (buffer, transposed) =
            buffer[..buffer_samples(self.size)].split_at_mut(STREAMS * frame_size);
        let may_transpose = self.gains.is_none() || block % BLOCKS_PER_TRANSPOSITION == 0;
        let is_retuned = may_transpose && self.semitones != self.wanted_semitones;
        let changed = tables_changed || is_retuned;
        self.due = self.due.map(|due| due || tables_changed);
        if changed {
            self.semitones = self.wanted_semitones;
            let ratio = semitones_to_ratio(self.semitones);
            self.transposed =
                (ratio != 1.0).then(|| tables.transpose(self.size, ratio, transposed));
        }
        let (amplitudes, cells) = match &self.transposed {
            Some(cells) => (&*transposed, cells),
            None => (&tables.amplitudes[self.size][..], &tables.cells),
        };

        let next = context.streams.map(|streams| streams.gains);
        let last = self.gains.replace(next).unwrap_or(next);
        let is_heard =
            |side: usize, stream: usize| last[side][stream] != 0.0 || next[side][stream] != 0.0;
        let heard = [is_heard(0, 0) || is_heard(1, 0), is_heard(0, 1), is_heard(1, 1)];

        let (mut noise, mut has_turn) = ([[0.0; TICK]; STREAMS], true);
        let buffers = buffer.chunks_exact_mut(frame_size);
        for (index, (stream, buffer)) in self.streams.iter_mut().zip(buffers).enumerate() {
            let is_silent = self.due[index] && !stream.has_begun();
            let renews = self.due[index] && (!heard[index] || std::mem::take(&mut has_turn));
            self.due[index] &= !renews;
            let old = if renews || is_retuned { stream.invalidate(block, buffer) } else { None };
            if !heard[index] || is_silent && !renews {
                continue;
            }
            let old = old.or(is_silent.then_some([0.0; TICK]));
            noise[index] = stream.read(block, amplitudes, buffer, scratch);
            // Both curves shape the same noise, so they cross at equal gain.
            for (frame, (new, old)) in
                noise[index].iter_mut().zip(old.into_iter().flatten()).enumerate()
            {
                *new = lerp(old, *new, smoothstep(share_of_tick(frame)));
            }
        }
        for (side, out) in out.iter_mut().enumerate() {
            for (frame, out) in out.iter_mut().enumerate() {
                let gain = |stream: usize| {
                    lerp(last[side][stream], next[side][stream], share_of_tick(frame))
                };
                *out = noise[0][frame] * gain(0) + noise[1 + side][frame] * gain(1);
            }
        }
        self.equalizer.process(out, cells, changed);
    }

    fn density<'a>(controls: &Controls<'a>, tables: &'a CurveTables) -> Option<Density<'a>> {
        let levels_db = BANDS.map(|band| controls.layer[band]);
        let (mut amplitudes, ratio) =
            (tables.amplitudes[1].clone(), semitones_to_ratio(controls.layer[Layer::Tune]));
        let cells = (ratio != 1.0).then(|| tables.transpose(1, ratio, &mut amplitudes));
        let cells = cells.as_ref().unwrap_or(&tables.cells);
        let sliders = sliders::response(levels_db, cells, controls.band.upsampling.base_rate);
        Some(Box::new(move |cycles| {
            tables::density(&amplitudes, cycles) * f64::from(sliders(cycles as f32))
        }))
    }

    /// The shelves may still ring with what the sliders' whole range would lift.
    fn excess_db(&self, _: &Controls) -> f32 {
        48.0
    }
}
