//! The VST3 plugins in a real DAW.

mod driver;

use std::time::Duration;

use sough_synth::{Factory, Section, Whole};

use crate::support::screen::Screen;
use crate::support::servers::{Studio, wait_for};
use crate::support::*;
use driver::{Ardour, SEED};

/// On a MIDI track, at 120 beats a minute.
const TICKS_PER_SECOND: f64 = 2.0 * 1920.0;

/// A MIDI file of 1920 ticks to a beat. Half a beat in, a chord's two notes start, and they end in turn.
const SONG: &[u8] = b"MThd\0\0\0\x06\0\0\0\x01\x07\x80MTrk\0\0\0\x18\
    \x87\x40\x90\x3c\x64\0\x90\x43\x50\x8f\0\x80\x3c\0\x87\x40\x80\x43\0\xcb\0\xff\x2f\0";

const TRACKS: &str = "create()
    insert(midi_track('tines'), 'Sough', 'tines')
    insert(midi_track('glacier'), 'Sough', 'glacier')
    local stereo = audio_track('stereo', 2, true)
    insert(stereo, 'Sough FX', 'pump')
    insert(stereo, 'Sough', 'pink')
    insert(audio_track('drone', 1, true), 'Sough', 'brown')
    insert(audio_track('strict', 1, true), 'Sough FX')
    insert(audio_track('flexible', 1, false), 'Sough FX')
    save()";

#[test]
#[ignore = "needs Ardour 7"]
fn a_reopened_project_of_mono_and_stereo_tracks_bounces_twice_as_the_command_renders_it() {
    let ardour = Ardour::new(Studio::new(""));
    ["tines", "glacier", "pink", "brown"].iter().for_each(|it| ardour.store_preset("Sough", it));
    ardour.store_preset("Sough FX", "pump");
    ardour.script(TRACKS);

    let path = |name| ardour.0.path(name).to_str().unwrap().to_owned();
    let play = |words: &[&str]| render(&[words, &["--seed", SEED, "-d", "2"]].concat());
    ardour.write("song.mid", SONG);
    write_wav(&ardour.0.path("pink.wav"), &play(&["pink"]));
    let ([mono, _], song) = (play(&["blue"]), path("song.mid"));
    write_wav(&ardour.0.path("mono.wav"), std::slice::from_ref(&mono));
    let regions = ["tines", "glacier", "strict", "flexible"].into_iter();
    for (id, (track, file)) in
        (90_000..).zip(regions.zip(["song.mid", "song.mid", "mono.wav", "mono.wav"]))
    {
        ardour.add_region(track, file, id);
    }
    ardour.script("bounce(2, { 'first', 'second' })");

    // Ardour lets an instrument make a mono track stereo, and pans one that stays mono 3 dB down.
    let centered: Vec<f32> = mono.iter().map(|sample| sample * 10f32.powf(-0.15)).collect();
    let tracks: [Stereo; 6] = [
        play(&["tines", "--midi", &song]),
        play(&["glacier", "--midi", &song]),
        play(&["pump", "--input", &path("pink.wav")]),
        play(&["brown"]),
        [centered.clone(), centered],
        [mono.clone(), mono],
    ];
    assert_bounces_are_the_sum(&ardour, &tracks);
}

const PIECE: &str = "create()
insert(midi_track('pad'), 'Sough', 'gated-pad')
insert(audio_track('drums', 1, false), 'Sough FX', 'snare-layer')
local voice, bed = audio_track('voice', 1, false), audio_track('bed', 2, true)
local sough = insert(bed, 'Sough FX', 'ducked')
bed:add_sidechain(sough)
settle()
for side = 0, 1 do
  assert(sough:to_insert():sidechain_input():audio(side):connect(voice:output():audio(side):name()) == 0)
end
save()";

#[test]
#[ignore = "needs Ardour 7"]
fn a_pad_layered_drums_and_a_scene_ducked_by_a_sidechain_bounce_as_the_command_renders_them() {
    let ardour = Ardour::new(Studio::new(""));
    let mut ducked = Factory::find("seaside").unwrap().sound();
    ducked.set(Whole::Duck.of(0), 24.0);
    ducked.use_sidechain();
    ardour.store_sound("Sough FX", "ducked", ducked);
    ardour.store_preset("Sough FX", "snare-layer");
    ardour.store_preset("Sough", "gated-pad");
    ardour.script(PIECE);

    let path = |name| ardour.0.path(name).to_str().unwrap().to_owned();
    let play = |words: &[&str]| render(&[words, &["--seed", SEED, "-d", "2"]].concat());
    ardour.write("song.mid", SONG);
    let [[drums, _], [voice, _]] = ["snare", "reed-lead"]
        .map(|name| play(&[name, "--midi", &path("song.mid"), "--set", "volume=-6"]));
    write_wav(&ardour.0.path("drums.wav"), &[drums]);
    write_wav(&ardour.0.path("voice.wav"), std::slice::from_ref(&voice));
    for (id, (track, file)) in
        (90_000..).zip([("pad", "song.mid"), ("drums", "drums.wav"), ("voice", "voice.wav")])
    {
        ardour.add_region(track, file, id);
    }
    ardour.script("bounce(2, { 'first', 'second' })");

    // Ardour pans the mono voice 3 dB down.
    let voice: Vec<f32> = voice.iter().map(|sample| sample * 10f32.powf(-0.15)).collect();
    write_wav(&ardour.0.path("sent.wav"), std::slice::from_ref(&voice));
    let tracks: [Stereo; 4] = [
        play(&["gated-pad", "--midi", &path("song.mid")]),
        play(&["snare-layer", "--input", &path("drums.wav"), "--channels", "2"]),
        play(&["seaside", "--sidechain", &path("sent.wav"), "--set", "duck=24"]),
        [voice.clone(), voice],
    ];
    assert_bounces_are_the_sum(&ardour, &tracks);
}

