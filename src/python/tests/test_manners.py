"""How the package behaves among other Python code."""

import _thread
import inspect
import itertools
import multiprocessing
import pickle
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sough

MANUAL = Path(__file__).parents[3] / "docs"


def noisy(audio):
    return sough.add_noise(audio, 16000, "pink", snr=10, seed=1)


def test_any_usual_type_and_order_gives_the_same_sum(speech):
    stereo = np.stack([speech, speech[::-1]], axis=1)
    wanted, whole = noisy(stereo), (stereo * 32768).astype(np.int16)
    frozen = np.frombuffer(b"x" + stereo.tobytes(), np.float32, offset=1).reshape(-1, 2)
    strided = np.repeat(stereo, 2, axis=0)[::2]
    for form in (
        stereo.astype(np.float64),
        stereo.astype(">f4"),
        np.asfortranarray(stereo),
        strided,
        frozen,
        stereo.tolist(),
        whole,
        whole.astype(np.int32) << 16,
    ):
        assert np.array_equal(noisy(form), wanted)
    assert np.array_equal(noisy(stereo.T), wanted.T)
    assert np.array_equal(noisy(speech[None, :]), noisy(speech)[None, :])
    coarse = whole >> 8
    assert np.array_equal(noisy((coarse + 128).astype(np.uint8)), noisy(coarse / 128))


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: sough.render("pinc"), "did you mean `pink`? `sough.presets()` lists"),
        (lambda: sough.render("pink", -1), "for duration: a time cannot be negative"),
        (
            lambda: sough.render("pink", 1, true_peak=3),
            "for true_peak: it takes a number from -120 to 0",
        ),
        (
            lambda: sough.render("pink", 1, rms=-20, lufs=-20),
            "rms cannot be used with lufs",
        ),
        (
            lambda: sough.render("pink", 0.1, lufs=-20),
            "lufs=-20: a loudness takes at least 400 ms; use rms or peak",
        ),
        (
            lambda: sough.render("pan-flute", 1, loop=True),
            'add `set={"mode": "drone"}`',
        ),
        (lambda: sough.render("pink", 1, set={"slop": 1}), "slop"),
        (lambda: sough.render("pink", 1, seed=-1), "seed: it takes a whole number"),
        (lambda: sough.render("pink", "inf"), "does not fit in memory"),
        (lambda: sough.render("pink", "30d"), "does not fit in memory"),
        (
            lambda: sough.render("pink", np.array(0.1), set="volume=-3"),
            "takes a mapping",
        ),
        (lambda: sough.analyze(48000, np.ones(9)), "the audio first"),
        (lambda: sough.spectrum(np.ones((2, 3)), "bands"), "a row of Hz and dB"),
        (lambda: sough.signal("pinkish"), "periodic-pink"),
        (lambda: sough.field("perlin", (9000, 9000)), "the most is 67108864"),
        (lambda: sough.field("perlin", (0, 4)), "shape takes"),
        (
            lambda: sough.analyze(np.ones(9), 8000, expect=99),
            "expect: it takes a slope",
        ),
        (lambda: sough.Sound("pink").save("pink.wav"), "ends in .toml"),
        (lambda: sough.analyze(np.ones(9)), "needs its rate"),
        (lambda: sough.analyze("missing.wav"), "cannot read missing.wav"),
        (lambda: sough.analyze(np.ones((99, 99)), 8000), "99 channels"),
        (lambda: sough.analyze(np.ones((99, 0)), 8000), "0 channels"),
        (
            lambda: sough.match(np.ones(9), 48000, steady=True, grains=True),
            "cannot be used with",
        ),
        (lambda: sough.stream("pink").seek(-1), "whole number of frames"),
        (lambda: noisy(np.zeros(99)), "the input is silent"),
        (lambda: noisy(np.zeros(0)), "nothing to render"),
        (lambda: noisy(np.ones(99, np.int64)), "no usual full scale"),
    ],
)
def test_bad_input_is_refused_in_pythons_terms(job, message):
    with pytest.raises(ValueError, match=re.escape(message)) as refused:
        job()
    assert not re.search(r"--\w|<[\w-]+>|Usage", str(refused.value))


def test_a_warning_names_the_callers_line(speech):
    with pytest.warns(sough.SoughWarning, match="pass full scale") as heard:
        loud = sough.add_noise(speech * 8, 16000, "white", snr=0, seed=1)
    assert heard[0].filename == __file__
    assert np.abs(loud).max() > 1


