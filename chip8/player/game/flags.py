"""Keeps a game's flag registers on disk without making its frames wait for the disk."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from chip8.player.game import pacing
from chip8.storage.saves import Saved, Storage
from octo.errors import InputError

_INTERVAL_SECONDS = 0.5  # Some games write their flags in every frame.
_RETRY_SECONDS = 5.0


class FlagKeeper:
    """`sha1` names the version of the game that a machine runs. A state may hold an old one."""

    def __init__(self, storage: Storage, show_error: Callable[[InputError], None]) -> None:
        self._storage = storage
        self._show_error = show_error
        self._thread = ThreadPoolExecutor(1)
        self._known: dict[str, bytes] = {}  # The flags that this window last read or saved.
        self._unwritten: list[tuple[Saved, bytes]] = []  # Each with the flags that it follows.
        self._writing: Future[None] | None = None  # The first of those.
        self._next_write = pacing.now()
        self._failing = False

    def read(self, sha1: str) -> bytes:
        """The stored flags. If the disk fails, they are the last that this window knew."""
        self._flush()
        try:
            if not self._unwritten:
                self._known[sha1] = self._storage.read_flags(sha1)
                self._storage.pass_flags_on()
        except InputError as error:
            self._show_error(error)
        return self._known.setdefault(sha1, bytes(16))

    def read_newer(self, sha1: str) -> bytes | None:
        """The stored flags, if another window has changed them."""
        known = self._known.get(sha1)
        return stored if (stored := self.read(sha1)) != known and known else None

    def save(self, flags: Saved, seen: bytes) -> None:
        """They are written soon. If the disk has others than `seen`, those are kept as well."""
        if flags.content == self._known.get(flags.sha1):
            return
        self._known[flags.sha1] = flags.content
        waiting = self._unwritten[1:] if self._writing else self._unwritten
        if waiting and waiting[-1][0] == Saved(seen, flags.sha1):
            _, seen = self._unwritten.pop()  # These flags supersede those.
        self._unwritten.append((flags, seen))

    def tick(self) -> None:
        """Call it in every frame."""
        if self._writing and self._writing.done():
            self._finish_write()
        if self._unwritten and pacing.now() >= self._next_write:
            self._start_write()

    def close(self) -> None:
        self._flush()
        self._thread.shutdown()

    def _flush(self) -> None:
        for _ in range(len(self._unwritten)):
            self._start_write()
            self._finish_write()

    def _start_write(self) -> None:
        if not self._writing:
            flags, seen = self._unwritten[0]
            self._writing = self._thread.submit(self._storage.write_flags, flags, [seen])
            self._next_write = pacing.now() + _INTERVAL_SECONDS

    def _finish_write(self) -> None:
        writing, self._writing = self._writing, None
        error = writing and writing.exception()
        if isinstance(error, InputError):
            if not self._failing:
                self._show_error(error)
            self._next_write = pacing.now() + _RETRY_SECONDS
        elif writing:
            writing.result()
            del self._unwritten[0]
        self._failing = bool(error)
