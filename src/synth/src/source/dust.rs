//! The `dust` source: one drop in each cell of a jittered grid.
//!
//! A drop's time, sign, size, pitch and place are hashed from its cell, and its sound is a formula
//! of its age, so the source has no memory beyond one ring.

use std::f32::consts::{LN_10, LOG2_E, TAU};

use libm::{exp2f, expf};
use sough_noise::{Phase, hash};

use super::generator::{Controls, Generator, LoopRate, Render, SourceInfo, Start, transposition};
use super::streams::Streams;
use crate::dsp::clocks::Clocks;
use crate::dsp::drive::hardness;
use crate::dsp::{
    Block, NEPERS_IN_60_DB, NOMINAL_RMS, Stereo, TICK, halve, lerp, sine, smoothstep, vectorized,
};
use crate::params::Fields;
use crate::params::table::Layer;

/// Beyond this many at once, drops are a wash in which none stands out. Then fewer and louder ones
/// take their place, which bounds the cost.
const MOST_RINGING: f32 = 24.0;
/// The same for the drops that begin in one block, which only low sample rates reach.
const MOST_IN_BLOCK: f32 = 36.0;
/// Room for both, and for jitter.
const SLOTS: usize = 64;
/// A drop ends 80 dB down.
const LIFE_IN_RINGS: f32 = 80.0 / 60.0;
/// A shorter ring would fall between frames, so below this a drop fades into an impulse.
const SHORTEST_RING_S: f32 = 0.0005;
/// The peak of the loudest drop: −6 dBFS.
const PEAK: f32 = 0.5;
/// Cells from one flurry to the next, as a power of two.
const FLURRY_BITS: u32 = 4;
/// The mean square of linear value noise between 0 and 1: 1/4 + 2/3 · 1/12.
const FLURRY_MEAN: f32 = 11.0 / 36.0;

pub struct Dust {
    channels: [Channel; 2],
    /// Of the channel that was tuned last.
    makeup: f32,
}

impl Generator for Dust {
    const INFO: SourceInfo = SourceInfo {
        has_pitch: true,
        params: &[
            Layer::Density,
            Layer::Scatter,
            Layer::Clump,
            Layer::Variety,
            Layer::Ring,
            Layer::Freq,
            Layer::Spread,
            Layer::Grit,
            Layer::Chirp,
            Layer::Tune,
            Layer::Follow,
            Layer::Correlation,
            Layer::ChannelDelay,
            Layer::Seed,
            Layer::Wideband,
        ],
        rates: &[Layer::Density],
        ..SourceInfo::PLAIN
    };
    type Data = ();
    type Scratch = ();

    fn new(start: &Start) -> Self {
        Self { channels: [start.voice.note_seed.is_none(); 2].map(Channel::new), makeup: 1.0 }
    }

    fn tune(&mut self, side: usize, controls: &Controls, _: &()) {
        let Controls { layer, band, .. } = *controls;
        let white_trim = band.white_trim(controls.shaping);
        let white_share =
            1.0 - (layer[Layer::Ring] / SHORTEST_RING_S).min(1.0) * (1.0 - layer[Layer::Grit]);
        // The loss as a whole comes after drive, which would undo some of it.
        self.makeup = lerp(1.0, white_trim, white_share).max(1e-6).sqrt();
        let settings = Settings {
            density_hz: layer[Layer::Density],
            scatter: layer[Layer::Scatter],
            ring_s: layer[Layer::Ring],
            freq_hz: layer[Layer::Freq] * transposition(layer, controls.semitones),
            spread_octaves: layer[Layer::Spread],
            grit: layer[Layer::Grit],
            variety_db: layer[Layer::Variety],
            chirp_octaves: layer[Layer::Chirp],
            clump: layer[Layer::Clump],
            tone_gain: 1.0 / self.makeup,
            white_gain: white_trim.sqrt() / self.makeup,
        };
        self.channels[side].tune(settings, band.upsampling.base_rate);
    }

    fn render(&mut self, context: Render<Self>, out: &mut Stereo) {
        for ((channel, streams), out) in self.channels.iter_mut().zip(context.streams).zip(out) {
            channel.render(context.block, streams, context.band.upsampling.base_rate, out);
        }
    }

