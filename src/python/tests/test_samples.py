"""Each function gives what the command gives, to the bit."""

import dataclasses
import io
import json
from pathlib import Path

import numpy as np
import pytest

import sough


def same(ours, theirs):
    assert (ours.dtype, ours.shape) == (np.float32, theirs.shape)
    assert ours.tobytes() == theirs.tobytes()
    assert np.any(ours)


@pytest.mark.parametrize(
    ("sound", "keywords", "flags"),
    [
        ("downpour", {"set": {"distance": 0.4}}, "--set distance=0.4"),
        (
            "pink",
            {"rate": 16000, "channels": 3, "start": 90},
            "--rate 16k --channels 3 --start 90",
        ),
        (
            "campfire",
            {"lufs": -16, "true_peak": -2, "fade": "250ms"},
            "--lufs -16 --true-peak -2 --fade 0.25",
        ),
        ("brown", {"loop": True, "layout": "5.1"}, "--loop --layout 5.1"),
        ("pan-flute", {"note": [60, "E4"], "hold": 1}, "--note 60,64 --hold 1"),
        ("seaside", {"rms": np.float32(-30)}, "--rms -30"),
    ],
)
def test_render(command, sound, keywords, flags):
    theirs = command.audio(f"render {sound} -d 2 --seed 7 --format f32 {flags}")
    same(sough.render(sound, 2, seed=7, **keywords), theirs)


def test_a_sound_is_a_name_a_path_or_a_sound(command):
    lanes = {"volume": [(0, -24), ("1s", 0)]}
    sound = sough.Sound(
        "rain", seed=3, set={"layer1.level": -3}, add=[("wind", -6)], automate=lanes
    )
    sound.save("mine.toml")
    flags = "--seed 3 --set layer1.level=-3 --with wind=-6 --automate volume=-24@0,0@1"
    theirs = command.audio(f"render rain {flags} -d 2 --format f32")
    for form in (sound, "mine.toml", Path("mine.toml"), sough.Sound(sound)):
        same(sough.render(form, 2), theirs)


@pytest.mark.parametrize("active", [False, True])
def test_add_noise(command, speech, active):
    command.write("a.wav", speech, 16000)
    flags = "--input a.wav --snr 5 --seed 7" + " --active-speech" * active
    theirs = command.audio(f"render speech {flags}")
    same(
        sough.add_noise(speech, 16000, "speech", snr=5, seed=7, active_speech=active),
        theirs[:, 0],
    )
    same(
        sough.add_noise("a.wav", None, "speech", snr=5, seed=7, active_speech=active),
        theirs,
    )


def test_a_recording_as_the_noise(command, speech):
    command.write("a.wav", speech, 16000)
    command.run("render rain -d 4 --seed 1 -o cafe.flac")
    theirs = command.audio(
        "render cafe.flac --with cafe.flac --input a.wav --snr 0 --seed 2"
    )
    babble = sough.Sound("cafe.flac", add=["cafe.flac"])
    same(sough.add_noise(speech, 16000, babble, snr=0, seed=2), theirs[:, 0])


def test_an_effect(command, speech):
    command.write("a.wav", speech, 16000)
    theirs = command.audio("render vinyl --input a.wav --set dry=0 --seed 1")
    same(
        sough.render("vinyl", input=speech, rate=16000, set={"dry": 0}, seed=1), theirs
    )


@pytest.mark.parametrize("method", ["steady", "grains", "texture"])
def test_match(command, method):
    take = sough.render("rain", 6, seed=1, rate=16000, channels=1)
    command.write("a.wav", take, 16000)
    keywords = {} if method == "texture" else {method: True}
    command.run(
        f"match a.wav -o room.toml --skip 1-1.5 {' '.join('--' + it for it in keywords)}"
    )
    room = sough.match(take, 16000, skip=[(1, 1.5)], name="room", **keywords)
    room.save("ours.toml")
    assert Path("ours.toml").read_text() == Path("room.toml").read_text()
    same(
        sough.render(room, 1, seed=2),
        command.audio("render room.toml -d 1 --seed 2 --format f32"),
    )


