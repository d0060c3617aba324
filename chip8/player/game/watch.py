"""Notices when files are saved."""

from collections.abc import Iterable
from pathlib import Path

from chip8.player.game import pacing

# Editors empty or remove a file before they write it, so such a file gets longer to settle.
_SETTLING_SECONDS, _SETTLING_SECONDS_IF_GONE = 0.01, 0.2

Stamp = tuple[int, int, int] | None


class Watcher:
    def __init__(self) -> None:
        self._changed_at = pacing.now()
        self.stamps: dict[Path, Stamp] = {}  # Of each watched file, as it was last loaded.
        self._latest: dict[Path, Stamp] = {}

    def watch(self, files: Iterable[Path]) -> None:
        """Known files keep their stamps, so that a save during a reload is not missed."""
        known = self.stamps
        self.stamps = {path: known[path] if path in known else _stamp(path) for path in files}

    def saved(self) -> bool:
        """Has a file changed and come to rest? It is asked once a frame."""
        before, self._latest = self._latest, {path: _stamp(path) for path in self.stamps}
        if self._latest != before:
            self._changed_at = pacing.now()
        changed = [stamp for path, stamp in self._latest.items() if stamp != self.stamps[path]]
        are_whole = all(stamp and stamp[1] for stamp in changed)
        wait = _SETTLING_SECONDS if are_whole else _SETTLING_SECONDS_IF_GONE
        if not changed or pacing.now() < self._changed_at + wait:
            return False
        self.stamps = self._latest
        return True


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
