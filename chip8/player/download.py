"""Fetches the ROM database while the game goes on."""

from queue import SimpleQueue
from threading import Thread

from chip8.loading.settings import database
from octo.errors import InputError


class DatabaseDownload:
    def __init__(self) -> None:
        self.is_running = False
        self._outcomes: SimpleQueue[int | InputError] = SimpleQueue()

    def start(self) -> None:
        self.is_running = True
        # Closing the window does not wait for it. The stored copy is replaced whole or not at all.
        Thread(target=self._fetch, daemon=True).start()

    def finished(self) -> int | None:
        """The number of ROMs, once, when they have come. A failure is raised as InputError."""
        if self._outcomes.empty():
            return None
        outcome, self.is_running = self._outcomes.get(), False
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def _fetch(self) -> None:
        try:
            self._outcomes.put(database.download(database.URL))
        except InputError as error:
            self._outcomes.put(error)
        except OSError as error:
            self._outcomes.put(InputError(f"cannot store the database: {error.strerror}"))
