"""One game in play: its machine, its past, and the recording that leads to its present."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from chip8.loading.game import Game
from chip8.loading.settings.layers import PLAYING_ON
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.script import Event, Script
from chip8.player.game.flags import FlagKeeper
from chip8.player.game.inspection import Inspector, Past
from chip8.storage.recording import Recording
from chip8.storage.saves import Saved, version_of

_SNAPSHOTS_PER_SECOND = 15
_MOST_SNAPSHOTS = 60 * _SNAPSHOTS_PER_SECOND + 1  # A minute's.
_MOST_BYTES = 64 * 2**20  # Only MEGA-CHIP's pictures fill this in less than a minute.
_PAGE = 2048

KeyEvents = Callable[[Machine], list[Event]]


@dataclass
class Session:
    """The play since a reset or a loaded state. Rewinding drops its latest events."""

    start: Recording
    sha1: str  # Of the game's version. A state may hold an earlier one.
    events: list[Event] = field(default_factory=list)
    states_seen: dict[int | str, bytes] = field(default_factory=dict)  # Loaded or saved, by slot.


Bookmark = tuple[Session, int]  # With the number of its events so far.


class History:
    """The last minute's snapshots. Unchanged pages are shared, to save memory."""

    def __init__(self) -> None:
        self.entries: deque[tuple[list[bytes], Bookmark]] = deque(maxlen=_MOST_SNAPSHOTS)
        self._sizes: deque[int] = deque(maxlen=_MOST_SNAPSHOTS)  # What each entry added.

    def add(self, snapshot: bytes, bookmark: Bookmark) -> None:
        pages = [snapshot[start : start + _PAGE] for start in range(0, len(snapshot), _PAGE)]
        size = len(snapshot)
        earlier = self.entries[-1][0] if self.entries else []
        for index, page in enumerate(earlier[: len(pages)]):
            if pages[index] == page:
                pages[index], size = page, size - len(page)
        self.entries.append((pages, bookmark))
        self._sizes.append(size)
        while sum(self._sizes) > _MOST_BYTES:
            del self.entries[0], self._sizes[0]

    def pop(self) -> tuple[bytes, Bookmark]:
        pages, bookmark = self.entries.pop()
        self._sizes.pop()
        return b"".join(pages), bookmark

    def each_second(self) -> list[tuple[bytes, Bookmark]]:
        """The latest entry and one for each second before it, the earliest first."""
        entries = list(self.entries)[::-_SNAPSHOTS_PER_SECOND]
        return [(b"".join(pages), bookmark) for pages, bookmark in reversed(entries)]


