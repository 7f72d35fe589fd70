//! The `space` reverb: mixes in the delay network, which is skipped while it is silent.

use std::f32::consts::FRAC_PI_2;

use libm::{cosf, sinf};

use super::delay_network::{DelayNetwork, LONGEST_LINE_S};
use super::spline::Spline;
use super::{NEPERS_IN_60_DB, TICK, lerp, smoothstep, vectorized};

/// A sound that is already there fades into the reverb, or its sudden start would echo.
const OPENING_S: f32 = 0.02;
/// The reverb sleeps once its input and output have stayed below this for `LONGEST_LINE_S` twice.
const SILENCE: f32 = 1e-7;
/// A tail may be this much stronger than its decay time allows, 1 dB, before it is turned down.
const TOLERANCE: f32 = 1.26;

pub struct Reverb {
    network: DelayNetwork,
    dry: Spline,
    wet: Spline,
    /// From 0 to 1, how far the input has faded in since the mix left 0.
    opened: f32,
    /// Whether anything above silence went in or came out in this tick.
    heard: bool,
    quiet_frames: usize,
    /// The power that the lines may still hold from a longer decay time.
    stored: f32,
    sample_rate: f32,
}

impl Reverb {
    pub fn new(sample_rate: f32) -> Self {
        let (network, [dry, wet]) = (DelayNetwork::new(sample_rate), Default::default());
        Self {
            network,
            dry,
            wet,
            opened: 1.0,
            heard: false,
            quiet_frames: 0,
            stored: 0.0,
            sample_rate,
        }
    }

    pub fn reset(&mut self) {
        self.network.sleep();
        self.network.untune();
        (self.dry, self.wet, self.heard) = Default::default();
        (self.opened, self.stored) = (1.0, 0.0);
    }

    /// Has the system provide its memory now.
    pub fn prefault(&mut self) {
        self.network.wake();
        self.network.sleep();
    }

    pub fn is_sounding(&self) -> bool {
        self.network.is_awake()
    }

    /// Whether it has settled at a mix of 0.
    pub fn is_off(&self) -> bool {
        self.opened == 0.0 && self.wet.is_zero()
    }

    /// Begins a tick.
    pub fn tune(&mut self, mix: f32, decay_s: f32, damp: f32) {
        if mix == 0.0 && self.is_off() {
            return;
        }
        self.network.tune(decay_s, damp);
        self.dry.push(cosf(mix * FRAC_PI_2).max(0.0));
        let trim = self.trim(decay_s);
        self.wet.push(sinf(mix * FRAC_PI_2) * trim);
        self.quiet_frames = if std::mem::take(&mut self.heard) {
            0
        } else {
            self.quiet_frames.saturating_add(TICK)
        };
        if self.wet.is_zero() {
            self.network.sleep();
            self.network.untune();
            (self.opened, self.stored) = (0.0, 0.0);
            return;
        }
        if self.quiet_frames as f32 > 2.0 * LONGEST_LINE_S * self.sample_rate {
            self.network.sleep();
        }
    }

    /// A shorter decay raises the network's output gain at once, while its lines drain only in time.
    /// This is the gain that holds the output back meanwhile.
    fn trim(&mut self, decay_s: f32) -> f32 {
        let capacity = self.network.capacity();
        let drain_s = decay_s / (2.0 * NEPERS_IN_60_DB) + LONGEST_LINE_S / 2.0;
        let drained = (TICK as f32 / (drain_s * self.sample_rate)).min(1.0);
        self.stored = lerp(self.stored, capacity, drained).max(capacity);
        (TOLERANCE * capacity / self.stored).min(1.0).sqrt()
    }

    /// `audio` begins `offset` frames into the tick, and ends within it unless the reverb is off.
    #[inline]
    pub fn process(&mut self, audio: &mut [&mut [f32]; 2], offset: usize) {
        if !self.wet.is_zero() {
            self.mix(audio, offset);
        }
    }

    #[inline(never)]
    fn mix(&mut self, audio: &mut [&mut [f32]; 2], offset: usize) {
        let frames = offset..TICK.min(offset + audio[0].len());
        let is_heard = |sample: &f32| sample.abs() > SILENCE;
        let (mut sent, mut wet) = ([[0.0; TICK]; 2], [[0.0; TICK]; 2]);
        for frame in frames.clone() {
            self.opened = (self.opened + 1.0 / (OPENING_S * self.sample_rate)).min(1.0);
            let input = [audio[0][frame - offset], audio[1][frame - offset]];
            if input.iter().any(is_heard) {
                [sent[0][frame], sent[1][frame]] =
                    input.map(|sample| sample * smoothstep(self.opened));
                self.heard = true;
            }
        }
        if self.heard {
            self.network.wake();
        }
        if self.network.is_awake() {
            vectorized!(self.network.run(&sent, &mut wet, frames.clone()));
            self.heard |= wet.iter().any(|side| side[frames.clone()].iter().any(is_heard));
        }
        for (audio, wet) in audio.iter_mut().zip(&wet) {
            for ((sample, wet), frame) in audio.iter_mut().zip(&wet[offset..]).zip(offset..) {
                *sample = *sample * self.dry.at(frame) + wet * self.wet.at(frame);
            }
        }
    }
}
