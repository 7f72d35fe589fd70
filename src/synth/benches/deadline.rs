//! How much of its deadline each block takes, at 48 kHz in blocks of 64 frames with 16 keys held.
//!
//! The player does the same work in each pass, so the least time that a block took in any pass is
//! its own cost, without whatever else the machine was doing.

use std::hint::black_box;
use std::time::Instant;

use sough_noise::Kind;
use sough_synth::{Event, Factory, NoteRef, Setup, SharedSound, Sound, Switching, Transport};

const FRAMES: usize = 64;
const DEADLINE_S: f64 = FRAMES as f64 / 48_000.0;
const BLOCKS: usize = 750;
const PASSES: usize = 4;
/// The block in which the keys go down, and that of a switch or a jump.
const KEYS: usize = 1;
const CHANGE: usize = 20;
const COLUMNS: [&str; 6] =
    ["Mean", "Keys go down", "Any other", "Switch", "Jump", "Start elsewhere"];
/// How many of the factory's sounds are shown for each column, unless a filter names them.
const SHOWN: usize = 3;

const REFERENCE: &str = r#"
layer1 = { source = "orbit", octaves = 5, drift = 0.5, filter = "low", cutoff = 3000, resonance = 0.3 }
mod1 = { octaves = 3 }
mod2 = { rate = 5 }
route1 = { from = "mod1", to = "layer1.cutoff", depth = 0.1 }
route2 = { from = "mod2", to = "layer1.tune", depth = 0.002 }
route3 = { from = "mod3", to = "layer1.radius", depth = 0.1 }
route4 = { from = "mod4", to = "layer1.level", depth = 0.02 }
"#;

/// What happens in a pass, beside the keys.
#[derive(Clone, Copy, PartialEq)]
enum Scenario {
    /// The sound plays from the start.
    Plain,
    /// It starts in the middle of the song, where no drone has warmed up ahead.
    Elsewhere,
    /// `pink` plays, and is switched to the sound. The audio thread takes that up as a plugin's does.
    Switch,
    /// The song jumps while the sound plays.
    Jump,
}

/// Each block's share of the deadline.
fn shares(sound: &Sound, scenario: Scenario, blocks: usize) -> Vec<f64> {
    let (mut shares, pink) = (vec![f64::MAX; blocks], factory("pink"));
    let elsewhere = Transport { playing: true, frame: Some(1 << 20), ..Transport::default() };
    for _ in 0..PASSES {
        let first = if scenario == Scenario::Switch { &pink } else { sound };
        let shared = SharedSound::new(first, Switching::AtOnce);
        let mut player = shared.connect(Setup::new(48_000.0)).unwrap();
        let ([mut left, mut right], mut is_due) = ([[0.0; FRAMES]; 2], false);
        for (block, share) in shares.iter_mut().enumerate() {
            if (scenario, block) == (Scenario::Switch, CHANGE) {
                shared.replace(sound);
                is_due = true;
            }
            let start = Instant::now();
            is_due = is_due && !shared.apply(&mut player, |_, value| value);
            if matches!((scenario, block), (Scenario::Elsewhere, 0) | (Scenario::Jump, CHANGE)) {
                player.set_transport(elsewhere);
            }
            for key in (36..=81).step_by(3).filter(|_| block == KEYS) {
                player.play(Event::NoteOn(NoteRef::key(key), 0.8));
            }
            player.render(black_box(&mut left), black_box(&mut right));
            *share = share.min(start.elapsed().as_secs_f64() / DEADLINE_S);
        }
    }
    shares
}

/// The figures under [`COLUMNS`].
fn measure(mut sound: Sound) -> [f64; COLUMNS.len()] {
    sound.set_seed(1);
    let worst = |shares: &[f64]| shares.iter().copied().fold(0.0, f64::max);
    let played = shares(&sound, Scenario::Plain, BLOCKS);
    let [switch, jump] = [Scenario::Switch, Scenario::Jump]
        .map(|scenario| worst(&shares(&sound, scenario, 3 * CHANGE)[CHANGE..]));
    let (mean, others) = (
        played.iter().sum::<f64>() / BLOCKS as f64,
        [&played[..KEYS], &played[KEYS + 1..]].concat(),
    );
    [mean, played[KEYS], worst(&others), switch, jump, shares(&sound, Scenario::Elsewhere, 1)[0]]
}

fn factory(name: &str) -> Sound {
    Factory::find(name).unwrap().sound()
}

fn with(mut sound: Sound, key: &str, value: &str) -> Sound {
    sound.parts_mut()[0].patch.set_text(key, value).unwrap();
    sound
}

fn print(name: &str, shares: [f64; COLUMNS.len()]) {
    println!("| {name} | {} |", shares.map(|share| format!("{:.1}%", 100.0 * share)).join(" | "));
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let wanted = |name: &str| filter.as_ref().is_none_or(|filter| name.contains(filter));
    println!("| Sound | {} |\n|---|{}", COLUMNS.join(" | "), "--:|".repeat(COLUMNS.len()));
    for kind in Kind::ALL.iter().map(|kind| kind.name()).filter(|_| wanted("orbit")) {
        let orbit = with(Sound::from_toml(REFERENCE).unwrap(), "layer1.kind", kind);
        print(&format!("A `{kind}` orbit"), measure(orbit));
    }
    for (source, preset) in [("spectrum", "gray"), ("texture", "downpour")] {
        if wanted(source) {
            print(
                &format!("A `{source}` on 16 keys"),
                measure(with(factory(preset), "mode", "keys")),
            );
        }
    }
    let chosen = Factory::all().iter().filter(|it| wanted(&format!("preset {}", it.name())));
    let rows = Vec::from_iter(chosen.map(|it| (it.name(), measure(it.sound()))));
    let worse =
        |own: &[f64], column: usize| rows.iter().filter(|it| it.1[column] > own[column]).count();
    for (name, shares) in &rows {
        if filter.is_some() || (0..COLUMNS.len()).any(|column| worse(shares, column) < SHOWN) {
            print(&format!("`{name}`"), *shares);
        }
    }
}
