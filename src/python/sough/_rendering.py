"""Sounds and test signals as arrays."""

import os
from collections.abc import Iterable
from typing import Literal

from . import _core
from ._arrays import Audio, Floats, Path, given, shaped_like
from ._sounds import Settings, SoundLike, to_play
from ._words import Time, call, span, words


def render(
    sound: SoundLike,
    duration: Time | None = None,
    *,
    rate: int | None = None,
    channels: int | None = None,
    seed: int | None = None,
    set: Settings | None = None,
    start: Time | None = None,
    fade: Time | None = None,
    loop: bool = False,
    rms: float | None = None,
    lufs: float | None = None,
    peak: float | None = None,
    true_peak: float | None = None,
    layout: str | None = None,
    note: int | str | Iterable[int | str] | None = None,
    hold: Time | None = None,
    bpm: float | None = None,
    midi: Path | None = None,
    midi_channels: Iterable[int] | None = None,
    input: Audio | None = None,
    sidechain: Audio | None = None,
    threads: int | None = None,
) -> Floats:
    """Plays a sound, as ``sough render --format f32`` does. Returns frames by channels.

    Args:
        sound: A name, a path or a `Sound`.
        duration: By default 10 s, or that of `hold`, `midi` or `input`. With ``"auto"``
            it ends when the sound has died away.
        rate: By default 48000 Hz. It is also the rate of an array in `input` or `sidechain`.
        channels: Up to 64, and by default 2.
        seed: The same seed gives the same noise. 0 draws one.
        set: Parameters and macros, as in ``{"distance": 0.4}``.
        start: Begin this far into the sound.
        fade: Fade in and out over this time.
        loop: Make a drone repeat with no seam.
        rms: Scale it to this level in dBFS. `lufs`, `peak` and `true_peak` do likewise,
            but beside `rms` or `lufs`, `true_peak` is a ceiling.
        layout: Speakers such as ``"5.1"``, or ``"ambix"``, in place of `channels`.
        note: The keys to hold, as in ``60`` or ``["C4", "E4"]``, until `hold` has passed.
        bpm: The tempo for bars, beats and synced modulators.
        midi: A MIDI file to play, or only its `midi_channels`.
        input: The audio that an effect works on.
        sidechain: The audio that the follower listens to.
        threads: The most threads to use. The result is the same.
    """
    flags = words(
        duration=duration,
        rate=rate,
        channels=channels,
        start=start,
        fade=fade,
        loop=loop,
        rms=rms,
        lufs=lufs,
        peak=peak,
        true_peak=true_peak,
        layout=layout,
        note=note,
        hold=hold,
        bpm=bpm,
        midi=midi,
        midi_channels=midi_channels,
        threads=threads,
    )
    heard = [
        audio
        if audio is None or isinstance(audio, str | os.PathLike)
        else given(audio, rate)
        for audio in (input, sidechain)
    ]
    return call(_core.render, to_play(sound, seed, set), flags, heard[0], heard[1])


def add_noise(
    audio: Audio,
    rate: float | None = None,
    noise: SoundLike = "pink",
    *,
    snr: float,
    active_speech: bool = False,
    seed: int | None = None,
    set: Settings | None = None,
) -> Floats:
    """Adds noise to audio, which keeps its level. Returns float32 in the shape of `audio`.

    The sum is never clipped or scaled, so it may pass full scale. That gives a warning.

    Args:
        audio: Floats or integers: frames, frames by channels, or channels by frames.
        rate: The sample rate of an array. A file's path needs none.
        noise: A name such as ``"speech"``, a path or a `Sound`. For many calls with one
            recording, make a `Sound` of it first.
        snr: The audio's RMS over the noise's, in dB.
        active_speech: Take the audio's level only while it speaks, after ITU-T P.56.
        seed: The same seed gives the same noise. 0 draws one.
        set: Parameters and macros of the noise.
    """
    flags = words(snr=float(snr), active_speech=active_speech)
    noisy = call(
        _core.render, to_play(noise, seed, set), flags, given(audio, rate), None
    )
    return shaped_like(noisy, audio)


def signal(
    name: str,
    duration: Time | None = None,
    *,
    rate: int | None = None,
    channels: int | None = None,
    channel: int | Literal["each"] | None = None,
    rms: float | None = None,
    period: int | None = None,
    band: tuple[float, float] | None = None,
    steep: bool = False,
    crest: float | None = None,
    seed: int | None = None,
) -> Floats:
    """A test signal with an exact spectrum, as ``sough signal`` makes it.

    Args:
        name: Such as ``"periodic-pink"``, ``"band-pink"`` or ``"smpte"``.
        duration: By default whole periods that last at least 10 s.
        rate: By default 48000 Hz.
        channels: By default 2.
        channel: Sound only this one, counted from 1, or each in turn.
        rms: The level in dBFS of each channel that sounds.
        period: The samples after which it repeats.
        band: The lowest and the highest frequency to fill.
        steep: Keep all of the power of ``"band-pink"`` inside its band.
        crest: The highest crest factor, in dB.
        seed: Picks other phases for the same spectrum.
    """
    flags = words(
        name=name,
        duration=duration,
        rate=rate,
        channels=channels,
        channel=channel,
        rms=rms,
        period=period,
        band=span(band),
        steep=steep,
        crest=crest,
        seed=seed,
    )
    return call(_core.signal, flags)
