"""Sounds, and the list of them."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Path
from ._words import Time, call, text

Settings: TypeAlias = Mapping[str, object]
Lanes: TypeAlias = Mapping[str, Iterable[tuple[Time, object]] | Path]


class Sound:
    """A preset or a scene. It never changes, and it can be pickled."""

    __slots__ = ("_sound",)

    def __init__(
        self,
        sound: "Sound | Path",
        *,
        seed: int | None = None,
        set: Settings | None = None,
        add: "Iterable[Sound | Path | tuple[Sound | Path, float]]" = (),
        automate: Lanes | None = None,
    ) -> None:
        """Loads a sound once, to play it many times, or changes one.

        Args:
            sound: A name from `presets`, a ``.toml`` file, another `Sound`, or a
                recording, whose first minute is then played in grains without end.
            seed: The same seed gives the same noise. By default it is the sound's own,
                and where that is 0, each render draws one.
            set: Parameters and macros, as in ``{"layer1.slope": -4.5}``. The command
                ``sough params`` lists them.
            add: More sounds to mix in, each alone or with a level in dB.
            automate: For each knob, pairs of a time and a value, or a CSV file.
        """
        others = [add] if isinstance(add, str | os.PathLike | Sound) else add
        pairs = (other if isinstance(other, tuple) else (other, 0) for other in others)
        changes = _changes(seed, set) | {
            "with": [(_named(other), level) for other, level in pairs],
            "automate": [f"{key}={_lane(it)}" for key, it in (automate or {}).items()],
        }
        self._sound = call(_core.Sound.load, _named(sound), changes, False)

    @property
    def title(self) -> str:
        """Its name for people."""
        return self._sound.title

    @property
    def seed(self) -> int:
        """Its seed, where 0 means that each render draws one."""
        return self._sound.seed

    def save(self, path: Path) -> None:
        """Writes a ``.toml`` file, which the command, the app and the plugins open."""
        call(self._sound.save, path)

    def to_toml(self) -> str:
        """The text that `save` writes."""
        return self._sound.to_toml()

    def __getstate__(self) -> tuple[str, str]:
        return self.to_toml(), self._sound.name

    def __setstate__(self, state: tuple[str, str]) -> None:
        self._sound = call(_core.Sound.from_toml, *state)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sound) and self.to_toml() == other.to_toml()

    def __hash__(self) -> int:
        return hash(self.to_toml())

    def __repr__(self) -> str:
        return f"<sough.Sound {self.title!r}>"


SoundLike: TypeAlias = Sound | Path


def _named(sound: SoundLike) -> _core.Sound | Path:
    if not isinstance(sound, str | os.PathLike | Sound):
        raise ValueError(
            f"a sound is a name, a path or a Sound, not {type(sound).__name__}; "
            "`sough.match(samples, rate, grains=True)` makes a Sound of an array"
        )
    return sound._sound if isinstance(sound, Sound) else sound


def _lane(points: Iterable[tuple[Time, object]] | Path) -> str:
    if isinstance(points, str | os.PathLike):
        return text(points)
    return ",".join(f"{text(value)}@{text(time)}" for time, value in points)


def _changes(seed: int | None, settings: Settings | None) -> dict[str, object]:
    if settings is not None and not hasattr(settings, "items"):
        raise ValueError('set takes a mapping, as in {"volume": -3}')
    return {
        "with": [],
        "set": [f"{key}={text(value)}" for key, value in (settings or {}).items()],
        "automate": [],
        "seed": None if seed is None else text(seed),
    }


def to_play(
    sound: SoundLike, seed: int | None, settings: Settings | None
) -> _core.Sound:
    """The sound with its changes, and with a seed drawn if it needs one."""
    return call(_core.Sound.load, _named(sound), _changes(seed, settings), True)


def wrapped(core: _core.Sound) -> Sound:
    """A `Sound` for one that the compiled half has made."""
    sound = Sound.__new__(Sound)
    sound._sound = core
    return sound


def spectrum(
    points: ArrayLike | Path, scale: Literal["bands", "density", "absolute"]
) -> Sound:
    """Gaussian noise with a given spectrum.

    Args:
        points: Pairs of Hz and dB, or a table's file. The curve runs straight between
            them over log frequency, and two at one frequency make an edge.
        scale: With ``"bands"`` pink noise is flat, and with ``"density"`` white noise is.
            Both are scaled to -20 dBFS. With ``"absolute"`` the levels are in dBFS per
            Hz and stay as they are, and there is silence outside the points.
    """
    if scale not in ("bands", "density", "absolute"):
        raise ValueError(f"scale is 'bands', 'density' or 'absolute', not {scale!r}")
    if not isinstance(points, str | os.PathLike) and np.shape(points)[1:] != (2,):
        raise ValueError("points takes a row of Hz and dB for each point")
    return Sound(
        "pink",
        set={"layer1.source": "spectrum", "layer1.points": f"{text(points)}:{scale}"},
    )


@dataclass(frozen=True)
class Preset:
    """One entry of `presets`. Its `name` is what other functions take as a sound."""

    name: str
    title: str
    category: str
    mode: str
    description: str
    macros: list[str]
    tags: list[str]
    path: str | None


def presets(search: str = "") -> list[Preset]:
    """The factory's sounds and your own, or those that some words find, the best first."""
    return [Preset(**entry) for entry in json.loads(call(_core.presets, search))]
