"""What one origin, such as a flag, a file or the database, says about how to run a program."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from chip8.machine.values import as_number


@dataclass(frozen=True)
class Layer:
    origin: str
    platform: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # Of `Platform`.
    presentation: Mapping[str, Any] = field(default_factory=dict)  # Of `Settings`.
    as_in_octo: bool = False  # Then the speed, if nobody gives one, is Octo's.


def rotation_and_keys(options: Mapping[str, object]) -> dict[str, Any]:
    """Option files and the database spell these two alike."""
    found: dict[str, Any] = {}
    if "screenRotation" in options:
        found["rotation"] = _as_rotation(options["screenRotation"])
    if "keys" in options:
        found["keys"] = _as_key_hints(options["keys"])
    return found


def _as_rotation(value: object) -> int:
    if str(value).strip() not in ("0", "90", "180", "270"):
        raise ValueError(f"screenRotation must be 0, 90, 180 or 270, not {value!r:.40}")
    return int(str(value))


def _as_key_hints(value: object) -> dict[str, int]:
    """From controls such as `up` to keys. Those from 16 on belong to a second keypad."""
    if not isinstance(value, Mapping):
        raise ValueError('keys must look like {"up": 5, "a": 6}')
    hints = {str(name): as_number(key, f"keys.{name}", range(32)) for name, key in value.items()}
    return {name: key for name, key in hints.items() if key < 16}
