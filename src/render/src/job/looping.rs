//! Tells what was rounded to close a loop, and which length would need less of that.

use sough_support::{printable, units};
use sough_synth::{DEFAULT_BPM, Part, Rounded, SHORTEST_LOOP_S};

use super::plan::Plan;
use crate::{OnStatus, Status};

/// The share by which a loop may move a rate before the sound is no longer the preset's.
const MAX_HARMLESS_CHANGE: f64 = 0.2;

/// Reports each small change to the parts of a loop, and all the large ones in one warning.
pub fn report(plan: &Plan, parts: &[Vec<Rounded>], on_status: OnStatus) {
    let (sound, bpm) = (&plan.job.sound, plan.job.options.bpm.unwrap_or(DEFAULT_BPM));
    let (mut large, mut longest_fit) = (Vec::new(), 0f64);
    for (part, changes) in sound.parts().iter().zip(parts) {
        let name =
            if sound.is_scene() { format!("{}: ", printable(&part.name)) } else { "".into() };
        for rounded in changes {
            let change = format!("{name}{}", describe(rounded));
            if is_harmless(rounded) {
                on_status(Status::Adjustment(format!("to close the loop, {change}")));
            } else {
                large.push(change);
                // This length holds as many cycles as the loop has now, at their own rate.
                longest_fit = longest_fit.max(plan.seconds() * rounded.to / rounded.from);
            }
        }
    }
    if large.is_empty() {
        return;
    }
    let fits = |&seconds: &f64| {
        let suits = |part: &Part| part.patch.loop_rounding(seconds, bpm).iter().all(is_harmless);
        seconds >= SHORTEST_LOOP_S.into() && sound.parts().iter().all(suits)
    };
    let mut multiples = (1..1000).map(|count| f64::from(count) * longest_fit);
    on_status(Status::Warning(format!(
        "to close the loop, {}; `<duration> {}` or a multiple of it fits {}",
        large.join(", and "),
        units::rounded(multiples.find(fits).unwrap_or(longest_fit), 4),
        if large.len() == 1 { "that rate" } else { "those rates" }
    )));
}

fn is_harmless(rounded: &Rounded) -> bool {
    (rounded.to / rounded.from - 1.0).abs() <= MAX_HARMLESS_CHANGE
}

fn describe(&Rounded { id, from, to, .. }: &Rounded) -> String {
    let (key, unit) = (id.param().key(), id.param().domain().unit().symbol());
    format!("{key} moved from {} to {} {unit}", from as f32, to as f32).trim_end().to_owned()
}
