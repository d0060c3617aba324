"""Keeps a game's flag registers on disk without making its frames wait for the disk."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from chip8.player.pacing import Clock
from chip8.storage.saves import Storage
from octo.errors import InputError

_INTERVAL_SECONDS = 0.5  # Some games write their flags in every frame.
_RETRY_SECONDS = 5.0


class FlagKeeper:
    def __init__(
        self, storage: Storage, clock: Clock, complain: Callable[[InputError], None]
    ) -> None:
        self._storage = storage
        self._clock = clock
        self._complain = complain
        self._thread = ThreadPoolExecutor(1)
        self._writing: tuple[bytes, Future[None]] | None = None
        self._next_write = clock.now()
        self._failing = False
        try:
            self.stored = storage.read_flags()
        except InputError as error:
            self.stored = bytes(16)
            complain(error)

    def keep(self, flags: bytes) -> None:
        """Call it in every frame. A change is written soon."""
        if self._writing and self._writing[1].done():
            self._finish_write()
        if not self._writing and self._clock.now() >= self._next_write:
            self._start_write(flags)

    def close(self, flags: bytes) -> None:
        self._finish_write()
        self._start_write(flags)
        self._finish_write()
        self._thread.shutdown()

    def _start_write(self, flags: bytes) -> None:
        if flags != self.stored:
            self._writing = flags, self._thread.submit(self._storage.write_flags, flags)
            self._next_write = self._clock.now() + _INTERVAL_SECONDS

    def _finish_write(self) -> None:
        if not self._writing:
            return
        (flags, outcome), self._writing = self._writing, None
        try:
            outcome.result()
        except InputError as error:
            if not self._failing:
                self._complain(error)
            self._failing = True
            self._next_write = self._clock.now() + _RETRY_SECONDS
        else:
            self.stored, self._failing = flags, False
