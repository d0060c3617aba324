"""A machine's whole state as bytes.

Big-endian: the magic, a 16-bit version, a 16-bit length and that much JSON for the platform, the
sections, and the CRC-32 of everything before it.

A section is an 8-bit length and that much ASCII for its name, then a 32-bit length and that many
bytes. There is one for each attribute in the core's `STATE`, holding its numbers in the fewest of
1, 2, 4 or 8 bytes that suit their range. Blank blocks of 64K at the end of a larger memory are left
out. State without a section stays as it is when a machine is switched on.

Version 1 had the same frame around nameless sections. In version 2, a VIP had a second copy of its
registers.
"""

import json
import struct
import zlib
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, lru_cache
from io import BytesIO

from chip8.machine.core.base import Core
from chip8.machine.platforms import Platform
from chip8.machine.state import DELAY, INDEX, PC, SOUND, Slot, slots

MAGIC = b"CHIP8SNAP"
VERSION = 3
_HEADER = struct.Struct(f">{len(MAGIC)}sHH")
_BLOCK = 0x10000
_BLANK_BLOCK = bytes(_BLOCK)


def dump(core: Core) -> bytes:
    platform = _platform_to_json(core.platform)
    pieces: list[bytes | bytearray] = [_HEADER.pack(MAGIC, VERSION, len(platform)), platform]
    for slot in slots(core, core.STATE):
        content = _encode(slot)
        pieces += len(slot.path).to_bytes(1), slot.path.encode(), len(content).to_bytes(4), content
    body = b"".join(pieces)
    return body + zlib.crc32(body).to_bytes(4)


def load(snapshot: bytes, new_core: Callable[[Platform], Core]) -> Core:
    if not snapshot or not MAGIC.startswith(snapshot[: len(MAGIC)]):
        raise ValueError("this is not a snapshot of a CHIP-8 machine")
    if len(snapshot) < _HEADER.size:
        raise ValueError("the snapshot is truncated")
    _, version, platform_size = _HEADER.unpack_from(snapshot)
    if version > VERSION:
        raise ValueError(
            f"the snapshot has version {version}, which is newer than this release reads "
            f"({VERSION}); upgrade to open it"
        )
    body = snapshot[:-4]
    if zlib.crc32(body).to_bytes(4) != snapshot[-4:]:
        raise ValueError("the snapshot is truncated or altered: its checksum does not match")
    try:
        stream = BytesIO(body[_HEADER.size :])
        core = new_core(_platform_from_json(stream.read(platform_size)))
        sections = _read_version_1(stream) if version == 1 else _read_sections(stream)
        has_copies = version == 2 and core.platform.counts_cycles
        copies = {name: sections.pop(name, b"") for name in _COPIES} if has_copies else {}
        for slot in slots(core, core.STATE):
            if slot.path in sections:
                _decode(slot, sections.pop(slot.path))
        if copies:
            _apply_copies(core, copies)
        if sections:
            raise ValueError(f"a machine has no {min(sections)!r:.40}")
    except (ValueError, TypeError, RecursionError, struct.error) as error:
        raise ValueError(f"the snapshot is damaged: {error}") from None
    return core


def _encode(slot: Slot) -> bytes | bytearray:
    value = getattr(slot.owner, slot.name)
    if isinstance(value, bytearray):
        end, is_memory = len(value), slot.name == "memory_buffer"
        while is_memory and end > _BLOCK and value.endswith(_BLANK_BLOCK, 0, end):
            end -= _BLOCK
        return value[:end]
    numbers = (value,) if isinstance(value, int) else value
    return struct.pack(f">{len(numbers)}{_struct_code(slot.allowed)}", *numbers)


def _decode(slot: Slot, content: bytes) -> None:
    """Checks everything, because the compiled cores trust their state."""
    blank = getattr(slot.owner, slot.name)
    size = len(blank if isinstance(blank, bytearray) else _encode(slot))
    is_shortened = slot.name == "memory_buffer" and _BLOCK <= len(content) < size
    if len(content) != size and not (is_shortened or isinstance(blank, tuple)):
        raise ValueError(f"{slot.path} cannot have {len(content):,} bytes")
    if isinstance(blank, bytearray):
        blank[: len(content)] = content
        return
    code = _struct_code(slot.allowed)
    numbers = struct.unpack(f">{len(content) // struct.calcsize(code)}{code}", content)
    for number in (min(numbers), max(numbers)) if numbers else ():
        if number not in slot.allowed:
            raise ValueError(f"{slot.path} cannot hold {number}")
    setattr(slot.owner, slot.name, type(blank)(numbers[0] if isinstance(blank, int) else numbers))


@cache
def _struct_code(allowed: range) -> str:
    is_signed = allowed.start < 0
    bits = max(allowed.stop - 1, ~allowed.start).bit_length() + is_signed
    code = next(code for code in "BHIQ" if bits <= struct.calcsize(f">{code}") * 8)
    return code.lower() if is_signed else code


def _read_sections(stream: BytesIO) -> dict[str, bytes]:
    sections = {}
    while size := stream.read(1):
        name = stream.read(size[0]).decode("ascii").removeprefix("computer.")  # As in version 2.
        sections[name] = stream.read(int.from_bytes(stream.read(4)))
    return sections


_COPIED_REGISTERS = {"pc": PC, "i": INDEX, "delay": DELAY, "speaker.timer": SOUND}
_COPIES = (*_COPIED_REGISTERS, "v_buffer", "published_v", "native_pc", "depth")


def _apply_copies(core: Core, copies: dict[str, bytes]) -> None:
    """The copies hold whatever was set after the last run, which the VIP had not yet taken in."""
    for name, number in _COPIED_REGISTERS.items():
        (value,) = struct.unpack(">H" if number in (PC, INDEX) else ">B", copies[name])
        core.set_register(number, value)
    for x, new, old in zip(range(16), copies["v_buffer"], copies["published_v"], strict=True):
        if new != old:
            core.registers[x] = new


_VERSION_1_SIZES = {
    "pc": 2, "i": 2, "depth": 1, "delay": 1, "keys": 2, "key_register": 1, "random_state": 4,
    "halted": 1, "ipf": 4, "spent": 4, "frames": 8, "instructions": 8,
    "display.hires": 1, "display.planes": 1,
    "speaker.timer": 1, "speaker.playing": 1, "speaker.pitch": 1, "speaker.phase": 4,
    "speaker.heard": 1, "speaker.heard_from": 4,
    "v_buffer": 16, "flags_buffer": 16, "speaker.pattern": 16,
}  # fmt: skip


def _read_version_1(stream: BytesIO) -> dict[str, bytes]:
    """It had two planes and sixteen keys, and FF as the key register while nothing waited."""
    old = {name: stream.read(size) for name, size in _VERSION_1_SIZES.items()}
    is_waiting = old["key_register"] != b"\xff"
    depth = int.from_bytes(old.pop("depth"))
    return old | {
        "calls": stream.read(2 * depth),
        "display.words": stream.read(2048) + bytes(2048),
        "memory_buffer": stream.read(),
        "keys": bytes(2) + old["keys"],
        "waiting": bytes([is_waiting]),
        "key_register": old["key_register"] if is_waiting else bytes(1),
    }


@lru_cache(maxsize=32)
def _platform_to_json(platform: Platform) -> bytes:
    return json.dumps(asdict(platform), separators=(",", ":")).encode()


@lru_cache(maxsize=32)
def _platform_from_json(text: bytes) -> Platform:
    return Platform(**json.loads(text))