@pytest.mark.parametrize(
    "job",
    [
        lambda: sough.render("downpour", "1h", lufs=-23, channels=1),
        lambda: sough.stream("downpour", channels=1).read(48000 * 3600),
        lambda: sough.field("worley", (16, 4096, 4096), octaves=16, warp=1),
    ],
)
def test_another_thread_runs_during_a_job_and_ctrl_c_ends_it(job):
    """A job that kept the GIL or ignored the signal would run to its end, and keep its result."""
    results = []
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt) as stop:
        results.append(job())
        time.sleep(5)
    assert not results and stop.traceback[-1].name == "call"
    assert sough.render("pink", 0.01).shape == (480, 2)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_render_a_pickled_sound_and_draw_seeds_of_their_own(method):
    sound = sough.match(sough.render("rain", 3, seed=1), 48000, grains=True)
    sound = sough.Sound(sound, seed=4, add=["wind"])
    assert pickle.loads(pickle.dumps(sound)) == sound
    sough.render("white", 0.1)
    with multiprocessing.get_context(method).Pool(2, maxtasksperchild=1) as pool:
        assert np.array_equal(
            pool.apply_async(sough.render, (sound, 1)).get(120), sough.render(sound, 1)
        )
        drawn = pool.starmap_async(sough.render, [("white", 0.1)] * 3, chunksize=1).get(
            120
        )
    assert len({noise.tobytes() for noise in drawn}) == 3


@pytest.mark.parametrize(
    "job",
    [
        noisy,
        lambda audio: sough.render("through", input=audio, rate=16000, rms=-20),
        lambda audio: sough.match(audio, 16000),
    ],
)
def test_a_refusal_comes_with_the_warning_that_explains_it(job):
    with pytest.warns(sough.SoughWarning, match="48000 samples are not finite"):
        with pytest.raises(ValueError, match="silent"):
            job(np.full(48000, np.nan))


def test_a_pickled_stream_goes_on_with_the_seed_that_was_drawn():
    blocks = sough.stream("white", 100, rate=16000, channels=3)
    blocks.read(5000)
    twin = pickle.loads(pickle.dumps(blocks))
    assert twin.tell() == 5000
    blocks.seek(5000)
    assert np.array_equal(next(twin), next(blocks))


def test_a_parts_seed_holds_or_gets_a_warning(command):
    keywords = {"add": ["wind"], "set": {"2.seed": 77}}
    flags = "--with wind --set 2.seed=77 --seed 5 -d 0.1 --format f32"
    ours = sough.render(sough.Sound("pink", seed=5, **keywords), 0.1)
    assert np.array_equal(ours, command.audio(f"render pink {flags}"))
    for seed in (None, 0):
        with pytest.warns(sough.SoughWarning, match="`2.seed` has no effect"):
            sough.Sound("pink", seed=seed, **keywords)


def test_all_that_is_public_has_a_docstring():
    for name in set(sough.__all__) - {"__version__"}:
        assert inspect.getdoc(getattr(sough, name)), name


@pytest.mark.parametrize("page", ["python.md", "research.md"])
def test_the_manuals_examples_run(command, speech, page):
    Path("speech").mkdir()
    for name in ("speech/a.wav", "speech/b.wav", "take.wav", "cafe.wav"):
        room = sough.render("pink", 9, seed=1, rate=16000, channels=1, rms=-60)[:, 0]
        command.write(
            name, np.tile(speech, 3) * (np.arange(len(room)) < 64000) + room, 16000
        )
    blocks = re.findall(
        r"```python\n(.*?)```", (MANUAL / page).read_text("utf-8"), re.DOTALL
    )
    assert blocks
    exec("\n".join(blocks), {"__name__": "example"})


def test_a_sound_with_the_seed_0_draws_one_for_each_render():
    sound = sough.Sound(sough.Sound("pink", seed=3), seed=0)
    assert not np.array_equal(sough.render(sound, 0.1), sough.render(sound, 0.1))


def test_a_spectrum_takes_all_the_bins_of_an_fft():
    hz = np.fft.rfftfreq(1 << 15, 1 / 32000)
    white = sough.spectrum(np.column_stack([hz, np.full_like(hz, -80)]), "absolute")
    level = sough.analyze(sough.render(white, 5, seed=1), 48000).rms_dbfs
    assert level == pytest.approx(-80 + 10 * np.log10(16000 - 20), abs=0.05)


@pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="needs fork"
)
def test_a_worker_may_be_forked_while_another_thread_sets_a_sound_up():
    is_over = threading.Event()

    def set_up_again_and_again():
        for rate in itertools.takewhile(
            lambda _: not is_over.is_set(), itertools.count(8000)
        ):
            sough.render("pink", 0.01, rate=rate)

    with ThreadPoolExecutor() as threads:
        threads.submit(set_up_again_and_again)
        try:
            with multiprocessing.get_context("fork").Pool(
                1, maxtasksperchild=1
            ) as pool:
                jobs = pool.starmap_async(
                    sough.render, [("pink", 0.01)] * 8, chunksize=1
                )
                assert len(jobs.get(120)) == 8
        finally:
            is_over.set()
