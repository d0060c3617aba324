"""The prompt's commands. One table gives their dispatch, abbreviations, help and completion."""

import inspect
import re
from collections.abc import Iterable

from chip8.debug.commands import changing, looking, moving, stopping
from chip8.debug.commands.command import Command, Output, Quit, command
from chip8.debug.debugger import Debugger, Interruption
from chip8.debug.expressions import split_arguments
from chip8.debug.stepper import Reason, Stop
from octo.text import did_you_mean

MAX_LINE_LENGTH = 2000


@command("help [COMMAND]", "h", "?")
def help_(debugger: Debugger, name: str = "") -> Output:
    """List the commands, or explain one."""
    if name:
        found = find(name)
        yield f"{found.usage}  (or {', '.join(found.short)})" if found.short else found.usage
        yield from (f"  {line}".rstrip() for line in found.help_lines)
        return
    for each in COMMANDS.values():
        yield f"  {', '.join([each.name, *each.short[:1]]):<21}{each.help_lines[0]}"
    yield "`help COMMAND` says more. Tab completes, and an empty line repeats a step."


@command("quit", "q", "exit")
def quit_(debugger: Debugger) -> Output:
    """Leave the debugger."""
    raise Quit


COMMANDS = {
    each.name: each
    for module in (stopping, moving, looking, changing)
    for each in vars(module).values()
    if isinstance(each, Command)
} | {"help": help_, "quit": quit_}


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
    name, _, rest = " ".join(re.split(r"(?:^|\s)#", line)[0].split()).partition(" ")
    if not name:
        return
    found, words = find(name), split_arguments(rest)
    try:
        inspect.signature(found.run).bind(debugger, *words)
    except TypeError:
        raise ValueError(f"usage: {found.usage}") from None
    try:
        yield from found.run(debugger, *words)
    except Interruption:
        yield Stop(Reason.INTERRUPTED)


def completions(debugger: Debugger, before: str, word: str) -> list[str]:
    """What `word` could become, after the text `before`."""
    words = before.split()
    known: Iterable[str] = COMMANDS
    if words and words != ["help"]:
        files = (f"{file}:" for file in debugger.names.program.sources)
        known = (*debugger.names, *files, *(["pixel"] if words == ["who"] else []))
    return sorted({name for name in known if name.startswith(word)})
