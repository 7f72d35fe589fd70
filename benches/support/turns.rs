//! How every benchmark is chosen and timed.

use std::time::Instant;

/// Whether the command line asks for the work of this name.
pub fn is_wanted(name: &str) -> bool {
    std::env::args().skip(1).find(|it| !it.starts_with('-')).is_none_or(|it| name.contains(&it))
}

/// The least seconds that each contender took. They take turns, which leaves out whatever else the
/// machine was doing.
pub fn least(rounds: usize, contenders: usize, mut run: impl FnMut(usize)) -> Vec<f64> {
    let mut least = vec![f64::MAX; contenders];
    for turn in 0..rounds * contenders {
        let start = Instant::now();
        run(turn % contenders);
        least[turn % contenders] = least[turn % contenders].min(start.elapsed().as_secs_f64());
    }
    least
}
