"""Learning from recordings, and filling their gaps."""

from collections.abc import Iterable

from . import _core
from ._arrays import Audio, Floats, given, shaped_like
from ._sounds import Sound, wrapped
from ._words import Span, Time, call, spans, words


def match(
    audio: Audio,
    rate: float | None = None,
    *,
    steady: bool = False,
    density: bool = False,
    grains: bool = False,
    one_shot: bool = False,
    start: Time | None = None,
    duration: Time | None = None,
    skip: Iterable[Span] = (),
    tracks: int | Iterable[int] | None = None,
    name: str = "match",
    threads: int | None = None,
) -> Sound:
    """Learns a `Sound` from a recording, as ``sough match`` does: by default a texture.

    Args:
        audio: An array, or a file's path.
        rate: The sample rate of an array.
        steady: Learn the steady floor under speech, music and bumps.
        density: Learn that floor as a smooth curve of at most 32 points.
        grains: Keep the audio itself, and play it in pieces without end.
        one_shot: Keep each hit or step, and play a new variation on every key.
        start: Begin this far in, and use only `duration`.
        skip: Stretches to leave out, as in ``[(3, 5.5)]``.
        tracks: The one or two channels to use, counted from 1.
        name: The sound's title.
        threads: The most threads to use. The result is the same.
    """
    flags = words(
        steady=steady,
        density=density,
        grains=grains,
        one_shot=one_shot,
        start=start,
        duration=duration,
        skip=spans(skip),
        tracks=tracks,
        threads=threads,
    )
    return wrapped(call(_core.learn, given(audio, rate), name, flags))


def fill(
    audio: Audio,
    rate: float | None = None,
    *,
    at: Iterable[Span] = (),
    tone: bool = False,
    duration: Time | None = None,
    seed: int | None = None,
) -> Floats:
    """Closes the gaps in a take with its own ambience, as ``sough fill`` does.

    Returns float32 with the axes of `audio`.

    Args:
        audio: An array, or a file's path.
        rate: The sample rate of an array.
        at: Stretches to replace, as in ``[(12.3, 14.1)]``, in place of every digital silence.
        tone: Return only the ambience, for `duration`, which is 30 s by default.
        seed: Another seed gives another fill.
    """
    flags = words(at=spans(at), tone=tone, duration=duration, seed=seed)
    return shaped_like(call(_core.fill, given(audio, rate), flags), audio)
