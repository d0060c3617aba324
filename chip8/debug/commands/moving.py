"""Commands that run the machine: forwards, backwards, or again from the start."""

from chip8.debug.commands.command import Output, command, read_number
from chip8.debug.commands.stopping import carry_over
from chip8.debug.debugger import Debugger
from chip8.debug.machine_code import vip_of
from chip8.debug.stepper import Reason, Stop


@command("continue", "c", "run", moves=True)
def continue_(debugger: Debugger) -> Output:
    """Run until something stops it. Ctrl-C does, as does I in the window."""
    if debugger.timeline.has_future and debugger.frontend.has_player:
        yield "Repeating what happened. A key in the window takes over."
    elif debugger.frontend.has_player:
        yield "Running in the window. Ctrl-C stops."
    yield debugger.go(None)


@command("step [COUNT]", "s", moves=True)
def step(debugger: Debugger, count: str = "1") -> Output:
    """Run one instruction, going into calls."""
    yield debugger.go("step", read_number(debugger, count))


@command("next [COUNT]", "n", moves=True)
def next_(debugger: Debugger, count: str = "1") -> Output:
    """Run one instruction, or a whole call."""
    for _ in range(read_number(debugger, count)):
        stop = debugger.go("over")
        if stop.reason is not Reason.DONE:
            break
        debugger.frontend.poll_user()
    yield stop


@command("finish", moves=True)
def finish(debugger: Debugger) -> Output:
    """Run until this subroutine returns."""
    if not debugger.machine.depth:
        raise ValueError("this is not inside a subroutine, so there is nothing to finish")
    yield debugger.go("out")


@command("frame [COUNT]", "f", moves=True)
def frame(debugger: Debugger, count: str = "1") -> Output:
    """Run to the end of the frame, as fast as possible."""
    yield debugger.go("frame", read_number(debugger, count))


@command("interrupts on | off")
def interrupts(debugger: Debugger, state: str) -> Output:
    """On a VIP, step and stop in the program's own interrupt routine too.

    Otherwise it runs unseen, as the built-in one always does.
    """
    if state not in ("on", "off"):
        raise ValueError("write `interrupts on` or `interrupts off`")
    is_on = state == "on"
    debugger.edit(lambda machine: setattr(vip_of(machine), "follows_interrupts", is_on))
    yield f"An interrupt routine of the program's own is {'followed' if is_on else 'passed over'}."


@command("back [COUNT]", moves=True)
def back(debugger: Debugger, count: str = "1") -> Output:
    """Undo one instruction.

    Running on repeats what happened, keys included, until you change something.
    """
    yield debugger.back(read_number(debugger, count))


@command("reverse-continue", "rc", moves=True)
def reverse_continue(debugger: Debugger) -> Output:
    """Run backwards to a breakpoint, or to before a watched change."""
    yield debugger.reverse()


@command("reload")
def reload(debugger: Debugger) -> Output:
    """Assemble again, and replay your keys up to this frame.

    Breakpoints and watches follow their labels and lines. What you `set` is not repeated.
    """
    yield from _begin_again(debugger, replays=True)


@command("restart")
def restart(debugger: Debugger) -> Output:
    """Assemble again, and go to the start. Breakpoints and watches stay."""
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
    yield stop
