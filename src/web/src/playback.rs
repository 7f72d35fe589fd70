//! Plays the mix that the page describes, on the one thread that a worker has.

use sough_synth::{Player, Setup, SharedSound, Sound, Switching};

use crate::catalog::Catalog;
use crate::exchange::Result;
use crate::mix::{MixSettings, RISE_DB_PER_SECOND};

/// So many frames go to the audio thread at once.
pub const BLOCK_FRAMES: usize = 2048;
const FADE_SECONDS: f32 = 1.0;
/// Setting up a part holds up the rendering. While others play, it is done at most this often, so that
/// what was rendered ahead never has to cover two.
const SET_UP_SECONDS: f32 = 0.25;
const FALL_DB_PER_SECOND: f32 = 200.0;

#[derive(Default)]
pub struct Playback {
    live: Option<Live>,
    /// The overall volume in dB: as it was asked for, and where it stands.
    volume: [f32; 2],
}

struct Live {
    shared: SharedSound,
    player: Player,
    block_seconds: f32,
    /// The mix that the page has asked for, and the one that plays on the way there.
    wanted: MixSettings,
    played: MixSettings,
    /// The mix, if it has parts that are not set up yet, and the blocks until the next may be.
    waiting: Option<Sound>,
    blocks_to_wait: usize,
    is_applied: bool,
    output: [[f32; BLOCK_FRAMES]; 2],
}

impl Playback {
    /// A sound that is playing already, or was paused, goes on with its new level and knobs.
    pub fn play(
        &mut self,
        catalog: &Catalog,
        mix: MixSettings,
        sample_rate: f32,
        starts: bool,
    ) -> Result<()> {
        let sound = mix.resolve(catalog)?;
        let live = match &mut self.live {
            Some(live) => live,
            None => self.live.insert(Live::new(&sound, &mix, sample_rate)?),
        };
        live.wanted = mix;
        if live.player.is_paused() {
            live.approach(catalog, f32::INFINITY)?;
            self.volume[1] = self.volume[0];
        }
        if starts {
            live.player.resume(FADE_SECONDS);
        }
        Ok(())
    }

    pub fn pause(&mut self) {
        self.live.iter_mut().for_each(|live| live.player.pause(FADE_SECONDS));
    }

    pub fn set_volume(&mut self, db: f32) {
        self.volume[0] = db.min(0.0);
    }

    pub fn sleep_after(&mut self, seconds: Option<f64>, elapsed: f64) {
        self.live.iter_mut().for_each(|live| live.player.set_timer(seconds, elapsed));
    }

    pub fn is_silent(&self) -> bool {
        self.live.as_ref().is_none_or(|live| live.player.is_paused())
    }

    pub fn render(&mut self, catalog: &Catalog) -> &[[f32; BLOCK_FRAMES]; 2] {
        let Some(live) = &mut self.live else { return &[[0.0; BLOCK_FRAMES]; 2] };
        live.blocks_to_wait = live.blocks_to_wait.saturating_sub(1);
        // `play` has refused any mix that could fail here.
        let _ = live.approach(catalog, live.block_seconds);
        if let Some(sound) = live.waiting.take_if(|_| live.blocks_to_wait == 0) {
            live.take(sound);
        }
        live.is_applied = live.is_applied || live.shared.apply(&mut live.player, |_, value| value);
        let [left, right] = &mut live.output;
        live.player.render(left, right);
        let [wanted, from] = self.volume;
        let to = wanted.clamp(
            from - FALL_DB_PER_SECOND * live.block_seconds,
            from + RISE_DB_PER_SECOND * live.block_seconds,
        );
        self.volume[1] = to;
        let [from, to] = [from, to].map(|db| 10f32.powf(db / 20.0));
        for side in &mut live.output {
            side.iter_mut().zip(0u16..).for_each(|(sample, at)| {
                *sample *= from + (to - from) * f32::from(at) / BLOCK_FRAMES as f32
            });
        }
        &live.output
    }
}

impl Live {
    fn new(sound: &Sound, mix: &MixSettings, sample_rate: f32) -> Result<Self> {
        let shared = SharedSound::new(sound, Switching::Gently);
        let mut player = shared.connect(Setup { voices: 0, ..Setup::new(sample_rate) })?;
        player.always_turn_down();
        player.pause(0.0);
        let (waiting, blocks_to_wait, is_applied) = Default::default();
        Ok(Self {
            shared,
            player,
            block_seconds: BLOCK_FRAMES as f32 / sample_rate,
            wanted: mix.clone(),
            played: mix.clone(),
            waiting,
            blocks_to_wait,
            is_applied,
            output: [[0.0; _]; 2],
        })
    }

