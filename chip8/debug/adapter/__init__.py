"""The Debug Adapter Protocol, through which an editor drives the debugger.

Each request is answered by the method with its name: `stepBack` by `on_step_back`. Those that run
the program are here, and the others are in `breakpoints.py` and `inspection.py`.
"""

import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import parse_headers
from queue import SimpleQueue
from typing import BinaryIO, Protocol

from chip8.debug import commands, wording
from chip8.debug.adapter.breakpoints import BreakpointRequests
from chip8.debug.adapter.inspection import Json
from chip8.debug.commands.command import OutputItem, Quit
from chip8.debug.debugger import Debugger, Interruption
from chip8.debug.stepper import Move, Reason, Stop
from octo.errors import InputError

_FEATURES = """
    ConfigurationDoneRequest RestartRequest ConditionalBreakpoints FunctionBreakpoints
    InstructionBreakpoints DataBreakpoints DataBreakpointBytes StepBack SteppingGranularity
    ExceptionInfoRequest EvaluateForHovers SetVariable CompletionsRequest ReadMemoryRequest
    WriteMemoryRequest DisassembleRequest
"""
_BEFORE_LAUNCH = ("initialize", "launch", "disconnect")  # Other requests need a program.
_THREAD = {"threadId": 1}
_STOP_REASONS = {Reason.DONE: "step", Reason.BEGINNING: "entry"}


class Launched(Protocol):
    """A program that has been loaded, with its window if it has one. See `cli.debug.session`."""

    debugger: Debugger
    heading: str
    window_was_closed: bool

    def start_command(self) -> None: ...

    def idle(self) -> list[str | Stop]: ...

    def text_of(self, item: OutputItem) -> str: ...


