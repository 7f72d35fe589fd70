//! One layer of one voice: source, drive, filter, cuts, level and pan.

mod form;

use std::f32::consts::FRAC_PI_4;
use std::ops::Range;

use sough_noise::hash;

use self::form::Form;
pub use self::form::{edges, filter_form};
use crate::dsp::cuts::{Cut, Edge};
use crate::dsp::decay::Decay;
use crate::dsp::drive::Drive;
use crate::dsp::filter::{self, Filter};
use crate::dsp::memo::Memo;
use crate::dsp::reserve::Reserve;
use crate::dsp::spline::Spline;
use crate::dsp::svf::Pair;
use crate::dsp::{Stereo, TICK, db_to_gain, over, semitones_to_ratio, vectorized};
use crate::kit::Kit;
use crate::params::table::{Layer as Key, Response, Source};
use crate::params::{Fields, Values};
use crate::scene::Scene;
use crate::source::cycle::Workshop;
use crate::source::input::{Input, Tap};
use crate::source::orbit::{self, TABLE_ROOM};
use crate::source::{Generator, Streams};

/// A note that does not restart begins somewhere in this much drift.
const DRIFT_SPREAD_S: f32 = 64.0;
/// The cuts' faster method rounds at about −140 dBFS, in a way that depends on where it began.
/// After more gain than this, two starts might no longer agree within −100 dBFS.
const MOST_GAIN_ON_A_LEAP: f32 = 16.0;

/// What a voice tells its layers once.
#[derive(Clone, Copy, Default)]
pub struct Birth {
    /// Only a note has one. A drone has no beginning.
    pub note_seed: Option<u64>,
    pub key: u8,
    pub song_frame: i64,
    pub lap_frames: Option<i64>,
}

/// What a voice tells its layers whenever it changes.
#[derive(Clone, Copy, Default)]
pub struct Play {
    /// The key and its bend, from note 60.
    pub semitones: f32,
    pub gains: [f32; 2],
    /// From MIDI volume and note expressions, which are not meant for a track that passes through.
    pub touch_gain: f32,
    pub pan: f32,
}

/// A route to one parameter retunes the whole layer in each tick. This spares it the rest.
#[derive(Default)]
struct WorkedOut {
    filter: Memo<[f32; 3], filter::Tuning>,
    /// The two cuts, and the gain that makes up for them.
    cuts: Memo<[f32; 3], ([Edge; 2], f32)>,
    level: Memo<f32, f32>,
}

pub struct Layer {
    index: usize,
    birth: Birth,
    form: Option<Form>,
    /// Ticks for which the splines still move after the last change.
    settling: u8,
    worked_out: WorkedOut,
    generators: [Generator; 2],
    tables: Reserve,
    tap: Tap,
    drive: Drive,
    filter: Filter,
    low_cut: Cut<true>,
    high_cut: Cut<false>,
    gain: [Spline; 2],
    decay: Decay,
    /// Whether nothing has been rendered in this form.
    fresh: bool,
    audio: Stereo,
}

impl Layer {
    pub fn new(index: usize, sample_rate: f32) -> Self {
        Self {
            index,
            birth: Birth::default(),
            form: None,
            settling: 0,
            worked_out: WorkedOut::default(),
            generators: Default::default(),
            tables: Reserve::new(2 * TABLE_ROOM),
            tap: Tap::default(),
            drive: Drive::new(sample_rate),
            filter: Filter::new(sample_rate),
            low_cut: Cut::default(),
            high_cut: Cut::default(),
            gain: Default::default(),
            decay: Decay::default(),
            fresh: true,
            audio: [[0.0; TICK]; 2],
        }
    }

    /// Touches the memory for an orbit, which the first note would otherwise have to.
    pub fn claim_tables(&mut self) {
        self.tables.claim();
    }

    pub fn start(&mut self, birth: Birth) {
        self.birth = birth;
        (self.form, self.gain, self.decay) = Default::default();
    }

