//! Plays the mix that the page describes, on the one thread that an AudioWorklet has.

use std::collections::HashMap;

use sough_synth::{Player, Setup, SharedSound, Sound, Switching};

use crate::catalog::{MixSettings, Result, preset};

/// An AudioWorklet's render quantum.
pub const BLOCK_FRAMES: usize = 128;
const FADE_SECONDS: f32 = 1.0;
/// Setting up a part holds up the audio thread. While others play, it is done at most this often,
/// which is longer than the browser's buffer, so that no buffer has to cover two.
const SET_UP_SECONDS: f32 = 0.25;

#[derive(Default)]
pub struct Playback {
    /// Those that have been read. That takes time, so a slider's move must not cause it.
    presets: HashMap<String, Sound>,
    live: Option<Live>,
}

struct Live {
    shared: SharedSound,
    player: Player,
    /// The mix, if it has parts that are not set up yet, and the blocks until the next may be.
    waiting: Option<Sound>,
    blocks_to_wait: usize,
    set_up_blocks: usize,
    mix_seed: u32,
    is_applied: bool,
    output: [[f32; BLOCK_FRAMES]; 2],
}

impl Playback {
    /// A sound that is playing already, or was paused, goes on with its new level and knobs.
    pub fn play(&mut self, settings: &MixSettings, sample_rate: f32) -> Result<()> {
        for part in &settings.parts {
            if !self.presets.contains_key(&part.id) {
                self.presets.insert(part.id.clone(), preset(&part.id)?);
            }
        }
        let Some(mut sound) = settings.resolve(|id| Ok(self.presets[id].clone()))? else {
            self.live.iter_mut().for_each(|live| live.player.pause(FADE_SECONDS));
            return Ok(());
        };
        let live = match &mut self.live {
            Some(live) => live,
            None => self.live.insert(Live::new(&sound, sample_rate)?),
        };
        if std::mem::replace(&mut live.mix_seed, settings.seed) == settings.seed {
            keep_seeds(&mut sound, &live.shared.sound());
        }
        live.take(sound);
        live.player.resume(FADE_SECONDS);
        Ok(())
    }

    pub fn sleep_after(&mut self, seconds: Option<f64>) {
        self.live.iter_mut().for_each(|live| live.player.set_timer(seconds, 0.0));
    }

    pub fn is_silent(&self) -> bool {
        self.live.as_ref().is_none_or(|live| live.player.is_paused())
    }

    pub fn render(&mut self) -> &[[f32; BLOCK_FRAMES]; 2] {
        let Some(live) = &mut self.live else { return &[[0.0; BLOCK_FRAMES]; 2] };
        live.blocks_to_wait = live.blocks_to_wait.saturating_sub(1);
        if let Some(sound) = live.waiting.take_if(|_| live.blocks_to_wait == 0) {
            live.take(sound);
        }
        live.is_applied = live.is_applied || live.shared.apply(&mut live.player, |_, value| value);
        let [left, right] = &mut live.output;
        live.player.render(left, right);
        &live.output
    }
}

impl Live {
    fn new(sound: &Sound, sample_rate: f32) -> Result<Self> {
        let shared = SharedSound::new(sound, Switching::Gently);
        let mut player = shared.connect(Setup { voices: 0, ..Setup::new(sample_rate) })?;
        player.always_turn_down();
        player.pause(0.0);
        let set_up_blocks = (SET_UP_SECONDS * sample_rate) as usize / BLOCK_FRAMES;
        let (waiting, blocks_to_wait, mix_seed, is_applied) = Default::default();
        Ok(Self {
            shared,
            player,
            waiting,
            blocks_to_wait,
            set_up_blocks,
            mix_seed,
            is_applied,
            output: [[0.0; _]; 2],
        })
    }

