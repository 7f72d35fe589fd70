//! `sough match`.

use crate::support::*;

#[test]
fn a_part_of_a_file_gives_a_preset_that_plays_at_its_level() {
    let folder = Folder::new();
    folder.run("sox -R -r 16000 -n loud.wav synth 3 whitenoise gain -10");
    folder.run("sox -R -r 16000 -n soft.wav synth 3 whitenoise gain -40");
    folder.run("sox soft.wav loud.wav soft.wav take.wav");
    let said = folder
        .printed("sough match take.wav -o room.toml --steady --start 3.2 -d 2.5 --plot p.svg");
    assert!(said.contains("of 2.5 s"), "{said}");
    assert!(text(&folder.read("p.svg")).contains("the preset"));
    // Uniform noise has a third of the power of its peak.
    let played = rms_db(&folder.audio("render room.toml -d 2")[0]);
    assert!((played - (db(1.0 / 3.0) - 10.0)).abs() < 0.5, "{played}");
}

#[test]
fn what_cannot_be_learned_names_its_cause_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("silent.wav", float_wav(&[0.0; 96_000]));
    folder
        .refuses("sough match silent.wav -o p.toml", "cannot learn from silent.wav: it is silent");
    folder.refuses("sough match silent.wav -o p.toml --steady --start 1m", "past the end");
    for part in ["--skip 0-5", "--start 0.5 -d 1 --skip 0-1.5"] {
        folder
            .refuses(&format!("sough match silent.wav -o p.toml {part}"), "--skip leaves nothing");
    }
    folder.refuses("sough match silent.wav -o p.toml --tracks 2", "it has 1 track;");
    folder.refuses("sough match silent.wav -o silent.wav", ".toml");
    assert_eq!(folder.list(), ["silent.wav"]);
}

#[test]
fn a_gap_of_digital_silence_is_not_the_floor() {
    let folder = Folder::new();
    folder.run("sough render pink -d 6 --rms -45 --rate 16000 --seed 1 -o p.wav");
    // The second has dither in its gap.
    for line in ["sox -D p.wav g.wav pad 3@3", "sox -R p.wav -b 16 g.wav pad 3@3"] {
        folder.run(line);
        folder.run("sough match g.wav --steady -o x.toml");
        let played = rms_db(&folder.audio("render x.toml -d 20")[0]);
        assert!((played + 45.0).abs() < 0.5, "{line}: {played}");
    }
}

#[test]
fn a_fit_that_is_far_off_is_an_error() {
    let folder = Folder::new();
    folder
        .run("sough render white --rms -120 -d 3 --rate 16000 --format f32 --seed 1 -o faint.wav");
    folder.run("ffmpeg -i faint.wav -af volume=-4dB -c:a pcm_f32le fainter.wav");
    folder.refuses("sough match fainter.wav --steady -o x.toml", "no match");
}

#[test]
fn the_tracks_that_carry_the_sound_are_used() {
    let folder = Folder::new();
    folder.run("sough render white -d 3 --rms -30 --rate 16000 --seed 1 -o w.wav");
    folder.run("sox -D w.wav take.wav remix 0 1v0.01 1 2");
    let said = |options: &str| {
        folder.printed(&format!("sough match take.wav --steady {options} -o x.toml"))
    };
    assert!(said("").contains("from tracks 3 and 4, at -30.0 dBFS"), "{}", said(""));
    assert!(said("--tracks 2").contains("from track 2, at -70.0 dBFS"));
    folder.refuses("sough match take.wav --tracks 5 -o y.toml", "it has 4 tracks");
}

#[test]
fn the_empty_band_above_a_cutoff_is_not_judged() {
    let folder = Folder::new();
    folder.run("sough render pink -d 4 --channels 1 --seed 1 -o p.wav");
    folder.run("ffmpeg -i p.wav -cutoff 11000 p.mp3");
    let said = folder.printed("sough match p.mp3 -o x.toml");
    let db: f64 = said.split("within ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(db < 3.0 && said.contains("the worst is at"), "{said}");
}

#[test]
fn the_bins_that_a_starved_codec_leaves_are_no_pitches() {
    let folder = Folder::new();
    folder.run("sough render pink -d 4 --rate 44100 --seed 1 -o p.wav");
    folder.run("ffmpeg -i p.wav -b:a 48k p.mp3");
    let said = folder.said("sough match p.mp3 -o x.toml");
    assert!(!said.contains("pitches"), "{said}");
}

#[test]
fn grains_hold_their_audio_and_a_render_of_them_only_its_hash() {
    let folder = Folder::new();
    folder.run("sough render pink -d 4 --rate 96000 --rms -30 --seed 1 -o take.wav");
    let said = folder.printed("sough match take.wav --grains --skip 1s-1.5s -o p.toml");
    assert!(said.contains("of 3.5 s") && said.contains("holds that audio"), "{said}");
    folder.run("sough render p.toml -d 1 --format f32 -o a.wav");
    assert!((rms_db(&folder.samples("a.wav")) + 30.0).abs() < 1.0);
    assert!(folder.read("a.wav").len() < 8 * 48_000 + 2000);
    folder.refuses("sough render --from a.wav -o b.wav", "name the preset with that recording");
    folder.run("sough render p.toml --from a.wav -o b.wav");
    assert!(folder.read("a.wav") == folder.read("b.wav"));
    folder.run("sough match take.wav --grains -o other.toml");
    folder.refuses("sough render other.toml --from a.wav -o c.wav", "another recording");
}

#[test]
fn a_one_shot_gives_a_set_of_files_that_end_by_themselves() {
    let folder = Folder::new();
    folder.run("sox -R -n -r 44100 step.wav synth 0.2 pinknoise fade l 0 0.2 0.2");
    let said = folder.printed("sough match step.wav --one-shot -o step.toml");
    assert!(said.contains("Found 1 example,") && said.contains("holds that audio"), "{said}");
    folder.run("sough render step.toml -d auto --count 2 --channels 1 -o step-{n}.wav");
    let [first, second] = ["step-1.wav", "step-2.wav"].map(|name| folder.samples(name));
    assert!(first != second && (4000..12_000).contains(&first.len()), "{}", first.len());
    assert!(peak_db(&folder.audio("render step.toml --set mode=drone -d 5")[0]) > -30.0);
}

#[test]
fn a_morph_leads_from_the_named_preset_to_the_recording() {
    let folder = Folder::new();
    folder.run("sough render brown -d 3 --rms -40 --rate 8000 --seed 1 -o light.wav");
    folder.run("sough render white -d 3 --rms -25 --rate 8000 --seed 1 -o heavy.wav");
    folder.run("sough match light.wav -o light.toml");
    folder.run("sough match heavy.wav --morph light.toml -o both.toml");
    let level = |preset: &str| rms_db(&folder.audio(&format!("render {preset} -d 3"))[0]);
    assert_eq!(level("both.toml"), level("light.toml"));
    assert!((level("both.toml --set layer1.morph=1") + 25.0).abs() < 1.0);
    folder.refuses("sough match heavy.wav --morph pink -o x.toml", "this one has none");
    folder.refuses("sough match heavy.wav --morph light.toml -o light.toml", "light.toml");
}
