//! `--from`.

use crate::support::{Folder, chunk, floats, little, mono_format, riff, rms_db};

#[test]
fn a_file_is_made_again_to_the_byte() {
    let folder = Folder::new();
    folder.write("fifths.scl", "Fifths\n2\n3/2\n2/1\n");
    for (line, kind) in [
        ("render rain -d 0.31 --rate 44100 --loop --format s16 --peak -3", "wav"),
        ("render organ --note C4,E4 --hold 0.1 --scale fifths.scl --vary 0.3 --bpm 99", "wav"),
        (
            "render wind --with pink=-6 --automate 2.volume=-9@0.1,0@1beat --start 0.2 -d 0.5",
            "flac",
        ),
        ("render snare -d auto --fade 1ms --layout 5.1 --true-peak -1", "flac"),
        ("render pink -d 0.5 --layout ambix --lufs -30", "wav"),
        (
            "signal band-pink --seed 5 --band 100-200 --steep --crest 9 --channel each -d 0.2 --rms -30",
            "flac",
        ),
        ("signal periodic-white --seed 6 --period 999 --channel 2 --rate 8000", "wav"),
        #[cfg(feature = "ogg")]
        ("render pink -d 0.2 --quality 2.5", "ogg"),
    ] {
        let command = line.split(' ').next().unwrap();
        folder.run(&format!("sough {line} -o a.{kind}"));
        folder.run(&format!("sough {command} --from a.{kind} -o b.{kind}"));
        assert!(folder.read(&format!("a.{kind}")) == folder.read(&format!("b.{kind}")), "{line}");
    }
}

#[test]
fn flags_go_on_top_of_the_recipe() {
    let folder = Folder::new();
    let line = "sough render white --seed 3 --format f32 --layout quad --rms -30";
    folder.run(&format!("{line} -d 0.1 --automate volume=-50@0,0@0.1 -o a.wav"));
    folder.run("sough render --from a.wav -d 0.2 --peak -6 --channels 1 --set 1.volume=0 --with pink -o b.flac");
    folder.run("sough render white --seed 3 -d 0.2 --peak -6 --channels 1 --with pink -o c.flac");
    assert!(folder.read("b.flac") == folder.read("c.flac"));
}

#[test]
fn a_file_that_is_made_again_keeps_its_timecode() {
    let folder = Folder::new();
    folder.run("sough render white -d 0.1 -o plain.wav");
    folder.run("sough render white -d 0.1 --timecode 2:00:00 -o take.wav");
    let time_reference = |line: &str| {
        folder.run(&format!("sough {line} -o b.wav"));
        chunk(&folder.read("b.wav"), b"bext").map(|bext| little(&bext[338..346]))
    };
    assert_eq!(time_reference("render --from plain.wav"), None);
    for (command, name) in [("render", "pink"), ("signal", "periodic-pink")] {
        folder.run(&format!("sough {command} {name} -d 0.1 --timecode 172800001smp -o a.wav"));
        for (options, frames) in
            [("", 172_800_001), ("--rate 96k", 345_600_002), ("--timecode 1s", 48_000)]
        {
            assert_eq!(time_reference(&format!("{command} --from a.wav {options}")), Some(frames));
        }
        // Neither can hold one.
        folder.run(&format!("sough {command} --from a.wav -o b.flac"));
        folder.run(&format!("sough {command} --from a.wav -o -"));
    }
    folder.run("sough render through --input plain.wav --timecode 1:00:00 -o a.wav");
    assert_eq!(time_reference("render --from a.wav --input plain.wav"), Some(3600 * 48_000));
    assert_eq!(time_reference("render --from a.wav --input take.wav"), Some(7200 * 48_000));
}

/// A WAV file as release 0.1.0 wrote it, with this command in its recipe.
fn released(command: &str) -> Vec<u8> {
    let preset = "format = 1\nmode = \"drone\"\nseed = 7\n";
    let json = serde_json::json!({ "seed": 7, "command": command, "preset": preset }).to_string();
    let list = [&b"soghjson"[..], &(json.len() as u32).to_le_bytes(), json.as_bytes()].concat();
    riff(&[(b"fmt ", &mono_format(3, 4, 32)), (b"LIST", &list), (b"data", &[0; 4])])
}

#[test]
fn a_released_recipe_serves_and_names_no_file() {
    let folder = Folder::new();
    let plain = "render --rate 48000 --channels 2 --format f32 -d 0.25";
    folder.write("a.wav", released(plain));
    let again = folder.run("sough render --from a.wav -o -").stdout;
    assert!(
        floats(&again) == folder.audio("render pink -d 0.25") && rms_db(&floats(&again)[0]) > -30.0
    );
    for (options, cause) in [
        ("--midi FILE", "lacks its song; add --midi"),
        ("--input a.wav", "lacks its input; add --input"),
        ("-o c.wav", "unexpected argument '-o'"),
        ("--save c.toml", "a newer Sough may know it"),
        ("--scale a.wav", "a newer Sough may know it"),
    ] {
        folder.write("a.wav", released(&format!("{plain} {options}")));
        folder.refuses("sough render --from a.wav -o b.wav", cause);
    }
    folder.write("a.wav", released(&plain.replace("0.25", "inf")));
    folder.refuses("sough render --from a.wav -o b.wav", "fill the disk");
    folder.run("sough signal smpte -d 0.1 -o signal.wav");
    folder.run("sox -n other.wav trim 0 0.1");
    folder.run("sough trace wind -d 0.1 -o trace.wav");
    for (line, cause) in [
        ("render --from signal.wav", "use `sough signal --from`"),
        ("signal --from a.wav", "use `sough render --from`"),
        ("render --from other.wav", "it holds none"),
        ("render --from trace.wav", "`sough trace` made it"),
        ("render pink --from a.wav", "cannot be used with"),
    ] {
        folder.refuses(&format!("sough {line} -o b.wav"), cause);
    }
}

#[test]
fn a_flac_holds_a_recipe_of_more_than_one_block() {
    let folder = Folder::new();
    let part =
        format!("[[part]]\npreset = '''description = \"{}\"'''\n", "\\u0001".repeat(170_000));
    folder.write("m.toml", part.repeat(15));
    folder.run("sough render m.toml -d 0.01 --seed 1 -o a.flac");
    folder.run("sough render --from a.flac -o b.flac");
    assert!(
        folder.read("a.flac").len() > 16 << 20 && folder.read("a.flac") == folder.read("b.flac")
    );
    assert_eq!(folder.decode("a.flac").len(), 960);
}

#[test]
fn a_file_that_is_made_again_keeps_its_description() {
    let folder = Folder::new();
    folder.run("sough render pink -d 0.1 --bext=Kitchen -o a.wav");
    for (options, text) in [("", &b"Kitchen\0"[..]), ("--bext=Hall", b"Hall\0")] {
        folder.run(&format!("sough render --from a.wav {options} -o b.wav"));
        assert!(chunk(&folder.read("b.wav"), b"bext").unwrap().starts_with(text));
    }
}
