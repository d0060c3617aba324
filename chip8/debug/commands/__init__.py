"""The prompt's commands. One table gives their dispatch, abbreviations, help and completion."""

import re
from collections.abc import Iterable

from chip8.debug.commands import changing, looking, moving, stopping
from chip8.debug.commands.command import (
    MAX_LINE_LENGTH,
    Arguments,
    Command,
    Output,
    Quit,
    command,
    report,
)
from chip8.debug.debugger import Debugger, Interruption
from chip8.debug.stepper import Reason, Stop
from octo.text import did_you_mean


@command("help [COMMAND]", "h", "?")
def help_(debugger: Debugger, arguments: Arguments) -> Output:
    """List the commands, or explain one."""
    arguments.expect(0, 1)
    if arguments.words:
        found = find(arguments.words[0])
        yield f"{found.usage}  (or {', '.join(found.short)})" if found.short else found.usage
        yield from (f"  {line}".rstrip() for line in found.help.splitlines())
        return
    for each in COMMANDS.values():
        yield f"  {', '.join([each.name, *each.short[:1]]):<21}{each.help.splitlines()[0]}"
    yield "`help COMMAND` says more. Tab completes, and an empty line repeats a step."


@command("quit", "q", "exit")
def quit_(debugger: Debugger, arguments: Arguments) -> Output:
    """Leave the debugger."""
    raise Quit


COMMANDS = {
    each.name: each
    for each in (
        *(stopping.break_, stopping.watch, stopping.points, stopping.delete),
        *(moving.continue_, moving.step, moving.next_, moving.finish, moving.frame),
        moving.interrupts,
        *(moving.back, moving.reverse_continue, moving.reload, moving.restart),
        *(looking.who, looking.backtrace, looking.list_, looking.disassemble, looking.print_),
        *(looking.registers, looking.memory, looking.screen, looking.sprite),
        *(changing.set_, changing.press, changing.release, changing.tap),
        *(help_, quit_),
    )
}


def find(word: str) -> Command:
    """By its name, a short name, or a beginning that no other has."""
    word = word.lower()
    found = [each for each in COMMANDS.values() if word in (each.name, *each.short)]
    found = found or [each for each in COMMANDS.values() if each.name.startswith(word)]
    if len(found) > 1:
        raise ValueError(f"'{word}' could be {' or '.join(each.name for each in found)}")
    if not found:
        hint = did_you_mean(word, COMMANDS) or "; `help` lists them"
        raise ValueError(f"there is no command {word!r:.40}{hint}")
    return found[0]


def execute(debugger: Debugger, line: str) -> Output:
    """Raises ValueError for a mistake in the line, and Quit."""
    if len(line) > MAX_LINE_LENGTH:
        raise ValueError(f"a command may have at most {MAX_LINE_LENGTH:,} characters")
    if words := re.split(r"(?:^|\s)#", line)[0].strip().split(maxsplit=1):
        found = find(words[0])
        try:
            yield from found.run(debugger, Arguments(debugger, "".join(words[1:]), found.usage))
        except Interruption:
            yield from report(debugger, Stop(Reason.INTERRUPTED))


def completions(debugger: Debugger, before: str, word: str) -> list[str]:
    """What `word` could become, after the text `before`."""
    words = before.split()
    known: Iterable[str] = COMMANDS
    if words and words != ["help"]:
        files = (f"{file}:" for file in debugger.names.program.sources)
        known = (*debugger.names, *files, *(["pixel"] if words == ["who"] else []))
    return sorted({name for name in known if name.startswith(word)})