    fn memory_seconds(range: &dyn Fn(Layer) -> [f32; 2]) -> f32 {
        range(Layer::Ring)[1] * LIFE_IN_RINGS
    }

    /// Fully scattered drops have no pulse to keep.
    fn loop_rate(layer: Fields<Layer>, _: f32) -> Option<LoopRate> {
        let pulse = LoopRate { param: Layer::Density, hz: layer[Layer::Density], is_pitch: false };
        (layer[Layer::Scatter] < 1.0).then_some(pulse)
    }

    fn sounding_rms(&self, side: usize, controls: &Controls) -> f32 {
        self.channels[side]
            .sounding_rms(controls.shaping.drive_db, controls.band.upsampling.base_rate)
    }

    fn makeup(&mut self, _: &Controls) -> f32 {
        self.makeup
    }
}

#[derive(Clone, Copy, Default)]
struct Settings {
    density_hz: f32,
    scatter: f32,
    ring_s: f32,
    freq_hz: f32,
    spread_octaves: f32,
    grit: f32,
    variety_db: f32,
    chirp_octaves: f32,
    clump: f32,
    /// At a low sample rate, the balance of the rings against impulses and grit, which are white.
    tone_gain: f32,
    white_gain: f32,
}

/// A drop that rings. Times are in frames.
#[derive(Clone, Copy, Default)]
struct Drop {
    start_frame: i64,
    /// How far before that frame it fell.
    early: f32,
    life: f32,
    /// Halvings of its amplitude per frame.
    fall: f32,
    cycles: f32,
    /// The change in `cycles` per frame, halved.
    chirp: f32,
    tone: f32,
    grit: f32,
}

struct Channel {
    settings: Settings,
    /// Only one of every 2ⁿ cells has a drop.
    thinning: u32,
    /// The drops that fall in a second, on average.
    per_second: f32,
    /// The energy of the loudest drop at the nominal level, summed over frames.
    energy: f32,
    clock: Clocks<1>,
    drops: [Drop; SLOTS],
    ringing: usize,
    /// Whether the first block should hold the drops that fell before it.
    looks_back: bool,
}

impl Channel {
    fn new(looks_back: bool) -> Self {
        let (settings, clock) = (Settings::default(), Clocks::from_origin(0));
        Self {
            settings,
            thinning: 0,
            per_second: 0.0,
            energy: 0.0,
            clock,
            drops: [Drop::default(); SLOTS],
            ringing: 0,
            looks_back,
        }
    }

    fn tune(&mut self, settings: Settings, base_rate: f32) {
        let ringing = settings.density_hz * settings.ring_s * LIFE_IN_RINGS / MOST_RINGING;
        let in_block =
            if settings.ring_s > 0.0 { settings.density_hz * TICK as f32 / base_rate } else { 0.0 };
        self.thinning =
            (ringing.max(in_block / MOST_IN_BLOCK).ceil() as u32).next_power_of_two().ilog2();
        let per_second = settings.density_hz / (1 << self.thinning) as f32
            * lerp(1.0, FLURRY_MEAN, settings.clump);
        let range = settings.variety_db * LN_10 / 10.0;
        let mean_size = if range > 1e-3 { -libm::expm1f(-range) / range } else { 1.0 };
        self.energy = NOMINAL_RMS * NOMINAL_RMS * base_rate / (per_second * mean_size);
        (self.settings, self.per_second) = (settings, per_second);
    }

    /// The level of the signal while a drop sounds, which is what drive should keep.
    fn sounding_rms(&self, drive_db: f32, base_rate: f32) -> f32 {
        // The clipper works between frames, where a lone impulse has half its height.
        let frames = (self.settings.ring_s * base_rate / NEPERS_IN_60_DB).max(4.0);
        let rms = (self.energy / frames).sqrt().clamp(NOMINAL_RMS, 0.4 * PEAK);
        if drive_db == 0.0 {
            return rms;
        }
        // Drive holds each drop at that level until it has fallen below the knee. Where that fills
        // the time between drops, the whole may gain no more than 1 dB.
        let held_s =
            self.settings.ring_s / NEPERS_IN_60_DB * libm::logf(2.0 * rms * hardness(drive_db));
        let duty = (held_s * self.per_second).clamp(1e-6, 1.0);
        rms.min(1.12 * NOMINAL_RMS / duty.sqrt())
    }

