"""Pictures and sound files of a running machine, for headless runs and the window alike."""

import wave
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from chip8.loading.settings import Settings
from chip8.machine.machine import Machine

PICTURE_WIDTH = 512  # Before rotation.
SAMPLE_RATE = 48_000
MAX_WAV_SECONDS = 12 * 3600  # The format ends at 4 GB.

_SHORTEST_GIF_DELAY = 2  # Hundredths of a second. Browsers slow anything shorter down to 10.
_LONGEST_GIF_DELAY = 60_000
_TRANSPARENT = 255  # The colour index after those of a picture in true colours.


def picture(screen: NDArray[np.uint8], settings: Settings) -> Image.Image:
    """`Machine.shown` in the program's colours and rotation, at one size in every resolution."""
    width, height = settings.platform.shape
    size = PICTURE_WIDTH, PICTURE_WIDTH * height // width
    image = Image.fromarray(screen).resize(size, Image.Resampling.NEAREST)
    image = image.rotate(-settings.rotation, expand=True)
    if screen.ndim == 2:
        image.putpalette([part for color in settings.palette for part in color])
    return image


class GifWriter:
    """Streams frames to a looping GIF, so that memory stays flat however long the run."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        self._file = file
        self._settings = settings
        self._screen = np.zeros((1, 1), np.uint8)  # Unwritten until its duration is known.
        self._last_pixels = self._screen  # Of the picture that was written last.
        self._frames = 0
        self._written = 0  # In hundredths of a second.
        header, _ = GifImagePlugin.getheader(picture(self._screen, settings), info={"loop": 0})
        file.writelines(header)

    def add(self, machine: Machine) -> None:
        """Add the frame that has just ended."""
        screen = machine.shown
        changed = not np.array_equal(screen, self._screen)
        if self._unwritten() >= (_SHORTEST_GIF_DELAY if changed else _LONGEST_GIF_DELAY):
            self._write_screen()
        self._screen = screen
        self._frames += 1

    def close(self) -> None:
        self._write_screen()
        self._file.write(b";")

    def _unwritten(self) -> int:
        return self._frames * 100 // self._settings.platform.frame_rate - self._written

    def _write_screen(self) -> None:
        delay = max(self._unwritten(), _SHORTEST_GIF_DELAY)
        image = picture(self._screen, self._settings)
        pixels, options = np.asarray(image), {"duration": delay * 10}
        if image.mode == "RGB":
            # A whole picture in true colours takes some 100 KB, so what has not changed is
            # transparent, and the frame before shows through.
            image = image.quantize(_TRANSPARENT)
            image.putpalette(bytes(image.getpalette() or ()).ljust(3 * 256, b"\0"))
            if pixels.shape == self._last_pixels.shape:
                unchanged = (pixels == self._last_pixels).all(axis=2)
                image.paste(_TRANSPARENT, mask=Image.fromarray(unchanged))
            options |= {"include_color_table": True, "transparency": _TRANSPARENT, "disposal": 1}
        self._file.writelines(GifImagePlugin.getdata(image, (0, 0), **options))
        self._last_pixels = pixels
        self._written += delay


class WavWriter:
    """Streams frames to a 16-bit mono WAV file."""

    def __init__(self, file: BinaryIO) -> None:
        self._wave = wave.Wave_write(file)
        self._wave.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))

    def add(self, machine: Machine) -> None:
        """Add the frame that has just ended."""
        self._wave.writeframesraw((machine.audio(SAMPLE_RATE) * 32767).astype(np.int16).tobytes())

    def close(self) -> None:
        self._wave.close()
