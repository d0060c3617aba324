"""The editor's breakpoints: on lines, labels, addresses and data."""

from collections.abc import Iterator

from chip8.debug.adapter.inspection import InspectionRequests, Json
from chip8.debug.commands.stopping import make_breakpoint, make_watch
from octo.program import Location


class BreakpointRequests(InspectionRequests):
    """The editor replaces a whole group at a time: those of one file, or of one other kind.

    A breakpoint's id is its number in the debugger.
    """

    def __init__(self) -> None:
        self._groups: dict[str, dict[int, Json]] = {}  # What the editor asked for, by id.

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
        name, debugger, names = arguments["name"], self.debugger, self.debugger.names
        monitors = (each for each in names.program.monitors if not each.on_registers)
        lengths = names.data_lengths | {each.name: each.length for each in monitors if each.length}
        length = arguments.get("bytes") or lengths.get(name, "")
        text = f"{name} {length}".strip()
        try:
            make_watch(debugger, text, None)
        except ValueError as error:
            return {"dataId": None, "description": str(error)}
        return {"dataId": text, "description": name, "accessTypes": ["write"], "canPersist": True}

    def place_again(self) -> Iterator[Json]:
        """For a new program. The editor has moved its breakpoints as the text was edited."""
        for group in self._groups.values():
            yield from (self._place(id, wanted) for id, wanted in group.items())

    def _replace(self, name: str, wanted: list[Json]) -> Json:
        self.debugger.remove(self._groups.pop(name, ()))
        group = {next(self.debugger.numbers): each for each in wanted}
        answer = [self._place(id, each) for id, each in group.items()]
        self._groups[name] = group
        return {"breakpoints": answer}

    def _place(self, id: int, wanted: Json) -> Json:
        """Set a breakpoint as `break` or `watch` would, and describe it to the editor."""
        debugger, condition = self.debugger, wanted.get("condition") or None
        debugger.remove([id])
        try:
            if "dataId" in wanted:
                point = make_watch(debugger, wanted["dataId"], condition)
            else:
                point = make_breakpoint(debugger, self._where(wanted), condition)
            debugger.add(point, id)
        except ValueError as error:
            return {"id": id, "verified": False, "message": str(error)}
        line = self.position(point.place) if isinstance(point.place, Location) else {}
        line.pop("column", None)  # The editor would take that for a breakpoint within the line.
        return {"id": id, "verified": True, **line}

    def _where(self, wanted: Json) -> str | Location:
        if "source" in wanted:
            return self.location(wanted["source"], wanted["line"])
        if "instructionReference" in wanted:
            return hex(int(wanted["instructionReference"], 0) + wanted.get("offset", 0))
        return str(wanted["name"])
