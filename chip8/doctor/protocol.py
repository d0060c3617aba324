"""The other emulator, as a process that reads commands and answers `state` and `screen`."""

import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

START_UP_FACTOR = 4  # The first answer may take this much longer: a JVM or a build comes before it.
LONGEST_LINE = 2**16
_LAST_WORDS_SECONDS = 0.5
_SCREEN_SHAPES = {64 * 32: (32, 64), 128 * 64: (64, 128)}

Screen = NDArray[np.uint8]


class State(NamedTuple):
    pc: int
    i: int
    v: tuple[int, ...]

    def with_register(self, x: int, value: int) -> "State":
        return self._replace(v=(*self.v[:x], value, *self.v[x + 1 :]))


class Failure(NamedTuple):
    """Why an answer did not come."""

    kind: str  # "crash", "hang", "silence" or "malformed"
    verb: str
    detail: str


class Answers(NamedTuple):
    given: list[State | Screen]
    failure: Failure | None = None


def parse_state(line: str) -> State:
    """Numbers that are too large or negative are kept, since they are the emulator's bug."""
    try:
        pc, i, *v = [int(number, 16) for number in line[1:].split()]
    except ValueError:
        v = []
    if len(v) != 16:
        raise ValueError("a state is `=` and 18 hexadecimal numbers: pc, i, and v0 to vF")
    return State(pc, i, tuple(v))


def parse_screen(line: str) -> Screen:
    digits = "".join(line[1:].split())
    with suppress(KeyError, ValueError):
        pixels = bytes.fromhex("0" + "0".join(digits))
        return np.frombuffer(pixels, np.uint8).reshape(_SCREEN_SHAPES[len(digits)])
    raise ValueError(f"a screen is `=` and 2,048 or 8,192 digits; this has {len(digits):,} signs")


class Emulator:
    """Starts the process when it is needed, so the question after a crash gets a new one."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._command = command
        self._timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, commands: Sequence[str]) -> Answers:
        patience = self._timeout * (1 if self._process else START_UP_FACTOR)
        process = self._process or self._start()
        assert process.stdin
        self._printed.clear()
        with suppress(OSError):  # It has ended, which the missing answer will show.
            process.stdin.write(os.fsencode("\n".join(commands) + "\n"))
        given: list[State | Screen] = []
        for question in (command for command in commands if command in ("state", "screen")):
            try:
                if line := self._lines.get(timeout=patience):
                    given.append(parse_state(line) if question == "state" else parse_screen(line))
                    patience = self._timeout
                    continue
                failure = self._explain_silence(process, question, patience, has_ended=True)
            except Empty:
                has_ended = process.poll() is not None
                failure = self._explain_silence(process, question, patience, has_ended)
            except ValueError as error:
                detail = f"it answers `{question}` with {line.strip()!r:.80}\nbut {error}"
                failure = Failure("malformed", "gives a malformed answer", detail)
            self.stop()
            return Answers(given, failure)
        return Answers(given)

    def stop(self) -> None:
        """End the process, and any that it has started."""
        process, self._process = self._process, None
        if process is None:
            return
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):  # macOS says so of a zombie.
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        assert process.stdin
        process.stdin.close()

    def _start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            self._command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._printed: deque[str] = deque(maxlen=5)
        for stream, lines in ((process.stdout, self._lines), (process.stderr, None)):
            Thread(target=_read, args=(stream, lines, self._printed), daemon=True).start()
        return process

    def _explain_silence(
        self, process: subprocess.Popen[bytes], question: str, waited: float, has_ended: bool
    ) -> Failure:
        """Closing its input tells the causes apart: a sound program then ends, and flushes."""
        assert process.stdin
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_LAST_WORDS_SECONDS)
        time.sleep(0.02)  # For the threads to read its last words.
        status = process.returncode
        printed = "".join(f"\n| {line:.200}" for line in list(self._printed))
        if has_ended and status is not None:
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return Failure("crash", "ends the emulator", f"the emulator ends ({how}){printed}")
        detail = f"`{question}` has no answer in {waited:g} seconds{printed}\n"
        if not self._lines.empty() and self._lines.get():
            detail += "the answer comes when its input closes, so flush the output after each one"
        elif status is None:
            detail += (
                "look for an endless loop, a wait inside `step`, or output that is not flushed"
            )
            return Failure("hang", "hangs", detail)
        else:
            detail += "print one line that starts with `=` on standard output, and flush it"
        return Failure("silence", "gets no answer", detail)


def _read(stream: IO[bytes], answers: SimpleQueue[str] | None, printed: deque[str]) -> None:
    """Sort a stream's lines into answers and all else. An empty answer marks the end."""
    with (
        stream,
        open(stream.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as text,
    ):
        while line := text.readline(LONGEST_LINE):
            if answers and line.startswith("="):
                answers.put(line)
            elif line.strip() and not line.lstrip().startswith("at "):  # Java's and Node's frames.
                printed.append(line.rstrip())
    if answers:
        answers.put("")
