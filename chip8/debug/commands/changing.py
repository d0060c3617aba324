"""Commands that change the machine. The timeline remembers them."""

import re

from chip8.debug import wording
from chip8.debug.commands.command import MAX_LINE_LENGTH, Arguments, Output, command, report
from chip8.debug.debugger import Debugger
from chip8.debug.stepper import Hit, Reason, Stop
from chip8.debug.targets import Register, as_byte
from chip8.machine.script import Event


@command("set REGISTER VALUE | ADDRESS BYTE...")
def set_(debugger: Debugger, arguments: Arguments) -> Output:
    """Change a register or memory.

    set lives 3
    set board+4 0 0 0xFF
    """
    arguments.words = [word for word in arguments.words if word not in ("=", ":=")]
    if len(arguments.words) == 1:
        arguments.words = re.split(r":?=", arguments.words[0], maxsplit=1)
    arguments.expect(2, MAX_LINE_LENGTH)
    target = arguments.target(arguments.words[0])
    values = [arguments.value(word) for word in arguments.words[1:]]
    if isinstance(target, Register):
        arguments.expect(2, 2)
        if target == Register("pc") and (debugger.machine.halted or debugger.machine.waiting):
            raise ValueError("pc cannot move during a key wait or after a halt; go `back` first")
        debugger.edit(lambda machine: target.write(machine, values[0]))
        value = target.read(debugger.machine)
        yield f"{target.name} = {wording.number_text(debugger.names, value)}"
        return
    content = bytes(as_byte(value, "memory") for value in values)
    debugger.write(target.start, content)
    yield from wording.memory_lines(debugger.names, debugger.machine, target.start, len(content))


@command("press KEY...")
def press(debugger: Debugger, arguments: Arguments) -> Output:
    """Hold keys of the keypad down: 0 to F, or a constant such as OCTO_KEY_W."""
    yield from _use_keys(debugger, [Event(0, "press", key) for key in arguments.keypad_keys()])


@command("release KEY...")
def release(debugger: Debugger, arguments: Arguments) -> Output:
    """Let keys go. That ends a wait for a key."""
    keys = arguments.keypad_keys()
    if up := [key for key in keys if key not in debugger.machine.keys]:
        raise ValueError(f"key {up[0]:X} is not down; `tap {up[0]:X}` presses and releases it")
    yield from _use_keys(debugger, [Event(0, "release", key) for key in keys])


@command("tap KEY")
def tap(debugger: Debugger, arguments: Arguments) -> Output:
    """Press and release a key, to answer a wait for one."""
    arguments.expect(1, 1)
    (key,) = arguments.keypad_keys()
    if not debugger.machine.waiting:
        raise ValueError(f"nothing is waiting for a key; `press {key:X}` holds it while you run on")
    yield from _use_keys(debugger, [Event(0, "press", key), Event(0, "release", key)])


def _use_keys(debugger: Debugger, events: list[Event]) -> Output:
    waited, hits = debugger.machine.waiting, list[Hit]()
    for event in events:
        debugger.apply_keys([event])
        if debugger.machine.waiting and not debugger.needs_key:  # A VIP takes time over each.
            hits += debugger.go("step").hits
    if waited and not debugger.machine.waiting:
        hits += debugger.stepper.changes(debugger.machine)
        yield from report(debugger, Stop(Reason.DONE, tuple(hits)))
    else:
        yield f"Keys down: {wording.keys_text(debugger.machine)}"
