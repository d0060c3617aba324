"""What goes into the compiled core, and its checksum. setup.py runs this file too."""

import zlib
from pathlib import Path


def hot_modules(machine_folder: Path) -> list[str]:
    """The dotted names, within the core's package, of the modules that have C types."""
    core = machine_folder / "core"
    paths = (path.relative_to(core).with_suffix("") for path in core.rglob("*.pxd"))
    return sorted(".".join(path.parts) for path in paths)


def core_checksum(machine_folder: Path) -> int:
    core = machine_folder / "core"
    sources = sorted([*core.rglob("*.py"), *core.rglob("*.pxd")])
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))
