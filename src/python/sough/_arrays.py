"""Takes audio in the forms that other libraries give it."""

import os
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Path: TypeAlias = str | os.PathLike[str]
Audio: TypeAlias = ArrayLike | Path
Floats: TypeAlias = NDArray[np.float32]

_MAX_CHANNELS = 64
_MAX_RATE = 768_000


def _has_channels_first(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and shape[0] <= _MAX_CHANNELS < shape[1]


def given(audio: Audio, rate: float | None) -> tuple[Floats, int, int | None] | Path:
    """A path as it is, or an array as floats with its rate and its integers' bits."""
    if isinstance(audio, str | os.PathLike):
        if rate is not None:
            raise ValueError("a file has its own sample rate; leave out rate")
        return audio
    if np.ndim(np.asarray(rate)) > 0:
        raise ValueError("give the audio first, and then its rate")
    if rate is None or not 1 <= rate <= _MAX_RATE or rate != int(rate):
        raise ValueError(
            f"an array needs its rate in whole Hz, such as 48000, not {rate}"
        )
    array = np.asarray(audio)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"audio is frames, or frames by channels, not of shape {array.shape}"
        )
    kind, bits = array.dtype.kind, 8 * array.dtype.itemsize
    if kind != "f" and f"{kind}{bits}" not in ("u8", "i8", "i16", "i32"):
        raise ValueError(
            f"audio is floats, int16, int32 or 8 bits; {array.dtype} has no usual full scale"
        )
    array = array[:, None] if array.ndim == 1 else array
    array = array.T if _has_channels_first(array.shape) else array
    floats = np.require(array, np.float32, ["C", "ALIGNED"])
    if kind == "f":
        return floats, int(rate), None
    return (
        floats * np.float32(2.0 ** (1 - bits)) - np.float32(kind == "u"),
        int(rate),
        bits,
    )


def shaped_like(result: Floats, audio: Audio) -> Floats:
    """The result with its axes as `audio` had them."""
    if isinstance(audio, str | os.PathLike):
        return result
    shape = np.shape(audio)
    if len(shape) == 1:
        return result.reshape(-1)
    return np.ascontiguousarray(result.T) if _has_channels_first(shape) else result