def test_fill(command):
    take = sough.render("pink", 8, seed=1, rate=16000)
    take[64000:72000] = 0
    command.write("a.wav", take, 16000)
    same(sough.fill(take, 16000), command.audio("fill a.wav"))
    same(
        sough.fill(take, 16000, at=[(1, 1.25)], seed=2),
        command.audio("fill a.wav --at 1-1.25 --seed 2"),
    )
    same(
        sough.fill("a.wav", tone=True, duration=2),
        command.audio("fill a.wav --tone -d 2"),
    )


def test_signal(command):
    theirs = command.audio(
        "signal band-pink -d 1 --band 200-800 --channel each --format f32"
    )
    same(sough.signal("band-pink", 1, band=(200, 800), channel="each"), theirs)


def test_analyze(command):
    pink = sough.render("pink", 10, seed=1)
    command.write("a.wav", pink, 48000)
    theirs = json.loads(command.run("analyze a.wav --json --band 100-10k"))
    del theirs["file"]
    report = sough.analyze(pink, 48000, band=(100, 10000))
    assert (
        dataclasses.asdict(report) | {"bands": [it._asdict() for it in report.bands]}
        == theirs
    )
    assert report.slope_db_per_octave == pytest.approx(-3.01, abs=0.05)


def test_analyze_judges_a_color_a_slope_a_table_or_a_sound(command):
    white = np.random.default_rng(1).normal(0, 0.1, 20 * 48000).astype(np.float32)
    command.write("a.wav", white, 48000)
    Path("flat.csv").write_text("Hz,dB/Hz\n10,0\n24000,0\n")
    for expect in ("white", 0, Path("flat.csv"), sough.Sound("white")):
        assert sough.analyze(white, 48000, expect=expect, tolerance=0.5).expected.met
    for expect in ("pink", -1.0, sough.Sound("brown")):
        assert not sough.analyze(white, 48000, expect=expect).expected.met
    theirs = json.loads(command.run("analyze a.wav --json --expect 0 --tolerance 1"))
    ours = sough.analyze("a.wav", expect=0, tolerance=1).expected
    assert dataclasses.asdict(ours) == theirs["expected"]


@pytest.mark.parametrize(
    ("shape", "keywords", "flags"),
    [
        ((300, 400), {"octaves": 5}, "--size 400x300 --octaves 5"),
        ((70,), {"origin": -3.5}, "--dims 1 --size 70 --origin -3.5"),
        (
            (20, 30),
            {"origin": (1, 2, 3), "step": 0.1},
            "--size 30x20 --origin 1,2,3 --step 0.1",
        ),
        ((3, 20, 30), {"tile": True}, "--size 30x20 --frames 3 --tile"),
    ],
)
@pytest.mark.parametrize("kind", ["simplex", "perlin"])
def test_field(command, kind, shape, keywords, flags):
    table = command.run(f"field --kind {kind} --seed 7 {flags} -o -")
    theirs = np.loadtxt(io.BytesIO(table), np.float32, delimiter=",").reshape(shape)
    same(sough.field(kind, shape, seed=7, **keywords) + np.float32(0), theirs)


def test_presets(command):
    theirs = json.loads(command.run("presets --json --search rain"))
    assert [dataclasses.asdict(it) for it in sough.presets("rain")] == theirs
    assert len(sough.presets()) > len(theirs) > 0


@pytest.mark.parametrize("sound", ["pink", "wind", "seaside"])
def test_a_stream_reads_and_seeks_as_a_render_starts(command, sound):
    blocks = sough.stream(sound, 777, seed=5, channels=3)
    for frame in (0, 100_000, 5000, 0):
        blocks.seek(frame)
        ours = np.concatenate([next(blocks), next(blocks), blocks.read(9000 - 2 * 777)])
        flags = f"--start {frame}smp -d 9000smp --seed 5 --channels 3 --format f32"
        same(ours, command.audio(f"render {sound} {flags}"))
        assert blocks.tell() == frame + 9000
