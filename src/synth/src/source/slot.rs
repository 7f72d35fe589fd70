//! Runs whichever source a layer plays, and raises noise from the base rate to the sample rate.

use std::ops::Range;

use super::band::Band;
use super::data::{Shared, SourceData};
use super::generator::{Class, Controls, Generator, Render, Start};
use super::list::with_sources;
use super::registry::{Data, LayerData};
use super::relay::Relay;
use super::streams::Streams;
use crate::dsp::upsampling::Upsampler;
use crate::dsp::{NOMINAL_RMS, Stereo};
use crate::input::InputHistory;
use crate::params::table::Source;

/// The samples in a cache line. Each buffer begins on one, so that no vector straddles two.
const LINE: usize = 16;

/// What a layer asks its source to render.
pub struct Request<'a> {
    /// From the voice's origin.
    pub tick: i64,
    /// The engine's frame at the tick's start, and the part of the tick to fill.
    pub first_frame: i64,
    pub frames: Range<usize>,
    pub sides: [bool; 2],
    pub band: &'a Band,
    pub input: &'a InputHistory,
}

/// What a source says of its level once it is tuned.
pub struct Levels {
    pub sounding_rms: f32,
    pub makeup: f32,
    pub excess_db: f32,
}

pub struct SourceSlot {
    running: Running,
    class: Option<Class>,
    streams: [Streams; 2],
    upsamplers: [Upsampler; 2],
    /// Whether the upsamplers hold the last block.
    primed: bool,
    tables_changed: bool,
    /// Its part of [`SourceMemory::buffers`].
    buffer: Range<usize>,
}

/// The memory of all the sources in an engine.
pub struct SourceMemory {
    /// Every layer's buffer, in one allocation. That is large enough to come straight from the
    /// system as zeroed pages, which cost nothing until they are written.
    buffers: Vec<f32>,
    /// Where in it the first cache line begins.
    start: usize,
    scratch: Scratch,
    pub relay: Relay,
}

impl SourceMemory {
    pub fn new(samples: usize, is_live: bool) -> Self {
        let (buffers, mut scratch) = (vec![0.0; samples + LINE], Scratch::default());
        if is_live {
            scratch.prefault();
        }
        let start = (buffers.as_ptr().addr() / size_of::<f32>()).wrapping_neg() % LINE;
        Self { buffers, start, scratch, relay: Relay::default() }
    }

    /// Has the system provide a slot's buffer now.
    pub fn prefault(&mut self, slot: &SourceSlot) {
        std::hint::black_box(&mut self.buffers[self.start..][slot.buffer.clone()]).fill(0.0);
    }
}

impl SourceSlot {
    /// Its buffer begins at `used` samples, which it moves on.
    pub fn new(for_drones: bool, used: &mut usize) -> Self {
        let needs = Source::ALL.iter().filter_map(|source| source.info());
        let samples = needs.flat_map(|info| &info.buffer_samples[..=usize::from(for_drones)]).max();
        let first = std::mem::replace(used, *used + samples.unwrap_or(&0).next_multiple_of(LINE));
        Self {
            running: Running::Off,
            class: None,
            streams: Default::default(),
            upsamplers: Default::default(),
            primed: false,
            tables_changed: false,
            buffer: first..*used,
        }
    }

    pub fn restart(&mut self, source: Source, start: &Start, data: &LayerData) {
        self.running.restart(source, start, data);
        self.class = source.info().map(|info| info.class);
        (self.streams, self.primed, self.tables_changed) = (*start.streams, false, false);
    }

    /// One channel's streams, at the width and the correlation of its next control point.
    pub fn streams(&mut self, side: usize, width: f32, correlation: f32) -> Streams {
        self.streams[side].tune(width, correlation);
        self.streams[side]
    }

