//! Notes, MIDI files and tunings. The files are spelled out byte by byte.

use approx::assert_abs_diff_eq;

use crate::support::{Folder, rms_db, sine_hz, text};

const SINE: &str =
    "[layer1]\nsource = 'orbit'\nbody = 1\nlow_cut = 0\n[env1]\nattack = 0\nrelease = 0.1\n";
const ON: &[u8] = &[0x90, 69, 127];
const OFF: &[u8] = &[0x80, 69, 0];
/// 250,000 microseconds a beat.
const FAST: &[u8] = &[0xff, 0x51, 3, 0x03, 0xd0, 0x90];

/// A MIDI file of tracks of (ticks since the last event, event).
fn smf(format: u8, division: [u8; 2], tracks: &[&[(u32, &[u8])]]) -> Vec<u8> {
    let mut file = [b"MThd\0\0\0\x06\0", &[format, 0, tracks.len() as u8][..], &division].concat();
    for track in tracks {
        let mut body = Vec::new();
        for &(delta, event) in track.iter().chain(&[(0, &[0xff, 0x2f, 0][..])]) {
            let groups = [21, 14, 7].into_iter().filter(|shift| delta >> shift > 0);
            body.extend(groups.map(|shift| (delta >> shift) as u8 | 0x80));
            body.push(delta as u8 & 0x7f);
            body.extend(event);
        }
        file.extend([b"MTrk", &(body.len() as u32).to_be_bytes(), &body[..]].concat());
    }
    file
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("sine.toml", SINE);
    folder
}

/// The left channel of a song played on noise, which sounds from a note's very first frame.
fn play(file: &[u8], options: &str) -> Vec<f32> {
    let folder = folder();
    folder.write("a.mid", file);
    folder
        .audio(&format!("render sine.toml --set layer1.source=color --midi a.mid {options}"))
        .remove(0)
}

/// Within one frame, since an envelope may start from 0.
fn assert_starts_at(samples: &[f32], frame: usize) {
    let onset = samples.iter().position(|&sample| sample != 0.0).unwrap();
    assert!(onset == frame || onset == frame + 1, "{onset} is not {frame}");
}

#[test]
fn a_tempo_in_any_track_counts_and_formats_0_and_1_agree() {
    let single = play(&smf(0, [0, 100], &[&[(100, FAST), (100, ON), (100, OFF)]]), "");
    assert_starts_at(&single, 36_000);
    let mut split = smf(1, [0, 100], &[&[(200, ON), (100, OFF)], &[(100, FAST)]]);
    assert!(play(&split, "") == single);
    split.extend([0x1a; 37]);
    assert!(play(&split, "") == single, "padding after the last track");
    assert!(play(&smf(2, [0, 100], &[&[(100, FAST)], &[(100, ON), (100, OFF)]]), "") == single);
    let running = [(200, ON), (50, &[0xff, 0x01, 1, b'x'][..]), (50, &[69, 0][..])];
    assert!(play(&smf(1, [0, 100], &[&running, &[(100, FAST)]]), "") == single, "running status");
}

#[test]
fn smpte_ticks_are_seconds_whatever_the_tempo() {
    let track = [(0, FAST), (1000, ON), (100, OFF)];
    assert_starts_at(&play(&smf(0, [-25i8 as u8, 40], &[&track]), ""), 48_000);
    assert_starts_at(&play(&smf(0, [-29i8 as u8, 100], &[&track]), ""), 16_016);
}

#[test]
fn bpm_replaces_the_files_tempo() {
    assert_starts_at(
        &play(&smf(0, [0, 100], &[&[(0, FAST), (100, ON), (9, OFF)]]), "--bpm 60"),
        48_000,
    );
}

#[test]
fn a_song_ends_after_its_release_even_with_a_key_or_the_pedal_left_down() {
    let pedal: &[u8] = &[0xb0, 64, 127];
    let tracks: [&[_]; 3] =
        [&[(0, ON), (200, OFF)], &[(0, ON), (200, FAST)], &[(0, pedal), (0, ON), (200, OFF)]];
    for track in tracks {
        let samples = play(&smf(0, [0, 100], &[track]), "");
        assert!((52_800..72_000).contains(&samples.len()), "{} frames", samples.len());
        assert!(rms_db(&samples[43_200..48_000]) > -30.0);
        assert!(rms_db(&samples[samples.len() - 16..]) < -80.0);
    }
}

#[test]
fn a_note_off_ends_the_oldest_note_on_its_key_and_no_note_hangs() {
    // Each note has its own noise, so the song is the sum of its notes.
    let note = |on, off| play(&smf(0, [0, 100], &[&[(on, ON), (off - on, OFF)]]), "-d 3");
    let assert_plays = |tracks: &[&[(u32, &[u8])]], notes: &[(u32, u32)]| {
        let mut rest = play(&smf(1, [0, 100], tracks), "-d 3");
        for &(on, off) in notes {
            rest.iter_mut().zip(note(on, off)).for_each(|(rest, sample)| *rest -= sample);
        }
        assert!(rest.iter().all(|sample| sample.abs() < 1e-5), "{notes:?}");
    };
    let overlapping = [(0, 110), (100, 200)];
    assert_plays(&[&[(0, ON), (100, ON), (10, OFF), (90, OFF)]], &overlapping);
    assert_plays(&[&[(100, ON), (100, OFF)], &[(0, ON), (110, OFF)]], &overlapping);
    assert_plays(&[&[(100, ON), (100, OFF)], &[(0, ON), (100, OFF)]], &[(0, 100), (100, 200)]);
    let one_off_for_two = [(0, ON), (50, ON), (50, OFF), (200, ON), (50, OFF), (200, FAST)];
    assert_plays(&[&one_off_for_two], &[(0, 100), (50, 100), (300, 350)]);
}

