//! The C interface: its header, a C program beside the command, and its promises.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::path::Path;
use std::ptr::{null, null_mut};

use nice_assert_no_alloc::{AllocDisabler, assert_no_alloc};
use sough_capi::*;
use sough_noise::{Curve, Fractal, Kind};

#[global_allocator]
static ALLOCATOR: AllocDisabler = AllocDisabler;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const HEADER: &str = include_str!("../include/sough.h");

#[test]
fn the_header_is_the_one_that_the_code_generates() {
    let config = cbindgen::Config::from_file(Path::new(ROOT).join("cbindgen.toml")).unwrap();
    let builder =
        cbindgen::Builder::new().with_config(config).with_src(format!("{ROOT}/src/lib.rs"));
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sough.h");
    builder.generate().unwrap().write_to_file(&fresh);
    let is_same = std::fs::read_to_string(&fresh).unwrap().lines().eq(HEADER.lines());
    assert!(is_same, "copy {} to include/sough.h", fresh.display());
}

/// One line for each function, enum value and type. A struct is one line, since a program that was
/// built earlier has no room for another field.
fn declarations(header: &str) -> Vec<String> {
    let code: String = header.split("/*").filter_map(|it| Some(it.split_once("*/")?.1)).collect();
    let is_c = |line: &&str| !line.starts_with('#') && !line.contains("extern \"C\"");
    let words = Vec::from_iter(code.lines().filter(is_c).flat_map(str::split_whitespace));
    let mut depth = 0;
    let ends_declaration = |symbol| {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        symbol == ';' && depth == 0
    };
    let mut lines = Vec::new();
    for declaration in words.join(" ").split_terminator(ends_declaration).map(str::trim) {
        let Some((name, values)) =
            declaration.strip_prefix("typedef enum ").and_then(|it| it.split_once(" { "))
        else {
            lines.push(declaration.to_owned());
            continue;
        };
        let mut next = 0;
        for value in values.split_once(", }").unwrap().0.split(", ") {
            let given = value.split_once(" = ").map(|(value, it)| (value, it.parse().unwrap()));
            let (value, number) = given.unwrap_or((value, next));
            lines.push(format!("enum {name} {value} = {number}"));
            next = number + 1;
        }
    }
    lines
}

/// A failure here means that someone's program would break. Add lines to the file; never change one.
#[test]
fn functions_enum_values_and_structs_stay_as_released() {
    let frozen = Vec::from_iter(include_str!("frozen/header.txt").lines().map(str::to_owned));
    let present = declarations(HEADER);
    let only_in = |these: &[String], those: &[String]| {
        Vec::from_iter(these.iter().filter(|line| !those.contains(line)).cloned()).join("\n")
    };
    let (changed, new) = (only_in(&frozen, &present), only_in(&present, &frozen));
    assert!(changed.is_empty(), "these have changed:\n{changed}");
    assert!(new.is_empty(), "add these lines to tests/frozen/header.txt:\n{new}");
}

