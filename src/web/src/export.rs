//! A mix as a WAV file that loops with no seam.

use sough_render::audio::{Chunk, Format, Layout, Recipe, Spec, WavWriter};
use sough_synth::{Engine, Mix, Setup};

use crate::Result;
use crate::mixer::soften_peaks;

const BLOCK_FRAMES: usize = 4096;

/// With no mix it is silence. The file holds the recipe from which `sough render --from` makes it again.
pub fn wav_loop(mix: &Option<Mix>, seconds: u32, rate: u32) -> Result<Vec<u8>> {
    let frames = u64::from(seconds) * u64::from(rate);
    let mut tracks = Vec::new();
    for part in mix.iter().flat_map(Mix::parts) {
        let mut setup = Setup::new(rate as f32);
        (setup.voices, setup.live) = (0, false);
        let mut engine = Engine::new(setup, &part.preset.patch)?;
        engine.close_loop(frames)?;
        tracks.push((engine, part.gain()));
    }
    let spec = Spec::new(rate, Layout::usual(2), Format::S16)?.with_frames(Some(frames));
    let command = format!("render --rate {rate} --channels 2 --format s16 -d {seconds} --loop");
    let mut recipe = Recipe::new(command, mix.as_ref().map_or(1, Mix::seed));
    recipe.preset = mix.as_ref().map(Mix::to_toml);
    let mut writer = WavWriter::new(Vec::new(), spec, &recipe, Chunk::whole_loop(rate, frames));
    for start in (0..frames).step_by(BLOCK_FRAMES) {
        let mut sums = [(); 2].map(|()| vec![0.0; BLOCK_FRAMES.min((frames - start) as usize)]);
        let [mut left, mut right] = sums.clone();
        for (engine, gain) in &mut tracks {
            engine.render(&mut left, &mut right);
            for (sums, samples) in sums.iter_mut().zip([&left, &right]) {
                sums.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += *gain * sample);
            }
        }
        sums.iter_mut().for_each(|sums| soften_peaks(sums));
        writer.write(&sums, start)?;
    }
    Ok(writer.finish()?)
}
