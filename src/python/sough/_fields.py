"""Noise over a line, a plane or space."""

from collections.abc import Iterable

import numpy as np

from . import _core
from ._arrays import Floats
from ._words import call, words


def field(
    kind: str,
    shape: int | Iterable[int] = (512, 512),
    *,
    seed: int | None = None,
    octaves: float | None = None,
    lacunarity: float | None = None,
    roughness: float | None = None,
    fractal: str | None = None,
    curve: str | None = None,
    warp: float | None = None,
    origin: float | Iterable[float] | None = None,
    step: float | None = None,
    frame_step: float | None = None,
    tile: bool = False,
    threads: int | None = None,
) -> Floats:
    """Values from -1 to 1, as ``sough field`` writes them to a CSV file.

    Args:
        kind: Such as ``"value"``, ``"perlin"``, ``"simplex"`` or ``"worley"``.
        shape: That of the result: a length, (rows, columns), or (frames, rows, columns).
        seed: Each seed is another field. By default it is 0.
        octaves: Up to 16. A fraction fades the last one in.
        lacunarity: Each octave's frequency over that of the one before, by default 2.
        roughness: Each octave's amplitude over that of the one before, by default 0.5.
        fractal: How each octave is folded, by default ``"fbm"``.
        curve: The blend between lattice points, by default ``"quintic"``.
        warp: The farthest that a second field moves each coordinate, in cells.
        origin: X, Y and Z of the first value, in cells. X runs along the last axis.
        step: Cells from one value to the next, by default 1/64.
        frame_step: Cells from one frame to the next, by default the same.
        tile: Make opposite edges meet with no seam.
        threads: The most threads to use. The result is the same.
    """
    sides = np.atleast_1d(np.asarray(shape)).tolist()
    if not 1 <= len(sides) <= 3 or not all(
        isinstance(it, int) and it > 0 for it in sides
    ):
        raise ValueError(
            f"shape takes one to three whole numbers above 0, not {shape!r}"
        )
    frames, rows, columns = [1, 1, *sides][-3:]
    has_depth = np.size(np.asarray(origin)) == 3 and len(sides) == 2
    flags = words(
        kind=kind,
        dims=len(sides) + has_depth,
        size=f"{columns}x{rows}",
        frames=frames,
        seed=seed,
        octaves=octaves,
        lacunarity=lacunarity,
        roughness=roughness,
        fractal=fractal,
        curve=curve,
        warp=warp,
        origin=origin,
        step=step,
        frame_step=frame_step,
        tile=tile,
        threads=threads,
    )
    return call(_core.field, flags).reshape(sides)
