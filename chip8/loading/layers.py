"""What one origin, such as a flag, a file or the database, says about how to run a program."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

COMMAND_LINE = "command line"
DATABASE = "database"


@dataclass(frozen=True)
class Layer:
    origin: str
    platform: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # Of `Platform`.
    # Fields of `Settings` and of `About`, and colours and controls by their names.
    presentation: Mapping[str, Any] = field(default_factory=dict)
    as_in_octo: bool = False  # Then the speed, if nobody gives one, is Octo's.
    options: Mapping[str, object] = field(default_factory=dict)  # As they came in.
    path: Path | None = None  # The file that they came from.
    is_inferred: bool = False  # From the program itself. Then the origin is the evidence.