fn assert_bounces_are_the_sum(ardour: &Ardour, tracks: &[Stereo]) {
    assert!(tracks.iter().all(|track| rms_db(&track[1]) > -45.0));
    let sum = |side: usize, frame: usize| tracks.iter().map(|track| track[side][frame]).sum();
    let expected = [0, 1].map(|side| (0..2 * RATE).map(|frame| sum(side, frame)).collect());
    for bounce in ["first.wav", "second.wav"] {
        let error = difference_db(&read_wav(&ardour.0.path(bounce)), &expected);
        assert!(error < SAME_DBFS, "{bounce} differs by {error} dBFS");
    }
}

const TOUCH: &str = "create()
    local track = midi_track('drone')
    local sough = insert(track, 'Sough', 'white')
    local volume = sough:to_automatable():automation_control(Evoral.Parameter(ARDOUR.AutomationType.PluginAutomation, 0, 1), false)
    volume:set_automation_state(ARDOUR.AutoState.Touch)
    save()
    print('window P-' .. track:to_stateful():id():to_s() .. '-' .. sough:to_stateful():id():to_s())";

/// The time in seconds and the value of each point that the project has for the volume.
fn recorded(ardour: &Ardour) -> Vec<(f64, f64)> {
    let project = ardour.project();
    let list = project.split(r#"automation-id="parameter-1""#).nth(1).unwrap_or_default();
    let points =
        list.split("<AutomationList").next().unwrap().split(['>', '\n']).filter_map(|line| {
            let (time, value) = line.strip_prefix('b')?.split_once(' ')?;
            Some((time.parse::<f64>().ok()? / TICKS_PER_SECOND, value.parse().ok()?))
        });
    points.collect()
}

#[test]
#[ignore = "needs Ardour 7"]
fn in_its_window_a_drag_in_touch_is_recorded_and_plays_back() {
    let ardour = Ardour::new(Studio::new("").with_screen());
    ardour.store_preset("Sough", "white");
    let log = ardour.script(TOUCH);
    let name = log.lines().find_map(|line| line.strip_prefix("window ")).unwrap();
    let open = format!(r#"<Extra><UI><Window name="{name}" visible="1"/></UI></Extra>"#);
    ardour.add_to_project("<Session ", &open);

    let (studio, screen) = (&ardour.0, Screen::connect(ardour.0.display()));
    let _manager = studio.start("openbox", "", "openbox.log");
    let mut daw = ardour.open_window();
    let find = |pattern: &str| {
        let words = format!("search --onlyvisible --name {pattern}");
        wait_for(pattern, || studio.ask("xdotool", &words)?.trim().parse::<u32>().ok())
    };
    let (frame, editor) = (find("drone.*Sough"), find("^Sough$"));
    // The volume knob keeps its place in the lower right corner.
    let knob = || screen.corner(editor).map(|it| it - 43);
    wait_for("the editor", || screen.shows_panel(knob()).then_some(()));
    wait_for("its whole size", || (screen.size(editor) == [1200, 640]).then_some(()));
    screen.run("xdotool", &format!("windowactivate --sync {frame} windowsize {frame} 1000 640"));
    wait_for("a smaller editor", || (screen.size(editor)[0] == 1000).then_some(()));

    // Both keys are pressed over the editor, and Ardour has to get them.
    let [x, y] = knob();
    screen.run("xdotool", &format!("mousemove {} {y} click 1 key space sleep 1", x - 45));
    screen.turn_knob_down([x, y], || std::thread::sleep(Duration::from_millis(50)));
    screen.run("xdotool", "sleep 1 key space");
    let (seconds, _) = wait_for("the automation", || {
        screen.run("xdotool", "sleep 0.5 key ctrl+s");
        assert!(daw.0.try_wait().unwrap().is_none(), "{}", studio.read("window.log"));
        // A fifth of the travel below 0 dB.
        recorded(&ardour).into_iter().find(|point| (point.1 - 0.6).abs() < 0.001)
    });
    // Neither loading nor undoing writes automation, wherever the playhead stands.
    let before = recorded(&ardour);
    screen.run("xdotool", "key Home sleep 0.5 key Tab sleep 0.5 key Next sleep 1 key ctrl+z sleep 1 key ctrl+z sleep 1 key Escape sleep 0.5 key ctrl+s sleep 2");
    assert_eq!(recorded(&ardour), before);

    // The search field has to keep the keys from Ardour, though each click gives Ardour the focus.
    let click = |x, y| format!("mousemove --window {editor} {x} {y} sleep 0.3 click 1 sleep 1");
    screen.run("xdotool", &[click(400, 22), click(500, 52)].join(" "));
    wait_for("the focus", || (screen.focus() == editor).then_some(()));
    drop(daw);

    ardour.script(&format!("bounce({}, {{ 'played' }})", seconds.ceil() + 1.0));
    let [left, _] = read_wav(&studio.path("played.wav"));
    let levels: Vec<f64> = left.chunks(RATE / 20).map(rms_db).collect();
    let drop = levels[0] - levels.iter().copied().fold(0.0, f64::min);
    // The level of 50 ms of white noise scatters by 0.13 dB.
    assert!((drop - 24.0).abs() < 1.0, "{levels:.1?}");
}
