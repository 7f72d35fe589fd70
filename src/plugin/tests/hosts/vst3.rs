//! What is particular to VST3. The numbers are those of Steinberg's interface.

// SAFETY: the calls go to this project's own plugin.
#![allow(unsafe_code)]

use std::ptr::null_mut;

use ::vst3::Steinberg::Vst::ParameterInfo_::ParameterFlags_::kIsList;
use ::vst3::Steinberg::Vst::SpeakerArr::{k51, kMono, kStereo};
use ::vst3::Steinberg::Vst::{IAudioProcessorTrait, IEditControllerTrait};
use ::vst3::Steinberg::{kResultFalse, kResultOk};

use crate::support::vst3::{Call, Vst3};
use crate::support::*;

const TUNING: u32 = 2;
const EXPRESSION: u32 = 4;
const BRIGHTNESS: u32 = 5;
const PITCH_BEND: i16 = 129;

#[track_caller]
fn assert_pitch(plugin: &mut Vst3, key: f64) {
    let measured = pitch(&plugin.play(RATE / 2)[0][RATE / 4..]);
    assert!((measured - key).abs() < 0.001, "{measured} is not {key}");
}

#[test]
fn any_count_of_channels_plays_and_any_of_them_may_be_null() {
    for (inputs, outputs) in [0, 1, 2, 6].into_iter().flat_map(|it| [0, 1, 2, 6].map(|n| (it, n))) {
        for null in [None, Some(0), Some(1)] {
            let mut buffers: Vec<_> = (1..=12).map(|level| [level as f32 / 16.0; 64]).collect();
            let mut pointers: Vec<_> = buffers.iter_mut().map(|it| it.as_mut_ptr()).collect();
            null.into_iter().flat_map(|it| [it, it + 6]).for_each(|it| pointers[it] = null_mut());
            let (first, second) = pointers.split_at_mut(6);
            Vst3::effect().start().process(64, &mut first[..inputs], &mut second[..outputs]);

            let input = |side| (side < inputs && null != Some(side)).then(|| buffers[side][0]);
            let left = input(0).unwrap_or(0.0);
            let expected = [left, input(1).unwrap_or(left), 0.0, 0.0, 0.0, 0.0];
            for side in (0..outputs).filter(|&side| null != Some(side)) {
                assert_eq!(buffers[6 + side], [expected[side]; 64], "{inputs} {outputs} {null:?}");
            }
        }
    }
}

#[test]
fn a_mono_input_is_heard_on_both_sides_though_the_host_passes_a_silent_second() {
    let plugin = Vst3::effect();
    let arrange = |mut input, mut output| unsafe {
        plugin.processor.setBusArrangements(&mut input, 1, &mut output, 1)
    };
    assert_eq!([arrange(k51, k51), arrange(kMono, kStereo)], [kResultFalse, kResultOk]);
    let mut sides = [[0.5; 64], [0.0; 64]];
    // In place, as Ardour processes.
    let mut pointers = sides.each_mut().map(|side| side.as_mut_ptr());
    plugin.start().process(64, &mut pointers.clone(), &mut pointers);
    assert_eq!(sides, [[0.5; 64]; 2]);
}

#[test]
fn a_host_that_sends_back_every_value_that_it_reads_changes_nothing() {
    let mut plugin = Vst3::playing(SINE).start();
    for info in plugin.parameters() {
        let value = plugin.value(info.id);
        plugin.automate(info.id, &[(0, value)]);
    }
    let untouched = Vst3::playing(SINE).start().note_on(69, -1).play(4800);
    assert!(plugin.note_on(69, -1).play(4800) == untouched && rms_db(&untouched[0]) > -30.0);
}

#[test]
fn a_hidden_controller_reads_its_default_and_then_what_was_sent() {
    let mut plugin = Vst3::playing(SINE).start();
    for (number, default) in
        [(7, 1.0), (11, 1.0), (1, 0.0), (64, 0.0), (PITCH_BEND, 8192.0 / 16_383.0)]
    {
        let id = plugin.midi_id(number);
        let info = plugin.parameters().into_iter().find(|info| info.id == id).unwrap();
        assert!((info.defaultNormalizedValue - default).abs() < 1e-7, "{number}");
        assert_eq!(plugin.value(id), info.defaultNormalizedValue);
        let other = if default == 1.0 { 0.0 } else { 1.0 };
        plugin.automate(id, &[(0, other)]).play(64);
        assert_eq!(plugin.value(id), other);
    }
}

#[test]
fn a_note_off_ends_one_note_of_a_chord_whose_notes_all_have_the_id_0() {
    let mut plugin = Vst3::playing(SINE).start();
    plugin.note_on(60, 0).note_on(69, 0).play(512);
    assert_pitch(plugin.note_off(60, 0), 69.0);
}

#[test]
fn brightness_is_the_timbre_and_a_held_note_keeps_its_expressions() {
    let route = "route1 = { from = 'timbre', to = 'layer1.tune', depth = 0.125 }";
    let mut plugin = Vst3::playing(&format!("{SINE}\n{route}")).start();
    plugin.note_on(57, 1000).express(1000, BRIGHTNESS, 0.0);
    for id in 0..50 {
        plugin.note_on(90, id).note_off(90, id).play(1024);
    }
    assert_pitch(plugin.express(1000, EXPRESSION, 1.0), 57.0);
    assert_pitch(plugin.express(1000, BRIGHTNESS, 1.0), 69.0);
    assert_pitch(plugin.express(1000, TUNING, 0.5 + 3.0 / 240.0), 72.0);
}

