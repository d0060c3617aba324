"""Keeps a game's flag registers on disk without making its frames wait for the disk.

The disk has the truth, since a machine may come from the past and another window may have the same
game open. So only the flags that the program changes are written, and it reads the disk's.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from chip8.player.game.pacing import Clock
from chip8.storage.saves import Storage, with_changes
from octo.errors import InputError

_INTERVAL_SECONDS = 0.5  # Some games write their flags in every frame.
_RETRY_SECONDS = 5.0

# By the SHA-1 of the game's version, and the flag's number.
FlagChanges = dict[str, dict[int, int]]


class FlagKeeper:
    def __init__(
        self, storage: Storage, clock: Clock, show_error: Callable[[InputError], None]
    ) -> None:
        self._storage = storage
        self._clock = clock
        self._show_error = show_error
        self._thread = ThreadPoolExecutor(1)
        self._unwritten: FlagChanges = {}
        self._writing: tuple[FlagChanges, Future[None]] | None = None
        self._next_write = clock.now()
        self._failing = False

    def current(self, sha1: str) -> bytes:
        """What the disk has, or soon will."""
        self._finish_write()
        try:
            stored = self._storage.read_flags(sha1)
        except InputError as error:
            stored = bytes(16)
            self._show_error(error)
        return with_changes(stored, self._unwritten.get(sha1, {}))

    def glance(self, sha1: str) -> bytes | None:
        """The same, if that takes no waiting and no complaint."""
        with suppress(InputError):
            if not self._writing:
                return with_changes(self._storage.read_flags(sha1), self._unwritten.get(sha1, {}))
        return None

    def change(self, sha1: str, changes: Mapping[int, int]) -> None:
        if changes:
            self._unwritten.setdefault(sha1, {}).update(changes)

    def tick(self) -> None:
        """Call it in every frame. A change is written soon."""
        if self._writing and self._writing[1].done():
            self._finish_write()
        if not self._writing and self._clock.now() >= self._next_write:
            self._start_write()

    def close(self) -> None:
        self._finish_write()
        self._start_write()
        self._finish_write()
        self._thread.shutdown()

    def _start_write(self) -> None:
        if self._unwritten:
            changes, self._unwritten = self._unwritten, {}
            self._writing = changes, self._thread.submit(self._write, changes)
            self._next_write = self._clock.now() + _INTERVAL_SECONDS

    def _write(self, changes: FlagChanges) -> None:
        for sha1, flags in changes.items():
            self._storage.change_flags(flags, sha1)

    def _finish_write(self) -> None:
        if not self._writing:
            return
        (changes, outcome), self._writing = self._writing, None
        try:
            outcome.result()
        except InputError as error:
            for sha1, flags in changes.items():
                self._unwritten[sha1] = flags | self._unwritten.get(sha1, {})
            if not self._failing:
                self._show_error(error)
            self._failing = True
            self._next_write = self._clock.now() + _RETRY_SECONDS
        else:
            self._failing = False
