//! The built plugin's editor, inside a host's window under Xvfb.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clack_extensions::gui::{GuiApiType, GuiConfiguration, GuiSize, PluginGui, Window};
use clack_host::events::Event;
use clack_host::events::event_types::{
    ParamGestureBeginEvent, ParamGestureEndEvent, ParamValueEvent,
};

use crate::support::screen::Screen;
use crate::support::servers::{Studio, wait_for};
use crate::support::vst3::{Call, Vst3};
use crate::support::*;

const SOUND: &str = "mode = 'drone'\nseed = 4\nlayer1 = { source = 'orbit', drift = 1 }";
/// Where the volume knob lies at the default size.
const VOLUME: [i16; 2] = [1156, 598];
const CHILD: &str = "SOUGH_TEST_HAS_SCREEN";

/// A plugin finds its screen in the environment, so the test runs again in a process that has one.
fn on_a_screen(name: &str, test: impl FnOnce(&Screen)) {
    if std::env::var_os(CHILD).is_some() {
        return test(&Screen::connect(&std::env::var("DISPLAY").unwrap()));
    }
    let (studio, this) = (Studio::new("").with_screen(), std::env::current_exe().unwrap());
    let mut child =
        studio.command(this.to_str().unwrap(), &format!("window::{name} --ignored --nocapture"));
    child.env(CHILD, "").envs(std::env::var_os("SOUGH_BUNDLES").map(|it| ("SOUGH_BUNDLES", it)));
    let status = studio.logged(&mut child, "test.log").wait();
    let log = studio.read("test.log");
    assert!(status.success() && log.contains("1 passed"), "{log}");
}

fn open(plugin: &mut Plugin, parent: u32, scale: impl Into<Option<f64>>) -> PluginGui {
    let (gui, handle) = (plugin.extension::<PluginGui>(), plugin.instance.plugin_handle());
    gui.create(&handle, GuiConfiguration { api_type: GuiApiType::X11, is_floating: false })
        .unwrap();
    scale.into().inspect(|&scale| gui.set_scale(&handle, scale).unwrap());
    // SAFETY: the parent lasts as long as the test's connection to the screen.
    #[allow(unsafe_code)]
    unsafe { gui.set_parent(&handle, Window::from_x11_handle(parent.into())) }.unwrap();
    gui.show(&handle).unwrap();
    gui
}

fn wait_until(plugin: &mut Plugin, what: &str, mut ready: impl FnMut(&mut Plugin) -> bool) {
    wait_for(what, || {
        plugin.instance.call_on_main_thread_callback();
        ready(plugin).then_some(())
    });
}

/// Plays on another thread, at about the pace of a sound card, for as long as `work` takes.
fn while_playing(track: &mut Track, work: impl FnOnce()) -> Vec<f32> {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let audio = scope.spawn(|| {
            let mut left = Vec::new();
            while !done.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(10));
                left.extend(&track.play(512)[0]);
            }
            left
        });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        done.store(true, Ordering::Relaxed);
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        audio.join().unwrap()
    })
}

