"""A run that can be repeated: where it starts, and all that happens to it. Stored as JSON."""

import base64
import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF, Platform
from chip8.machine.quirks import as_number
from chip8.machine.script import Event, Script
from chip8.storage.files import parse_json, read_bytes
from octo.errors import InputError
from octo.filetypes import decode_text

FORMAT = "chip8-recording"
VERSION = 2  # Version 1 has fewer of the platform's fields; their defaults are what it meant.

_MAX_SNAPSHOT_SIZE = 2**18
_FRAMES = range(2**62)


@dataclass(frozen=True, kw_only=True)
class Recording:
    rom: bytes = field(repr=False)
    platform: Platform
    seed: int
    frames: int  # How long it lasts.
    script: Script = field(default_factory=Script)  # Its frames are values of `Machine.frames`.
    flags: bytes = bytes(16)
    start: bytes | None = field(default=None, repr=False)  # A snapshot, unless from power-on.

    def machine(self) -> Machine:
        """A new machine in the state where the recording starts."""
        if self.start:
            return Machine.restore(self.start)
        machine = Machine(self.rom, self.platform, seed=self.seed)
        machine.flags[:] = self.flags
        return machine

    def moved_to(self, platform: Platform) -> "Recording":
        """On another platform, less what that cannot take: a second keypad, or a speed."""
        values = _event_values(platform)
        kept = (each for each in self.script.events if each.value in values.get(each.action, ()))
        return replace(self, platform=platform, script=Script(kept))

    def to_json(self) -> bytes:
        start = self.start and base64.b64encode(zlib.compress(self.start)).decode()
        content = {
            "format": FORMAT,
            "version": VERSION,
            "sha1": hashlib.sha1(self.rom).hexdigest(),
            "seed": self.seed,
            "frames": self.frames,
            "flags": self.flags.hex(),
            "platform": asdict(self.platform),
            "start": start,
            "events": self.script.events,
        }
        lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in content.items())
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_recording(
    path: Path, rom: bytes, earlier_versions: Sequence[str] = ()
) -> tuple[Recording, bool]:
    """The recording applied to `rom`, and whether that is the ROM it was made with.

    One that starts from a state holds its own program, which may be an earlier version, by SHA-1.
    """
    content = parse_json(decode_text(read_bytes(path), path), str(path))
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path}: this is not a recording made by `chip8 play --record`")
    if content.get("version") not in range(1, VERSION + 1):
        raise InputError(
            f"{path}: the recording has version {content.get('version')!r}, but this release reads "
            f"versions up to {VERSION}; upgrade to open it"
        )
    try:
        recording = _from_content(content, rom)
        same_rom = content["sha1"] == hashlib.sha1(rom).hexdigest()
    except KeyError as error:
        raise InputError(f"{path}: the recording is damaged: {error} is missing") from None
    except (ValueError, TypeError, zlib.error) as error:
        raise InputError(f"{path}: the recording is damaged: {error}") from None
    if recording.start and not same_rom and content["sha1"] not in earlier_versions:
        raise InputError(f"{path}: the recording starts from a saved state of another ROM")
    return recording, same_rom


def _from_content(content: dict[str, Any], rom: bytes) -> Recording:
    flags = bytes.fromhex(content["flags"])
    if len(flags) != 16:
        raise ValueError("there must be 16 flag registers")
    if unknown := set(content["platform"]) - {field.name for field in fields(Platform)}:
        raise ValueError(f"a platform has no field called {min(unknown)!r:.40}")
    platform = Platform(**content["platform"])
    values = _event_values(platform)
    start = None
    if content["start"]:
        packed = base64.b64decode(content["start"])
        start = zlib.decompressobj().decompress(packed, _MAX_SNAPSHOT_SIZE)
        Machine.restore(start)
    return Recording(
        rom=rom,
        platform=platform,
        seed=as_number(content["seed"], "seed", range(2**32)),
        frames=as_number(content["frames"], "frames", _FRAMES),
        script=Script(_event(values, *event) for event in content["events"]),
        flags=flags,
        start=start,
    )


def _event_values(platform: Platform) -> dict[str, range]:
    """The actions that a machine of this platform takes, and the values of each."""
    keys = range(16 * platform.keypads)
    values = {"press": keys, "release": keys, "flag": range(16 << 8)}
    return values if platform.counts_cycles else values | {"ipf": range(1, MAX_IPF + 1)}


def _event(values: dict[str, range], frame: object, action: Any, value: object) -> Event:
    if action not in values:
        raise ValueError(f"there is no event called {action!r:.40}")
    number = as_number(value, f"the value of a {action} event", values[action])
    return Event(as_number(frame, "an event's frame", _FRAMES), action, number)