#[test]
fn a_oneshot_plays_out_past_the_end_of_the_song() {
    let folder = folder();
    let held = folder.audio("render kick --hold 0.125");
    let (on, off, all_off): (&[u8], &[u8], &[u8]) =
        (&[0x90, 60, 127], &[0x80, 60, 0], &[0xb0, 123, 0]);
    for end in [off, all_off, FAST] {
        folder.write("a.mid", smf(0, [0, 100], &[&[(0, on), (25, end)]]));
        assert!(folder.audio("render kick --midi a.mid") == held, "{end:x?}");
    }
}

#[test]
fn system_exclusive_messages_retune_a_song_whole_or_in_packets() {
    let folder = folder();
    let spellings: [&[&[u8]]; 3] = [
        &[&[0xf0, 7, 0x7f, 0x7f, 4, 4, 0, 76, 0xf7]],
        &[&[0xf0, 3, 0x7f, 0x7f, 4], &[0xf7, 4, 4, 0, 76, 0xf7]],
        &[&[0xf7, 8, 0xf0, 0x7f, 0x7f, 4, 4, 0, 76, 0xf7]],
    ];
    for packets in spellings {
        let events = packets.iter().map(|&packet| (0, packet));
        let track: Vec<_> = events.chain([(0, ON), (200, OFF)]).collect();
        folder.write("a.mid", smf(0, [0, 100], &[&track]));
        let samples = folder.audio("render sine.toml --midi a.mid -d 1").remove(0);
        assert_abs_diff_eq!(sine_hz(&samples[9600..]), 880.0, epsilon = 0.05);
    }
}

#[test]
fn a_song_is_never_cut_short_in_silence() {
    let whole = smf(1, [0, 100], &[&[(0, ON), (900, OFF)], &[(0, ON), (900, OFF)]]);
    let crowd = vec![(0, ON); 1_000_001];
    let files = [
        (whole[..whole.len() - 3].to_vec(), "track 2 of 2"),
        (whole[..35].to_vec(), "1 of its 2 tracks"),
        (smf(0, [0, 100], &[&[(0, ON), (5, &[0xf8]), (5, OFF)]]), "damaged after tick 0"),
        (smf(0, [0, 0], &[&[(0, ON)]]), "0 ticks"),
        (smf(0, [0x80, 1], &[&[(0, ON)]]), "not a Standard MIDI File"),
        (smf(0, [0, 1], &[&[(0, ON), (200_000, OFF)]]), "27.8 hours"),
        (smf(0, [0, 100], &[&[(0, FAST)]]), "no notes"),
        (smf(0, [0, 100], &[&crowd]), "1000000 events"),
        (b"hello".to_vec(), "not a Standard MIDI File"),
    ];
    let folder = folder();
    for (file, cause) in files {
        folder.write("a.mid", file);
        folder.refuses("sough render sine.toml --midi a.mid -o a.wav", cause);
    }
    folder.write("a.mid", whole);
    let said = folder.run("sough render sine.toml --midi a.mid -d 1 -o a.wav").stderr;
    assert!(text(&said).contains("lasts 4.5 s"));
}

#[test]
fn notes_scales_and_keymaps_set_the_pitch_within_a_tenth_of_a_cent() {
    let folder = folder();
    let steps: String =
        (1..13).map(|step| format!("{:.4}\r\n", 146.3042 * f64::from(step))).collect();
    folder.write("tritave.scl", format!("\u{feff}! x\r\n\r\n13\r\n{steps}3/1 ! 3.0\r\n"));
    folder.write("a432.kbm", "0\n0\n127\n60\n69\n432.0\n0\n");
    let middle_c = 440.0 / 2f64.powf(0.75);
    let cases = [
        ("", middle_c),
        ("--note 69", 440.0),
        ("--note 69 --set mode=drone", 440.0),
        ("--note 73 --scale tritave.scl", 3.0 * middle_c),
        ("--note 81 --keymap a432.kbm", 864.0),
    ];
    for (options, hz) in cases {
        let samples = folder.audio(&format!("render sine.toml -d 1 {options}")).remove(0);
        assert_abs_diff_eq!(1200.0 * (sine_hz(&samples[9600..]) / hz).log2(), 0.0, epsilon = 0.1);
    }
    folder.write("bad.scl", "name\n2\n3/2\nfifth\n");
    folder.refuses("sough render sine.toml --scale bad.scl -o a.wav", "bad.scl: line 4");
}

#[test]
fn drums_are_left_out_beside_other_notes_unless_they_are_chosen_or_mpe() {
    let drum: &[(u32, &[u8])] = &[(0, &[0x99, 36, 127]), (48, &[0x89, 36, 0])];
    let tune: &[(u32, &[u8])] = &[(192, ON), (48, OFF)];
    let mpe: &[(u32, &[u8])] = &[(0, &[0xb0, 101, 0]), (0, &[0xb0, 100, 6]), (0, &[0xb0, 6, 15])];
    let heard = |tracks: &[&[(u32, &[u8])]], options: &str| {
        let audio = play(&smf(1, [0, 96], tracks), &format!("-d 2 {options}"));
        [0, 48_000].map(|start| rms_db(&audio[start..start + 10_000]) > -60.0)
    };
    assert_eq!(heard(&[drum, tune], ""), [false, true]);
    assert_eq!(heard(&[drum], ""), [true, false]);
    assert_eq!(heard(&[mpe, drum, tune], ""), [true, true]);
    assert_eq!(heard(&[drum, tune], "--midi-channels 1,10"), [true, true]);
    assert_eq!(heard(&[drum, tune], "--midi-channels 10"), [true, false]);
}
