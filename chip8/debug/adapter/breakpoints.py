"""The editor's breakpoints: on lines, labels, addresses and data."""

from collections.abc import Iterator
from itertools import count

from chip8.debug.adapter.inspection import Inspector, Json
from chip8.debug.commands.command import read_watched
from chip8.debug.commands.stopping import make_breakpoint, make_watch
from chip8.debug.expressions import split_arguments
from chip8.debug.stepper import Stop
from octo.program import Location


class Breakpoints:
    """The editor replaces a whole group at a time: those of one file, or of one other kind."""

    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector
        self._ids = count(1)
        self._groups: dict[str, dict[int, Json]] = {}  # What the editor asked for, by id.
        self._numbers: dict[int, int] = {}  # The debugger's number for each id that is set.

    def on_set_breakpoints(self, arguments: Json) -> Json:
        source = arguments["source"]
        wanted = [each | {"source": source} for each in arguments.get("breakpoints", ())]
        return self._replace(f"in {source.get('path', source.get('name'))}", wanted)

    def on_set_function_breakpoints(self, arguments: Json) -> Json:
        return self._replace("labels", arguments["breakpoints"])

    def on_set_instruction_breakpoints(self, arguments: Json) -> Json:
        return self._replace("addresses", arguments["breakpoints"])

    def on_set_data_breakpoints(self, arguments: Json) -> Json:
        return self._replace("data", arguments["breakpoints"])

    def on_set_exception_breakpoints(self, _: Json) -> None:
        """A fault always stops the program, so there is nothing to choose."""

    def on_data_breakpoint_info(self, arguments: Json) -> Json:
        """A data breakpoint's id is what `watch` takes, so it still holds after a restart."""
        name, debugger = arguments["name"], self._inspector.debugger
        length = arguments.get("bytes") or self._inspector.lengths().get(name, "")
        text = f"{name} {length}".strip()
        try:
            target = read_watched(debugger, split_arguments(text))
            target.last_frame(debugger.stepper.probe)  # It refuses what the probe cannot watch.
        except ValueError as error:
            return {"dataId": None, "description": str(error)}
        return {"dataId": text, "description": name, "accessTypes": ["write"], "canPersist": True}

    def ids_of(self, stop: Stop) -> list[int]:
        numbers = {hit.number for hit in stop.hits}
        return [id for id, number in self._numbers.items() if number in numbers]

    def place_all(self) -> Iterator[Json]:
        """For a new program. The editor has moved its breakpoints as the text was edited."""
        for group in self._groups.values():
            yield from (self._place(id, wanted) for id, wanted in group.items())

    def _replace(self, name: str, wanted: list[Json]) -> Json:
        for id in self._groups.pop(name, ()):
            self._remove(id)
        group = {next(self._ids): each for each in wanted}
        answer = [self._place(id, each) for id, each in group.items()]
        self._groups[name] = group
        return {"breakpoints": answer}

    def _remove(self, id: int) -> None:
        if id in self._numbers:
            self._inspector.debugger.remove([self._numbers.pop(id)])

    def _place(self, id: int, wanted: Json) -> Json:
        """Set a breakpoint as `break` or `watch` would, and describe it to the editor."""
        self._remove(id)
        try:
            debugger, condition = self._inspector.debugger, wanted.get("condition") or None
            if "dataId" in wanted:
                point = make_watch(debugger, wanted["dataId"], condition)
            else:
                point = make_breakpoint(debugger, self._where(wanted), condition)
            self._numbers[id] = debugger.add(point)
        except ValueError as error:
            return {"id": id, "verified": False, "message": str(error)}
        line = self._inspector.position(point.place) if isinstance(point.place, Location) else {}
        line.pop("column", None)  # The editor would take that for a breakpoint within the line.
        return {"id": id, "verified": True, **line}

    def _where(self, wanted: Json) -> str | Location:
        if "source" in wanted:
            return self._inspector.location(wanted["source"], wanted["line"])
        if "instructionReference" in wanted:
            return hex(int(wanted["instructionReference"], 0) + wanted.get("offset", 0))
        return str(wanted["name"])
