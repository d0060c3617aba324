"""Turns a tune in Music Macro Language into steps. docs/kit.md has the commands.

Time is kept in exact fractions of a frame, and only each note's start is rounded. So no error
adds up, however many notes there are.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from hashlib import shake_128
from typing import NamedTuple

from octo.assembler.assets import Asset, sounds
from octo.assembler.assets.sounds import LONGEST_STEP, PATTERN_BITS, PATTERN_BYTES, SAMPLE, Step
from octo.assembler.source import Source, SourceError, Span, quote

_COMMAND = re.compile(
    r"[\s|\x1a]+ | (?: ; | // | ^\# | \#(?!\S) ) [^\n]* | /\*.*?\*/"  # Bar lines and comments.
    r"| m[bf] | mml@ | ,++(?=;)"  # BASIC's background and foreground, and the frame of MML@...,,;
    r"| (?P<name> (?-i: ^[A-G]+[ \t] (?=[ \t]*[a-z@]) ) | [a-g][-+\#]? | m[nls] | \S )"
    r"  (?: [ \t]* (?P<number>[0-9]{1,9}) )? (?P<dots>\.{0,9})",
    re.IGNORECASE | re.VERBOSE | re.DOTALL | re.MULTILINE,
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


class _Command(NamedTuple):
    name: str  # In lower case, with a note's sharp or flat.
    digits: str | None
    dots: int
    span: Span

    def number(self, what: str, allowed: range, default: int = -1) -> int:
        if (number := int(self.digits or default)) not in allowed:
            message = f"'{self.name}' takes {what}, from {allowed[0]} to {allowed[-1]}"
            raise SourceError(message, self.span)
        return number

    def length(self, usual: Fraction | None = None) -> Fraction:
        """In whole notes. Each dot adds half as much as the one before."""
        if self.digits or not usual:
            usual = Fraction(1, self.number("a length", range(1, 193)))
        return usual * (2 - Fraction(1, 2**self.dots))

    def hertz(self, octave: int) -> float:
        semitone = 12 * octave + _SEMITONES[self.name[0]] + {"": 0, "-": -1}.get(self.name[1:], 1)
        if not 0 <= semitone <= 8 * 12:
            message = f"this note is in octave {octave}; notes go from 'o0 c' to 'o8 c'"
            raise SourceError(message, self.span)
        return float(440 * 2 ** ((semitone - 4 * 12 - _SEMITONES["a"]) / 12))


class _Note(NamedTuple):
    start: Fraction  # In frames.
    end: Fraction
    hertz: float  # 0 for a rest.
    wave: int
    gate: int


def read_tune(source: Source, label: str) -> Asset:
    notes = _notes(_commands(source))
    steps = [step for note in notes for step in _steps(note)]
    if not steps:
        raise SourceError("this tune has no notes, or is shorter than a frame", Span(source, 0, 0))
    return Asset([(label, b"".join(sounds.encode(steps, int(notes[-1].end % 1 * 256))))])


def _commands(source: Source) -> list[_Command]:
    """In the order of playing, with each repeat written out."""
    commands: list[_Command] = []
    repeats: list[tuple[int, Span]] = []  # Where each open one starts.
    matches = filter(lambda match: match["name"], _COMMAND.finditer(source.text))
    for count, match in enumerate(matches):
        span, start, times = Span(source, *match.span()), len(commands), 1
        command = _Command(match["name"].lower(), match["number"], len(match["dots"]), span)
        if span.text == "[":
            repeats.append((start, span))
        elif command.name != "]":
            commands.append(command)
        elif repeats:
            start, times = repeats.pop()[0], command.number("the number of times", range(1, 256), 2)
        else:
            raise SourceError("this ']' has no '['", span)
        if max(count, start + (len(commands) - start) * times) > _MOST_COMMANDS:
            message = f"with its repeats, the tune passes the limit of {_MOST_COMMANDS:,} commands"
            raise SourceError(message, span)
        commands[start:] *= times
    if repeats:
        raise SourceError("this '[' has no ']'", repeats[-1][1])
    return commands


def _notes(commands: list[_Command]) -> list[_Note]:
    notes: list[_Note] = []
    settings = {"t": 120, "o": 4, "q": 7, "@": 0, "v": 1}
    now, length, is_tied = Fraction(), Fraction(1, 4), False
    for command in commands:
        name, word = command.name, command.span.text.lower()
        if name == "," or name[-1].isspace():  # The second is a channel's letter, before its line.
            message = "this starts another voice or channel, but XO-CHIP has only one"
            raise SourceError(message, command.span)
        if name == "l":
            length = command.length()
        elif name in _SETTINGS:
            settings[name] = command.number(*_SETTINGS[name])
        elif word in _GATES:
            settings["q"] = _GATES[word]
        elif word in ("<", ">"):
            settings["o"] += 1 if word == ">" else -1
        elif word == "&" and notes:
            is_tied = True
        elif name[0] in (*_SEMITONES, "r", "p") or (name in "^&" and notes):
            start = now
            now += command.length(length) * 4 * 60 * sounds.FRAME_RATE / settings["t"]
            hertz = command.hertz(settings["o"]) if name[0] in _SEMITONES and settings["v"] else 0
            if name in "^&" or (is_tied and notes[-1].hertz == hertz):
                notes[-1] = notes[-1]._replace(end=now)
            else:
                if is_tied:  # To another note, a tie is a slur.
                    notes[-1] = notes[-1]._replace(gate=8)
                notes.append(_Note(start, now, hertz, settings["@"], settings["q"]))
            is_tied = False
        else:
            known = "a to g, r, o, <, >, l, t, q, v, @, [, ], and after a note & and ^"
            raise SourceError(f"{quote(word)} is not a command; they are {known}", command.span)
        if len(notes) * 2 + int(now) // _NOISE_FRAMES > _MOST_STEPS:
            message = "from here on, the tune is too long for XO-CHIP's memory"
            raise SourceError(message, command.span)
    return notes


def _steps(note: _Note) -> Iterator[Step]:
    frames = int(note.end) - int(note.start)
    sounding = max(frames * note.gate // 8, 1) if note.hertz else 0
    while frames:
        if sounding and note.wave == len(_WAVES):
            pitch = min(max(sounds.nearest_pitch(note.hertz * 16), 0), 255)
            step = Step(min(sounding, _NOISE_FRAMES), SAMPLE, pitch, _NOISE)
        else:
            part = min(frames, LONGEST_STEP)
            step = Step(part, max(part - sounding, 0), *(_tone(note) if sounding else (0, b"")))
        frames, sounding = frames - step.frames, max(sounding - step.frames, 0)
        yield step


def _tone(note: _Note) -> tuple[int, bytes]:
    """A pitch is a quarter of a semitone, so the nearest is never more than 12.5 cents off.

    The pitches span only five octaves. So low notes have few periods in a pattern, and high
    notes many.
    """
    period = next(bits for bits in (8, 16, 32, 64, 128) if note.hertz * bits >= sounds.bit_rate(0))
    bits = "".join(level * (period // 8) for level in _WAVES[note.wave]) * (PATTERN_BITS // period)
    return sounds.nearest_pitch(note.hertz * period), int(bits, 2).to_bytes(PATTERN_BYTES)
