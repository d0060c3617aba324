"""The other emulator, as a process that reads commands and answers `state` and `screen`."""

import os
import re
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from io import TextIOWrapper
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

START_UP_FACTOR = 4  # The first answer may take this much longer: a JVM or a build comes before it.
LONGEST_LINE = 2**16
_LAST_WORDS_SECONDS = 0.5
_USUAL_STATE = re.compile(r"= (H{1,4}) (H{1,4})((?: HH){16})\s*".replace("H", "[0-9A-Fa-f]"))
_STACK_FRAME = re.compile(r"\s+(at|\d+:) ")  # Java's, Node's and Rust's would bury the message.
_SCREEN_SHAPES = {64 * 32: (32, 64), 128 * 64: (64, 128)}

Screen = NDArray[np.uint8]


class State(NamedTuple):
    pc: int
    i: int
    v: bytes
    unmasked: tuple[int, ...] = ()  # The numbers as printed, if one does not fit its register.

    def with_register(self, x: int, value: int) -> "State":
        return self._replace(v=self.v[:x] + bytes([value]) + self.v[x + 1 :])


class Symptom(NamedTuple):
    verb: str  # It follows the opcode in a headline.
    detail: str
    kind: str = "wrong"  # Or "missing", "crash", "hang", "silence" or "malformed".


Answer = State | Screen | Symptom  # The last one may say why no more came.


def is_answer(line: str) -> bool:
    return line[0] == "=" and line[1:2] != "="  # `=== Loading ===` is only a heading.


@lru_cache(maxsize=2**10)  # Much of a log is loops that wait.
def parse_state(line: str) -> State:
    if usual := _USUAL_STATE.fullmatch(line):  # This is twice as quick, for long logs.
        return State(int(usual[1], 16), int(usual[2], 16), bytes.fromhex(usual[3]))
    with suppress(ValueError):
        pc, i, *v = numbers = [int(number, 16) for number in line[1:].split()]
        if len(v) == 16:
            state = State(pc & 0xFFFF, i & 0xFFFF, bytes([number & 0xFF for number in v]))
            fits = numbers == [state.pc, state.i, *state.v]
            return state if fits else state._replace(unmasked=tuple(numbers))
    raise ValueError("a state is `=` and 18 hexadecimal numbers: pc, i, and v0 to vF")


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
        self._starting = Lock()

    def ask(self, commands: Sequence[str]) -> list[Answer]:
        patience = self._timeout * (1 if self._process else START_UP_FACTOR)
        if not self._process:
            # Ctrl-C interrupts only the main thread. Within Popen, it would lose the process.
            with ThreadPoolExecutor() as pool:
                pool.submit(self._start).result()
        self._printed.clear()
        with suppress(OSError):  # It has ended, which the missing answer will show.
            self._input.write(os.fsencode("\n".join(commands) + "\n"))
        answers: list[Answer] = []
        for question in (command for command in commands if command in ("state", "screen")):
            try:
                if line := self._lines.get(timeout=patience):
                    answers.append(parse_state(line) if question == "state" else parse_screen(line))
                    patience = self._timeout
                    continue
                failure = self._explain_silence(question, patience, has_ended=True)
            except Empty:
                failure = self._explain_silence(question, patience, has_ended=False)
            except ValueError as error:
                detail = f"it answers `{question}` with {line.strip()!r:.80}\nbut {error}"
                failure = Symptom("gives a malformed answer", detail, "malformed")
            self.close()
            return [*answers, failure]
        return answers

    def close(self) -> None:
        """End the process, and any that it has started."""
        with self._starting:
            process, self._process = self._process, None
        if process is None:
            return
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):  # macOS says so of a zombie.
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self._input.close()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        with self._starting:
            self._process = process = subprocess.Popen(
                self._command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
            )
            self._input = cast(IO[bytes], process.stdin)
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._printed: deque[str] = deque(maxlen=5)
        for stream, lines in ((process.stdout, self._lines), (process.stderr, None)):
            Thread(target=_read, args=(stream, lines, self._printed), daemon=True).start()

    def _explain_silence(self, question: str, waited: float, has_ended: bool) -> Symptom:
        """Closing its input tells the causes apart: a sound program then ends, and flushes."""
        process = self._process
        assert process
        has_ended |= process.poll() is not None
        self._input.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_LAST_WORDS_SECONDS)
        time.sleep(0.02)  # For the threads to read its last words.
        status = process.returncode
        printed = "".join(f"\n| {line:.200}" for line in list(self._printed))
        if has_ended and status is not None:
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return Symptom("ends the emulator", f"the emulator ends ({how}){printed}", "crash")
        detail = f"`{question}` has no answer in {waited:g} seconds{printed}\n"
        if not self._lines.empty() and self._lines.get():
            detail += "the answer comes when its input closes, so flush the output after each one"
        elif status is None:
            advice = "look for an endless loop, a wait inside `step`, or output that is not flushed"
            return Symptom("hangs", detail + advice, "hang")
        else:
            detail += "print one line that starts with `=` on standard output, and flush it"
        return Symptom("gets no answer", detail, "silence")


def _read(stream: IO[bytes], answers: SimpleQueue[str] | None, printed: deque[str]) -> None:
    """Sort a stream's lines into answers and all else. An empty answer marks the end."""
    with TextIOWrapper(stream, "utf-8-sig", "replace") as text:
        while line := text.readline(LONGEST_LINE):
            if answers and is_answer(line):
                answers.put(line)
            elif line.strip() and not _STACK_FRAME.match(line):
                printed.append(line.rstrip())
    if answers:
        answers.put("")