    fn render(&mut self, block: i64, streams: &Streams, base_rate: f32, out: &mut Block) {
        let frame = block * TICK as i64;
        self.clock.set_rate(frame, f64::from(self.settings.density_hz) / f64::from(base_rate), 1.0);
        self.clock.run();
        out.fill(0.0);
        let life = (self.settings.ring_s * LIFE_IN_RINGS * base_rate) as i64;
        let since = if std::mem::take(&mut self.looks_back) { frame - life } else { frame };
        let (from, to) = (self.clock.at(0, since), self.clock.at(0, frame + TICK as i64));
        for cell in from.cell() >> self.thinning..=to.cell() >> self.thinning {
            let Some((seed, gain)) = self.drop_in(cell, streams) else { continue };
            let within = Phase::from_f64(f64::from(hash::unit(seed, 0) * self.settings.scatter));
            let place = (Phase(i128::from(cell) << 64) + within) * (1 << self.thinning);
            if (from..to).contains(&place) {
                let frames =
                    (place - self.clock.at(0, frame)).to_f64() / self.clock.step(0).to_f64();
                self.spawn(seed, gain, frame, frames.min(TICK as f64 - 1e-6), base_rate, out);
            }
        }
        if self.ringing > 0 {
            vectorized!(self.ring(frame, streams, out));
        }
    }

    /// The seed of the drop in a cell, and its gain in this channel. As the width grows, more
    /// drops are the channel's own and the shared ones lie further from the middle. The
    /// correlation is the share of drops that are in both channels alike, or with opposite signs.
    fn drop_in(&self, cell: i64, streams: &Streams) -> Option<(u64, f32)> {
        let chance = |tag: u64| hash::unit(hash::mix(streams.seeds[0], tag), cell);
        let wide = chance(1) < streams.width;
        let tied = wide && streams.correlation != 0.0 && chance(4) < streams.correlation.abs();
        let own = wide && !tied;
        let flurry = |cell: i64| {
            let seed = hash::mix(streams.seeds[usize::from(streams.width == 1.0 && !tied)], 2);
            let share = (cell & ((1 << FLURRY_BITS) - 1)) as f32 / (1 << FLURRY_BITS) as f32;
            lerp(
                hash::unit(seed, cell >> FLURRY_BITS),
                hash::unit(seed, (cell >> FLURRY_BITS) + 1),
                share,
            )
        };
        let seed = hash::mix(hash::mix(streams.seeds[usize::from(own)], 0), cell as u64);
        if self.settings.clump > 0.0
            && hash::unit(seed, 1) >= lerp(1.0, flurry(cell) * flurry(cell), self.settings.clump)
        {
            return None;
        }
        if tied {
            return Some((
                seed,
                if streams.channel == 0 { 1.0 } else { streams.correlation.signum() },
            ));
        }
        let pan = if own { 0.0 } else { (2.0 * hash::unit(seed, 2) - 1.0) * streams.width };
        Some((seed, (1.0 + if streams.channel.is_multiple_of(2) { -pan } else { pan }).sqrt()))
    }

