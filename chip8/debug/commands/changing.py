"""Commands that change the machine. The timeline remembers them."""

import re

from chip8.debug import wording
from chip8.debug.commands.command import Output, command, read_target, read_value
from chip8.debug.debugger import Debugger
from chip8.debug.stepper import Hit, Reason, Stop
from chip8.debug.targets import Register, as_byte
from chip8.machine.script import Event


@command("set REGISTER VALUE | ADDRESS BYTE...")
def set_(debugger: Debugger, name: str, *words: str) -> Output:
    """Change a register or memory.

    set lives 3
    set board+4 0 0 0xFF
    """
    name, *rest = (name, *words) if words else re.split(r":?=", name, maxsplit=1)
    target = read_target(debugger, name)
    values = [read_value(debugger, word) for word in rest if word not in ("=", ":=")]
    if not values or (isinstance(target, Register) and len(values) > 1):
        raise ValueError(f"usage: {set_.usage}")
    if not isinstance(target, Register):
        debugger.write(target.start, bytes(as_byte(value, "memory") for value in values))
        yield from wording.memory_lines(debugger.names, debugger.machine, target.start, len(values))
        return
    if target == Register("pc") and (debugger.machine.halted or debugger.machine.waiting):
        raise ValueError("pc cannot move during a key wait or after a halt; go `back` first")
    debugger.edit(lambda machine: target.write(machine, values[0]))
    yield f"{target.name} = {wording.number_text(debugger.names, target.read(debugger.machine))}"
    if target == Register("pc"):
        yield Stop(Reason.DONE)


@command("press KEY...")
def press(debugger: Debugger, key: str, *others: str) -> Output:
    """Hold keys of the keypad down: 0 to F, or a constant such as OCTO_KEY_W."""
    keys = [_read_key(debugger, word) for word in (key, *others)]
    yield _use_keys(debugger, [Event(0, "press", each) for each in keys])


@command("release KEY...")
def release(debugger: Debugger, key: str, *others: str) -> Output:
    """Let keys go. That ends a wait for a key."""
    keys = [_read_key(debugger, word) for word in (key, *others)]
    if up := [each for each in keys if each not in debugger.machine.keys]:
        raise ValueError(f"key {up[0]:X} is not down; `tap {up[0]:X}` presses and releases it")
    yield _use_keys(debugger, [Event(0, "release", each) for each in keys])


@command("tap KEY")
def tap(debugger: Debugger, word: str) -> Output:
    """Press and release a key, to answer a wait for one."""
    key = _read_key(debugger, word)
    if not debugger.machine.waiting:
        raise ValueError(f"nothing is waiting for a key; `press {key:X}` holds it while you run on")
    yield _use_keys(debugger, [Event(0, "press", key), Event(0, "release", key)])


def _read_key(debugger: Debugger, word: str) -> int:
    """A hex digit is that key; anything else is an expression, such as a constant."""
    key = int(word, 16) if re.fullmatch("[0-9a-fA-F]", word) else read_value(debugger, word)
    keypads = debugger.machine.platform.keypads
    if key not in range(16 * keypads):
        second = ", and 0x10 to 0x1F on the second keypad" if keypads > 1 else ""
        raise ValueError(f"the keys are 0 to F{second}, not {word}")
    return key


def _use_keys(debugger: Debugger, events: list[Event]) -> str | Stop:
    waited, hits = debugger.machine.waiting, list[Hit]()
    for event in events:
        debugger.apply_keys([event])
        if debugger.machine.waiting and not debugger.needs_key:  # A VIP takes time over each.
            hits += debugger.go("step").hits
    if waited and not debugger.machine.waiting:
        return Stop(Reason.DONE, (*hits, *debugger.stepper.changes(debugger.machine)))
    return f"Keys down: {wording.keys_text(debugger.machine)}"
