"""Intel HEX, read and written by the `intelhex` library."""

import io
import re

from intelhex import AddressOverlapError, HexReaderError, IntelHex

from octo.errors import InputError
from octo.opcodes import MEMORY_SIZE, ORIGIN

_RECORD = re.compile(r"^[ \t]*:[0-9A-Fa-f]{10,}[ \t]*$", re.MULTILINE)
_END_RECORD = ":00000001FF"
_EMMA_KEY_MAP = 0xFF00  # Emma 02 saves its own keys there, apart from the program.


def is_intel_hex(text: str) -> bool:
    return _RECORD.search(text) is not None


def read_intel_hex(text: str, name: str) -> tuple[int, bytes]:
    """The lowest address and the bytes from there on. A gap may be lost lines, so it is refused."""
    (origin, rom), *others = read_segments(text, name).items()
    for address, data in others:
        if not (address == _EMMA_KEY_MAP and b"CHIP8" in data):
            raise InputError(
                f"{name}: no record holds {origin + len(rom):04X} to {address - 1:04X}: are lines "
                "missing? If not, `chip8 typein --fill-gaps` puts zeros there"
            )
    return origin, rom


def read_segments(text: str, name: str) -> dict[int, bytes]:
    """Each unbroken run of bytes, by its address."""
    records = [_record(line) for line in text.split("\n")]
    numbers = [number for number, record in enumerate(records, 1) if record] or [1]
    if records[numbers[-1] - 1] == ":0000000000":  # How CP/M's tools end a file.
        records[numbers[-1] - 1] = _END_RECORD
    image = IntelHex()
    try:
        image.loadhex(io.StringIO("\n".join(records)))
    except HexReaderError as error:
        cause = "the record is malformed, or its checksum does not match: a mistyped digit?"
        if isinstance(error, AddressOverlapError):
            cause = f"address {error.address:04X} is given twice: a doubled line?"
        raise InputError(f"{name}:{error.line}: {cause}") from None

    ends = [number for number in numbers if records[number - 1][7:9] == "01"]
    if not ends:
        cause = f"no end record ({_END_RECORD}) follows: are the last lines missing?"
        raise InputError(f"{name}:{numbers[-1]}: {cause}")
    if ends[0] != numbers[-1]:
        raise InputError(f"{name}:{ends[0]}: more records follow this end record")
    if not len(image):
        raise InputError(f"{name}:{ends[0]}: no record holds any data")
    if image.maxaddr() >= MEMORY_SIZE:
        raise InputError(f"{name}: address {image.maxaddr():X} is beyond the 64K of any CHIP-8")
    return {start: image.gets(start, end - start) for start, end in image.segments()}


def _record(line: str) -> str:
    """A line as the library wants it. Titles and remarks become blank."""
    line = line.strip(" \t\r\x1a")
    is_remark = line.startswith((";", "#")) and not _RECORD.match(f":{line[1:]}")
    if is_remark or not re.search(r"(?:^|[:;#])\w*[0-9]{2}\w{7}|^:", line):
        return ""
    # Some tools write the checksum 00 as 100.
    return line[:-3] + "00" if len(line) % 2 == 0 and line.endswith("100") else line


def write_intel_hex(rom: bytes, origin: int = ORIGIN) -> str:
    image, text = IntelHex(), io.StringIO()
    image.frombytes(rom, origin)
    image.write_hex_file(text)
    return text.getvalue()
