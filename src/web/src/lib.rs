//! The web player's engine. Its requests are JSON.

#![allow(unsafe_code)]

mod catalog;
mod exchange;
mod export;
mod mix;
mod playback;

use std::cell::RefCell;

use serde::Deserialize;
use sough_noise::{Kind, Noise};

use catalog::Catalog;
use exchange::Result;
use mix::MixSettings;
use playback::{BLOCK_FRAMES, Playback};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// Answers with the sounds, as JSON.
    Catalog,
    /// Answers with the IDs of the sounds that these words find, the best first, as JSON.
    Search {
        words: String,
    },
    /// Makes a sound of the listener's own known, and answers with its card, as JSON.
    Add {
        id: String,
        name: String,
        preset: String,
    },
    /// Goes over to a mix. Only if it `starts` does it end a pause, or the silence after the timer.
    Play {
        mix: MixSettings,
        sample_rate: f32,
        starts: bool,
    },
    Pause,
    /// Turns all down by so many dB.
    Volume {
        db: f32,
    },
    /// Ends in a slow fade after so long, of which some may be over, or never.
    Sleep {
        seconds: Option<f64>,
        elapsed: f64,
    },
    /// Answers with a WAV file that loops.
    Export {
        mix: MixSettings,
        seconds: u32,
        sample_rate: u32,
    },
    /// Answers with the WAV file that the page plays to stay alive in the background.
    KeepAlive,
    /// Answers with a byte for each point of a square of clouds, row by row.
    Field {
        seed: u64,
        size: usize,
    },
}

thread_local!(static STATE: RefCell<(Catalog, Playback)> = RefCell::default());

fn answer(request: &[u8]) -> Result<Vec<u8>> {
    STATE.with_borrow_mut(|(catalog, playback)| {
        match serde_json::from_slice(request)? {
            Request::Catalog => return Ok(serde_json::to_vec(&catalog.cards())?),
            Request::Search { words } => return Ok(serde_json::to_vec(&catalog.search(&words))?),
            Request::Add { id, name, preset } => {
                return Ok(serde_json::to_vec(&catalog.add(&id, name, &preset)?)?);
            }
            Request::Export { mix, seconds, sample_rate } => {
                return export::wav_loop(&mix.resolve(catalog)?, seconds, sample_rate);
            }
            Request::KeepAlive => return export::keep_alive(),
            Request::Field { seed, size } => return Ok(field(seed, size)),
            Request::Play { mix, sample_rate, starts } => {
                playback.play(catalog, mix, sample_rate, starts)?
            }
            Request::Pause => playback.pause(),
            Request::Volume { db } => playback.set_volume(db),
            Request::Sleep { seconds, elapsed } => playback.sleep_after(seconds, elapsed),
        }
        Ok(Vec::new())
    })
}

fn field(seed: u64, size: usize) -> Vec<u8> {
    let mut points = vec![0.0; size * size];
    Noise { octaves: 6.0, ..Noise::new(Kind::Perlin, seed) }.grid_2d(
        [0.0; 2],
        [4.0 / size as f32; 2],
        size,
        &mut points,
    );
    points.iter().map(|point| (127.5 + 200.0 * point) as u8).collect()
}

/// The next block: the left channel, then the right.
#[unsafe(no_mangle)]
extern "C" fn render() -> *const [f32; BLOCK_FRAMES] {
    STATE.with_borrow_mut(|(catalog, playback)| playback.render(catalog).as_ptr())
}

/// Whether everything has faded out.
#[unsafe(no_mangle)]
extern "C" fn is_silent() -> bool {
    STATE.with_borrow(|(_, playback)| playback.is_silent())
}