class Playthrough:
    def __init__(self, game: Game, flags: FlagKeeper, on_swap: Callable[[Machine], None]) -> None:
        """`on_swap` is told of each new machine: at the start, a reset, a load or a rewind."""
        self.game = game
        self.in_frame = False  # Has this frame had its key events?
        self.fault: MachineError | None = None
        self._on_swap = on_swap
        self._flags = flags
        self._newer_flags = b""  # From another window, for the next frame.
        self.history = History()
        self.reset(game.seed)
        self._first_session = self.session

    def reset(self, seed: int) -> None:
        platform, rom = self.game.settings.platform, self.game.input.rom
        flags = self._flags.read(version_of(rom))
        start = Recording(rom=rom, platform=platform, seed=seed, frames=0, flags=flags)
        self._adopt(start.machine(), Session(start, version_of(rom)))

    def state(self) -> Saved:
        return Saved(self.machine.snapshot(), self.session.sha1)

    def restore(self, state: Saved) -> None:
        machine, wanted = Machine.restore(state.content), self.game.settings.platform
        # Old states do not tolerate a full stack or 0000. They take that from the settings.
        if not machine.platform.counts_cycles:
            lenient: dict[str, Any] = {name: True for name in PLAYING_ON if getattr(wanted, name)}
            machine = machine.moved_to(replace(machine.platform, **lenient))
        start = replace(self.session.start, platform=machine.platform, start=machine.snapshot())
        self._adopt(machine, Session(start, state.sha1))

    def catch_up_with(self, earlier: "Playthrough", limit: int, poll: Callable[[], None]) -> str:
        """Replay the keys of the program's last version, `limit` instructions at a time.

        Returns why that failed, if it did; then the game is still at its start. `poll` is called
        often, and may raise TimeoutError.
        """
        old, end = earlier.session, earlier.machine.frames
        if old.start.start:
            return "the play began from a saved state"
        start = replace(self.session.start, seed=old.start.seed, flags=old.start.flags)
        machine, script = start.machine(), Script(each for each in old.events if each.frame < end)
        try:
            while (frame := machine.frames) < end:
                script.apply(machine)
                while machine.frames == frame:
                    machine.advance(limit)
                    poll()
        except TimeoutError:
            return "the replay took too long"
        except MachineError as fault:
            return f"the replay faulted in frame {machine.frames:,}, with {fault}"
        except ValueError:
            return "the new platform lacks keys or a speed that were used"
        if machine.halted and not earlier.machine.halted:
            return "the program ended during the replay"
        self._first_session = Session(start, self.session.sha1, script.events[:])
        self._adopt(machine, self._first_session)
        if not any(self._flags.read(self.session.sha1)):  # This version has found none to inherit.
            self._save_flags()
        return ""

    @property
    def restarted(self) -> bool:
        """Does the present come from a reset or a loaded state?"""
        return self.session is not self._first_session

    def rewind(self) -> None:
        """Go back a few frames, even to before a reset or a load, if any past is left."""
        if self.history.entries:
            snapshot, (session, event_count) = self.history.pop()
            del session.events[event_count:]
            self._adopt(Machine.restore(snapshot), session)

    def advance(self, inspector: Inspector, limit: int, key_events: KeyEvents) -> str:
        """Run up to `limit` instructions of a frame. Returns why the inspector stopped, if so."""
        machine = self.machine
        if not self.in_frame:
            self._begin_frame(key_events(machine))
        frame, flag_saves = machine.frames, machine.flag_saves
        try:
            return inspector.run(machine, limit)
        except MachineError as fault:
            self.fault = fault
            raise
        finally:
            self.in_frame = machine.frames == frame
            if machine.flag_saves != flag_saves:
                self._save_flags()

    def take_newer_flags(self) -> None:
        """If another window has saved, the machine gets those flags at its next frame."""
        self._newer_flags = self._flags.read_newer(self.session.sha1) or self._newer_flags

    def past(self) -> Past:
        session = self.session
        recent = [each for each, (its, _) in self.history.each_second() if its is session]
        return Past([session.start.machine().snapshot(), *recent], Script(session.events))

    def recording(self) -> Recording:
        """A recording that leads to the present machine. It includes the frame of a fault."""
        start = self.session.start
        frames = self.machine.frames - start.machine().frames + bool(self.fault)
        return replace(start, frames=frames, script=Script(self.session.events))

    def _adopt(self, machine: Machine, session: Session) -> None:
        self.machine = machine
        self.in_frame = False
        self.fault = None
        self.session = session
        self._flags_seen = bytes(machine.flags)
        self._newer_flags = b""
        self._next_snapshot = machine.frames
        self._on_swap(machine)

    def _save_flags(self) -> None:
        seen, self._flags_seen = self._flags_seen, bytes(self.machine.flags)
        self._flags.save(Saved(self._flags_seen, self.session.sha1), seen)

    def _begin_frame(self, events: list[Event]) -> None:
        machine = self.machine
        if machine.frames >= self._next_snapshot and not machine.halted:
            self.history.add(machine.snapshot(), (self.session, len(self.session.events)))
            interval = math.ceil(machine.platform.frame_rate / _SNAPSHOTS_PER_SECOND)
            self._next_snapshot = machine.frames + interval
        wanted = self.game.settings.platform  # The settings hold the one speed, which may change.
        has_speed = not (wanted.counts_cycles or machine.platform.counts_cycles)
        if has_speed and machine.ipf != wanted.ipf:
            events.append(Event(machine.frames, "ipf", wanted.ipf))
        # They do not count as seen, since the program may never read its flags again.
        flags, self._newer_flags = enumerate(self._newer_flags), b""
        events += (Event(machine.frames, "flag", index << 8 | flag) for index, flag in flags)
        for event in events:
            event.apply(machine)
        self.session.events += events
