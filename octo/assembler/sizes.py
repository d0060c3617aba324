"""Measures where a program's bytes go, even if there are too many of them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Unpack

from octo.assembler import Options, run_project
from octo.assembler.assembly import Assembly
from octo.assembler.preprocess.includes import source_name
from octo.assembler.preprocess.project import Project
from octo.assembler.words import Passage, Word
from octo.opcodes import Flow

_RUNS_ON = (Flow.NEXT, Flow.SKIP, Flow.CALL)


class Section(NamedTuple):
    """The bytes from one label to the next."""

    label: Word | None  # None for those before the first label.
    address: int
    size: int
    is_used: bool


class Sizes(NamedTuple):
    origin: int
    size: int  # Of the ROM, with the gaps that `:org` leaves.
    files: Counter[str]
    sections: list[Section]
    code_end: int
    farthest_label: tuple[int, str]  # The highest address that is used in 12 bits, and its name.


class _Measurement(Assembly):
    """Lets addresses overflow, and notes each label and every use of a name."""

    def __init__(self, words: list[Word], origin: int, plane_count: int) -> None:
        super().__init__(words, origin, plane_count)
        self.names.may_overflow = True
        self.starts: dict[int, Word] = {}  # `:next` starts no section: it is inside an instruction.
        self.uses: set[tuple[str | int, int]] = (
            set()
        )  # Each word, with the address of its statement.
        self.short_uses: set[str | int] = set()

    def _handler(self, rule: str) -> Callable[..., None]:
        handler = super()._handler(rule)

        def carry_out(*arguments: Any) -> None:
            words, here = self.stream.statement, self.memory.here
            handler(*arguments)
            if rule == "define_label":
                self.starts.setdefault(self.names.labels[arguments[0].value], words[1])
            elif rule not in ("define_next", "define_macro", "expand_macro", "add_monitor"):
                self.uses.update((word.value, here) for word in words if type(word.value) is str)
            if arguments and getattr(arguments[-1], "terminal", "") == "ADDRESS":
                self.short_uses.add(words[-1].value)

        return carry_out


def measure(project: Project, **options: Unpack[Options]) -> Sizes:
    """Raises `AssemblyError` for any mistake but a lack of room."""
    options["check_target"] = False
    assembly, _ = run_project(project, _Measurement, **options)
    memory, labels = assembly.memory, assembly.names.labels
    starts = sorted({memory.origin, *assembly.starts})
    passages: Counter[Passage] = Counter()
    sizes: Counter[int] = Counter()
    for emission in memory.emissions:
        call = emission.calls[-1].call if emission.expansion else None
        for address in range(
            max(emission.address, memory.origin), emission.address + emission.size
        ):
            passages[(call or emission.word_at(address)).passage] += 1
            sizes[_start_of(address, starts)] += 1
    files = Counter({project.main_file.name: 2 * memory.needs_jump_to_main})
    sizes[memory.origin] += 2 * memory.needs_jump_to_main
    for passage, size in passages.items():
        included = project.included_by(passage)
        files[source_name(included) if included else passage.span.source.name] += size
    used = _used_starts(assembly, project, starts)
    sections = [
        Section(assembly.starts.get(at), at, sizes[at], at in used) for at in starts if sizes[at]
    ]
    code = (each.address + each.size for each in memory.emissions if each.kind == "code")
    short = ((labels[name], name) for name in labels if name in assembly.short_uses)
    return Sizes(
        memory.origin,
        len(memory.rom),
        files,
        sections,
        max(code, default=memory.origin),
        max(short, default=(0, "")),
    )


def _start_of(address: int, starts: list[int]) -> int:
    return starts[max(bisect_right(starts, address) - 1, 0)]


def _used_starts(assembly: _Measurement, project: Project, starts: list[int]) -> set[int]:
    """The sections that another one names, jumps into or runs on into."""
    labels = assembly.names.labels
    links = [(here, labels[name]) for name, here in assembly.uses if name in labels]
    links += _branches(assembly)
    pairs = ((_start_of(source, starts), _start_of(target, starts)) for source, target in links)
    used = {target for source, target in pairs if source != target}
    used |= {assembly.memory.origin, labels.get("main", 0)}
    # Programs reach a sheet's other sprites by adding to `i`, so one use counts for all of them.
    sheets = {word.passage for at, word in assembly.starts.items() if at in used}
    sheets = set(filter(project.included_by, sheets))
    return used | {at for at, word in assembly.starts.items() if word.passage in sheets}


def _branches(assembly: Assembly) -> Iterator[tuple[int, int]]:
    """From each instruction to those that may be executed after it, apart from calls."""
    memory = assembly.memory
    may_be_skipped = set()
    for emission in memory.emissions:
        for address, word, _, opcode in memory.instructions(emission):
            if opcode.flow is Flow.SKIP:
                may_be_skipped.add(address + opcode.size)
            if opcode.flow in _RUNS_ON or address in may_be_skipped:
                yield address, address + opcode.size
            if opcode.flow is Flow.JUMP:  # Those of loops and branches have no label.
                yield address, opcode.target(word) or 0