    pub fn source(&self) -> Source {
        self.form.filter(|_| !self.decay.is_over()).map_or(Source::Off, |form| form.source)
    }

    pub fn has_decayed(&self) -> bool {
        self.decay.is_over()
    }

    pub fn generators(&self) -> &[Generator; 2] {
        &self.generators
    }

    pub fn generators_mut(&mut self) -> &mut [Generator; 2] {
        &mut self.generators
    }

    /// Takes the next control point. It costs nothing once nothing has `changed` for a few ticks.
    pub fn tune(&mut self, live: [&Values; 2], play: &Play, changed: bool, scene: &Scene) {
        let kit = &scene.kit;
        // Drive keeps the level of the input by following it.
        let changed = changed
            || (self.source() == Source::Input && live[0].section(self.index).is_on(Key::Drive));
        self.settling = if changed { 3 } else { self.settling.saturating_sub(1) };
        if self.settling == 0 {
            return;
        }
        let wanted = Form::of(live[0], self.index, scene.wiring.version);
        if self.form != Some(wanted) {
            self.settling = 3;
            if self.gain.iter().all(Spline::is_zero) {
                self.restart(wanted, live[0].section(self.index), kit);
            }
        }
        let Some(form) = self.form else { return };
        for (side, values) in live.into_iter().enumerate() {
            let gain = match form.source {
                Source::Off => 0.0,
                _ => self.tune_side(side, form, values.section(self.index), play, scene),
            };
            self.gain[side].push(if form == wanted { gain } else { 0.0 });
        }
        if self.birth.note_seed.is_some() {
            self.decay.tune(live[0].section(self.index)[Key::Decay], kit.sample_rate);
        }
    }

    fn restart(&mut self, form: Form, layer: Fields<Key>, kit: &Kit) {
        (self.form, self.fresh) = (Some(form), true);
        if form.source == Source::Off {
            return;
        }
        let Birth { note_seed, key, song_frame, lap_frames } = self.birth;
        let seed = hash::mix(form.seed, note_seed.unwrap_or(0));
        let restarts = layer.is_on(Key::Restart);
        let spread = kit.frames(DRIFT_SPREAD_S * hash::unit(seed, 0));
        let start = orbit::Start {
            unison: form.unison,
            wideband: form.wideband,
            phase_seed: (!restarts).then_some(seed),
            drifted_frames: if restarts || note_seed.is_none() {
                0
            } else {
                song_frame.wrapping_add(spread)
            },
            stagger: i64::from(key) + 3 * self.index as i64,
            lap_frames,
        };
        for (generator, channel) in self.generators.iter_mut().zip(kit.channels) {
            generator.restart(
                layer,
                form.seed,
                Streams::new(seed, channel),
                start,
                note_seed.is_none(),
            );
        }
        if form.source == Source::Orbit {
            self.claim_tables();
        }
        self.worked_out = WorkedOut::default();
        self.drive.restart();
        self.filter.restart(form.filter);
        (self.low_cut, self.high_cut, self.tap) = Default::default();
    }

