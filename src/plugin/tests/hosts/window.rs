//! The built plugin's editor, inside a host's window under Xvfb.

use std::sync::atomic::{AtomicBool, Ordering};

use clack_extensions::gui::{GuiApiType, GuiConfiguration, GuiSize, PluginGui, Window};
use clack_host::events::Event;
use clack_host::events::event_types::{
    ParamGestureBeginEvent, ParamGestureEndEvent, ParamValueEvent,
};

use crate::support::screen::Screen;
use crate::support::servers::{Studio, wait_for};
use crate::support::*;

const SOUND: &str = "mode = 'drone'\nseed = 4\nlayer1 = { source = 'orbit', drift = 1 }";
/// Where the volume knob lies at the default size.
const VOLUME: [i16; 2] = [1152, 731];
const CHILD: &str = "SOUGH_TEST_HAS_SCREEN";

/// A plugin finds its screen in the environment, so the test runs again in a process that has one.
fn on_a_screen(name: &str, test: impl FnOnce(&Screen)) {
    if std::env::var_os(CHILD).is_some() {
        return test(&Screen::connect(&std::env::var("DISPLAY").unwrap()));
    }
    let (studio, this) = (Studio::new("").with_screen(), std::env::current_exe().unwrap());
    let mut child = studio.command(this.to_str().unwrap(), &format!("window::{name} --nocapture"));
    child.env(CHILD, "").envs(std::env::var_os("SOUGH_BUNDLES").map(|it| ("SOUGH_BUNDLES", it)));
    let status = studio.logged(&mut child, "test.log").wait();
    let log = studio.read("test.log");
    assert!(status.success() && log.contains("1 passed"), "{log}");
}

fn open(plugin: &mut Plugin, parent: u32, scale: f64) -> PluginGui {
    let (gui, handle) = (plugin.extension::<PluginGui>(), plugin.instance.plugin_handle());
    gui.create(&handle, GuiConfiguration { api_type: GuiApiType::X11, is_floating: false })
        .unwrap();
    gui.set_scale(&handle, scale).unwrap();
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
                std::thread::sleep(std::time::Duration::from_millis(10));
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
fn opening_and_closing_it_during_playback_changes_no_sample() {
    on_a_screen("opening", |screen| {
        let (mut plugin, parent) = (Plugin::playing(SOUND), screen.new_window());
        let left = while_playing(&mut plugin.start(), || {
            for round in 0..12 {
                let gui = open(&mut plugin, parent, 1.0);
                // Every other one is closed before it has drawn anything.
                wait_until(&mut plugin, "the editor", |_| {
                    round % 2 == 1 || screen.shows_panel(VOLUME)
                });
                gui.destroy(&plugin.instance.plugin_handle());
                wait_until(&mut plugin, "it to close", |_| !screen.shows_panel(VOLUME));
            }
        });
        assert!(left.len() > 512 && left == Plugin::playing(SOUND).start().play(left.len())[0]);
    });
}

#[test]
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
        wait_until(&mut second, "the editor", |_| screen.shows_panel([2104, 1310]));
        let size = gui.get_size(&second.instance.plugin_handle()).unwrap();
        assert_eq!((size.width, size.height), (2200, 1400));
        gui.destroy(&second.instance.plugin_handle());
        assert_eq!(second.save_json()["fields"]["window"], "1100x700");
    });
}
