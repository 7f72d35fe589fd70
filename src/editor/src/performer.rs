//! The audio thread's side of an instance: a player that follows the shared sound.

use std::sync::Arc;

use sough_synth::{ControllerOut, Error, Event, Player, Setup, Transport};

use crate::Shared;

/// Volume and expression. Once learned for a parameter, they leave the level at full.
const LEVEL_CONTROLLERS: [u8; 2] = [7, 11];

/// Plays a [`Shared`] sound. Only `new` allocates, and nothing waits for another thread.
pub struct Performer {
    /// Its sound is the shared one, and must not be set from outside.
    pub player: Player,
    shared: Arc<Shared>,
    /// The revision of the sound that the player has.
    revision: Option<u64>,
    /// The editor's keys whose notes have been started.
    editor_keys: u128,
}

impl Performer {
    /// For an output that `is_mono`, pan is ignored, so that the left channel holds every layer.
    /// Fails if the engine cannot run at `sample_rate`.
    pub fn new(shared: Arc<Shared>, sample_rate: f32, is_mono: bool) -> Result<Self, Error> {
        let player = shared.sound.connect(Setup { mono: is_mono, ..Setup::new(sample_rate) })?;
        shared.monitor.set_sample_rate(sample_rate);
        shared.keys.discard_stale_presses();
        Ok(Self { player, shared, revision: None, editor_keys: 0 })
    }

    /// Ends every note and tail, and starts over.
    pub fn reset(&mut self) {
        self.follow_sound();
        self.player.reset();
        self.shared.keys.discard_stale_presses();
    }

    /// Opens a block: takes up changes to the sound, the song's position and the editor's keys.
    pub fn begin(&mut self, transport: Transport) {
        self.follow_sound();
        self.player.set_transport(transport);
        self.shared.keys.play(&mut self.editor_keys, |event| self.player.play(event));
    }

    /// Takes effect on the next frame. A learned controller also changes the shared sound.
    pub fn play(&mut self, mut event: Event) {
        if let Event::Controller { number, value, .. } = &mut event {
            let (Shared { sound, midi_map, .. }, travel) = (&*self.shared, *value);
            for knob in midi_map.receive(*number) {
                sound.set(knob, knob.param().domain().at_travel(travel));
                self.player.set(knob, sound.played(knob));
                if LEVEL_CONTROLLERS.contains(number) {
                    *value = 1.0;
                }
            }
        }
        self.player.play(event);
    }

    /// Like [`play`](Self::play), for the bytes of one MIDI 1.0 message. That may be a system
    /// exclusive message, as for [`Player::play_midi`].
    pub fn play_midi(&mut self, bytes: &[u8]) {
        match Event::from_midi(bytes) {
            Some(event) => self.play(event),
            None => self.player.play_midi(bytes),
        }
    }

    /// Overwrites both slices, and returns the MIDI controllers to send meanwhile.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) -> &[ControllerOut] {
        self.player.render(left, right);
        self.finish([left, right])
    }

    /// Like `render`, with the slices holding the effect's input.
    pub fn process(
        &mut self,
        left: &mut [f32],
        right: &mut [f32],
        sidechain: [&[f32]; 2],
    ) -> &[ControllerOut] {
        self.player.process_with(left, right, sidechain);
        self.finish([left, right])
    }

    fn finish(&self, output: [&[f32]; 2]) -> &[ControllerOut] {
        self.shared.monitor.show(&self.player, output);
        self.player.controllers()
    }

    fn follow_sound(&mut self) {
        let sound = &self.shared.sound;
        let revision = Some(sound.revision());
        if self.revision != revision && sound.apply(&mut self.player) {
            self.revision = revision;
        }
    }
}
