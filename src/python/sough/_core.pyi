from collections.abc import Mapping
from os import PathLike
from typing import TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "Refusal",
    "Sound",
    "Stream",
    "analyze",
    "field",
    "fill",
    "learn",
    "presets",
    "render",
    "reseed",
    "signal",
]

_T = TypeVar("_T")
_Outcome: TypeAlias = tuple[_T, list[tuple[bool, str]]]
_Array: TypeAlias = NDArray[np.float32]
_Path: TypeAlias = str | PathLike[str]
_Given: TypeAlias = tuple[_Array, int, int | None] | _Path

VERSION: str

class Refusal(ValueError): ...

@final
class Sound:
    @staticmethod
    def load(
        sound: Sound | _Path, changes: Mapping[str, object], draws: bool
    ) -> _Outcome[Sound]: ...
    @staticmethod
    def from_toml(text: str, name: str) -> _Outcome[Sound]: ...
    def to_toml(self) -> str: ...
    def save(self, path: _Path) -> _Outcome[object]: ...
    @property
    def name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def seed(self) -> int: ...

@final
class Stream:
    @staticmethod
    def open(sound: Sound, words: list[str]) -> _Outcome[Stream]: ...
    def read(self, frames: int) -> _Outcome[_Array]: ...
    def seek(self, frame: int) -> _Outcome[object]: ...
    def tell(self) -> int: ...

def render(
    sound: Sound, words: list[str], input: _Given | None, sidechain: _Given | None
) -> _Outcome[_Array]: ...
def signal(words: list[str]) -> _Outcome[_Array]: ...
def fill(take: _Given, words: list[str]) -> _Outcome[_Array]: ...
def learn(recording: _Given, name: str, words: list[str]) -> _Outcome[Sound]: ...
def analyze(audio: _Given, band: str | None) -> _Outcome[str]: ...
def field(words: list[str]) -> _Outcome[_Array]: ...
def presets(search: str) -> _Outcome[str]: ...
def reseed(entropy: int) -> None: ...
