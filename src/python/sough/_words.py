"""Turns keywords into the command's words, and its messages into Python's."""

import inspect
import logging
import os
import re
import warnings
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeAlias, TypeVar

import numpy as np

from . import _core

Time: TypeAlias = float | str
Span: TypeAlias = tuple[Time, Time] | str

_P = ParamSpec("_P")
_T = TypeVar("_T")
_LOG = logging.getLogger("sough")


class SoughWarning(UserWarning):
    """The result is probably not what was meant."""


def text(value: object) -> str:
    """A value as it would be typed. A list of lists is a list of points."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return text(value[()])
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, trim="-")
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = list(value)
        if np.ndim(items) > 1:
            return "[" + ",".join(f"[{text(point)}]" for point in items) + "]"
        return ",".join(map(text, items))
    return str(value)


def span(ends: Span | None) -> str | None:
    """Two times or two frequencies as they would be typed."""
    return ends if ends is None or isinstance(ends, str) else "-".join(map(text, ends))


def spans(given: Iterable[Span]) -> str | None:
    """Several stretches of time as they would be typed."""
    listed: list[Span] = [given] if isinstance(given, str) else list(given)
    if any(isinstance(item, int | float | np.number) for item in listed):
        raise ValueError("give a list of (start, end) pairs, as in [(3, 5.5)]")
    return ",".join(str(span(item)) for item in listed) or None


def words(**options: object) -> list[str]:
    """The flags for these keywords. None and False leave a flag out."""
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is not None and not isinstance(value, bool | np.bool_):
            flags.append(f"{flag}={text(value)}")
        elif value:
            flags.append(flag)
    return flags


def _worded(message: str) -> str:
    """A message of the command, with keywords in place of flags."""
    message = (
        message.removeprefix("error: ").split("\n\nUsage:")[0].split("\n\nFor more")[0]
    )
    message = re.sub(r"\s*\n\s*", " ", message)
    message = re.sub(r"`<set> ([\w.]+)=([^`]+)`", r"""`set={"\1": "\2"}`""", message)
    message = re.sub(r"<([a-z-]+)> (-?\d[\d.]*|auto)", r"<\1>=\2", message)
    message = re.sub(
        r"'--([a-z-]+)(?: <[^']*)?'|--([a-z-]+)(?= <)(?: <\S+>)", r"<\1\2>", message
    )
    message = re.sub(r"<([a-z-]+)>", lambda name: name[1].replace("-", "_"), message)
    return message.replace("`sough presets`", "`sough.presets()`")


def _frames_to_caller() -> int:
    """The stack level of the nearest frame outside this package."""
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


def _pass_on(remarks: list[tuple[bool, str]]) -> None:
    for is_warning, remark in remarks:
        if is_warning:
            warnings.warn(_worded(remark), SoughWarning, stacklevel=_frames_to_caller())
        elif _LOG.isEnabledFor(logging.INFO):
            _LOG.info(_worded(remark))


def call(
    job: Callable[_P, tuple[_T, list[tuple[bool, str]]]],
    *args: _P.args,
    **keywords: _P.kwargs,
) -> _T:
    """Runs a job of the compiled half, and passes on what it says, even if it fails."""
    try:
        result, remarks = job(*args, **keywords)
    except _core.Refusal as refusal:
        message, remarks = refusal.args
        _pass_on(remarks)
        raise ValueError(_worded(message)) from None
    _pass_on(remarks)
    return result
