//! `sough wavetable`.

use crate::support::{
    Folder, bin_powers, chunk, db, difference_db, floats, little, mean_product, number, peak_db,
};

const ORBIT: &str = "sough wavetable pink --set layer2.source=orbit --seed 3";

/// Surge XT takes only format 1 at 16 bits or format 3 at 32, not an extensible header, and reads
/// the frame size from bytes 3 to 6 of `clm `.
#[test]
fn the_layout_is_the_one_that_serum_and_surge_read() {
    let file = Folder::new().run(&format!("{ORBIT} --frames 5 -o -")).stdout;
    let format = chunk(&file, b"fmt ").unwrap();
    assert_eq!([0, 2, 14].map(|at| little(&format[at..at + 2])), [3, 1, 32]);
    let shape = chunk(&file, b"clm ").unwrap();
    assert!(shape.starts_with(b"<!>2048 10000000 ") && shape.len().is_multiple_of(2));
    assert_eq!(chunk(&file, b"data").unwrap().len(), 5 * 2048 * 4);
}

#[test]
fn frames_have_no_dc_and_change_smoothly_into_something_else() {
    let table = floats(&Folder::new().run(&format!("{ORBIT} -o -")).stdout).remove(0);
    assert!((-0.1..0.0).contains(&peak_db(&table)));
    let frames: Vec<&[f32]> = table.chunks(2048).collect();
    assert_eq!(frames.len(), 64);
    for frame in &frames {
        let powers = bin_powers(frame);
        assert!(db(powers[0] + powers[1024]) < -120.0);
    }
    let change_db = |a: &[f32], b: &[f32]| db(2.0 - 2.0 * mean_product(a, b) / mean_product(a, a));
    assert!(frames.windows(2).all(|pair| change_db(pair[0], pair[1]) < -12.0));
    assert!(change_db(frames[0], frames[63]) > -6.0);
}

#[test]
fn a_preset_without_an_orbit_or_too_many_frames_are_refused() {
    Folder::new().refuses("sough wavetable pink -o a.wav", "`orbit` layer");
    Folder::new().refuses(&format!("{ORBIT} --frames 257 -o a.wav"), "from 1 to 256");
}

#[test]
fn a_macro_gives_the_table_that_its_target_would() {
    let folder = Folder::new();
    let table = |set: &str| {
        let line = format!("sough wavetable growl-bass --frames 2 --seed 1 --set {set} -o -");
        floats(&folder.run(&line).stdout).remove(0)
    };
    // Growl adds half of the travel of `warp`.
    let warp = &folder.json("sough params layer1.warp --json")[0];
    let moved = 0.15 + 0.5 * (number(&warp["max"]) - number(&warp["min"]));
    assert!(difference_db(&table("growl=1"), &table("growl=0")) > -20.0);
    let by_hand = table(&format!("growl=0 --set layer1.warp={moved}"));
    assert!(difference_db(&table("growl=1"), &by_hand) < -80.0);
}

#[test]
fn equal_frames_are_pointed_out_with_another_layer_to_take() {
    let folder = Folder::new();
    let line = "sough wavetable glass-pad --frames 3 --seed 1 -o -";
    let said = folder.said(line);
    assert!(said.contains("are equal") && said.contains("`--layer 2`"), "{said}");
    let second = folder.run(&format!("{line} --layer 2"));
    let table = floats(&second.stdout).remove(0);
    assert!(second.stderr.is_empty() && difference_db(&table[..2048], &table[4096..]) > -40.0);
    folder.refuses(&format!("{line} --layer 3"), "layer 3 is none");
}
