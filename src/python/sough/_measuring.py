"""Levels, loudness and spectra."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from . import _core
from ._arrays import Audio, given
from ._sounds import Sound, SoundLike
from ._words import call, span, words


class Band(NamedTuple):
    """The center and the level in dBFS of one third octave."""

    hz: float
    db: float


@dataclass(frozen=True)
class Expected:
    """The verdict on the spectrum that was expected: `met` says whether audio has it.

    The slope is None for a sound or a table. The error is what scatter cannot explain.
    """

    slope_db_per_octave: float | None
    tolerance_db: float
    error_db: float | None
    met: bool


@dataclass(frozen=True)
class Report:
    """The figures of ``sough analyze --json``, under the same names.

    A figure that does not exist is None, and one of the `notes` says why. A full-scale
    square wave has 0 dBFS.
    """

    sample_rate: int
    channels: int
    frames: int
    seconds: float
    timecode: str | None
    time_reference: int | None
    rms_dbfs: float | None
    rms_dbfs_aes17: float | None
    channel_rms_dbfs: list[float | None]
    peak_dbfs: float | None
    crest_db: float | None
    lufs: float | None
    true_peak_dbtp: float | None
    loudness_range_lu: float | None
    a_weighted_dbfs: float | None
    c_weighted_dbfs: float | None
    active_speech_dbfs: float | None
    dc: float
    correlation: float | None
    band_hz: list[float]
    slope_db_per_octave: float | None
    slope_scatter: float | None
    slope_error_db: float | None
    seed: int | None
    settings: dict[str, Any] | None = field(repr=False)
    notes: list[str]
    bands: list[Band] = field(repr=False)
    expected: Expected | None = None


def analyze(
    audio: Audio,
    rate: float | None = None,
    *,
    band: tuple[float, float] | None = None,
    expect: SoundLike | float | None = None,
    tolerance: float | None = None,
) -> Report:
    """Measures audio, as ``sough analyze`` does.

    Args:
        audio: An array, or a file's path.
        rate: The sample rate of an array.
        band: The frequencies that are judged, by default 20 Hz to 20 kHz.
        expect: A color such as ``"pink"``, a slope in dB per octave, a sound or a
            table's file. The report's ``expected.met`` then says whether the spectrum
            has that shape.
        tolerance: The error that `expect` allows, by default 0.1 dB.
    """
    sound = expect._sound if isinstance(expect, Sound) else None
    named = expect if sound is None else None
    flags = words(band=span(band), expect=named, tolerance=tolerance)
    figures = json.loads(call(_core.analyze, given(audio, rate), flags, sound))
    figures["bands"] = [Band(**level) for level in figures["bands"]]
    if figures["expected"] is not None:
        figures["expected"] = Expected(**figures["expected"])
    return Report(**{known.name: figures[known.name] for known in fields(Report)})
