"""Turns a tune in Music Macro Language into steps. docs/kit.md has the commands.

Time is kept in exact fractions of a frame, and only each note's start is rounded. So no error
adds up, however many notes there are.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from hashlib import shake_128

from octo.assembler.assets import sounds
from octo.assembler.assets.sounds import LONGEST_STEP, PATTERN_BITS, PATTERN_BYTES, SAMPLE, Step
from octo.assembler.source import Source, SourceError, Span, quote

_COMMAND = re.compile(
    r"[\s|\x1a]+ | (?:;|//|\#)[^\n]* | /\*.*?\*/"  # Bar lines and comments mean nothing.
    r"| (?P<name>[a-g][-+\#]? | m[nls] | \S) (?P<number>[0-9]{0,9}) (?P<dots>\.{0,9})",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_WAVES = ("11110000", "11000000", "10000000", "11101000")  # One period of each.
_NOISE_FRAMES = 16
_NOISE = shake_128(b"noise").digest(_NOISE_FRAMES * PATTERN_BYTES)  # The same in every Python.
_GATES = {"ml": 8, "mn": 7, "ms": 6}  # BASIC's legato, normal and staccato.
_SETTINGS = {
    "t": ("a tempo", range(10, 1000)),
    "o": ("an octave", range(9)),
    "q": ("the eighths of a note that sound", range(1, 9)),
    "@": ("a waveform", range(len(_WAVES) + 1)),  # The last is noise.
    "v": ("a volume", range(128)),
}
_MOST_COMMANDS = 50_000
_MOST_STEPS = 12_000  # Nearly all of XO-CHIP's memory.


@dataclass
class _Note:
    start: Fraction  # In frames.
    end: Fraction
    hertz: float  # 0 for a rest.
    wave: int
    gate: int


def read_tune(source: Source) -> tuple[list[Step], int]:
    """The steps, and the 256ths of a frame by which the tune is longer than they are."""
    tune = _Tune(source)
    tune.read()
    steps = [step for note in tune.notes for step in _steps(note)]
    if not steps:
        raise SourceError("this tune has no notes, or is shorter than a frame", Span(source, 0, 0))
    return steps, int(tune.now % 1 * 256)


class _Tune:
    def __init__(self, source: Source) -> None:
        self.notes: list[_Note] = []
        self.now = Fraction()
        self._source = source
        self._settings = {"t": 120, "o": 4, "q": 7, "@": 0, "v": 1}
        self._length = Fraction(1, 4)  # Of a whole note.
        self._is_tied = False

    def read(self) -> None:
        """Carry out the commands in order, going back for each repeat."""
        commands = [match for match in _COMMAND.finditer(self._source.text) if match["name"]]
        repeats: list[tuple[int, int]] = []  # Where each open one starts, and its round.
        place = 0
        for _ in range(_MOST_COMMANDS):
            if place == len(commands):
                break
            command = commands[place]
            if command[0] == "[":
                repeats.append((place, 1))
            elif command["name"] != "]":
                self._obey(command)
            elif not repeats:
                raise self._mistake("this ']' has no '['", command)
            else:
                start, rounds = repeats.pop()
                if rounds < self._number(command, "the number of times", range(1, 256), 2):
                    repeats.append((start, rounds + 1))
                    place = start
            place += 1
        else:
            message = f"with its repeats, the tune passes the limit of {_MOST_COMMANDS:,} commands"
            raise self._mistake(message, commands[place - 1])
        if repeats:
            raise self._mistake("this '[' has no ']'", commands[repeats[-1][0]])

    def _obey(self, command: re.Match[str]) -> None:
        name, word = command["name"].lower(), command[0].lower()
        if name[0] in _SEMITONES:
            self._add(self._hertz(command) if self._settings["v"] else 0, command)
        elif name in ("r", "p"):
            self._add(0, command)
        elif name == "^" and self.notes:
            self._is_tied = True
            self._add(self.notes[-1].hertz, command)
        elif name == "l":
            self._number(command, "a length", range(1, 193))
            self._length = self._length_of(command)
        elif name in _SETTINGS:
            self._settings[name] = self._number(command, *_SETTINGS[name])
        elif word in _GATES:
            self._settings["q"] = _GATES[word]
        elif word in ("<", ">"):
            self._settings["o"] += 1 if word == ">" else -1
        elif word == "&" and self.notes:
            self._is_tied = True
        elif word == ",":
            raise self._mistake("a comma starts a second voice, but XO-CHIP has one", command)
        else:
            known = "a to g, r, o, <, >, l, t, q, v, @, [, ], and after a note & and ^"
            raise self._mistake(f"{quote(command[0])} is not a command; they are {known}", command)

    def _add(self, hertz: float, command: re.Match[str]) -> None:
        start = self.now
        self.now += self._length_of(command) * 4 * 60 * sounds.FRAME_RATE / self._settings["t"]
        if len(self.notes) * 2 + self.now / _NOISE_FRAMES > _MOST_STEPS:
            raise self._mistake("from here on, the tune is too long for XO-CHIP's memory", command)
        is_tied, self._is_tied = self._is_tied, False
        if is_tied and self.notes[-1].hertz == hertz:
            self.notes[-1].end = self.now
            return
        if is_tied:  # To another note, a tie is a slur.
            self.notes[-1].gate = 8
        self.notes.append(_Note(start, self.now, hertz, self._settings["@"], self._settings["q"]))

    def _hertz(self, command: re.Match[str]) -> float:
        letter, sign = command["name"][0].lower(), command["name"][1:]
        octave = self._settings["o"]
        semitone = 12 * octave + _SEMITONES[letter] + {"": 0, "-": -1}.get(sign, 1)
        if not 0 <= semitone <= 8 * 12:
            message = f"this note is in octave {octave}; notes go from 'o0 c' to 'o8 c'"
            raise self._mistake(message, command)
        return float(440 * 2 ** ((semitone - 4 * 12 - _SEMITONES["a"]) / 12))

    def _length_of(self, command: re.Match[str]) -> Fraction:
        """Each dot adds half as much as the one before."""
        length = self._length
        if command["number"]:
            length = Fraction(1, self._number(command, "a length", range(1, 193)))
        return length * (2 - Fraction(1, 2 ** len(command["dots"])))

    def _number(self, command: re.Match[str], what: str, allowed: range, default: int = -1) -> int:
        number = int(command["number"] or default)
        if number not in allowed:
            message = f"'{command['name']}' takes {what}, from {allowed[0]} to {allowed[-1]}"
            raise self._mistake(message, command)
        return number

    def _mistake(self, message: str, command: re.Match[str]) -> SourceError:
        return SourceError(message, Span(self._source, *command.span()))


def _steps(note: _Note) -> list[Step]:
    frames = int(note.end) - int(note.start)
    sounding = min(max(frames * note.gate // 8, 1), frames) if note.hertz else 0
    if note.wave == len(_WAVES) and sounding:
        pitch = min(max(sounds.nearest_pitch(note.hertz * 16), 0), 255)
        steps = [Step(part, SAMPLE, pitch, _NOISE) for part in _parts(sounding, _NOISE_FRAMES)]
        return steps + [Step(part, part) for part in _parts(frames - sounding, LONGEST_STEP)]
    steps, tone = [], _tone(note) if sounding else (0, b"")
    for part in _parts(frames, LONGEST_STEP):
        steps.append(Step(part, max(part - sounding, 0), *tone))
        sounding = max(sounding - part, 0)
    return steps


def _parts(frames: int, longest: int) -> list[int]:
    return [min(longest, frames - start) for start in range(0, frames, longest)]


def _tone(note: _Note) -> tuple[int, bytes]:
    """A pitch is a quarter of a semitone, so the nearest is never more than 12.5 cents off.

    The pitches span only five octaves. So low notes have few periods in a pattern, and high
    notes many.
    """
    period = next(bits for bits in (8, 16, 32, 64, 128) if note.hertz * bits >= sounds.bit_rate(0))
    bits = "".join(level * (period // 8) for level in _WAVES[note.wave]) * (PATTERN_BITS // period)
    return sounds.nearest_pitch(note.hertz * period), int(bits, 2).to_bytes(PATTERN_BYTES)
