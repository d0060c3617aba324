"""Notices when files are saved."""

from collections.abc import Iterable
from pathlib import Path

from chip8.player.game.pacing import Clock

_INTERVAL_SECONDS = 0.1

Stamp = tuple[int, int, int] | None


class Watcher:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._next_look = clock.now()
        self._loaded: dict[Path, Stamp] = {}
        self._latest: dict[Path, Stamp] = {}

    @property
    def files(self) -> list[Path]:
        return list(self._loaded)

    def watch(self, files: Iterable[Path]) -> None:
        """Known files keep their stamps, so that a save during a reload is not missed."""
        known = self._loaded
        self._loaded = {path: known[path] if path in known else _stamp(path) for path in files}

    def saved(self) -> bool:
        """Has a file changed and come to rest? Editors empty or remove one before they write it."""
        if self._clock.now() < self._next_look:
            return False
        self._next_look = self._clock.now() + _INTERVAL_SECONDS
        before, self._latest = self._latest, {path: _stamp(path) for path in self._loaded}
        if self._latest == self._loaded or self._latest != before:
            return False
        self._loaded = self._latest
        return True


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
