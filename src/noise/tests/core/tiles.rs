//! Tiles repeat, and their seams are like any other place.

use sough_noise::{Kind, Noise, Tile, hash};

fn lattice_kinds() -> impl Iterator<Item = Kind> {
    Kind::ALL.iter().copied().filter(|&kind| kind != Kind::White)
}

fn points(size: &[f64], count: i64) -> impl Iterator<Item = Vec<f64>> {
    let point =
        move |n| (0..).zip(size).map(|(axis, it)| it * f64::from(hash::unit(axis, n))).collect();
    (0..count).map(point)
}

/// Points on either side of a seam lie a whole period apart on the lattice, so they agree only if
/// every octave and the warp wrap.
#[test]
fn no_kind_steps_at_a_seam_whatever_the_size_and_the_lacunarity() {
    for (kind, dimensions) in lattice_kinds().flat_map(|kind| [1, 2, 3].map(|it| (kind, it))) {
        for size in [[5.3, 2.9, 7.77], [0.2, 40.0, 1.0]] {
            let noise = Noise { octaves: 3.5, lacunarity: 1.87, warp: 0.7, ..Noise::new(kind, 3) };
            let (size, tile) = (&size[..dimensions], Tile::new(&noise, &size[..dimensions]));
            for (axis, mut point) in (0..dimensions).cycle().zip(points(size, 60)) {
                let [before, after] = [-1e-9, 1e-9].map(|position| {
                    point[axis] = position;
                    tile.at(&point)
                });
                assert!((before - after).abs() < 1e-4, "{kind:?} {size:?} {point:?}");
            }
        }
    }
}

#[test]
fn a_tile_has_the_contrast_and_the_grain_of_its_noise_and_holds_no_copy_of_itself() {
    for (kind, dimensions) in lattice_kinds().flat_map(|kind| [2, 3].map(|it| (kind, it))) {
        let (noise, size) = (Noise::new(kind, 5), &[32.0; 3][..dimensions]);
        let tile = Tile::new(&noise, size);
        let plain = |point: &[f64]| match *point {
            [x, y] => noise.at_2d([x, y]),
            _ => noise.at_3d(point.try_into().unwrap()),
        };
        // The RMS difference between each point and its image.
        let change = |read: &dyn Fn(&[f64]) -> f32, image: &dyn Fn(f64) -> f64| {
            let difference =
                |it: Vec<f64>| read(&it) - read(&it.iter().map(|&x| image(x)).collect::<Vec<_>>());
            (points(size, 3000).map(|point| difference(point).powi(2)).sum::<f32>() / 3000.0).sqrt()
        };
        // Grain, then contrast: half a tile away and in the mirror, values must be unrelated.
        let images: [&dyn Fn(f64) -> f64; 3] = [&|x| x + 0.1, &|x| x + 16.0, &|x| 0.3 - x];
        for (n, image) in images.into_iter().enumerate() {
            let ratio = change(&|point| tile.at(point), image) / change(&plain, image);
            // About 500 unrelated cells give each figure a scatter of 3%, and a turned lattice adds some.
            assert!((0.85..1.18).contains(&ratio), "{kind:?} {dimensions}D, image {n}: {ratio}");
        }
    }
}

#[test]
fn a_tile_tells_how_it_rounded_each_octave() {
    let noise = Noise { octaves: 2.0, lacunarity: 2.1, ..Noise::new(Kind::Perlin, 0) };
    let tile = Tile::new(&noise, &[4.0, 0.0]);
    let stretches: Vec<_> = tile.stretches().collect();
    assert_eq!(stretches[0], [1.0, 1.0]);
    assert!((stretches[1][0] - 8.0 / 8.4).abs() < 1e-6 && stretches[1][1] == 1.0);
}
