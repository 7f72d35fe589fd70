//! The adapter to VST3 and CLAP hosts, shared by the instrument and the effect.

mod bypass;
mod events;
mod farewell;
mod identity;
mod params;
mod state;
mod window;
mod worker;

use std::ops::Range;
use std::sync::Arc;

use nice_plug::prelude::*;

use crate::sound::blank_preset;
use crate::{Player, Shared};
use bypass::Bypass;
use params::HostParams;
use window::Window;

/// The most frames rendered at once, which bounds the scratch memory whatever the host delivers.
const CHUNK: usize = 512;

/// "Sough FX" if `EFFECT`, else the instrument "Sough".
struct Adapter<const EFFECT: bool> {
    shared: Arc<Shared>,
    params: Arc<HostParams>,
    /// Present while the host has the plugin activated.
    player: Option<Player>,
    /// The framework leaves the right channel of such an input silent.
    mono_input: bool,
    bypass: Bypass,
    scratch: Box<[[f32; CHUNK]; 2]>,
}

impl<const EFFECT: bool> Default for Adapter<EFFECT> {
    fn default() -> Self {
        let shared = Shared::new(blank_preset(EFFECT));
        Self {
            params: HostParams::new(&shared, EFFECT),
            shared,
            player: None,
            mono_input: false,
            bypass: Bypass::default(),
            scratch: Box::new([[0.0; CHUNK]; 2]),
        }
    }
}

impl<const EFFECT: bool> Plugin for Adapter<EFFECT> {
    const NAME: &str = if EFFECT { "Sough FX" } else { "Sough" };
    const VENDOR: &str = "Sough";
    const URL: &str = "";
    const EMAIL: &str = "";
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    const AUDIO_IO_LAYOUTS: &[AudioIOLayout] = if EFFECT {
        &[layout(2, 2), layout(1, 1), layout(1, 2)]
    } else {
        &[layout(0, 2), layout(0, 1)]
    };
    const MIDI_INPUT: MidiConfig = MidiConfig::MidiCCs;
    const MIDI_OUTPUT: MidiConfig = MidiConfig::MidiCCs;
    const SAMPLE_ACCURATE_AUTOMATION: bool = true;

    type Editor = Window;
    type SysExMessage = ();
    type BackgroundTask = farewell::Farewell;

    fn task_executor(&mut self) -> TaskExecutor<Self> {
        Box::new(worker::end)
    }

    fn params(&self) -> Arc<dyn Params> {
        self.params.clone()
    }

    fn editor(&mut self, executor: AsyncExecutor<Self>) -> Option<Window> {
        worker::retire(&executor);
        Some(Window::new(&self.shared, &self.params, EFFECT))
    }

    fn filter_state(state: &mut PluginState) {
        state::prepare(state);
    }

    fn activate(
        &mut self,
        layout: &AudioIOLayout,
        config: &BufferConfig,
        _: &mut impl ActivateContext<Self>,
    ) -> bool {
        self.mono_input = layout.main_input_channels == NonZeroU32::new(1);
        self.bypass = Bypass::new(config.sample_rate);
        let mono_output = layout.main_output_channels == NonZeroU32::new(1);
        self.player = Player::new(self.shared.clone(), config.sample_rate, mono_output).ok();
        self.player.is_some()
    }

    fn deactivate(&mut self) {
        self.player = None;
    }

    fn reset(&mut self) {
        self.bypass.reset();
        if let Some(player) = &mut self.player {
            player.reset();
        }
    }

    fn process(
        &mut self,
        buffer: &mut Buffer,
        _: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        let Some(player) = &mut self.player else { return ProcessStatus::Error("not activated") };
        player.begin(events::transport(context.transport()));

        let (frames, channels) = (buffer.samples(), buffer.as_slice());
        if let (true, [left, right]) = (self.mono_input, &mut *channels) {
            right.copy_from_slice(left);
        }
        let mut done = 0;
        loop {
            let next = context.next_event();
            let end = next.map_or(frames, |next| (next.timing() as usize).clamp(done, frames));
            for start in (done..end).step_by(CHUNK) {
                self.render(channels, start..end.min(start + CHUNK), context);
            }
            done = end;
            let (Some(next), Some(player)) = (next, &mut self.player) else { break };
            if let Some(event) = events::translate(next) {
                player.play(event);
            }
        }
        // Drones and modulators go on through silence, so the host must not put them to sleep.
        ProcessStatus::KeepAlive
    }
}

impl<const EFFECT: bool> Adapter<EFFECT> {
    /// Replaces `frames` of the host's one or two channels. A mono output takes the left channel.
    fn render(
        &mut self,
        channels: &mut [&mut [f32]],
        frames: Range<usize>,
        context: &mut impl ProcessContext<Self>,
    ) {
        let (Some(player), [first, ..], [.., last]) = (&mut self.player, &*channels, &*channels)
        else {
            return;
        };
        let [left, right] = self.scratch.each_mut().map(|channel| &mut channel[..frames.len()]);
        let controllers = if EFFECT {
            left.copy_from_slice(&first[frames.clone()]);
            right.copy_from_slice(&last[frames.clone()]);
            player.process(left, right)
        } else {
            player.render(left, right)
        };
        let bypassed = self.params.is_bypassed();
        for controller in controllers.iter().filter(|_| !bypassed) {
            // A host may have no room for them, or no use.
            let _ = context.try_send_event(events::controller(controller, frames.start));
        }
        let outputs = channels.iter_mut().map(|channel| &mut channel[frames.clone()]);
        self.bypass.blend(bypassed, outputs.zip([&*left, &*right]));
    }
}

const fn layout(inputs: u32, outputs: u32) -> AudioIOLayout {
    AudioIOLayout {
        main_input_channels: NonZeroU32::new(inputs),
        main_output_channels: NonZeroU32::new(outputs),
        ..AudioIOLayout::const_default()
    }
}
