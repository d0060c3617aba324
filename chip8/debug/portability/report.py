"""The portability check's findings, as text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from chip8.debug.coverage import Coverage
from chip8.debug.names import ProgramNames
from chip8.debug.portability import COMPARED, EXCUSED, LAYOUT, SIZE, Dependence
from chip8.debug.views import source_around
from chip8.debug.wording import listing_lines
from chip8.machine.platforms import Platform
from octo.opcodes import decode, matches, operands

_CONSEQUENCES = {
    "fault": "It faults in frame {:,}.",
    "output": "It shows in frame {:,}.",
    "late": "In this run that changes only the timing.",
    "inside": "Registers or memory differ, but nothing seen or heard in this run.",
}


def failing(findings: Iterable[Dependence]) -> set[str]:
    return {finding.platform.name for finding in findings if finding.matters}


def report(
    platforms: list[Platform], findings: list[Dependence], coverage: Coverage
) -> Iterator[str]:
    """`coverage` is of the runs that the others were compared with."""
    yield "platform  result   depends on"
    for name in (platform.name for platform in platforms):
        own = [each for each in findings if each.platform.name == name and each.matters]
        yield f"{name:<10}{_verdict(own):<9}{', '.join(each.quirk.name for each in own)}".rstrip()

    # Where a platform lacks the program's instructions, advice on its other quirks is of no use.
    lacks = [each for each in findings if each.matters and each.quirk.name == "instruction_set"]
    stops = {each.platform.name: each.culprit.address for each in lacks}
    yield from _lacking_lines(stops, coverage.names)
    portable = [each for each in findings if each.platform.name not in stops]
    yield from _details([each for each in portable if each.matters], coverage.names)
    alike = [each for each in platforms if each.name not in failing(findings)]
    asides = [each for each in findings if not each.matters and each.platform in alike]
    unreached = _lacking_lines(_unreached(alike, coverage), coverage.names, ", but it never ran")
    if notes := [*_details(asides, coverage.names), *unreached]:
        yield ""
        yield "Not counted against any platform:"
        yield from notes
    yield ""
    yield f"The run covered {coverage}."
    if coverage.share < 1:
        yield "The rest is unchecked: `chip8 profile` lists it, and --playtest may reach more."


def _verdict(findings: list[Dependence]) -> str:
    if not findings:
        return "alike"
    if any(each.difference is None for each in findings):
        return "too big" if any(each.quirk is SIZE for each in findings) else "differs"
    first = min(each.difference for each in findings if each.difference)
    return "faults" if first.kind == "fault" else "differs"


def _lacking_lines(stops: dict[str, int], names: ProgramNames, remark: str = "") -> Iterator[str]:
    """`stops` has an address for each platform. Those that have the same one share a line."""
    if stops:
        yield ""
    for address in dict.fromkeys(stops.values()):
        platforms = ", ".join(name for name in stops if stops[name] == address)
        statement = names.program.statement_at(address)
        what = f"`{statement.text:.40}`" if statement else "such instruction"
        yield f"{names.place(address)}: instruction_set: there is no {what} on {platforms}{remark}."


def _details(findings: list[Dependence], names: ProgramNames) -> Iterator[str]:
    sites: dict[tuple[int, int], list[Dependence]] = defaultdict(list)
    for finding in findings:
        rank = (SIZE, *LAYOUT, *COMPARED, *EXCUSED).index(finding.quirk)
        sites[rank, finding.culprit.address].append(finding)
    for (_, address), group in sorted(sites.items()):
        quirk, opcode = group[0].quirk, group[0].culprit.opcode
        yield ""
        yield f"{names.place(address)}: {quirk.name}"
        yield from listing_lines(source_around(names, address, 0))
        platforms = defaultdict(list)
        for finding in group:
            effect = quirk.effect(getattr(finding.platform, quirk.name))
            platforms[effect, _consequence(finding)].append(finding.platform.name)
        for (effect, consequence), affected in platforms.items():
            yield f"  On {', '.join(affected)}: {effect}.{consequence}"
        vx, vy = (_register_name(names, address, number) for number in operands(opcode)[:2])
        shift = "<<=" if matches("8XYE", opcode) else ">>="
        yield f"  Instead, {quirk.remedy.format(vx=vx, vy=vy, shift=shift)}."


def _consequence(finding: Dependence) -> str:
    difference = finding.difference
    if difference is None or (finding.quirk.changes == "look" and not finding.matters):
        return ""
    return " " + _CONSEQUENCES[difference.kind].format(difference.frame)


def _register_name(names: ProgramNames, address: int, number: int) -> str:
    """As the statement at this address has it."""
    statement = names.program.statement_at(address)
    words = statement.text.split() if statement else []
    aliases = names.aliases_at(address)
    return next((word for word in words if aliases.get(word) == number), f"v{number:X}")


def _unreached(platforms: list[Platform], coverage: Coverage) -> dict[str, int]:
    """For each platform, the first instruction that it lacks among those that never ran."""
    names, stops = coverage.names, dict[str, int]()
    for address in names.instruction_addresses:
        if address not in coverage.reached and (opcode := decode(names.assembled(address) or 0)):
            for platform in platforms:
                if opcode.extension not in platform.extensions:
                    stops.setdefault(platform.name, address)
    return stops
