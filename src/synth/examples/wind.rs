//! Wind in a game's audio callback, growing stronger as the player climbs.
//!
//! It writes ten seconds of raw stereo floats to standard output:
//!
//! ```sh
//! cargo run --release -p sough-synth --example wind | ffplay -f f32le -ar 48000 -ch_layout stereo -
//! ```

use std::error::Error;
use std::io::Write;

use sough_synth::{Engine, Factory, ParamId, Setup};

const FRAMES: usize = 480;

fn main() -> Result<(), Box<dyn Error>> {
    let mut patch = Factory::find("wind").ok_or("no such preset")?.preset().patch;
    patch.set_seed(7);
    let strength = ParamId::find("macro1")?;
    let mut engine = Engine::new(Setup::new(48_000.0), &patch)?;

    // This is all that the audio thread does. It neither allocates nor locks.
    let mut callback = |height: f32, interleaved: &mut [f32; 2 * FRAMES]| {
        let (mut left, mut right) = ([0.0; FRAMES], [0.0; FRAMES]);
        engine.set(strength, height);
        engine.render(&mut left, &mut right);
        for (frame, pair) in interleaved.chunks_exact_mut(2).enumerate() {
            pair.copy_from_slice(&[left[frame], right[frame]]);
        }
    };

    let (mut buffer, mut output) = ([0.0; 2 * FRAMES], std::io::stdout().lock());
    for block in 0..1000 {
        callback(block as f32 / 1000.0, &mut buffer);
        output.write_all(buffer.map(f32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
