//! A peak meter that holds its highest reading until it is cleared.

/// The fall of a digital peak meter in IEC 60268-18: 20 dB in 1.7 s.
const FALL_DB_PER_SECOND: f32 = 20.0 / 1.7;

#[derive(Default)]
pub struct Meter {
    levels: [f32; 2],
    held: f32,
}

impl Meter {
    pub fn push(&mut self, peaks: [f32; 2], seconds: f32) {
        let fall = 10f32.powf(-FALL_DB_PER_SECOND * seconds / 20.0);
        for (level, peak) in self.levels.iter_mut().zip(peaks) {
            *level = peak.max(*level * fall);
            self.held = self.held.max(peak);
        }
    }

    pub fn levels_db(&self) -> [f32; 2] {
        self.levels.map(|level| 20.0 * level.log10())
    }

    pub fn held_db(&self) -> f32 {
        20.0 * self.held.log10()
    }

    pub fn has_clipped(&self) -> bool {
        self.held >= 1.0
    }

    pub fn clear(&mut self) {
        self.held = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bars_fall_20_db_in_1_7_s_while_a_clip_is_held() {
        let mut meter = Meter::default();
        meter.push([0.999, 0.1], 0.0);
        assert!(!meter.has_clipped());
        meter.push([1.0, 0.1], 0.0);
        (0..17).for_each(|_| meter.push([0.0; 2], 0.1));
        assert_eq!(meter.levels_db().map(f32::round), [-20.0, -40.0]);
        assert!(meter.has_clipped());
        meter.clear();
        assert!(!meter.has_clipped());
    }
}
