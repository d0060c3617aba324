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
        self.stamps: dict[Path, Stamp] = {}  # Of each watched file, as it was last loaded.
        self._latest: dict[Path, Stamp] = {}

    def watch(self, files: Iterable[Path]) -> None:
        """Known files keep their stamps, so that a save during a reload is not missed."""
        known = self.stamps
        self.stamps = {path: known[path] if path in known else _stamp(path) for path in files}

    def saved(self) -> bool:
        """Has a file changed and come to rest? Editors empty or remove one before they write it."""
        if self._clock.now() < self._next_look:
            return False
        self._next_look = self._clock.now() + _INTERVAL_SECONDS
        before, self._latest = self._latest, {path: _stamp(path) for path in self.stamps}
        if self._latest == self.stamps or self._latest != before:
            return False
        self.stamps = self._latest
        return True


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
