"""Exact noise as NumPy arrays, with the samples of the ``sough`` command.

Audio is float32, frames by channels, with full scale at 1. A sound is a name from
`presets`, the path of a preset or of a recording, or a `Sound`. A time is a number of
seconds, or a text such as ``"250ms"`` or ``"48000smp"``.

Bad input raises `ValueError`. A result that is probably not what was meant comes with a
`SoughWarning`, and other remarks go to the logger ``sough`` at the level INFO.
"""

from ._core import VERSION as __version__
from ._fields import field
from ._forking import watch_forks as _watch_forks
from ._measuring import Band, Expected, Report, analyze
from ._recordings import fill, match
from ._rendering import add_noise, render, signal
from ._sounds import Preset, Sound, presets, spectrum
from ._streaming import Stream, stream
from ._words import SoughWarning

__all__ = [
    "Band",
    "Expected",
    "Preset",
    "Report",
    "SoughWarning",
    "Sound",
    "Stream",
    "__version__",
    "add_noise",
    "analyze",
    "field",
    "fill",
    "match",
    "presets",
    "render",
    "signal",
    "spectrum",
    "stream",
]

_watch_forks()