class Adapter(BreakpointRequests):
    """`launch` loads the program that a launch request's arguments name."""

    def __init__(self, output: BinaryIO, launch: Callable[[Json], Launched]) -> None:
        super().__init__()
        self._output = output
        self._launch = launch
        self._requests: SimpleQueue[Json | BaseException] = SimpleQueue()
        self._sent = 0
        self._events: list[Json] = []  # They are sent after the response.
        self._move: Callable[[], Stop] | None = None  # What the program is doing, if it runs.
        self._is_launched = self._is_moving = False
        self.client = {}

    def serve(self, input: BinaryIO) -> None:
        """Answer requests, and run the program between them, until the editor disconnects."""
        threading.Thread(target=self._read, args=(input,), daemon=True).start()
        with suppress(Quit):
            while True:
                is_free = self._is_launched and self._requests.empty()
                if is_free and self._session.window_was_closed:
                    self._session.window_was_closed = False
                    self._end()
                elif is_free and self._move:
                    self._run(self._move)
                elif is_free and self.debugger.frontend.has_player:
                    self._idle()
                else:
                    self._answer(self._requests.get())
                while self._events:
                    self._send(self._events.pop(0))

    def must_interrupt(self) -> bool:
        """A request interrupts a move, which carries on once the request is answered."""
        return self._is_moving and not self._requests.empty()

    def _read(self, input: BinaryIO) -> None:
        """Each message is a Content-Length header, an empty line, and so many bytes of JSON."""
        try:
            while headers := parse_headers(input):
                self._requests.put(dict(json.loads(input.read(int(headers["Content-Length"])))))
            self._requests.put(Quit())
        except Exception as error:  # Whatever it is, the main thread must not wait for ever.
            self._requests.put(InputError(f"this is not a debug adapter's message: {error}"))

    def _answer(self, request: Json | BaseException) -> None:
        if isinstance(request, BaseException):
            raise request
        name = str(request.get("command"))
        response = {"type": "response", "request_seq": request.get("seq", 0), "command": name}
        try:
            body = self._handler(name)(request.get("arguments") or {})
            response |= {"success": True, "body": body or {}}
        except (InputError, OSError, ValueError) as error:
            response |= {"success": False, "message": str(error), "body": {}}
        except (AttributeError, LookupError, TypeError) as error:
            response |= {"success": False, "message": f"bad arguments: {error!r}", "body": {}}
        self._send(response)
        if name in ("setVariable", "writeMemory"):
            self._invalidate()

    def _handler(self, name: str) -> Callable[[Json], Json | None]:
        method = "on_" + re.sub("(?=[A-Z])", "_", name).lower()
        handler: Callable[[Json], Json | None] | None = getattr(self, method, None)
        if handler is None:
            raise ValueError(f"there is no request {name!r:.40}")
        if not (self._is_launched or name in _BEFORE_LAUNCH):
            raise ValueError("no program is running")
        return handler

    def _send(self, message: Json) -> None:
        self._sent += 1
        content = json.dumps({"seq": self._sent, **message}).encode()
        self._output.write(b"Content-Length: %d\r\n\r\n%b" % (len(content), content))
        self._output.flush()

    def _event(self, name: str, **body: object) -> None:
        self._events.append({"type": "event", "event": name, "body": body})

    def _print(self, text: str, category: str = "console") -> None:
        self._event("output", category=category, output=f"{text}\n")

    def _invalidate(self) -> None:
        if self.client.get("supportsInvalidatedEvent"):
            self._event("invalidated", areas=["variables"])

    # Starting and ending

    def on_initialize(self, arguments: Json) -> Json:
        self.client = arguments
        return {f"supports{feature}": True for feature in _FEATURES.split()}

    def on_launch(self, arguments: Json) -> None:
        if self._is_launched:
            raise ValueError("a program has been launched already")
        self._session = self._launch(arguments)
        self.debugger, self._is_launched = self._session.debugger, True
        self._stops_on_entry = bool(arguments.get("stopOnEntry"))
        self._print(f"{self._session.heading} `help` lists the console's commands.")
        self._event("initialized")  # The editor now sends its breakpoints, and configurationDone.

    def on_configuration_done(self, _: Json) -> None:
        if self._stops_on_entry:
            self.debugger.stepper.pass_breakpoint(self.debugger.machine)
            self._stopped(Stop(Reason.BEGINNING))
        else:
            self._forwards(None)

    def on_restart(self, _: Json) -> None:
        try:
            self._run_command("restart")
        except InputError as error:  # After a failed response, VS Code would stop listening to us.
            self._print(str(error), "stderr")
            self._print("The program does not assemble, so the old one carries on.", "important")
            return
        self._event("continued", **_THREAD)
        self.on_configuration_done({})

    def on_disconnect(self, _: Json) -> None:
        self._requests.put(Quit())

    def on_threads(self, _: Json) -> Json:
        return {"threads": [{"id": 1, "name": "CHIP-8"}]}

    def _end(self) -> None:
        self._move = None
        self._event("terminated")

    # Moving

    def on_continue(self, _: Json) -> None:
        self._forwards(None)

    def on_next(self, arguments: Json) -> None:
        self._forwards("over" if _by_instruction(arguments) else "statement over")

    def on_step_in(self, arguments: Json) -> None:
        self._forwards("step" if _by_instruction(arguments) else "statement")

    def on_step_out(self, _: Json) -> None:
        self._forwards("out" if self.debugger.machine.depth else "statement over")

    def on_step_back(self, arguments: Json) -> None:
        one_instruction = partial(self.debugger.back, 1)
        self._begin(one_instruction if _by_instruction(arguments) else self.debugger.back_over)

    def on_reverse_continue(self, _: Json) -> None:
        self._begin(self.debugger.reverse)

    def on_pause(self, _: Json) -> None:
        if self._move:
            self._stopped(Stop(Reason.INTERRUPTED))

    def _forwards(self, move: Move | None) -> None:
        self.debugger.aim(move)
        self._begin(self.debugger.resume)

    def _begin(self, move: Callable[[], Stop]) -> None:
        self._session.start_command()
        self._move = move

    def _run(self, move: Callable[[], Stop]) -> None:
        self._is_moving = True
        try:
            stop = move()
        except Interruption:
            stop = Stop(Reason.INTERRUPTED)
        if not (stop.reason is Reason.INTERRUPTED and self._move and self._requests.qsize()):
            self._stopped(stop)
        self._is_moving = False

    def _stopped(self, stop: Stop) -> None:
        self._move = None
        self.fault = fault = stop.explanation
        reason = "exception" if fault else _STOP_REASONS.get(stop.reason, "pause")
        if stop.hits:
            reason = "breakpoint" if stop.breakpoint else "data breakpoint"
        lines = [str(fault)] if fault else [*wording.reason_lines(self.debugger, stop)]
        if self.debugger.machine.waiting:
            lines.append(wording.waiting_line(self.debugger))
        for line in lines:
            self._print(line, "stderr" if fault else "console")
        hits = [hit.number for hit in stop.hits]
        self._event(
            "stopped", reason=reason, text="\n".join(lines), hitBreakpointIds=hits, **_THREAD
        )

    def _idle(self) -> None:
        for item in self._session.idle():
            if isinstance(item, Stop):
                self._stopped(item)
            else:
                self._console(item)

    # The console

    def on_evaluate(self, arguments: Json) -> Json:
        if arguments.get("context") == "repl":
            return {"result": self._console(arguments["expression"]), "variablesReference": 0}
        return self.evaluate(arguments["expression"])

    def _console(self, line: str) -> str:
        """Commands that run the program are answered at once, and print when it stops."""
        command = commands.find(line.split()[0]) if line.split() else None
        if command and command.moves:
            self._event("continued", **_THREAD)
            if command.name == "continue":  # Unlike the command, this outlasts other requests.
                self._forwards(None)
            else:
                self._begin(lambda: self._move_by_command(line))
            return ""
        text, stop = self._run_command(line)
        if stop and self._move and not stop.explanation:
            self._forwards(None)
        elif stop:
            self._stopped(stop)
        self._invalidate()
        return text

    def _move_by_command(self, line: str) -> Stop:
        self._move = None  # If a request interrupts the command, it must not start again.
        try:
            return self._run_command(line)[1] or Stop(Reason.DONE)
        except ValueError as error:
            self._print(str(error), "stderr")
            return Stop(Reason.DONE)

    def _run_command(self, line: str) -> tuple[str, Stop | None]:
        """Returns its text and, if it moved the machine, where that now stands."""
        session, names, lines, stop = self._session, self.debugger.names, [], None
        try:
            for item in commands.execute(session.debugger, line):
                if isinstance(item, Stop):
                    stop = item
                else:
                    lines.append(session.text_of(item))
        except Quit:
            self._end()
        if session.debugger.names is not names:  # The program has been assembled again.
            for breakpoint in self.place_again():
                self._event("breakpoint", reason="changed", breakpoint=breakpoint)
        return "\n".join(lines), stop


def _by_instruction(arguments: Json) -> bool:
    return arguments.get("granularity") == "instruction"
