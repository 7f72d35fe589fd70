//! Tells what was rounded to close a loop, and which length would need less of that.

use sough_library::units;
use sough_synth::Rounded;

use crate::{OnStatus, Status};

/// The share by which a loop may move a rate before the sound is no longer the preset's.
const MAX_HARMLESS_CHANGE: f64 = 0.2;
/// The engine closes no shorter loop.
const SHORTEST_LOOP_SECONDS: f64 = 0.1;

/// Reports each small change to a loop of `seconds`, and all the large ones in one warning.
pub fn report(rounded: &[Rounded], seconds: f64, on_status: OnStatus) {
    let (small, large): (Vec<_>, Vec<_>) =
        rounded.iter().partition(|it| is_harmless(it.to / it.from));
    for rounded in small {
        on_status(Status::Adjustment(format!("to close the loop, {}", describe(rounded))));
    }
    // This length holds as many cycles as the loop has now, at their own rate.
    let exact_fits = large.iter().map(|rounded| seconds * rounded.to / rounded.from);
    let Some(unit) = exact_fits.reduce(f64::max) else { return };
    // A rate that did not move has at least one cycle in the present loop.
    let rates = || rounded.iter().map(|rounded| rounded.from).chain([1.0 / seconds]);
    let fits = |&length: &f64| {
        let is_near_whole = |cycles: f64| is_harmless(cycles.round().max(1.0) / cycles);
        length >= SHORTEST_LOOP_SECONDS && rates().all(|hz| is_near_whole(hz * length))
    };
    let advice = (1..1000).map(|count| f64::from(count) * unit).find(fits).unwrap_or(unit);
    let changes: Vec<String> = large.into_iter().map(describe).collect();
    on_status(Status::Warning(format!(
        "to close the loop, {}; `-d {}` or a multiple of it fits {}",
        changes.join(", and "),
        units::rounded(advice, 4),
        if changes.len() == 1 { "that rate" } else { "those rates" }
    )));
}

fn is_harmless(ratio: f64) -> bool {
    (ratio - 1.0).abs() <= MAX_HARMLESS_CHANGE
}

fn describe(&Rounded { id, from, to, .. }: &Rounded) -> String {
    let (key, unit) = (id.param().key(), id.param().domain().unit().symbol());
    format!("{key} moved from {} to {} {unit}", from as f32, to as f32).trim_end().to_owned()
}
