"""Commands that run the machine: forwards, backwards, or again from the start."""

from chip8.debug import machine_code
from chip8.debug.commands.command import Arguments, Output, command, report
from chip8.debug.commands.stopping import carry_over
from chip8.debug.debugger import Debugger
from chip8.debug.stepper import Reason, Stop
from chip8.machine.machine import Machine


@command("continue", "c", "run", repeats=True)
def continue_(debugger: Debugger, arguments: Arguments) -> Output:
    """Run until something stops it. Ctrl-C does, as does I in the window."""
    arguments.expect(0, 0)
    if debugger.timeline.has_future and debugger.frontend.has_player:
        yield "Repeating what happened. A key in the window takes over."
    elif debugger.frontend.has_player:
        yield "Running in the window. Ctrl-C stops."
    yield from report(debugger, debugger.go(None))


@command("step [COUNT]", "s", repeats=True)
def step(debugger: Debugger, arguments: Arguments) -> Output:
    """Run one instruction, going into calls."""
    yield from report(debugger, debugger.go("step", arguments.count()))


@command("next [COUNT]", "n", repeats=True)
def next_(debugger: Debugger, arguments: Arguments) -> Output:
    """Run one instruction, or a whole call."""
    for _ in range(arguments.count()):
        stop = debugger.go("over")
        if stop.reason is not Reason.DONE:
            break
        debugger.frontend.poll_user()
    yield from report(debugger, stop)


@command("finish", repeats=True)
def finish(debugger: Debugger, arguments: Arguments) -> Output:
    """Run until this subroutine returns."""
    arguments.expect(0, 0)
    if not debugger.machine.depth:
        raise ValueError("this is not inside a subroutine, so there is nothing to finish")
    yield from report(debugger, debugger.go("out"))


@command("frame [COUNT]", "f", repeats=True)
def frame(debugger: Debugger, arguments: Arguments) -> Output:
    """Run to the end of the frame, as fast as possible."""
    yield from report(debugger, debugger.go("frame", arguments.count()))


@command("interrupts on | off")
def interrupts(debugger: Debugger, arguments: Arguments) -> Output:
    """On a VIP, step and stop in the program's own interrupt routine too.

    Otherwise it runs unseen, as the built-in one always does.
    """
    if arguments.words not in (["on"], ["off"]):
        raise ValueError("write `interrupts on` or `interrupts off`")
    is_on = arguments.words == ["on"]

    def switch(machine: Machine) -> None:
        machine_code.vip_of(machine).follows_interrupts = is_on

    debugger.edit(switch)
    yield f"An interrupt routine of the program's own is {'followed' if is_on else 'passed over'}."


@command("back [COUNT]", repeats=True)
def back(debugger: Debugger, arguments: Arguments) -> Output:
    """Undo one instruction.

    Running on repeats what happened, keys included, until you change something.
    """
    yield from report(debugger, debugger.back(arguments.count()))


@command("reverse-continue", "rc", repeats=True)
def reverse_continue(debugger: Debugger, arguments: Arguments) -> Output:
    """Run backwards to a breakpoint, or to before a watched change."""
    arguments.expect(0, 0)
    yield from report(debugger, debugger.reverse())


@command("reload")
def reload(debugger: Debugger, arguments: Arguments) -> Output:
    """Assemble again, and replay your keys up to this frame.

    Breakpoints and watches follow their labels and lines. What you `set` is not repeated.
    """
    arguments.expect(0, 0)
    yield from _begin_again(debugger, replays=True)


@command("restart")
def restart(debugger: Debugger, arguments: Arguments) -> Output:
    """Assemble again, and go to the start. Breakpoints and watches stay."""
    arguments.expect(0, 0)
    yield from _begin_again(debugger, replays=False)


def _begin_again(debugger: Debugger, *, replays: bool) -> Output:
    old, points, frame = debugger.names.program, debugger.stepper.points, debugger.machine.frames
    program, machine, script = debugger.frontend.load_again()
    debugger.begin(program, machine, script, debugger.timeline.keys if replays else ())
    stop = Stop(Reason.DONE)
    if replays and frame > machine.frames:
        stop = debugger.go("frame", frame - machine.frames)
    # Move the points before anything is printed, so that an interruption cannot lose them.
    notes = list(carry_over(debugger, old, points))
    change = "The ROM is as it was" if program.rom == old.rom else "The ROM has changed"
    yield f"{change}. {'Replayed to' if replays else 'Back at'} frame {machine.frames:,}."
    yield from notes
    yield from report(debugger, stop)