#[test]
fn tuning_arrives_as_sysex_and_as_controllers_in_any_order_of_their_queues() {
    let mut plugin = Vst3::playing(SINE).start();
    assert_pitch(plugin.sysex(TWO_SEMITONES_UP).note_on(69, -1), 71.0);

    // Registered parameter 2, coarse tuning, goes down by three semitones.
    let mut plugin = Vst3::playing(SINE).start();
    for (number, value) in [(6, 61.0), (100, 2.0), (101, 0.0)] {
        let id = plugin.midi_id(number);
        plugin.automate(id, &[(0, value / 127.0)]);
    }
    assert_pitch(plugin.note_on(69, -1), 66.0);
}

#[test]
fn each_point_of_automation_falls_on_its_frame_whatever_the_blocks() {
    let start = || Vst3::playing("mode = 'drone'\nseed = 7").start();
    let [volume, slope] = ["Volume", "Layer 1 Slope"].map(parameter_id);
    let mut whole = start();
    // A jump is two points.
    let [loud, pink] = [volume, slope].map(|id| whole.value(id));
    whole
        .automate(volume, &[(99, loud), (100, 0.6), (699, 0.6), (700, 0.7)])
        .automate(slope, &[(300, pink), (301, 0.2)]);

    let mut split = start();
    let mut left = split.play(100)[0].clone();
    for (id, value, frames) in [(volume, 0.6, 201), (slope, 0.2, 399), (volume, 0.7, 1300)] {
        left.extend(&split.automate(id, &[(0, value)]).play(frames)[0]);
    }
    assert!(whole.play(2000)[0] == left && left != start().play(2000)[0]);
}

#[test]
fn the_tail_is_endless_from_the_start() {
    assert_eq!(unsafe { Vst3::effect().processor.getTailSamples() }, u32::MAX);
}

#[test]
fn after_a_load_the_host_is_told_to_read_the_values_and_any_new_titles() {
    let plugin = Vst3::playing("volume = -36");
    plugin.load_preset("volume = -36\nmacros = ['Wärme 温']");
    let (values, titles) = (1 << 2, 1 << 4);
    assert_eq!(plugin.handler.poll(), [Call::Restart(values), Call::Restart(values | titles)]);
    assert_eq!(plugin.value(parameter_id("Volume")), 0.5);
    let info = plugin.parameters().into_iter().find(|it| it.id == parameter_id("Macro 1")).unwrap();
    assert_eq!(String::from_utf16_lossy(&info.title).trim_end_matches('\0'), "Wärme 温");
}

#[test]
fn automation_runs_straight_from_point_to_point() {
    let (mut plugin, mut audio) = (Vst3::effect().start(), vec![0.25; RATE]);
    let mut sides = [audio.as_mut_ptr()];
    plugin.automate(parameter_id("Layer 1 Gain"), &[(23_999, 1.0), (47_999, 0.0)]).process(
        RATE,
        &mut sides.clone(),
        &mut sides,
    );
    // The knob's glide of 30 ms puts it that far behind at most.
    for (frame, gain, slope) in [(12_000, 1.5, 2.0), (30_000, 1.5, -4.0), (42_000, 0.5, -4.0)] {
        let lag = (gain - 4.0 * audio[frame]) / slope;
        assert!((0.0..0.035).contains(&lag), "{lag} s behind at frame {frame}");
    }
}

#[test]
fn a_value_that_is_set_while_audio_runs_reads_back_and_is_played_only_once_it_arrives() {
    let (mut plugin, volume) = (Vst3::playing("mode = 'drone'").start(), parameter_id("Volume"));
    for id in [volume, parameter_id("Mode")] {
        unsafe { plugin.controller.setParamNormalized(id, 0.0) };
        assert_eq!(plugin.value(id), 0.0);
    }
    assert!(rms_db(&plugin.play(RATE)[0]) > -22.0);
    plugin.automate(volume, &[(0, 0.5)]).play(64);
    assert_eq!(plugin.value(volume), 0.5);
}

#[test]
fn at_a_rate_out_of_range_it_activates_and_is_silent() {
    assert_eq!(Vst3::playing("mode = 'drone'").start_at(1_234_567.8).play(64), [[0.0; 64]; 2]);
}

#[test]
fn choices_are_lists_whose_spare_slots_say_so() {
    let lists = Vec::from_iter(
        Vst3::effect()
            .parameters()
            .into_iter()
            .filter(|it| it.flags & kIsList != 0)
            .map(|it| it.id),
    );
    assert_eq!(
        ["Mode", "Mod 2 Sync", "Voices", "Volume"].map(|name| lists.contains(&parameter_id(name))),
        [true, true, false, false]
    );
    let mut plugin = Plugin::effect();
    plugin.set("Mode", "unused 3");
    assert_eq!(plugin.shown("Mode"), "unused 3");
}

#[test]
fn it_activates_and_plays_on_a_thread_with_the_stack_of_ardours() {
    for name in ["weather", "pan-flute", "gray"] {
        let play = || {
            Vst3::playing(sough_synth::Factory::find(name).unwrap().toml())
                .start()
                .note_on(60, -1)
                .play(RATE / 4)
        };
        let audio =
            std::thread::Builder::new().stack_size(512 << 10).spawn(play).unwrap().join().unwrap();
        assert!(rms_db(&audio[0]) > -60.0, "{name}");
    }
}
