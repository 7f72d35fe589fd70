//! `sough field`. Pictures are decoded by ffmpeg, and numbers compared with single reads.

use std::f64::consts::PI;

use sough_noise::{Curve, Fractal, Kind, Noise};

use crate::support::{Folder, text};

fn table(flags: &str) -> Vec<Vec<f32>> {
    let csv = Folder::new().printed(&format!("sough field -o - {flags}"));
    csv.lines().map(|row| row.split(',').map(|value| value.parse().unwrap()).collect()).collect()
}

/// The bytes of every frame of a picture, in one of ffmpeg's pixel formats.
fn pixels(flags: &str, format: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.run(&format!("sough field -o field.PNG {flags}"));
    folder.run(&format!("ffmpeg -v error -i field.PNG -f rawvideo -pix_fmt {format} -")).stdout
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn a_table_holds_the_field_at_each_position() {
    let shape = "--curve Cubic --fractal ridged --octaves 2.5 --lacunarity 2.2 --roughness 0.7";
    for kind in Kind::ALL.iter().copied().filter(|&kind| kind != Kind::White) {
        let (curve, fractal) = (Curve::Cubic, Fractal::Ridged);
        let noise = Noise {
            curve,
            fractal,
            octaves: 2.5,
            lacunarity: 2.2,
            roughness: 0.7,
            warp: 0.2,
            ..Noise::new(kind, 9)
        };
        for (dimensions, origin, rows) in [(1, "-3e9", 1), (2, "-3e9,-1", 3), (3, "-3e9,-1,0.5", 3)]
        {
            let name = kind.name();
            let table = table(&format!(
                "--kind {name} {shape} --warp 0.2 --seed 9 --dims {dimensions} --origin {origin} --size 300x3 --step 0.125"
            ));
            assert_eq!((table.len(), table[0].len()), (rows, 300));
            for (n, value) in table.concat().into_iter().enumerate() {
                let (x, y) = ((n % 300) as f64 / 8.0 - 3e9, (n / 300) as f64 / 8.0 - 1.0);
                let truth = [noise.at_1d(x), noise.at_2d([x, y]), noise.at_3d([x, y, 0.5])];
                // Positions are good to 2⁻¹⁶ of a cell, and a folded slope stays under 20.
                assert!(
                    (value - truth[dimensions - 1]).abs() < 20.0 / 65_536.0,
                    "{name} at {x}, {y}"
                );
            }
        }
    }
}

#[test]
fn patterns_lie_on_whole_pixels_and_frames() {
    assert_eq!(
        table("--kind checker --size 3x2 --origin -1"),
        [[-1.0, 1.0, -1.0], [1.0, -1.0, 1.0]]
    );
    assert_eq!(
        table("--kind checker --size 2x1 --frames 2"),
        [[1.0 / 3.0, -1.0], [1.0, -1.0 / 3.0]]
    );
    let ign =
        2.0 * (52.982_918_9 * (0.067_110_56 * 3.0 + 0.005_837_15 * 2.0f64).fract()).fract() - 1.0;
    assert_eq!(table("--kind ign --size 4")[2][3], ign as f32);
}

#[test]
fn a_gray_picture_is_the_table_in_8_or_16_bits_for_every_frame() {
    let flags = "--kind simplex --size 33x20 --origin 1,2,3 --frames 3 --frame-step 0.4";
    let values = table(flags).concat();
    assert_eq!(values.len(), 33 * 20 * 3);
    let rounded = |top: f32| {
        values.iter().map(move |value| (f64::from((value + 1.0) / 2.0) * f64::from(top)).round())
    };
    assert_eq!(pixels(flags, "gray"), rounded(255.0).map(|shade| shade as u8).collect::<Vec<_>>());
    let deep: Vec<u8> = rounded(65_535.0).flat_map(|shade| (shade as u16).to_be_bytes()).collect();
    assert_eq!(pixels(&format!("{flags} --levels 65536"), "gray16be"), deep);
    assert_eq!(
        table("--kind simplex --size 33x20 --origin 1,2,3.8").concat(),
        values[2 * 33 * 20..]
    );
}

#[test]
fn dither_keeps_the_mean_shade_with_two_levels() {
    // All pixels lie in one held cell, whose shade is far from both levels.
    let flat = |seed| format!("--kind value --curve hold --step 0.001 --size 200 --seed {seed}");
    let shade = |seed| f64::from(Noise::new(Kind::Value, seed).at_2d([0.0; 2]) + 1.0) / 2.0;
    let seed = (0..).find(|&seed| (0.27..0.35).contains(&shade(seed))).unwrap();
    // The hash scatters by 0.0023. A checker has only two thresholds, at ¼ and ¾.
    let cases = [
        ("--dither ign", shade(seed)),
        ("--dither hash", shade(seed)),
        ("--dither checker", 0.5),
        ("", 0.0),
    ];
    for (dither, expected) in cases {
        let picture = pixels(&format!("{} --levels 2 {dither}", flat(seed)), "gray");
        assert!(picture.iter().all(|pixel| [0, 255].contains(pixel)));
        let found = mean(picture.iter().map(|&pixel| f64::from(pixel) / 255.0));
        assert!((found - expected).abs() < 0.01, "`{dither}` gave {found} for {expected}");
    }
}

#[test]
fn octaves_finer_than_a_pixel_fade_from_pictures_unless_kept() {
    let flags =
        |octaves| format!("--kind value --size 32 --step 0.125 --roughness 1 --octaves {octaves}");
    assert_eq!(pixels(&flags(12), "gray"), pixels(&flags(3), "gray"));
    assert_ne!(pixels(&format!("{} --keep-fine", flags(12)), "gray"), pixels(&flags(3), "gray"));
    assert_ne!(table(&flags(12)), table(&flags(3)));
    let said = Folder::new().run(&format!("sough field -o a.png {}", flags(12))).stderr;
    assert!(text(&said).contains("3 of 12 octaves"));
}

#[test]
fn a_line_plot_has_its_ink_at_each_value() {
    let flags = "--kind perlin --dims 1 --size 200x101";
    let picture = pixels(flags, "gray");
    for (x, value) in table(flags)[0].iter().enumerate() {
        let row = (50.0 - 47.0 * value).round() as usize;
        // Half a pixel from its center, the line covers 0.8 of the paper with ink of shade 0.1.
        assert!(picture[row * 200 + x] <= 72, "column {x}");
        assert!(picture[(row + 50) % 101 * 200 + x] > 200, "column {x}");
    }
}

#[test]
fn color_lightens_with_the_value() {
    let flags = "--kind value --size 64 --step 0.3";
    let lightness = pixels(&format!("{flags} --view color"), "gray");
    let mut pairs: Vec<_> = table(flags).concat().into_iter().zip(lightness).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Each channel is rounded on its own.
    assert!(pairs.windows(2).all(|pair| pair[1].1 + 1 >= pair[0].1));
    assert!(pairs[0].1 < 32 && pairs[pairs.len() - 1].1 > 224);
}

#[test]
fn relief_is_lit_from_the_top_left_and_joins_its_neighbors() {
    let flags = "--kind perlin --size 128 --step 0.0625";
    let (heights, picture) = (table(flags), pixels(&format!("{flags} --view height"), "gray"));
    let brightness = |sense: f32| {
        let inner = (0..128 * 127).filter(|n| n % 128 < 127);
        let facing = inner.filter(|n| {
            (heights[n / 128 + 1][n % 128 + 1] - heights[n / 128][n % 128]) * sense > 0.05
        });
        mean(facing.map(|n| f64::from(picture[n])).collect::<Vec<_>>().into_iter())
    };
    assert!(brightness(1.0) > 1.3 * brightness(-1.0));
    let below = pixels(&format!("{flags} --view height --origin 0,4"), "gray");
    assert_eq!(picture[128 * 64..], below[..128 * 64]);
}

#[test]
fn streamlines_head_at_pi_times_the_value() {
    for seed in 0..3 {
        let flags =
            format!("--kind value --curve hold --step 0.001 --size 200 --seed {seed} --view flow");
        let picture = pixels(&flags, "gray");
        let heading = PI * f64::from(Noise::new(Kind::Value, seed).at_2d([0.0; 2]));
        // How much the picture changes over 6 pixels in a direction.
        let change = |angle: f64| {
            let shift =
                (6.0 * angle.cos()).round() as isize - 200 * (6.0 * angle.sin()).round() as isize;
            mean((2000..38_000).map(|n: usize| {
                f64::from(picture[n].abs_diff(picture[n.strict_add_signed(shift)]))
            }))
        };
        assert!(change(heading) < change(heading + PI / 2.0) / 2.0, "seed {seed}");
    }
}

#[test]
fn bad_input_is_refused_by_name_and_leaves_no_file() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--kind perlim", "similar value exists: 'perlin'"),
        ("--kind value --size 0x4", "640x480"),
        ("--kind value --size 9000", "8192x8192"),
        ("--kind value --size 70000x1", "65535"),
        ("--kind value --dims 1 --size 60000x60000", "67108864"),
        ("--kind value --size 4096 --frames 65", "at most 64"),
        ("--kind value --dims 2 --frames 2", "--dims 3"),
        ("--kind value --dims 1 --origin 1,2", "2 coordinates"),
        ("--kind value --origin 1,nan", "--origin"),
        ("--kind value --step 0", "--step"),
        ("--kind value --octaves 17", "1 to 16"),
        ("--kind value --dims 1 --view flow", "line plot"),
    ] {
        folder.refuses(&format!("sough field -o a.png {flags}"), cause);
    }
    folder.refuses("sough field --kind value -o a.jpg", ".png or .csv");
    folder.refuses("sough field --kind value -o missing/a.csv", "missing/a.csv");
}

