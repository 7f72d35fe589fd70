"""Levels, loudness and spectra."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from . import _core
from ._arrays import Audio, given
from ._words import call, span


class Band(NamedTuple):
    """The center and the level in dBFS of one third octave."""

    hz: float
    db: float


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


def analyze(
    audio: Audio, rate: float | None = None, *, band: tuple[float, float] | None = None
) -> Report:
    """Measures audio, as ``sough analyze`` does.

    Args:
        audio: An array, or a file's path.
        rate: The sample rate of an array.
        band: The frequencies over which the slope is fitted, by default 20 Hz to 20 kHz.
    """
    figures = json.loads(call(_core.analyze, given(audio, rate), span(band)))
    figures["bands"] = [Band(**level) for level in figures["bands"]]
    return Report(**{known.name: figures[known.name] for known in fields(Report)})
