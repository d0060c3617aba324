"""The requests that look at a stopped program: its calls, variables, memory and instructions."""

import base64
from itertools import islice
from pathlib import Path
from typing import Any

from chip8.debug import commands, views, wording
from chip8.debug.commands.looking import value_text
from chip8.debug.debugger import Debugger
from chip8.debug.faults import ExplainedError
from octo.opcodes import size_of
from octo.program import Location

Json = dict[str, Any]

_REGISTERS, _MONITORS, _DATA = 1, 2, 3
_SCOPES = {"Registers": _REGISTERS, "Monitors": _MONITORS, "Data": _DATA}
_BYTES_SHOWN = 16


class InspectionRequests:
    client: Json  # What the editor has said about itself.
    debugger: Debugger
    fault: ExplainedError | None = None  # If that is why the program stopped.

    def position(self, place: Location) -> Json:
        """A place in the editor's terms. It has to ask us for a text that is no file."""
        program, path = self.debugger.names.program, Path(place.file)
        source: Json = {"name": path.name, "path": str(path.absolute())}
        if path not in program.files:
            number = list(program.sources).index(place.file) + 1
            source = {"name": f"{path.name}.8o", "sourceReference": number}
        line = place.line - (not self.client.get("linesStartAt1", True))
        column = place.column - (not self.client.get("columnsStartAt1", True))
        return {"source": source, "line": line, "column": column}

    def location(self, source: Json, line: int) -> Location:
        """The reverse of `position`."""
        for number, file in enumerate(self.debugger.names.program.sources, 1):
            is_same_file = Path(file).resolve() == Path(source.get("path", "")).resolve()
            if is_same_file or source.get("sourceReference") == number:
                return Location(file, line + (not self.client.get("linesStartAt1", True)), 1)
        raise ValueError("this file is not part of the program")

    def on_source(self, arguments: Json) -> Json:
        return {"content": self.debugger.names.program.sources[self.location(arguments, 1).file]}

    def on_stack_trace(self, arguments: Json) -> Json:
        """A macro shows as its call. Its body is a frame too, at a fault or a breakpoint there."""
        names, frames = self.debugger.names, list[Json]()
        marked = {str(point.place) for point in self.debugger.stepper.points.values()}
        for label, (address, body, call) in views.backtrace(names, self.debugger.machine):
            shows_body = self.fault or str(body) in marked or address in names.program.breakpoints
            for place in (body, call) if call and shows_body else [call or body]:
                frame = {"id": len(frames) + 1, "name": label, "line": 0, "column": 0}
                frame["instructionPointerReference"] = f"0x{address:03X}"
                frames.append(frame | self.position(place) if place else frame)
        wanted = frames[arguments.get("startFrame", 0) :][: arguments.get("levels") or None]
        return {"stackFrames": wanted, "totalFrames": len(frames)}

    def on_exception_info(self, _: Json) -> Json:
        if self.fault is None:
            raise ValueError("the program has not faulted")
        return {"exceptionId": "fault", "description": str(self.fault), "breakMode": "always"}

    def on_scopes(self, _: Json) -> Json:
        scopes = [
            {"name": name, "variablesReference": number, "expensive": False}
            for name, number in _SCOPES.items()
            if number != _MONITORS or self.debugger.names.program.monitors
        ]
        return {"scopes": scopes}

    def on_variables(self, arguments: Json) -> Json:
        names, machine = self.debugger.names, self.debugger.machine
        if arguments["variablesReference"] == _REGISTERS:
            rows = [self._register(row) for row in views.registers_in_use(names, machine)]
        elif arguments["variablesReference"] == _MONITORS:
            rows = [{"name": name, "value": text} for name, text in views.monitors(names, machine)]
        else:
            rows = [self._data(name, length) for name, length in names.data_lengths.items()]
        return {"variables": [row | {"variablesReference": 0} for row in rows]}

    def _register(self, row: views.RegisterRow) -> Json:
        name = row.note.split()[0] if row.name.startswith("v") and row.note else row.name
        value = wording.number_text(self.debugger.names, row.value)
        variable = {"name": name, "value": value, "type": row.name, "evaluateName": name}
        return variable | {"memoryReference": hex(row.value)} if name in ("i", "pc") else variable

    def _data(self, label: str, length: int) -> Json:
        start = self.debugger.names.program.labels[label]
        content = self.debugger.machine.memory[start : start + min(length, _BYTES_SHOWN)]
        value = " ".join(f"0x{byte:02X}" for byte in content) + " ..." * (length > _BYTES_SHOWN)
        return {"name": label, "value": value, "memoryReference": hex(start)}

    def on_set_variable(self, arguments: Json) -> Json:
        # The editor offers the old text for editing, with its hexadecimal in brackets.
        name, value = arguments["name"], arguments["value"].partition(" (0x")[0]
        list(commands.execute(self.debugger, f"set {name} {value.removesuffix(' ...')}"))
        rows = (row for row in self.on_variables(arguments)["variables"] if row["name"] == name)
        return {"value": next(rows, {"value": value})["value"]}

    def evaluate(self, text: str) -> Json:
        """For a hover or a watched expression."""
        result: Json = {"result": value_text(self.debugger, text), "variablesReference": 0}
        if text in self.debugger.names.program.labels:
            result["memoryReference"] = hex(self.debugger.names.value(text))
        return result

    def on_completions(self, arguments: Json) -> Json:
        end = arguments["column"] - self.client.get("columnsStartAt1", True)
        before, _, word = arguments["text"][:end].rpartition(" ")
        names = commands.completions(self.debugger, before, word)
        return {"targets": [{"label": name, "length": len(word)} for name in names]}

    def on_read_memory(self, arguments: Json) -> Json:
        start, count = _address(arguments), arguments["count"]
        content = self.debugger.machine.memory[start : start + count] if start >= 0 else b""
        data = base64.b64encode(content).decode()
        return {"address": hex(start), "data": data, "unreadableBytes": count - len(content)}

    def on_write_memory(self, arguments: Json) -> Json:
        content = base64.b64decode(arguments["data"], validate=True)
        self.debugger.write(_address(arguments), content)
        return {"bytesWritten": len(content)}

    def on_disassemble(self, arguments: Json) -> Json:
        """The editor needs exactly as many as it asks for, even from outside memory."""
        names, machine = self.debugger.names, self.debugger.machine
        address, count = _address(arguments), min(arguments["instructionCount"], 0x10000)
        offset = max(-0x10000, min(arguments.get("instructionOffset", 0), 0x10000))
        for _ in range(-offset):
            is_long = address >= 4 and size_of(machine.word_at(address - 4)) == 4
            address -= 4 if is_long else 2
        rows, first = [], max(offset, 0)
        instructions = views.instructions(names, machine, address)
        for at, code, text in islice(instructions, first, first + count):
            row = {"address": f"{at:#05x}", "instructionBytes": code, "instruction": text}
            if not 0 <= at < len(machine.memory):
                row |= {"instructionBytes": "", "instruction": "", "presentationHint": "invalid"}
            elif place := names.place(at).call_site or names.place(at).location:
                position = self.position(place)
                row |= {"location": position["source"], "line": position["line"]}
            if names.label(at) in names.program.labels:
                row["symbol"] = names.label(at)
            rows.append(row)
        return {"instructions": rows}


def _address(arguments: Json) -> int:
    return int(arguments["memoryReference"], 0) + int(arguments.get("offset", 0))
