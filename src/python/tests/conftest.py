"""The command that the wheel installed, as the judge of every sample."""

import shlex
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest


class Command:
    def run(self, line):
        program = Path(sys.executable).with_name("sough")
        done = subprocess.run([program, *shlex.split(line)], capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def audio(self, line):
        """Frames by channels, of a line that writes floats to standard output."""
        wav = self.run(f"{line} -o -")
        channels = struct.unpack_from("<H", wav, wav.index(b"fmt ") + 10)[0]
        at = 12
        while wav[at : at + 4] != b"data":
            size = struct.unpack_from("<I", wav, at + 4)[0]
            at += 8 + size + size % 2
        return np.frombuffer(wav[at + 8 :], "<f4").reshape(-1, channels)

    def write(self, name, samples, rate):
        channels, data = samples.size // len(samples), samples.astype("<f4").tobytes()
        shape = struct.pack(
            "<IHHIIHH", 16, 3, channels, rate, 4 * channels * rate, 4 * channels, 32
        )
        body = b"WAVEfmt " + shape + b"data" + struct.pack("<I", len(data)) + data
        Path(name).write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOUGH_PRESETS", str(tmp_path / "presets"))
    return Command()


@pytest.fixture
def speech():
    """Three seconds of syllables at 16 kHz, in values that 16 bits hold exactly."""
    time = np.arange(48000) / 16000
    voice = np.sin(2 * np.pi * 170 * time) * np.maximum(
        np.sin(2 * np.pi * 1.5 * time), 0
    )
    return (np.round(voice * 4000) / 32768).astype(np.float32)