    pub fn render(&mut self, request: &Request, memory: &mut SourceMemory, out: &mut Stereo) {
        let upsampling = &request.band.upsampling;
        if self.class != Some(Class::Noise) || !upsampling.filters() {
            return self.render_block(request.tick, request, memory, out);
        }
        let factor = upsampling.factor as i64;
        let (block, part) = (request.tick.div_euclid(factor), request.tick.rem_euclid(factor));
        let due = if std::mem::replace(&mut self.primed, true) { i64::from(part == 0) } else { 2 };
        for block in block + 1 - due..=block {
            self.render_block(block, request, memory, out);
            for (upsampler, out) in self.upsamplers.iter_mut().zip(&*out) {
                upsampler.push(out, upsampling);
            }
        }
        *out = self.upsamplers.each_ref().map(|upsampler| *upsampler.tick(part as usize));
    }
}

macro_rules! dispatch {
    ($($source:ident $name:literal in $module:ident,)*) => {
        /// The working memory of every source. An engine has one for all its voices.
        #[derive(Default)]
        struct Scratch {
            $($module: <super::$module::$source as Generator>::Scratch,)*
        }

        impl Scratch {
            fn prefault(&mut self) {
                $(<super::$module::$source as Generator>::prefault(&mut self.$module);)*
            }
        }

        #[allow(clippy::large_enum_variant, reason = "the audio thread cannot allocate a box")]
        enum Running {
            Off,
            $($source(super::$module::$source, Shared<Data<super::$module::$source>>),)*
        }

        impl Running {
            /// It writes only the source's own bytes, where a returned value would be copied whole.
            fn restart(&mut self, source: Source, start: &Start, data: &LayerData) {
                match source {
                    Source::Off => *self = Self::Off,
                    $(Source::$source => *self = Self::$source(Generator::new(start), data.$module().clone()),)*
                }
            }
        }

        impl SourceSlot {
            /// Takes up new data if the source crossfades to it, and says whether `data` is new.
            pub fn follow(&mut self, data: &LayerData) -> bool {
                match &mut self.running {
                    $(Running::$source(_, own) if own.address() != data.$module().address() => {
                        if Data::<super::$module::$source>::CROSSFADES {
                            (*own, self.tables_changed) = (data.$module().clone(), true);
                        }
                        true
                    })*
                    _ => false,
                }
            }

            pub fn tune(&mut self, side: usize, controls: &Controls) -> Levels {
                match &mut self.running {
                    Running::Off => Levels { sounding_rms: NOMINAL_RMS, makeup: 1.0, excess_db: 0.0 },
                    $(Running::$source(generator, data) => {
                        generator.tune(side, controls, data.tables(&controls.band.upsampling));
                        Levels {
                            sounding_rms: generator.sounding_rms(side, controls),
                            makeup: generator.makeup(controls),
                            excess_db: generator.excess_db(controls),
                        }
                    })*
                }
            }

            fn render_block(&mut self, block: i64, request: &Request, memory: &mut SourceMemory, out: &mut Stereo) {
                match &mut self.running {
                    Running::Off => {}
                    $(Running::$source(generator, data) => {
                        let context = Render {
                            block,
                            streams: &self.streams,
                            band: request.band,
                            tables: data.tables(&request.band.upsampling),
                            tables_changed: std::mem::take(&mut self.tables_changed),
                            buffer: &mut memory.buffers[memory.start..][self.buffer.clone()],
                            scratch: &mut memory.scratch.$module,
                            sides: request.sides,
                            input: request.input,
                            first_frame: request.first_frame,
                            frames: request.frames.clone(),
                        };
                        generator.render(context, out);
                    })*
                }
            }

            /// See [`Generator::align_phase`].
            pub fn align_phase(&mut self, next: &Self, frames_left: [usize; 2], ticks: i64) {
                match (&mut self.running, &next.running) {
                    $((Running::$source(last, _), Running::$source(next, _)) => {
                        last.align_phase(next, frames_left, ticks);
                    })*
                    _ => {}
                }
            }

            pub fn drift(&self) -> f64 {
                match &self.running {
                    Running::Off => 0.0,
                    $(Running::$source(generator, _) => generator.drift(),)*
                }
            }
        }
    };
}
with_sources!(dispatch);
