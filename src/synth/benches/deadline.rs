//! How much of its deadline each block takes, at 48 kHz in blocks of 64 frames with 16 keys held.
//!
//! The player does the same work in each pass, so the least time that a block took in any pass is
//! its own cost, without whatever else the machine was doing.

use std::hint::black_box;
use std::time::Instant;

use sough_noise::Kind;
use sough_synth::{Event, Factory, NoteRef, Setup, SharedSound, Sound, Switching};

const FRAMES: usize = 64;
const DEADLINE_S: f64 = FRAMES as f64 / 48_000.0;
const BLOCKS: usize = 750;
const PASSES: usize = 4;
/// The block in which `pink` is switched to the sound.
const SWITCH: usize = 20;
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

/// Each block's share of the deadline. The keys go down in the first. The sound plays from the start, or
/// else from the `switch`, which the audio thread takes up as a plugin's does.
fn shares(sound: &Sound, switch: Option<usize>, blocks: usize) -> Vec<f64> {
    let (mut shares, pink) = (vec![f64::MAX; blocks], factory("pink"));
    for _ in 0..PASSES {
        let shared = SharedSound::new(switch.map_or(sound, |_| &pink), Switching::AtOnce);
        let mut player = shared.connect(Setup::new(48_000.0)).unwrap();
        let ([mut left, mut right], mut is_due) = ([[0.0; FRAMES]; 2], false);
        for (block, share) in shares.iter_mut().enumerate() {
            if switch == Some(block) {
                shared.replace(sound);
                is_due = true;
            }
            let start = Instant::now();
            is_due = is_due && !shared.apply(&mut player, |_, value| value);
            for key in (36..=81).step_by(3).filter(|_| block == 0) {
                player.play(Event::NoteOn(NoteRef::key(key), 0.8));
            }
            player.render(black_box(&mut left), black_box(&mut right));
            *share = share.min(start.elapsed().as_secs_f64() / DEADLINE_S);
        }
    }
    shares.split_off(switch.unwrap_or(0))
}

/// The mean block, the first, the worst after it, and the worst around a switch.
fn measure(mut sound: Sound) -> [f64; 4] {
    sound.set_seed(1);
    let worst = |shares: &[f64]| shares.iter().copied().fold(0.0, f64::max);
    let (played, switched) =
        (shares(&sound, None, BLOCKS), shares(&sound, Some(SWITCH), 3 * SWITCH));
    [played.iter().sum::<f64>() / BLOCKS as f64, played[0], worst(&played[1..]), worst(&switched)]
}

fn factory(name: &str) -> Sound {
    Factory::find(name).unwrap().sound()
}

fn with(mut sound: Sound, key: &str, value: &str) -> Sound {
    sound.parts_mut()[0].patch.set_text(key, value).unwrap();
    sound
}

fn print(name: &str, shares: [f64; 4]) {
    println!("| {name} | {} |", shares.map(|share| format!("{:.1}%", 100.0 * share)).join(" | "));
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let wanted = |name: &str| filter.as_ref().is_none_or(|filter| name.contains(filter));
    println!("| Sound | Mean block | First block | Worst later block | Worst at a switch |");
    println!("|---|--:|--:|--:|--:|");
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
        |own: &[f64; 4], column: usize| rows.iter().filter(|it| it.1[column] > own[column]).count();
    for (name, shares) in &rows {
        if filter.is_some() || (0..4).any(|column| worse(shares, column) < SHOWN) {
            print(&format!("`{name}`"), *shares);
        }
    }
}
