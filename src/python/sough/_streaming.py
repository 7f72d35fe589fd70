"""A sound without end, block by block."""

import operator

from . import _core
from ._arrays import Floats
from ._sounds import Settings, Sound, SoundLike, to_play, wrapped
from ._words import call, words

_MAX_FRAME = 1 << 47


def _frames(name: str, value: int, least: int = 0) -> int:
    if not hasattr(value, "__index__") or not least <= value <= _MAX_FRAME:
        raise ValueError(
            f"{name} takes a whole number of frames from {least} on, not {value!r}"
        )
    return operator.index(value)


class Stream:
    """An endless iterator over blocks of frames by channels. `stream` makes one.

    Use it from one thread at a time. A copy, as by pickling, plays the same sound with
    the same seed, and has sought to the same frame.
    """

    def __init__(self, sound: Sound, flags: list[str], block: int) -> None:
        self._sound, self._flags, self._block = sound, flags, block
        self._core = call(_core.Stream.open, sound._sound, flags)

    def __reduce__(self) -> tuple[object, ...]:
        return Stream, (self._sound, self._flags, self._block), {"frame": self.tell()}

    def __setstate__(self, state: dict[str, int]) -> None:
        self.seek(state["frame"])

    def read(self, frames: int) -> Floats:
        """The next frames. How they are cut into blocks changes no sample."""
        return call(self._core.read, _frames("read", frames))

    def seek(self, frame: int) -> None:
        """Goes to a frame. What follows is what `render` gives with that `start`."""
        call(self._core.seek, _frames("seek", frame))

    def tell(self) -> int:
        """The frame that is read next."""
        return self._core.tell()

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Floats:
        return self.read(self._block)


def stream(
    sound: SoundLike,
    block: int = 1024,
    *,
    rate: int | None = None,
    channels: int | None = None,
    seed: int | None = None,
    set: Settings | None = None,
) -> Stream:
    """Plays a sound without end, `block` frames at a time. The rest is as for `render`."""
    flags = words(rate=rate, channels=channels)
    return Stream(wrapped(to_play(sound, seed, set)), flags, _frames("block", block, 1))
