"""The VST3 bundle, loaded by pedalboard. `cargo xtask test` runs this file."""

import ctypes
import faulthandler
import os
import re
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pedalboard._pedalboard
from pedalboard import VST3Plugin
from pedalboard.io import AudioFile

BUNDLE = str(Path(os.environ["SOUGH_BUNDLES"]) / "Sough.vst3")
FROZEN = Path(__file__).parent / "frozen"
RATE = 48000
SAME = 10 ** (-100 / 20)
FOLDER = tempfile.TemporaryDirectory()
SCREEN = Path(FOLDER.name) / "Xvfb_screen0"
PANEL_COLOR = bytes([0x25, 0x1D, 0x18])
IGNORE_X_ERROR = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(
    lambda *_: 0
)

# On loading, pedalboard tries a thousand values of each parameter, and VST3 needs 2080 hidden ones
# for MIDI controllers. That takes minutes with a debug build, and these tests do not use it.
pedalboard._pedalboard.PARAMETER_NAME_REGEXES_TO_IGNORE.add(re.compile(""))


def render(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "reference.wav")
        command = [os.environ["SOUGH_COMMAND"], "render", "--format", "f32", "-o", path]
        subprocess.run([*command, *arguments], check=True, capture_output=True)
        with AudioFile(path) as file:
            return file.read(file.frames)


def load(name):
    return VST3Plugin(BUNDLE, plugin_name=name, initialization_timeout=0)


def type_in(plugin, values):
    for name, text in values.items():
        parameter = plugin._get_parameter(name)
        parameter.raw_value = parameter.get_raw_value_for_text(text)


def shown(plugin, name):
    return plugin._get_parameter(name).string_value


def play(plugin, messages=(), seconds=1.0):
    return plugin.process(list(messages), seconds, RATE, buffer_size=500)


def automate(plugin, drawn, closed):
    """Plays and moves a knob until the window has closed, and tells when it shows the editor."""
    step = 0
    try:
        while not closed.wait(0.01):
            step += 1
            plugin._get_parameter("Layer 1 Slope").raw_value = 0.25 + step % 2 / 10
            audio = plugin.process([], 0.1, RATE, reset=False)
            if SCREEN.read_bytes().count(PANEL_COLOR) > 100_000:
                drawn.set()
        return audio
    finally:
        drawn.set()