    /// Plays `sound`, but beside others only one of its new parts at a time.
    fn take(&mut self, sound: Sound) {
        let (playing, mut now) = (self.shared.sound(), sound.clone());
        let identity = |sound: &Sound, at: usize| {
            (sound.parts()[at].name.clone(), sound.parts()[at].patch.seed())
        };
        let is_new = |&at: &usize| {
            (0..playing.parts().len()).all(|old| identity(&playing, old) != identity(&sound, at))
        };
        let new = Vec::from_iter((0..sound.parts().len()).filter(is_new));
        let allowed =
            if self.player.is_paused() { new.len() } else { (self.blocks_to_wait == 0).into() };
        new.iter().skip(allowed).rev().for_each(|&part| now.remove(part));
        if !new.is_empty() && allowed > 0 {
            self.blocks_to_wait = self.set_up_blocks;
        }
        self.waiting = (new.len() > allowed).then_some(sound);
        self.shared.replace(&now);
        self.is_applied = self.shared.apply(&mut self.player, |_, value| value);
    }
}

/// A sound that was added earlier keeps the seed of the place that it had then.
fn keep_seeds(sound: &mut Sound, playing: &Sound) {
    for part in sound.parts_mut() {
        let own =
            playing.parts().iter().find(|old| old.name == part.name).map(|old| old.patch.seed());
        let is_free = |seed: &u32| playing.parts().iter().all(|old| old.patch.seed() != *seed);
        part.patch.set_seed(own.or((part.patch.seed()..).find(is_free)).unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: f32 = 12_800.0;

    fn play(playback: &mut Playback, parts: &str) {
        play_with_seed(playback, parts, 7);
    }

    fn play_with_seed(playback: &mut Playback, parts: &str, seed: u32) {
        let settings = serde_json::from_str(&format!(r#"{{"seed": {seed}, "parts": [{parts}]}}"#));
        playback.play(&settings.unwrap(), RATE).unwrap();
    }

    fn parts(ids: &[&str]) -> String {
        let part = |id| format!(r#"{{"id": "{id}", "level": 0, "knobs": {{}}}}"#);
        Vec::from_iter(ids.iter().map(part)).join(",")
    }

    fn playing(parts: &str) -> Playback {
        let mut playback = Playback::default();
        play(&mut playback, parts);
        playback
    }

    /// The left side of the last of so many blocks, of which 100 make a second.
    fn after(playback: &mut Playback, blocks: usize) -> [f32; BLOCK_FRAMES] {
        (1..blocks).for_each(|_| _ = playback.render());
        playback.render()[0]
    }

    #[test]
    fn sounds_start_together_from_silence_and_one_by_one_beside_others() {
        let four = parts(&["white", "pink", "brown", "blue"]);
        assert_eq!(playing(&four).live.as_ref().unwrap().player.sound().parts().len(), 4);

        let mut playback = playing(&parts(&["white"]));
        after(&mut playback, 100);
        let mut counts = Vec::new();
        for _ in 0..100 {
            // As a slider that is being moved would.
            play(&mut playback, &four);
            playback.render();
            counts.push(playback.live.as_ref().unwrap().player.sound().parts().len());
        }
        assert_eq!(counts, [&[2; 24][..], &[3; 25], &[4; 51]].concat());

        play(&mut playback, &parts(&["violet", "rain", "wind"]));
        playback.render();
        play(&mut playback, "");
        assert!(after(&mut playback, 101) == [0.0; BLOCK_FRAMES] && playback.is_silent());
    }

    #[test]
    fn a_paused_sound_goes_on_where_it_was() {
        let [mut playback, mut steady] = [(); 2].map(|()| playing(&parts(&["white"])));
        after(&mut playback, 100);
        play(&mut playback, "");
        after(&mut playback, 150);
        play(&mut playback, &parts(&["white"]));
        assert_eq!(after(&mut playback, 101), after(&mut steady, 301));
    }

    #[test]
    fn a_mix_keeps_no_slider_and_no_seed_of_the_one_before() {
        let plain = parts(&["custom"]);
        let mut playback =
            playing(r#"{"id": "custom", "level": 0, "knobs": {"layer1.band6": 12}}"#);
        after(&mut playback, 100);
        play(&mut playback, &plain);
        let (ours, theirs) = (after(&mut playback, 300), after(&mut playing(&plain), 400));
        assert!(ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-5));

        let mut fresh = Playback::default();
        [&mut playback, &mut fresh]
            .into_iter()
            .for_each(|playback| play_with_seed(playback, &plain, 8));
        assert_eq!(after(&mut playback, 101), after(&mut fresh, 101));
    }
}
