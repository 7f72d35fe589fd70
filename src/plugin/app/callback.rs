//! What runs in any device's audio callback, and what the other threads see of it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use anyhow::Result;
use sough_plugin::{Player, Shared};
use sough_synth::Transport;

use crate::fade::Fade;
use crate::mix_bus::MixBus;
use crate::mixer::Mixer;

/// Silence played after a fade, so that its end has left the device's buffers.
const DRAIN_SECONDS: f64 = 0.1;

/// What the callback shares with other threads. It outlives each device, so that the sleep timer carries on when one is replaced.
#[derive(Default)]
pub struct Control {
    timer_seconds: Option<f64>,
    stopping: AtomicBool,
    finished: AtomicBool,
    lost: AtomicBool,
    played_seconds: AtomicU64,
    bpm: AtomicU64,
}

impl Control {
    pub fn new(timer_seconds: Option<f64>) -> Self {
        Self { timer_seconds, ..Self::default() }
    }

    /// Asks for a quick fade, after which the app ends.
    pub fn stop(&self) {
        self.stopping.store(true, Relaxed);
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }

    pub fn is_finished(&self) -> bool {
        self.finished.load(Relaxed)
    }

    /// A driver may call this any number of times, from any thread or a signal handler.
    pub fn lose_device(&self) {
        self.lost.store(true, Relaxed);
    }

    pub fn take_loss(&self) -> bool {
        self.lost.swap(false, Relaxed)
    }

    pub fn played_seconds(&self) -> f64 {
        f64::from_bits(self.played_seconds.load(Relaxed))
    }

    pub fn set_bpm(&self, bpm: f64) {
        self.bpm.store(bpm.to_bits(), Relaxed);
    }
}

pub struct AudioCallback {
    player: Player,
    bus: MixBus,
    control: Arc<Control>,
    fade: Fade,
    frame_seconds: f64,
}

impl AudioCallback {
    pub fn new(
        shared: &Arc<Shared>,
        mixer: &Mixer,
        control: &Arc<Control>,
        rate: u32,
        is_mono: bool,
    ) -> Result<Self> {
        Ok(Self {
            player: Player::new(shared.clone(), rate as f32, is_mono)?,
            bus: mixer.connect(rate, is_mono)?,
            control: control.clone(),
            fade: Fade::new(control.played_seconds(), control.timer_seconds),
            frame_seconds: f64::from(rate).recip(),
        })
    }

    /// Call this first in each callback.
    pub fn begin(&mut self) {
        let bpm = Some(f64::from_bits(self.control.bpm.load(Relaxed)));
        let transport = Transport { playing: true, bpm, ..Transport::default() };
        self.player.begin(transport);
        self.bus.begin(transport);
        if self.control.is_stopping() {
            self.fade.stop(self.control.played_seconds());
        }
    }

    pub fn play_midi(&mut self, message: &[u8]) {
        self.player.play_midi(message);
        self.bus.play_midi(message);
    }

    /// Fills both slices, and calls `send` with the offset and the bytes of each MIDI controller.
    pub fn render(
        &mut self,
        left: &mut [f32],
        right: &mut [f32],
        mut send: impl FnMut(usize, [u8; 3]),
    ) {
        for controller in self.player.render(left, right) {
            send(controller.offset, [0xb0, controller.number, controller.value]);
        }
        self.bus.add_to(left, right);
        let mut now = self.control.played_seconds();
        for (left, right) in left.iter_mut().zip(right) {
            let gain = self.fade.gain(now);
            (*left, *right) = (*left * gain, *right * gain);
            now += self.frame_seconds;
        }
        self.control.played_seconds.store(now.to_bits(), Relaxed);
        self.control.finished.store(now >= self.fade.silent_from() + DRAIN_SECONDS, Relaxed);
    }
}
