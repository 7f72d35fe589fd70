//! The web player's engine. `player/wasm.ts` is the other side of these functions.
//!
//! A request is JSON, written where `request_buffer` says. `handle` answers it, and the answer lies at
//! `response_buffer`. An AudioWorklet has no generated glue, so nothing here needs any.

#![allow(unsafe_code)]

mod catalog;
mod export;
mod playback;

use std::cell::RefCell;

use serde::Deserialize;
use sough_synth::Sound;

use catalog::{MixSettings, Result};
use playback::{BLOCK_FRAMES, Playback};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// Answers with the sounds, as JSON.
    Catalog,
    /// Answers with the IDs of the sounds that these words find, the best first, as JSON.
    Search { words: String },
    /// Fades to a mix. One with no parts is silence.
    Play { mix: MixSettings, sample_rate: f32 },
    /// Ends in a slow fade after so long, or never.
    Sleep { seconds: Option<f64> },
    /// Answers with a WAV file that loops.
    Export { mix: MixSettings, seconds: u32, sample_rate: u32 },
}

#[derive(Default)]
struct State {
    request: Vec<u8>,
    response: Vec<u8>,
    playback: Playback,
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

impl State {
    fn answer(&mut self) -> Result<Vec<u8>> {
        match serde_json::from_slice(&self.request)? {
            Request::Catalog => return Ok(serde_json::to_vec(&catalog::sounds())?),
            Request::Search { words } => return Ok(serde_json::to_vec(&catalog::search(&words))?),
            Request::Export { mix, seconds, sample_rate } => {
                let sound = match mix.resolve(catalog::preset)? {
                    Some(sound) => sound,
                    // The page plays a silent file to stay alive in the background.
                    None => Sound::from_toml("mode = 'drone'\nlayer1.source = 'off'")?,
                };
                return export::wav_loop(&sound, seconds, sample_rate);
            }
            Request::Play { mix, sample_rate } => self.playback.play(&mix, sample_rate)?,
            Request::Sleep { seconds } => self.playback.sleep_after(seconds),
        }
        Ok(Vec::new())
    }
}

#[unsafe(no_mangle)]
extern "C" fn request_buffer(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.request.resize(length, 0);
        state.request.as_mut_ptr()
    })
}

/// The length of the answer. If it is negative, the answer is a message that says what is wrong.
#[unsafe(no_mangle)]
extern "C" fn handle() -> isize {
    STATE.with_borrow_mut(|state| {
        let answer = state.answer();
        let sign = if answer.is_ok() { 1 } else { -1 };
        state.response = answer.unwrap_or_else(|error| error.to_string().into());
        sign * state.response.len() as isize
    })
}

#[unsafe(no_mangle)]
extern "C" fn response_buffer() -> *const u8 {
    STATE.with_borrow(|state| state.response.as_ptr())
}

/// The next 128 frames: the left channel, then the right.
#[unsafe(no_mangle)]
extern "C" fn render() -> *const [f32; BLOCK_FRAMES] {
    STATE.with_borrow_mut(|state| state.playback.render().as_ptr())
}

/// Whether everything has faded out.
#[unsafe(no_mangle)]
extern "C" fn is_silent() -> bool {
    STATE.with_borrow(|state| state.playback.is_silent())
}