    /// Tunes every unit of one side, and returns that side's gain.
    fn tune_side(
        &mut self,
        side: usize,
        form: Form,
        layer: Fields<Key>,
        play: &Play,
        scene: &Scene,
    ) -> f32 {
        let (kit, is_input) = (&scene.kit, form.source == Source::Input);
        let (band, generator) = (kit.band(form.wideband), &mut self.generators[side]);
        generator.tune(layer, play.semitones, band);
        self.tap.tune(side, layer[Key::Delay] * kit.sample_rate, layer[Key::Width]);
        self.drive.tune(
            side,
            layer[Key::Drive],
            if is_input { scene.input.rms() } else { generator.sounding_rms(band) },
        );
        if form.filter.response != Response::Off {
            let inputs =
                [layer[Key::Cutoff], layer[Key::Keytrack] * play.semitones, layer[Key::Resonance]];
            let tuning = self.worked_out.filter.get(inputs, |[hz, semitones, resonance]| {
                form.filter.tuning(hz * semitones_to_ratio(semitones), resonance, kit.sample_rate)
            });
            self.filter.tune(side, tuning);
        }
        let (edges, makeup) = *self.worked_out.cuts.get(
            [Key::LowCut, Key::HighCut, Key::Slope].map(|key| layer[key]),
            |_| {
                let (edges, is_color) =
                    (edges(layer, kit.sample_rate), form.source == Source::Color);
                (edges, if is_color { band.palette.makeup(layer[Key::Slope], edges) } else { 1.0 })
            },
        );
        self.low_cut.tune(side, edges[0]);
        self.high_cut.tune(side, edges[1]);

        let toward =
            (layer[Key::Pan] + play.pan).clamp(-1.0, 1.0) * if side == 0 { -1.0 } else { 1.0 };
        let pan = if toward == 0.0 || kit.mono {
            1.0
        } else {
            libm::sinf(FRAC_PI_4 * (1.0 + toward)) * std::f32::consts::SQRT_2
        };
        self.worked_out.level.get(layer[Key::Level], db_to_gain)
            * makeup
            * pan
            * play.gains[side]
            * if is_input { 1.0 } else { play.touch_gain }
    }

    /// Begins a tick. A generated source renders all of it now.
    #[inline]
    pub fn begin(&mut self, tick: i64, kit: &Kit, workshop: &mut Workshop) {
        self.decay.begin_tick();
        if !matches!(self.source(), Source::Off | Source::Input) {
            self.generate(tick, kit, workshop);
        }
    }

    fn generate(&mut self, tick: i64, kit: &Kit, workshop: &mut Workshop) {
        let band = kit.band(self.form.is_some_and(|form| form.wideband));
        let middle = self.tables.len() / 2;
        let rooms: [_; 2] = self.tables.split_at_mut(middle).into();
        for ((generator, room), out) in self.generators.iter_mut().zip(rooms).zip(&mut self.audio) {
            generator.render(tick, band, room, workshop, out);
        }
        self.shape(0..TICK, kit);
    }

    /// The audio of these frames of the tick that began at `tick_frame`.
    pub fn audio(
        &mut self,
        frames: Range<usize>,
        tick_frame: i64,
        input: &Input,
        kit: &Kit,
    ) -> &Stereo {
        if self.source() == Source::Input {
            self.tap.read(input, tick_frame, frames.clone(), kit.interpolator, &mut self.audio);
            self.shape(frames, kit);
        }
        &self.audio
    }

    fn shape(&mut self, frames: Range<usize>, kit: &Kit) {
        self.drive.process(&mut self.audio, frames.clone());
        self.filter.process(&mut self.audio, frames.clone(), kit.interpolator);
        if std::mem::take(&mut self.fresh) && matches!(self.source(), Source::Color | Source::Line)
        {
            self.low_cut.rest_at(Pair(
                self.audio.map(|block| f64::from(block.iter().sum::<f32>()) / TICK as f64),
            ));
        }
        let may_leap = self.source() != Source::Input
            && self.gain.iter().all(|gain| gain.at(0) < MOST_GAIN_ON_A_LEAP);
        self.low_cut.process(&mut self.audio, frames.clone(), may_leap);
        self.high_cut.process(&mut self.audio, frames.clone(), may_leap);
        if self.steady_gains().is_none() {
            vectorized!(self.amplify(frames));
        }
    }

    /// The gains, if they hold for the whole tick. Then [`audio`](Self::audio) still lacks them,
    /// which saves a pass over it.
    pub fn steady_gains(&self) -> Option<[f32; 2]> {
        let level = self.decay.steady()?;
        Some([self.gain[0].steady()? * level, self.gain[1].steady()? * level])
    }

    #[inline(always)]
    fn amplify(&mut self, frames: Range<usize>) {
        for (audio, gain) in self.audio.iter_mut().zip(self.gain) {
            over(
                frames.clone(),
                #[inline(always)]
                |frame| audio[frame] *= gain.at(frame) * self.decay.at(frame),
            );
        }
    }
}
