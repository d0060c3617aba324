"""Learns, before play, which keys a game reads, and which of them the arrows and Space press.

The window, its help and the exported page all take this one result, so no control changes its
meaning during play. An arrow is bound only where the settings name its key, or where the keys that
the game reads fit exactly one convention. No arrow is better than a wrong arrow.
"""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from chip8.loading.settings import Settings
from chip8.loading.settings.options import REMEMBERED
from chip8.loading.settings.presentation import KEY, SECOND_PLAYER
from chip8.machine.engine import COMPILED
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import Platform
from chip8.machine.robot import Demo
from octo.disassembler import reachable
from octo.opcodes import matches, operands

DIRECTIONS = ("up", "down", "left", "right")

_OCTO = {"up": 5, "down": 8, "left": 7, "right": 9, "a": 6, "b": 4}  # W, S, A, D, E and Q.
_VIP = {"up": 2, "down": 8, "left": 4, "right": 6, "a": 5}
_BLINKY = {"up": 3, "down": 6, "left": 7, "right": 8}  # And Syzygy, also from the HP-48.
_PONG = {"up": 1, "down": 4, "a": 7, "player2Up": 0xC, "player2Down": 0xD}

# A game fits one of these if it reads all four directions.
_FOUR_WAYS = (_OCTO, _VIP | {"b": 0}, _BLINKY)
# Fewer directions are weak evidence, so of the keys 1 to 9 a game must read exactly these.
_FEWER_WAYS = {
    **dict.fromkeys(("58", "568", "79", "679", "579", "578", "5678", "589", "5689"), _OCTO),
    **dict.fromkeys(("28", "258", "46", "456"), _VIP),
    **dict.fromkeys(("14", "147"), _PONG),
    "5679": {"left": 7, "right": 9, "a": 6, "b": 5},  # Its 5 may as well shoot as go up.
    "4567": {"left": 5, "right": 6, "down": 7, "a": 4},  # Tetris.
}
_MOST_BUTTONS = 4  # A game that reads more keys beside its directions has a scheme of its own.

_MOST_IPF = 1000
_MOST_WAITS = 8
_STEPS_AFTER_WAIT = 60


class LearnedKeys(NamedTuple):
    read: frozenset[int] = frozenset()  # The keys that the game looks for.
    waits: bool = False  # Does it wait with FX0A, which takes any key?


def learn_keys(rom: bytes, platform: Platform) -> LearnedKeys:
    """Play the game unseen, always in the same way. Its code shows some of what play misses."""
    platform = replace(platform, ipf=min(platform.ipf, _MOST_IPF))
    read: set[int] = set()
    waits: dict[int, set[int]] = {}  # By address.
    # Without the compiled core, or with MEGA-CHIP's large pictures, a long play delays the start.
    plays, frames = (4, 1200) if COMPILED and not platform.hardware.true_color else (1, 240)
    for seed in range(plays):
        demo = Demo(rom, platform, seed=seed)
        for _ in range(frames // 2):
            demo.play(2)
            if demo.machine.waiting and demo.machine.pc not in waits and len(waits) < _MOST_WAITS:
                waits[demo.machine.pc] = _keys_told_apart(demo.machine)
        read |= demo.machine.tested_keys
    code = reachable(rom, platform.origin, platform.extensions)
    has_wait = bool(waits) or any(matches("FX0A", word) for word in code.values())
    return LearnedKeys(frozenset(read.union(*waits.values(), _keys_in_code(code))), has_wait)


def bind_controls(learned: LearnedKeys, settings: Settings) -> dict[str, int]:
    """The key of each control that has one. The names are those of the option `keys`."""
    named = dict(settings.controls)
    read = {key for key in learned.read if key < 16}
    guessed = _by_convention(read)
    if not guessed and settings.touch_mode in ("swipe", "gamepad"):
        guessed = _OCTO  # Those are the keys that Octo presses in these modes.
    second = _by_convention({key - 16 for key in learned.read if key >= 16})
    guessed = guessed | {SECOND_PLAYER + name.title(): 16 + key for name, key in second.items()}
    # Where a game's settings name directions, it has no others. A player may change just one.
    if any(settings.origins.get(KEY + name, REMEMBERED) != REMEMBERED for name in DIRECTIONS):
        guessed = {name: key for name, key in guessed.items() if name not in DIRECTIONS}
    controls = {name: key for name, key in guessed.items() if key not in named.values()} | named

    # Space presses the only key that is left over, or else answers "press any key".
    spare = read - set(controls.values())
    if not spare and learned.waits:
        spare = set([key for key in (5, 6) if key not in controls.values()][:1])
    return {"a": spare.pop()} | controls if len(spare) == 1 else controls


def lit_keys(learned: LearnedKeys, controls: Mapping[str, int]) -> frozenset[int]:
    """The keys that a keypad does not dim. A game that waits, and does not steer, may want any."""
    takes_any = learned.waits and not any(name in controls for name in DIRECTIONS)
    return learned.read.union(controls.values(), range(16) if takes_any else ())


def _by_convention(read: Set[int]) -> dict[str, int]:
    """The controls for the keys that are read, if those fit exactly one convention."""
    fitting = [keys for keys in _FOUR_WAYS if all(keys[name] in read for name in DIRECTIONS)]
    digits = "".join(str(key) for key in range(1, 10) if key in read)
    convention = fitting[0] if len(fitting) == 1 else _FEWER_WAYS.get(digits, {})
    controls = {name: key for name, key in convention.items() if key in read}
    return controls if len(read) - len(controls.keys() & DIRECTIONS) <= _MOST_BUTTONS else {}


def _keys_told_apart(waiting: Machine) -> set[int]:
    """Answer a wait with each key in turn. Those count that do not take the commonest path."""
    snapshot, paths = waiting.snapshot(), []
    for key in range(16):
        machine, path = Machine.restore(snapshot), list[int]()
        machine.press(key)
        machine.release(key)
        with suppress(MachineError):
            while len(path) < _STEPS_AFTER_WAIT and not machine.waiting:
                machine.step()
                path.append(machine.pc)
        paths.append(path)
    commonest = max(paths, key=paths.count)
    return {key for key, path in enumerate(paths) if path != commonest}


def _keys_in_code(code: Mapping[int, int]) -> Iterator[int]:
    """The 5 of each `vx := 5  if vx key`."""
    for address, word in code.items():
        before = code.get(address - 2, 0)
        is_test = matches("EX9E", word) or matches("EXA1", word)
        if is_test and matches(f"6{operands(word).x:X}0N", before):
            yield operands(before).n
