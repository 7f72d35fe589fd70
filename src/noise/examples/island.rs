//! Prints a map of an island: `cargo run -p sough-noise --example island [SEED]`

use sough_noise::{Kind, Noise};

const COLUMNS: usize = 78;
const ROWS: usize = 30;
/// From deep water to peaks.
const GROUND: [char; 7] = [' ', '~', '.', ':', '+', '#', '^'];

fn main() -> Result<(), std::num::ParseIntError> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    let terrain = Noise { octaves: 5.0, warp: 0.3, ..Noise::new(Kind::OpenSimplex, seed) };

    // Each row is one batch: the same offsets, from an origin that moves down the map.
    let xs: [f32; COLUMNS] =
        std::array::from_fn(|column| column as f32 / COLUMNS as f32 * 4.0 - 2.0);
    let mut heights = [0.0; COLUMNS];
    for row in 0..ROWS {
        let y = row as f32 / ROWS as f32 * 4.0 - 2.0;
        terrain.fill_2d([0.0, y.into()], &xs, &[0.0; COLUMNS], &mut heights);
        let ground = xs.iter().zip(heights).map(|(x, height)| {
            let level = 5.0 + 4.0 * height - 1.3 * (x * x + y * y);
            GROUND[(level as usize).min(GROUND.len() - 1)]
        });
        println!("{}", ground.collect::<String>());
    }
    Ok(())
}