#[test]
#[ignore = "needs Xvfb"]
fn opening_it_draws_50_times_of_50_and_changes_no_sample() {
    on_a_screen("opening", |screen| {
        let (mut plugin, parent) = (Plugin::playing(SOUND), screen.new_window());
        let left = while_playing(&mut plugin.start(), || {
            for round in 0..60 {
                let gui = open(&mut plugin, parent, 1.0);
                // Every sixth one is closed before it has drawn anything.
                wait_until(&mut plugin, "the editor", |_| {
                    round % 6 == 1 || screen.shows_panel(VOLUME)
                });
                gui.destroy(&plugin.instance.plugin_handle());
                wait_until(&mut plugin, "it to close", |_| !screen.shows_panel(VOLUME));
            }
        });
        assert!(left.len() > 512 && left == Plugin::playing(SOUND).start().play(left.len())[0]);
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_drag_with_the_mouse_reaches_the_host_as_one_gesture() {
    on_a_screen("a_drag", |screen| {
        let mut plugin = Plugin::playing(SOUND);
        let (mut track, gui) = (plugin.start(), open(&mut plugin, screen.new_window(), 1.0));
        while_playing(&mut track, || {
            screen.turn_knob_down(VOLUME, || plugin.instance.call_on_main_thread_callback());
            gui.destroy(&plugin.instance.plugin_handle());
        });
        // The window's thread may still be closing.
        wait_for("the gesture's end", || {
            track.play(512);
            track.reported.contains(&ParamGestureEndEvent::TYPE_ID).then_some(())
        });
        assert_eq!(plugin.shown("Volume"), "-24 dB");
        track.reported.dedup();
        let gesture = [
            ParamGestureBeginEvent::TYPE_ID,
            ParamValueEvent::TYPE_ID,
            ParamGestureEndEvent::TYPE_ID,
        ];
        assert_eq!(track.reported, gesture);
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn its_size_travels_with_the_project_and_doubles_at_200_percent() {
    on_a_screen("its_size", |screen| {
        let (mut first, mut second, parent) =
            (Plugin::effect(), Plugin::effect(), screen.new_window());
        let gui = open(&mut first, parent, 1.0);
        wait_until(&mut first, "the editor", |_| screen.shows_panel(VOLUME));
        gui.set_size(&first.instance.plugin_handle(), GuiSize { width: 1100, height: 700 })
            .unwrap();
        wait_until(&mut first, "the size", |it| it.save_json()["fields"]["window"] == "1100x700");
        gui.destroy(&first.instance.plugin_handle());

        second.load(&first.save());
        let gui = open(&mut second, parent, 2.0);
        wait_until(&mut second, "the editor", |_| screen.shows_panel([2112, 1316]));
        let size = gui.get_size(&second.instance.plugin_handle()).unwrap();
        assert_eq!((size.width, size.height), (2200, 1400));
        gui.destroy(&second.instance.plugin_handle());
        assert_eq!(second.save_json()["fields"]["window"], "1100x700");
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn it_fills_its_frame_on_a_desktop_at_200_percent() {
    on_a_screen("it_fills", |screen| {
        screen.set_dpi(192);
        let mut plugin = Plugin::effect();
        let gui = open(&mut plugin, screen.new_window(), None);
        let size = gui.get_size(&plugin.instance.plugin_handle()).unwrap();
        assert_eq!((size.width, size.height), (2400, 1280));
        screen.turn_knob_down(VOLUME.map(|it| 2 * it), || ());
        // The same pixels are half the travel.
        wait_until(&mut plugin, "the drag", |plugin| plugin.shown("Volume") == "-12 dB");
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_new_zoom_asks_the_host_for_room() {
    on_a_screen("a_new_zoom", |screen| {
        let mut plugin = Plugin::effect();
        open(&mut plugin, screen.new_window(), 1.0);
        wait_until(&mut plugin, "the editor", |_| screen.shows_panel(VOLUME));
        let mut state = plugin.save_json();
        state["fields"]["zoom"] = "1.5".into();
        plugin.load_json(&state);
        wait_until(&mut plugin, "the room", |_| screen.shows_panel(VOLUME.map(|it| it * 3 / 2)));
        assert_eq!(plugin.requested_size(), Some([1800, 960]));
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn in_vst3_a_drag_reaches_the_host_on_its_main_thread() {
    on_a_screen("in_vst3", |screen| {
        let (plugin, volume) = (Vst3::effect(), parameter_id("Volume"));
        let _view = plugin.open(screen.new_window());
        screen.turn_knob_down(VOLUME, || drop(plugin.handler.poll()));
        let is_over = |calls: &Vec<Call>| calls.contains(&Call::End(volume));
        let mut calls = wait_for("the gesture", || Some(plugin.handler.poll()).filter(is_over));
        calls.dedup();
        assert_eq!(calls, [Call::Begin(volume), Call::Perform(volume), Call::End(volume)]);
    });
}

/// How often the process's other threads have been given a processor.
fn wakeups_of_other_threads() -> u64 {
    let this = std::fs::canonicalize("/proc/thread-self").unwrap();
    let threads = this.parent().unwrap().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let status =
        threads.filter(|it| *it != this).map(|it| std::fs::read_to_string(it.join("status")));
    let status: String = status.flatten().collect();
    let counts = status.lines().filter_map(|line| line.split_once("ctxt_switches:"));
    counts.map(|(_, count)| count.trim().parse::<u64>().unwrap()).sum()
}

#[test]
#[ignore = "needs Xvfb"]
fn hidden_with_the_hosts_window_it_never_wakes_and_then_draws_again() {
    on_a_screen("hidden", |screen| {
        let (mut plugin, parent) = (Plugin::playing(SOUND), screen.new_window());
        let sleeps = || {
            let before = wakeups_of_other_threads();
            std::thread::sleep(Duration::from_secs(1));
            wakeups_of_other_threads() == before
        };
        open(&mut plugin, parent, 1.0);
        for _ in 0..2 {
            wait_until(&mut plugin, "the editor", |_| screen.shows_panel(VOLUME));
            wait_until(&mut plugin, "frames", |_| !sleeps());
            screen.set_visible(parent, false);
            wait_until(&mut plugin, "rest", |_| sleeps());
            screen.set_visible(parent, true);
        }
    });
}

// X11's codes for the places of these keys on a US keyboard, and its mask for Ctrl.
const SPACE: u8 = 65;
const S: u8 = 39;
const A: u8 = 38;
const Y: u8 = 29;
const CTRL: u16 = 4;

#[test]
#[ignore = "needs Xvfb"]
fn the_host_gets_its_keys_after_a_drag_and_while_a_control_has_the_focus() {
    on_a_screen("the_host_gets", |screen| {
        let (mut plugin, parent) = (Plugin::playing(SOUND), screen.new_window());
        open(&mut plugin, parent, 1.0);
        let press_both = || {
            let mut keys = Vec::new();
            screen.run("xdotool", "key space ctrl+s");
            wait_for("the keys", || {
                keys.extend(screen.take_keys());
                (keys.contains(&(SPACE, 0)) && keys.contains(&(S, CTRL))).then_some(())
            });
        };
        screen.turn_knob_down(VOLUME, || ());
        press_both();
        assert_eq!(screen.focus(), parent);

        screen.run("xdotool", "key Tab");
        wait_for("the focus", || (screen.focus() != parent).then_some(()));
        press_both();
        screen.run("xdotool", "key Escape");
        wait_for("the focus to return", || (screen.focus() == parent).then_some(()));
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn shortcuts_go_by_a_keys_letter_on_a_german_layout() {
    on_a_screen("shortcuts", |screen| {
        screen.run("setxkbmap", "de");
        let (mut plugin, parent) = (Plugin::playing(SOUND), screen.new_window());
        open(&mut plugin, parent, 1.0);
        screen.turn_knob_down(VOLUME, || ());
        wait_until(&mut plugin, "the drag", |plugin| plugin.shown("Volume") == "-24 dB");
        screen.run("xdotool", "key Tab");
        wait_for("the focus", || (screen.focus() != parent).then_some(()));
        screen.run("xdotool", &format!("keydown ctrl key {Y} keyup ctrl"));
        wait_until(&mut plugin, "the undo", |plugin| plugin.shown("Volume") == "0 dB");
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn notes_go_by_a_keys_place_on_a_cyrillic_layout_and_end_under_shift() {
    on_a_screen("notes_go", |screen| {
        screen.run("setxkbmap", "ru");
        let (mut plugin, parent) = (Plugin::playing(SINE), screen.new_window());
        let (mut track, _) = (plugin.start(), open(&mut plugin, parent, 1.0));
        wait_until(&mut plugin, "the editor", |_| screen.shows_panel(VOLUME));
        // In a host, the keys play once the keyboard in the footer has the focus.
        screen.run("xdotool", "mousemove 600 4 click 1 key Caps_Lock");
        let note = wait_for("the note", || {
            screen.run(
                "xdotool",
                &format!("keyup {A} key shift+Tab sleep 0.5 keydown {A} sleep 0.5"),
            );
            Some(track.play(RATE / 4)[0].split_off(RATE / 8)).filter(|left| peak_db(left) > -60.0)
        });
        assert!((pitch(&note) - 60.0).abs() < 0.01);
        screen.run("xdotool", &format!("keydown shift keyup {A}"));
        wait_for("its end", || (peak_db(&track.play(512)[0]) < -90.0).then_some(()));
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_right_after_a_click_reach_the_field_even_if_the_host_got_the_release_of_ctrl() {
    on_a_screen("keys_right", |screen| {
        let (mut plugin, parent, [x, y]) = (Plugin::playing(SOUND), screen.new_window(), VOLUME);
        open(&mut plugin, parent, 1.0);
        wait_until(&mut plugin, "the editor", |_| screen.shows_panel(VOLUME));
        screen.run("xdotool", &format!("mousemove {x} {y} sleep 0.3 keydown ctrl sleep 0.3 mousemove 2000 1000 keyup ctrl sleep 0.3"));
        screen.take_keys();
        screen.run(
            "xdotool",
            &format!(
                "mousemove {x} {} sleep 0.3 mousedown 1 mouseup 1 key --delay 1 minus 6 d b Return",
                y + 27
            ),
        );
        wait_until(&mut plugin, "the value", |plugin| plugin.shown("Volume") == "-6 dB");
        assert_eq!(screen.take_keys(), []);
    });
}
