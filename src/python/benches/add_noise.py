"""One second of `speech` noise at 16 kHz, added by the package and by the command."""

import subprocess
import sys
import tempfile
import timeit
import wave
from pathlib import Path

import numpy as np

import sough

RATE = 16000


def main() -> None:
    speech = (sough.render("pink", 1, rate=RATE, channels=1, seed=1) * 32768).astype(
        np.int16
    )
    line = "render speech --input clean.wav --snr 5 --seed 7 --format f32 -o noisy.wav"
    command = [str(Path(sys.executable).with_name("sough")), *line.split()]
    with tempfile.TemporaryDirectory() as folder:
        with wave.open(f"{folder}/clean.wav", "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(speech.tobytes())
        ours = timeit.Timer(
            lambda: sough.add_noise(speech, RATE, "speech", snr=5, seed=7)
        )
        theirs = timeit.Timer(lambda: subprocess.run(command, cwd=folder, check=True))
        turns = [[min(it.repeat(10, 1)) for it in (ours, theirs)] for _ in range(20)]
    package, process = np.min(turns, axis=0) * 1000
    print(
        f"add_noise: {package:.2f} ms, {package / process:.0%} of the command's {process:.2f} ms"
    )


if __name__ == "__main__":
    main()