def start_screen():
    """Starts an X server that ends when this process does, however that happens."""
    command = "Xvfb -displayfd 1 -terminate -nolisten tcp -screen 0 1400x1000x24 -fbdir".split()
    xvfb = subprocess.Popen(
        [*command, FOLDER.name],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    os.environ["DISPLAY"] = ":" + xvfb.stdout.readline().strip()
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay(None)
    # On a bare X server pedalboard reads a property of window 0, and Xlib would exit over that.
    xlib.XSetErrorHandler(IGNORE_X_ERROR)


class Instrument(unittest.TestCase):
    def test_the_bundle_holds_both_plugins(self):
        self.assertEqual(
            VST3Plugin.get_plugin_names_for_file(BUNDLE), ["Sough", "Sough FX"]
        )
        self.assertTrue(load("Sough").is_instrument)

    def test_typed_parameters_give_the_audio_of_render(self):
        plugin = load("Sough")
        type_in(plugin, {"Mode": "drone", "Seed": "7", "Layer 1 Slope": "-4.5"})
        self.assertEqual(shown(plugin, "Layer 1 Slope"), "-4.5 dB/oct")
        play(plugin, seconds=0.01)
        reference = render(
            "pink", "-d", "1", "--seed", "7", "--set", "layer1.slope=-4.5"
        )
        self.assertGreater(reference.std(), 0.05)
        self.assertLess(np.abs(play(plugin) - reference).max(), SAME)

    def test_state_restores_the_sound_and_its_seed_in_another_instance(self):
        first, second = load("Sough"), load("Sough")
        self.assertNotEqual(shown(first, "Seed"), shown(second, "Seed"))
        type_in(
            first, {"Mode": "drone", "Layer 1 Filter": "band", "Layer 1 Cutoff": "440"}
        )
        # Pedalboard hands changed parameters over only when it renders.
        play(first, seconds=0.01)
        second.raw_state = first.raw_state
        self.assertEqual(shown(second, "Layer 1 Cutoff"), "440 Hz")
        self.assertEqual(shown(second, "Seed"), shown(first, "Seed"))
        audio = play(second)
        self.assertGreater(audio.std(), 0.01)
        np.testing.assert_array_equal(audio, play(first))

    def test_a_stored_vstpreset_of_format_1_keeps_its_sound(self):
        """The file also pins each plugin's class ID, without which it does not load."""
        for name, file in (("Sough", "instrument-1"), ("Sough FX", "effect-1")):
            plugin = load(name)
            plugin.load_preset(str(FROZEN / f"{file}.vstpreset"))
            self.assertEqual(shown(plugin, "Layer 1 Slope"), "-4.5 dB/oct")
            if plugin.is_instrument:
                audio = play(plugin)
            else:
                audio = plugin.process(np.zeros((2, RATE), "f4"), RATE)
            reference = render(
                "pink", "-d", "1", "--seed", "7", "--set", "layer1.slope=-4.5"
            )
            self.assertLess(np.abs(audio - reference).max(), SAME)

    def test_the_bundled_vstpresets_load(self):
        folder = Path(BUNDLE).with_name("vst3-presets") / "Sough"
        plugin = load("Sough")
        plugin.load_preset(str(folder / "Sough" / "Scenes - Seaside.vstpreset"))
        reference = render("seaside", "-d", "1", "--seed", shown(plugin, "Seed"))
        self.assertLess(np.abs(play(plugin) - reference).max(), SAME)
        effect = load("Sough FX")
        effect.load_preset(str(folder / "Sough FX" / "Effects - Whisper.vstpreset"))
        self.assertEqual(shown(effect, "Dry"), "0 dB")

    def test_notes_the_pitch_wheel_and_the_pedal_arrive(self):
        plugin = load("Sough")
        type_in(
            plugin, {"Layer 1 Source": "orbit", "Layer 1 Body": "1", "Bend Range": "12"}
        )
        messages = [
            ([0x90, 69, 100], 0.0),
            ([0xE0, 127, 127], 0.0),
            ([0xB0, 64, 127], 0.1),
            ([0x80, 69, 0], 0.2),
            ([0xB0, 64, 0], 2.0),
        ]
        left = play(plugin, messages, seconds=3.0)[0]
        self.assertEqual(np.abs(np.fft.rfft(left[RATE : 2 * RATE])).argmax(), 880)
        self.assertLess(np.abs(left[-RATE // 4 :]).max(), SAME)


@unittest.skipUnless(sys.platform == "linux", "it needs Xvfb")
class Window(unittest.TestCase):
    def test_the_editor_opens_and_closes_while_audio_and_automation_run(self):
        plugin = load("Sough")
        type_in(plugin, {"Mode": "drone"})
        for _ in range(2):
            drawn, closed = threading.Event(), threading.Event()
            with ThreadPoolExecutor() as pool:
                audio = pool.submit(automate, plugin, drawn, closed)
                try:
                    plugin.show_editor(drawn)
                finally:
                    closed.set()
            self.assertGreater(audio.result().std(), 0.05)


class Effect(unittest.TestCase):
    def test_it_opens_passing_mono_and_stereo_bit_for_bit(self):
        plugin = load("Sough FX")
        for channels in (2, 1):
            audio = (
                np.random.default_rng(1)
                .uniform(-0.99, 0.99, (channels, 9000))
                .astype("f4")
            )
            np.testing.assert_array_equal(plugin.process(audio, RATE), audio)
        self.assertEqual(plugin.reported_latency_samples, 0)


if __name__ == "__main__":
    faulthandler.dump_traceback_later(300, exit=True)
    if sys.platform == "linux":
        start_screen()
    unittest.main()