    /// Starts a drop `frames` after the block's first frame.
    fn spawn(
        &mut self,
        seed: u64,
        gain: f32,
        first: i64,
        frames: f64,
        base_rate: f32,
        out: &mut Block,
    ) {
        let Settings { ring_s, freq_hz, spread_octaves, grit, variety_db, chirp_octaves, .. } =
            self.settings;
        let (sign, gain) = (if seed & 1 == 0 { gain.signum() } else { -gain.signum() }, gain.abs());
        let size = expf(-hash::unit(seed, 3) * variety_db * LN_10 / 20.0);
        // The peak is held after the gain, so that a drop to one side does not pass it.
        let amplitude =
            |wanted: f32, most: f32| sign * size * (gain * wanted).min(most * gain.min(1.0));
        let rings = (ring_s / SHORTEST_RING_S).min(1.0);
        if rings < 1.0 && frames >= 0.0 {
            let most = PEAK * (base_rate / 48_000.0).min(1.0).sqrt();
            out[frames as usize] += amplitude(self.energy.sqrt(), most)
                * (1.0 - rings).sqrt()
                * self.settings.white_gain;
        }
        if rings == 0.0 || self.ringing == SLOTS {
            return;
        }
        let ring = ring_s.max(SHORTEST_RING_S) * base_rate;
        let cycles = freq_hz * exp2f((hash::unit(seed, 4) - 0.5) * spread_octaves) / base_rate;
        let (decay, turn) = (NEPERS_IN_60_DB / ring, TAU * cycles.min(0.5));
        // The energy of e⁻ᵈᵗ·sin(ωt) and of e⁻ᵈᵗ·noise, and the peak of the first.
        let tone_energy = turn * turn / (4.0 * decay * (decay * decay + turn * turn));
        let tone_peak =
            expf(-decay / turn * libm::atanf(turn / decay)) * turn / libm::hypotf(turn, decay);
        let tone = ((1.0 - grit) / tone_energy).sqrt() * audible(cycles, base_rate);
        let noise = (grit * 2.0 * decay).sqrt();
        let scale = amplitude(
            self.energy.sqrt(),
            PEAK / (tone * tone_peak + noise * 3f32.sqrt()).max(1e-9),
        ) * rings.sqrt();
        let last_cycles = (cycles * exp2f(chirp_octaves)).min(0.45);
        self.drops[self.ringing] = Drop {
            start_frame: first + frames.ceil() as i64,
            early: (frames.ceil() - frames) as f32,
            life: ring * LIFE_IN_RINGS,
            fall: decay * LOG2_E,
            cycles,
            chirp: 0.5 * (last_cycles - cycles) / ring,
            tone: scale * tone * self.settings.tone_gain,
            grit: scale * noise * self.settings.white_gain,
        };
        self.ringing += 1;
    }

    #[inline(always)]
    fn ring(&mut self, first: i64, streams: &Streams, out: &mut Block) {
        // Bursts that overlap share one noise, at the level of their summed power.
        let (mut power, mut gritty, mut kept) = ([0.0f32; TICK], false, 0);
        for slot in 0..self.ringing {
            let drop = self.drops[slot];
            let age = (first - drop.start_frame) as f64 + f64::from(drop.early);
            let turns = age * (f64::from(drop.cycles) + f64::from(drop.chirp) * age);
            let (start, age) = ((turns - (turns as i64) as f64) as f32, age as f32);
            let cycles = drop.cycles + 2.0 * drop.chirp * age;
            for frame in 0..TICK {
                let step = frame as i32 as f32;
                let alive = (age + step >= 0.0) & (age + step < drop.life);
                let level = if alive { halve((age + step) * drop.fall) } else { 0.0 };
                out[frame] += drop.tone * level * sine(start + step * (cycles + drop.chirp * step));
                power[frame] += (drop.grit * level) * (drop.grit * level);
            }
            gritty |= drop.grit != 0.0;
            self.drops[kept] = drop;
            kept += usize::from(age + (TICK as f32) < drop.life);
        }
        self.ringing = kept;
        for (seed, gain) in
            streams.seeds.into_iter().zip(streams.gains).filter(|&(_, gain)| gritty && gain != 0.0)
        {
            let mut bits = [0; TICK];
            hash::fill_bits(hash::mix(seed, 3), first, &mut bits);
            let scale = gain * 3f32.sqrt() / (1u32 << 31) as f32;
            for frame in 0..TICK {
                out[frame] += bits[frame] as i32 as f32 * scale * power[frame].sqrt();
            }
        }
    }
}

/// Fades out a pitch as it leaves the audible band, or the band that the rate can hold.
fn audible(cycles: f32, base_rate: f32) -> f32 {
    let top = (22_000.0 / base_rate).min(0.499);
    smoothstep((top - cycles) / (0.09 * top))
}