#[test]
fn the_header_numbers_every_choice_as_the_library_does() {
    for (group, names) in
        [("KIND", Kind::NAMES), ("CURVE", Curve::NAMES), ("FRACTAL", Fractal::NAMES)]
    {
        let prefix = format!("SOUGH_{group}_");
        let listed =
            HEADER.lines().filter_map(|line| line.trim().strip_prefix(&prefix)?.strip_suffix(','));
        let listed: Vec<_> = listed.map(|name| name.to_lowercase().replace('_', "-")).collect();
        assert_eq!(listed, names);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_c_example_gives_the_samples_of_the_command_with_either_library() {
    use std::process::Command;

    let run = |command: &mut Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let (folder, test) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let sough =
        |words: &str| run(Command::new(test.with_file_name("../sough")).args(words.split(' ')));
    let wav = sough("render wind --seed 7 --set macro1=0.8 --start 1h -d 1 --format f32 -o -");
    let height =
        sough("field --kind simplex --seed 7 --octaves 5 --origin 12.5,-3.25 --size 1 -o -");
    let number = |text: Vec<u8>| String::from_utf8(text).unwrap().trim().parse::<f32>().unwrap();

    for library in ["libsough_capi.so", "libsough_capi.a"] {
        let (program, file) = (folder.path().join("wind"), folder.path().join("wind.f32"));
        let mut cc = Command::new("cc");
        cc.current_dir(ROOT).args("-std=c99 -Wall -Wextra -pedantic -Werror -I include".split(' '));
        cc.arg("examples/wind.c").arg(test.with_file_name(library));
        run(cc.args(["-lm", "-lpthread", "-ldl", "-o"]).arg(&program));
        assert_eq!(number(run(Command::new(program).arg(&file))), number(height.clone()));
        let samples = std::fs::read(file).unwrap();
        assert!(samples.len() == 8 * 48_000 && samples.iter().any(|&byte| byte != 0));
        assert!(wav.ends_with(&samples), "{library}");
    }
}

fn engine(name: &CStr) -> *mut SoughEngine {
    let mut engine = null_mut();
    assert_eq!(
        unsafe { sough_engine_from_factory(name.as_ptr(), 48e3, 7, &mut engine) },
        SoughStatus::Ok
    );
    engine
}

#[test]
fn playing_and_even_failing_allocates_nothing() {
    let (engine, mut volume) = (engine(c"tines"), 0);
    let (noise, mut height) = (sough_noise_new(SoughKind::Perlin as u32, 1), 0.0);
    let [mut left, mut right] = [[0.0; 4800]; 2];
    unsafe {
        sough_engine_find(engine, c"volume".as_ptr(), &mut volume);
        let statuses = assert_no_alloc(|| {
            [
                sough_engine_set(engine, volume, -6.0),
                sough_engine_note_on(engine, 60, 0.8),
                sough_engine_midi(engine, [0x90, 64, 99].as_ptr(), 3),
                sough_engine_render(engine, left.as_mut_ptr(), right.as_mut_ptr(), 4800),
                sough_engine_note_off(engine, 60),
                sough_engine_render_interleaved(engine, right.as_mut_ptr(), 2400),
                sough_tile_at(&noise, 1, &4.0, &0.3, &mut height),
                sough_engine_note_on(engine, 200, 1.0),
            ]
        });
        assert_eq!(statuses[..7], [SoughStatus::Ok; 7]);
        assert_eq!(statuses[7], SoughStatus::InvalidArgument);
        sough_engine_free(engine);
    }
    assert!(left.iter().any(|sample| sample.abs() > 0.01) && height != 0.0);
}

#[test]
fn a_game_turns_a_scenes_macro_and_triggers_a_part_without_allocating() {
    let [triggered, calm] = [1.0, 0.0].map(|velocity| unsafe {
        let (engine, mut storm, mut samples) = (engine(c"weather"), 0, vec![0f32; 48_000]);
        assert_eq!(sough_engine_find(engine, c"storm".as_ptr(), &mut storm), SoughStatus::Ok);
        let statuses = assert_no_alloc(|| {
            [
                sough_engine_set(engine, storm, 0.0),
                sough_engine_trigger(engine, c"clap".as_ptr(), velocity),
                sough_engine_render_interleaved(engine, samples.as_mut_ptr(), 24_000),
                sough_engine_trigger(engine, c"birds".as_ptr(), 1.0),
            ]
        });
        assert_eq!(
            statuses,
            [SoughStatus::Ok, SoughStatus::Ok, SoughStatus::Ok, SoughStatus::NotFound]
        );
        sough_engine_free(engine);
        samples.iter().map(|sample| sample * sample).sum::<f32>()
    });
    assert!(triggered > 4.0 * calm && calm > 0.0);
}

#[test]
fn a_grid_holds_the_noise_at_its_points_and_allocates_nothing() {
    let (origin, step, size) = ([1000.0, -4.0, 0.5], [0.125, 0.25, -0.5], [300, 5, 3]);
    for kind in [SoughKind::Perlin as u32, SoughKind::Worley as u32] {
        let noise = SoughNoise { octaves: 2.0, ..sough_noise_new(kind, 7) };
        for dimensions in 1..=3 {
            let count: usize = size[..dimensions].iter().product();
            let (mut grid, mut expected) = (vec![9.0; count + 1], vec![9.0; count + 1]);
            let [xs, ys, zs] = [0, 1, 2].map(|axis| {
                let stride: usize = size[..axis].iter().product();
                Vec::from_iter((0..count).map(|at| (at / stride % size[axis]) as f32 * step[axis]))
            });
            let [xs, ys, zs, step] = [&xs[..], &ys, &zs, &step].map(<[f32]>::as_ptr);
            let (origin, values) = (origin.as_ptr(), expected.as_mut_ptr());
            let fill_grid = |size: [usize; 3], values| unsafe {
                sough_noise_grid(&noise, dimensions, origin, step, size.as_ptr(), values)
            };
            let statuses = assert_no_alloc(|| unsafe {
                [
                    fill_grid(size, grid.as_mut_ptr()),
                    sough_noise_fill(&noise, dimensions, origin, xs, ys, zs, values, count),
                    fill_grid([0, 5, 3], null_mut()),
                ]
            });
            assert_eq!(statuses, [SoughStatus::Ok; 3]);
            assert!(grid == expected && grid[1] != grid[2], "{kind} in {dimensions} dimensions");
        }
    }
}

#[test]
fn a_seek_goes_back_as_well_as_forward() {
    let (engine, mut blocks) = (engine(c"white"), [[0.0; 128]; 2]);
    for block in &mut blocks {
        unsafe {
            sough_engine_seek(engine, 1000);
            sough_engine_render_interleaved(engine, block.as_mut_ptr(), 64);
        }
    }
    assert!(blocks[0] == blocks[1] && blocks[0] != [0.0; 128]);
}

#[test]
fn each_mistake_gets_its_code_and_a_message_that_names_it() {
    use SoughStatus::*;
    let check = |status, expected, words: &str| {
        let message = unsafe { CStr::from_ptr(sough_last_error()) }.to_str().unwrap();
        assert!(status == expected && message.contains(words), "{status:?}: {message}");
    };
    let (pink, mut other, mut samples) = (engine(c"pink"), null_mut(), [0.0; 8]);
    let samples = samples.as_mut_ptr();
    unsafe {
        let mut factory = |name, rate| sough_engine_from_factory(name, rate, 0, &mut other);
        check(factory(c"pnik".as_ptr(), 48e3), NotFound, "`pink`?");
        check(factory(null(), 48e3), InvalidArgument, "`name` is null");
        check(factory(c"pink".as_ptr(), 1.0), InvalidArgument, "sample rate");
        let mut text = |text: &CStr| sough_engine_from_text(text.as_ptr(), 48e3, 0, &mut other);
        check(text(c"volume = 99"), InvalidText, "`volume`");
        check(text(c"\xff"), InvalidArgument, "UTF-8");
        check(sough_engine_set_text(pink, c"volum".as_ptr(), c"0".as_ptr()), NotFound, "`volume`?");
        check(sough_engine_set(pink, 1 << 20, 0.0), InvalidArgument, "`parameter`");
        let render = |engine, right| sough_engine_render(engine, samples, right, 4);
        check(render(other, samples.add(4)), InvalidArgument, "`engine` is null");
        check(render(pink, samples), InvalidArgument, "overlap");
        let at =
            |kind, dimensions| sough_noise_at(&sough_noise_new(kind, 0), dimensions, &0.0, samples);
        check(at(99, 1), InvalidArgument, "`kind`");
        check(at(0, 4), InvalidArgument, "`dimensions`");
        let grid = |size: [usize; 2], values| {
            let (origin, step) = ([0.0; 2], [1.0; 2]);
            sough_noise_grid(
                &sough_noise_new(0, 0),
                2,
                origin.as_ptr(),
                step.as_ptr(),
                size.as_ptr(),
                values,
            )
        };
        check(grid([usize::MAX / 2 + 1, 2], samples), InvalidArgument, "`size`");
        check(grid([2, 2], null_mut()), InvalidArgument, "`values` is null");
    }
}