    /// Moves toward the mix that is wanted for so many seconds.
    fn approach(&mut self, catalog: &Catalog, seconds: f32) -> Result<()> {
        if self.played != self.wanted {
            let next = self.wanted.approached(&self.played, seconds, catalog)?;
            let mut sound = next.resolve(catalog)?;
            if std::mem::replace(&mut self.played, next).seed == self.played.seed {
                keep_seeds(&mut sound, &self.shared.sound());
            }
            self.take(sound);
        }
        Ok(())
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
            self.blocks_to_wait = (SET_UP_SECONDS / self.block_seconds).round() as usize;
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

    /// Twenty blocks make a second.
    const RATE: f32 = 40_960.0;

    fn ask(playback: &mut Playback, parts: &str, seed: u32, starts: bool) {
        let mix = serde_json::from_str(&format!(r#"{{"seed": {seed}, "parts": [{parts}]}}"#));
        playback.play(&Catalog::default(), mix.unwrap(), RATE, starts).unwrap();
    }

    fn part(id: &str, level: f32, knobs: &str) -> String {
        format!(r#"{{"id": "{id}", "level": {level}, "knobs": {{{knobs}}}}}"#)
    }

    fn parts(ids: &[&str]) -> String {
        Vec::from_iter(ids.iter().map(|id| part(id, 0.0, ""))).join(",")
    }

    fn playing(parts: &str) -> Playback {
        let mut playback = Playback::default();
        ask(&mut playback, parts, 7, true);
        playback
    }

    /// The left side of the last of so many blocks.
    fn after(playback: &mut Playback, blocks: usize) -> [f32; BLOCK_FRAMES] {
        (1..blocks).for_each(|_| _ = playback.render(&Catalog::default()));
        playback.render(&Catalog::default())[0]
    }

    fn part_count(playback: &Playback) -> usize {
        playback.live.as_ref().unwrap().player.sound().parts().len()
    }

    #[test]
    fn sounds_start_together_from_silence_and_one_by_one_beside_others() {
        let four = parts(&["white", "pink", "brown", "blue"]);
        assert_eq!(part_count(&playing(&four)), 4);
        let mut playback = playing(&parts(&["white"]));
        after(&mut playback, 20);
        ask(&mut playback, &four, 7, false);
        let counts = Vec::from_iter((0..20).map(|_| {
            after(&mut playback, 1);
            part_count(&playback)
        }));
        assert_eq!(counts, [&[2; 5][..], &[3; 5], &[4; 10]].concat());
        playback.pause();
        assert!(after(&mut playback, 21) == [0.0; BLOCK_FRAMES] && playback.is_silent());
    }

    #[test]
    fn a_paused_sound_goes_on_where_it_was() {
        let [mut playback, mut steady] = [(); 2].map(|()| playing(&parts(&["white"])));
        after(&mut playback, 20);
        playback.pause();
        after(&mut playback, 30);
        ask(&mut playback, &parts(&["white"]), 7, true);
        assert_eq!(after(&mut playback, 21), after(&mut steady, 61));
    }

    #[test]
    fn a_mix_keeps_no_slider_and_no_seed_of_the_one_before() {
        let plain = parts(&["custom"]);
        let mut playback = playing(&part("custom", 0.0, r#""layer1.band6": 12"#));
        after(&mut playback, 20);
        ask(&mut playback, &plain, 7, false);
        let (ours, theirs) = (after(&mut playback, 80), after(&mut playing(&plain), 100));
        assert!(ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-5));

        let mut fresh = Playback::default();
        [&mut playback, &mut fresh].into_iter().for_each(|it| ask(it, &plain, 8, true));
        assert_eq!(after(&mut playback, 22), after(&mut fresh, 22));
    }

    #[test]
    fn neither_a_level_nor_the_volume_rises_faster_than_12_db_a_second() {
        let power = |block: [f32; BLOCK_FRAMES]| block.iter().map(|it| it * it).sum::<f32>();
        for (level, volume) in [(-40.0, 0.0), (0.0, -40.0)] {
            let [mut playback, mut steady] = [level, 0.0].map(|it| playing(&part("white", it, "")));
            playback.set_volume(volume);
            let mut gain_db = |playback: &mut Playback, blocks| {
                10.0 * (power(after(playback, blocks)) / power(after(&mut steady, blocks))).log10()
            };
            let mut gains = vec![gain_db(&mut playback, 30)];
            ask(&mut playback, &parts(&["white"]), 7, false);
            playback.set_volume(0.0);
            gains.extend((0..16).map(|_| gain_db(&mut playback, 5)));
            assert!(
                (gains[0] + 40.0).abs() < 0.01
                    && gains[16].abs() < 0.01
                    && gains.windows(2).all(|it| it[1] - it[0] < 3.0),
                "{gains:?}"
            );
        }
    }

    #[test]
    fn a_scene_neither_takes_over_a_sound_of_its_parts_name_nor_jumps_when_another_leaves() {
        let power = |block: [f32; BLOCK_FRAMES]| block.iter().map(|it| it * it).sum::<f32>();
        let (storm, mut playback) =
            (part("weather", 0.0, r#""storm": 1"#), playing(&part("gale", -40.0, "")));
        after(&mut playback, 30);
        ask(&mut playback, &storm, 7, false);
        let (early, late) = (power(after(&mut playback, 3)), power(after(&mut playback, 60)));
        assert!(early < 0.01 * late, "{early} against {late}");

        let both = [part("pink", -96.0, ""), part("weather", 0.0, "")].join(",");
        let [mut left, mut steady] = [(); 2].map(|()| playing(&both));
        [&mut left, &mut steady].into_iter().for_each(|it| _ = after(it, 30));
        ask(&mut left, &parts(&["weather"]), 7, false);
        let (ours, theirs) = (after(&mut left, 5), after(&mut steady, 5));
        assert!(ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-4));
    }

    #[test]
    fn a_slider_that_moves_as_the_timer_ends_does_not_bring_the_sound_back() {
        let mut playback = playing(&parts(&["white"]));
        playback.sleep_after(Some(2.0), 0.0);
        after(&mut playback, 40);
        ask(&mut playback, &part("white", 3.0, ""), 7, false);
        assert!(after(&mut playback, 20) == [0.0; BLOCK_FRAMES] && playback.is_silent());
    }
}
