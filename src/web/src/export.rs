//! WAV files that loop with no seam.

use sough_audio::{BLOCK_FRAMES, Chunk, Format, Layout, Recipe, Spec, WavWriter};
use sough_synth::{Player, Setup, Sound};

use crate::exchange::{Result, report_progress};

/// Firefox gives media controls only to an element that passes -72 dBFS. This peaks at -63 dBFS, at a pitch that nobody hears.
const KEEP_ALIVE: &str = "mode = 'drone'\nseed = 1\nlayer1 = { source = 'orbit', freq = 8, body = 1, level = -46, low_cut = 0, width = 0 }";
/// Browsers take a shorter sound for an alert, and give it no controls.
const KEEP_ALIVE_SECONDS: u32 = 10;

pub fn keep_alive() -> Result<Vec<u8>> {
    wav_loop(&Sound::from_toml(KEEP_ALIVE)?, KEEP_ALIVE_SECONDS, 8000)
}

/// The file holds the recipe from which `sough render --from` makes it again.
pub fn wav_loop(sound: &Sound, seconds: u32, rate: u32) -> Result<Vec<u8>> {
    let frames = u64::from(seconds) * u64::from(rate);
    let setup = Setup { limits: true, crossfades: true, ..Setup::offline(rate as f32) };
    let mut player = Player::new(setup, sound)?;
    player.always_turn_down();
    player.close_loop(frames, 0)?;
    let spec = Spec::new(rate, Layout::usual(2), Format::S16)?.with_frames(Some(frames));
    let command = format!("render --rate {rate} --channels 2 --format s16 -d {seconds} --loop");
    let recipe = Recipe::new(command, sound.seed(), Some(sound.to_recipe()));
    let mut writer = WavWriter::new(Vec::new(), spec, &recipe, Chunk::whole_loop(rate, frames));
    for start in (0..frames).step_by(BLOCK_FRAMES) {
        let [mut left, mut right] =
            [0; 2].map(|_| vec![0.0; BLOCK_FRAMES.min((frames - start) as usize)]);
        player.render(&mut left, &mut right);
        writer.write(&[left, right], start)?;
        report_progress(start as f32 / frames as f32);
    }
    Ok(writer.finish()?)
}
