//! Learns a texture from a recording, for the web player's "Your own sound".

#[path = "../../src/exchange.rs"]
mod exchange;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use serde_json::json;
use sough_analysis::Loudness;
use sough_learn::{Learner, Method};
use sough_support::word_options;
use sough_synth::{Player, Setup, Sound};

use exchange::{Result, report_progress};

const RATE: usize = 48_000;
/// That at which the player starts every sound.
const STARTING_LUFS: f64 = -23.0;
const MEASURED_SECONDS: usize = 20;

/// The request is the left channel's floats at 48 kHz, and then the right's. The answer is JSON.
fn answer(request: &[u8]) -> Result<Vec<u8>> {
    let samples = Vec::from_iter(request.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)));
    let (left, right) = samples.split_at(samples.len() / 2);
    let channels =
        if left == right { vec![left.to_vec()] } else { vec![left.to_vec(), right.to_vec()] };
    let mut learner = Learner::new(Method::Texture, RATE as f64, channels.len(), &[])?;
    learner.set_threads(Some(NonZeroUsize::MIN));
    learner.push(&channels);
    let report = |done| {
        report_progress(done);
        ControlFlow::Continue(())
    };
    let mut found = learner
        .finish("own", report)
        .map_err(|error| word_options(&error.to_string(), |name| Some(name.into())))?;
    let lufs = loudness(&found.sound)?;
    found.sound.amplify((STARTING_LUFS - lufs) as f32);
    Ok(json!({ "preset": found.sound.to_toml(), "isDoubtful": found.notice.is_some() })
        .to_string()
        .into())
}

fn loudness(sound: &Sound) -> Result<f64> {
    let (mut player, mut meter) =
        (Player::new(Setup::offline(RATE as f32), sound)?, Loudness::new(RATE as f64, &[1.0; 2]));
    let [mut left, mut right] = [0; 2].map(|_| vec![0.0; MEASURED_SECONDS * RATE]);
    player.render(&mut left, &mut right);
    meter.push(&[left, right]);
    Ok(meter.lufs().ok_or("the recording is too quiet")?)
}