#[test]
fn a_tile_meets_itself_at_both_edges_and_its_last_frame_leads_into_the_first() {
    let shape = "--kind simplex --octaves 2 --lacunarity 1.9 --warp 0.3 --size 70x50 --step 0.03";
    let rows = table(&format!("{shape} --frames 40 --tile"));
    let at = |x: usize, y: usize, z: usize| f64::from(rows[z % 40 * 50 + y % 50][x % 70]);
    // The curvature along an axis, in each slice across it. A seam or a crease would stand out.
    type Sample<'a> = &'a dyn Fn(usize, usize) -> f64;
    let ways: [(usize, Sample); 3] = [
        (70, &|n, other| at(n, other, other / 50)),
        (50, &|n, other| at(other, n, other / 70)),
        (40, &|n, other| at(other, other / 70, n)),
    ];
    for (length, read) in ways {
        let bend = |n| {
            mean((0..2000).map(|it| (read(n, it) - 2.0 * read(n + 1, it) + read(n + 2, it)).abs()))
        };
        let inside = (0..length - 2).map(bend).fold(0.0, f64::max);
        assert!(bend(length - 2).max(bend(length - 1)) < 1.2 * inside, "{length}");
    }
    let said = Folder::new().run("sough field --kind perlin --size 80x64 --tile -o a.png").stderr;
    assert_eq!(text(&said), "to tile, octave 1 is rounded to its frequency times 0.8 along X\n");
}
