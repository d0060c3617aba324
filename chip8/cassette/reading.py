"""From a recording to its bytes. Parity is a weak check, so every other doubt is an error too."""

import io
import re
import zlib
from typing import NamedTuple

import numpy as np
import soundfile

from chip8.cassette import CHIP_8X_ORIGIN, LABEL, PAGE
from chip8.cassette.periods import RATE, UNCLEAR, Floats, Periods, measure, runs
from octo.disassembler import reachable
from octo.errors import InputError
from octo.opcodes import ORIGIN

MAX_MINUTES = 5  # The longest tape that a VIP writes lasts about one.
RATES = range(6000, 384_001)
BYTE_BITS = 10
FEWEST_LEADER_BITS = 40  # Data never has more than nine zeros in a row.
FEWEST_DATA_BITS = 40  # Noise never has so many good periods in a row.
MOST_ODDNESS = 2.4  # Worn but whole tapes reach about 2.1, so a stricter limit would refuse them.
INTERPRETER = b"\x91\xbb\xff\x01"  # How a tape begins that was saved from 0000.
CHIP_8X_THIRD_PAGE = b"\x92\xbd"


class Tape(NamedTuple):
    rom: bytes
    origin: int | None  # Known from our comment, or if the interpreter comes before the program.
    notes: tuple[str, ...]


def read_tape(wav: bytes, name: str) -> Tape:
    """The program of the first recording in a WAV file."""
    channels, rate, comment = _sound(wav, name)
    periods = measure(channels, rate)
    recordings = _recordings(periods) if periods else []
    if not periods or not recordings:
        raise InputError(
            f"{name}: this sound is not a VIP's tape: no data follows a steady tone of 2 kHz"
        )
    first, *others = recordings
    starts = ", ".join(_clock(periods, other.start) for other in others[:8])
    note = f"only the first recording was read; cut the file to read one of those at {starts}"
    pages, origin = _decode(periods, first, name), None
    notes = (f"{name}: warning: {note}",) if others else ()
    if label := re.search(LABEL, comment):
        return Tape(
            _as_labelled(pages, int(label[1]), int(label[3], 16), name), int(label[2], 16), notes
        )
    if pages.startswith(INTERPRETER):
        origin = CHIP_8X_ORIGIN if pages.startswith(CHIP_8X_THIRD_PAGE, ORIGIN) else ORIGIN
    if not (rom := _without_padding(pages[origin:], origin or ORIGIN)):
        raise InputError(
            f"{name}: there is no program in this recording" + f"; {note}" * bool(others)
        )
    return Tape(rom, origin, notes)


def _as_labelled(pages: bytes, size: int, checksum: int, name: str) -> bytes:
    if len(pages) < size:
        raise InputError(f"{name}: the tape ends after {len(pages):,} of its {size:,} bytes")
    if zlib.crc32(pages[:size]) != checksum:
        raise InputError(f"{name}: the tape does not match the checksum in the file's comment")
    return pages[:size]


def _without_padding(pages: bytes, origin: int) -> bytes:
    """Padding is less than a page of zeros, and is never the end of an instruction."""
    if not (size := len(pages.rstrip(b"\0"))):
        return b""
    if origin + size - 1 in reachable(pages, origin):
        size += 1
    return pages[: max(size, len(pages) - PAGE + 1)]


def _sound(wav: bytes, name: str) -> tuple[Floats, int, str]:
    """Its first two channels, their rate, and its comment."""
    try:
        with soundfile.SoundFile(io.BytesIO(wav)) as file:
            rate, comment = file.samplerate, file.comment
            if not file.frames:
                raise InputError(f"{name}: this WAV file has no samples, or an unfinished header")
            if rate not in RATES:
                raise InputError(f"{name}: {rate:,} samples a second is no rate for a tape")
            if file.frames > MAX_MINUTES * 60 * rate:
                raise InputError(f"{name}: a tape may last {MAX_MINUTES} minutes; cut the file")
            # Averaging neighbours keeps a recording at 192 kHz from filling the memory.
            step = max(n for n in range(1, 17) if rate % n == 0 and (n == 1 or rate >= n * RATE))
            blocks = [np.zeros((1, min(file.channels, 2)), np.float32)]
            while len(block := file.read(step << 16, "float32", always_2d=True)[:, :2]) >= step:
                block = np.nan_to_num(block[: len(block) // step * step]).clip(-1e6, 1e6)
                blocks.append(block.reshape(-1, step, block.shape[1]).mean(axis=1))
    except soundfile.LibsndfileError as error:
        raise InputError(f"{name}: cannot read this as sound: {error.error_string}") from None
    return np.concatenate(blocks).T, rate // step, comment


def _recordings(periods: Periods) -> list[range]:
    """The periods from the end of each leader to the next, where they hold any data."""
    leaders = runs(periods.bits == 0, FEWEST_LEADER_BITS)
    stretches = map(range, leaders[:, 1], [*leaders[1:, 0], len(periods.bits)])
    return [stretch for stretch in stretches if _has_data(periods, stretch)]


def _has_data(periods: Periods, stretch: range) -> bool:
    return len(runs(periods.bits[stretch.start : stretch.stop] != UNCLEAR, FEWEST_DATA_BITS)) > 0


def _decode(periods: Periods, stretch: range, name: str) -> bytes:
    data, at = bytearray(), stretch.start
    while not (fault := _fault(periods, at)):
        data.append(sum(int(periods.bits[at + 1 + place]) << place for place in range(8)))
        at += BYTE_BITS

    # With no length on the tape, the end of a page with nothing after it is the end.
    has_more = _has_data(periods, range(at, stretch.stop))
    if data and len(data) % PAGE == 0 and not has_more and not _starts_byte(periods, at):
        return bytes(data)
    if not has_more and UNCLEAR in [*periods.bits[at : at + BYTE_BITS], UNCLEAR][:BYTE_BITS]:
        fault = "a dropout or an early end"
    address = len(data) + (0 if data.startswith(INTERPRETER) else ORIGIN)
    advice = "record the tape again, or try another copy on it"
    if not data:
        advice = "no byte could be read, so this sound may not be a VIP's tape"
    raise InputError(
        f"{name}: {fault} at address {address:04X}, {_clock(periods, at)} into the recording; "
        + advice
    )


def _starts_byte(periods: Periods, at: int) -> bool:
    """Whether a start bit and more stand here, and not the one bit that ends a tape."""
    bits, oddness = periods.bits[at : at + 3], periods.oddness[at : at + 3]
    return len(bits) == 3 and bits[0] == 1 and UNCLEAR not in bits and oddness.max() < 1


def _fault(periods: Periods, at: int) -> str | None:
    """What is wrong with the byte that starts at this period."""
    bits = periods.bits[at : at + BYTE_BITS]
    if len(bits) < BYTE_BITS or UNCLEAR in bits:
        return "a dropout"
    if bits[0] != 1:
        return "a missing start bit"
    if bits.sum() % 2 == 0:
        return "a parity error"
    # Parity shows one wrong bit but not two, so the two oddest must be fairly ordinary.
    two_oddest = np.sort(periods.oddness[at + 1 : at + BYTE_BITS])[-2:]
    return "a dropout" if two_oddest.sum() > MOST_ODDNESS else None


def _clock(periods: Periods, at: int) -> str:
    return f"{periods.times[at]:.2f} s"
