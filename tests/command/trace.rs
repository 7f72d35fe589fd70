//! `sough trace` in its three formats.

use approx::assert_abs_diff_eq;
use midly::{MidiMessage, Smf, TrackEventKind};

use crate::support::{Folder, db, difference_db, floats, spread};

fn rows(folder: &Folder, options: &str) -> Vec<Vec<f64>> {
    let csv = folder.printed(&format!("sough trace pink --seed 4 {options} -o -"));
    let (header, rows) = csv.split_once('\n').unwrap();
    assert_eq!(header, "time,mod1,mod2,mod3,mod4");
    rows.lines().map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn a_synced_ramp_crosses_its_range_in_one_bar_at_the_given_tempo() {
    let rows =
        rows(&Folder::new(), "--set mod2.shape=ramp --set mod2.sync=1/1 --bpm 80 -d 3 --step 0.25");
    assert_eq!(rows.len(), 12);
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(row[0], 0.25 * index as f64);
        // The ramp moves this far in 2 ms, which is more than a control tick.
        assert_abs_diff_eq!(row[2], 2.0 * row[0] / 3.0 - 1.0, epsilon = 0.0014);
    }
}

#[test]
fn the_value_at_a_time_does_not_depend_on_the_start_or_the_step() {
    let folder = Folder::new();
    for sound in ["", "--set mode=keys", "--set mode=keys --set mod1.clock=note"] {
        let full = rows(&folder, &format!("{sound} -d 20"));
        let part = rows(&folder, &format!("{sound} --start 12.5 -d 5 --step 50ms"));
        assert!(spread(full.iter().map(|row| row[1])) > 0.5, "{sound}");
        for (index, row) in part.iter().enumerate() {
            assert_abs_diff_eq!(row[..], full[1250 + 5 * index][..], epsilon = 1e-5);
        }
    }
}

#[test]
fn rows_that_lie_far_apart_are_reached_by_seeking_and_have_the_same_values() {
    let folder = Folder::new();
    let sound = "--set mod1.rate=0.37 --set mod2.shape=sine --set mod2.sync=1/1 --bpm 77";
    let stepped = rows(&folder, &format!("{sound} -d 300 --step 5"));
    for (index, row) in rows(&folder, &format!("{sound} -d 300 --step 60")).iter().enumerate() {
        assert_abs_diff_eq!(row[..], stepped[12 * index][..], epsilon = 1e-5);
    }
    // Stepping through ten years would take hours.
    assert_eq!(rows(&folder, "-d 3650d --step 365d").len(), 10);
}

#[test]
fn the_wav_is_the_csv_at_every_frame_with_its_dc() {
    let folder = Folder::new();
    folder.run("sough trace pink --seed 4 -d 2 -o a.wav");
    let channels = floats(&folder.read("a.wav"));
    assert_eq!((channels.len(), channels[0].len()), (4, 96_000));
    for (index, row) in rows(&folder, "-d 2").iter().enumerate() {
        for (channel, value) in channels.iter().zip(&row[1..]) {
            assert_abs_diff_eq!(f64::from(channel[480 * index]), value, epsilon = 1e-6);
        }
    }
    // One octave at 1 Hz moves by at most 2 · 15/8 in a second; steps would move faster.
    let fastest_db = difference_db(&channels[0][1..], &channels[0][..95_999]);
    assert!(fastest_db.is_finite() && fastest_db < 2.0 * db(4.0 / 48_000.0));
}

#[test]
fn controllers_follow_the_csv_and_are_sent_only_on_change() {
    let folder = Folder::new();
    folder.run("sough trace pink --seed 4 --set mod3.cc=74 --bpm 125 -o a.mid");
    let (bytes, rows) = (folder.read("a.mid"), rows(&folder, ""));
    let (mut tick, mut values) = (0, Vec::new());
    for event in &Smf::parse(&bytes).unwrap().tracks[0] {
        tick += event.delta.as_int() as usize;
        if let TrackEventKind::Midi {
            message: MidiMessage::Controller { controller, value }, ..
        } = event.kind
        {
            assert_eq!(controller, 74);
            // At 125 bpm and 960 ticks a beat, a row of 10 ms is 20 ticks.
            assert_abs_diff_eq!(
                f64::from(value.as_int()),
                (rows[tick / 20][3] + 1.0) * 63.5,
                epsilon = 0.5001
            );
            values.push(value);
        }
    }
    assert_eq!(tick, 20_000);
    assert!(values.len() > 50 && values.windows(2).all(|pair| pair[0] != pair[1]));
    folder.refuses("sough trace pink -o a.txt", ".csv, .mid or .wav");
}

#[test]
fn controllers_never_outrun_a_midi_cable() {
    let folder = Folder::new();
    let restless: String =
        (1..=4).map(|n| format!(" --set mod{n}.rate=100 --set mod{n}.octaves=6")).collect();
    folder.run(&format!("sough trace pink{restless} -d 1 --step 0.1ms -o a.mid"));
    let messages = Smf::parse(&folder.read("a.mid")).unwrap().tracks[0].len() - 2;
    assert!((500..=3125 / 3 + 4).contains(&messages), "{messages} in a second");
}
