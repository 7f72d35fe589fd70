//! Sets the sum of the parts beside the input: it ducks under the follower, and the dry input joins it.

use super::score::Score;
use crate::dsp::{TICK, clipper, db_to_gain, lerp};
use crate::follower::{Feeds, Follower};
use crate::params::Section;
use crate::params::table::{SILENT_DB, Whole};

pub struct Beside {
    follower: Follower,
    /// The gains of the sound and of the input, at the start and at the end of the tick.
    gains: Option<[[f32; 2]; 2]>,
}

impl Beside {
    pub fn new(sample_rate: f32) -> Self {
        Self { follower: Follower::new(sample_rate), gains: None }
    }

    /// `sum` and the `feeds` begin at the player's frame and the song position in `now`.
    pub fn process(
        &mut self,
        score: &Score,
        now: [i64; 2],
        sum: &mut [&mut [f32]; 2],
        feeds: Feeds,
    ) {
        let (values, mut done) = (&score.sound.first().patch.values, 0);
        while done < sum[0].len() && feeds.input.or(feeds.sidechain).is_some() {
            let (now, offset) = (now.map(|it| it + done as i64), (now[0] as usize + done) % TICK);
            let span = done..sum[0].len().min(done + TICK - offset);
            let value = |field: Whole| {
                score.value(field.of(0).into(), now.map(|it| it + (TICK - offset) as i64))
            };
            if offset == 0 || self.gains.is_none() {
                self.follower.measure(values);
                let dry =
                    Some(value(Whole::Dry)).filter(|&db| db > SILENT_DB).map_or(0.0, db_to_gain);
                let gains = [db_to_gain(-value(Whole::Duck) * self.follower.level()), dry];
                self.gains = Some([self.gains.map_or(gains, |it| it[1]), gains]);
            }
            let [input, sidechain] = [feeds.input, feeds.sidechain]
                .map(|it| it.map(|sides| sides.map(|side| &side[span.clone()])));
            self.follower.push(Feeds { input, sidechain }, values);
            if let Some([from, to]) = self.gains.filter(|&gains| gains != [[1.0, 0.0]; 2]) {
                for (side, samples) in sum.iter_mut().enumerate() {
                    for (at, sample) in samples[span.clone()].iter_mut().enumerate() {
                        let [own, dry] = [0, 1]
                            .map(|it| lerp(from[it], to[it], (offset + at) as f32 / TICK as f32));
                        *sample = own * *sample
                            + dry * input.map_or(0.0, |it| clipper::sanitize(it[side][at]));
                    }
                }
            }
            done = span.end;
        }
    }
}
