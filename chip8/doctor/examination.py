"""Runs the checks on an emulator, and blames each bug on one opcode.

A probe runs only if all its other instructions have passed, so a wrong answer is the fault of the
opcode under test. An opcode gets one finding at most, since one bug may fail several checks.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from chip8.doctor.checks import Check, Probe, all_checks
from chip8.doctor.protocol import Answer, Emulator, Symptom
from chip8.doctor.reference import ROWS, Report, choices, differing_quirks, meaning
from chip8.doctor.replay import first_mismatch, shows_no_effect
from chip8.machine.platforms import MAINLINE_PLATFORMS, Platform
from octo.opcodes import Flow

_LEFT_OVER = (
    "it passes this in a new process, but not after other programs\n"
    "`load` must reset the registers, stack, timers, keys, screen and memory"
)


def examine(
    command: Sequence[str],
    platform: Platform,
    timeout: float,
    on_progress: Callable[[str], None] = lambda _: None,
) -> Report:
    lacking = {opcode for opcode, row in ROWS.items() if not platform.has(row.extension)}
    checks = [check for check in all_checks() if not check.probes[0].needs & lacking]
    with (
        TemporaryDirectory(prefix="chip8-doctor-", ignore_cleanup_errors=True) as folder,
        closing(Emulator(command, timeout)) as emulator,
    ):
        examination = _Examination(emulator, platform, Path(folder))
        for number, check in enumerate(checks, 1):
            on_progress(f"check {number} of {len(checks)}: {check.opcode}")
            examination.run(check)
        examination.settle_quirks()
    return examination.report


class _Examination:
    def __init__(self, emulator: Emulator, platform: Platform, folder: Path) -> None:
        self.report = Report()
        self._emulator = emulator
        self._platform = platform  # It takes on each quirk as that is found.
        self._folder = folder
        self._trusted: set[str] = set()  # The opcodes that other probes may use.
        self._findings: dict[str, dict[str, Any]] = {}  # The report's bugs, by opcode.
        self._votes: list[tuple[Check, Any]] = []  # The value that each found for its quirk.

    def run(self, check: Check, values: list[Any] | None = None) -> None:
        # After a bug in a corner, the other checks still decide whether probes may use the opcode.
        opcode, is_blamed = check.opcode, check.opcode in self._findings
        if opcode in self.report.unexamined or (is_blamed and opcode not in self._trusted):
            return
        check = check._replace(probes=[one for one in check.probes if self._may_run(check, one)])
        if not check.probes:
            if not is_blamed and opcode in ROWS:
                self.report.unexamined.append(opcode)
            return
        own = {c.quirk: value for c, value in self._votes if c.opcode == opcode}
        candidates = [replace(self._platform, **own)]
        if check.quirk:
            values = values or choices(check.quirk, check.extension)
            candidates = [replace(candidates[0], **{check.quirk: value}) for value in values]
        for probe in check.probes:
            answers = self._ask(probe)
            fitting = [one for one in candidates if not first_mismatch(check, probe, answers, one)]
            if not fitting:
                if check.warning and not isinstance(answers[-1], Symptom):
                    self.report.warnings.append(check.warning)
                elif not check.survey:
                    self._blame(check, probe, answers, candidates)
                return
            candidates = fitting
        self._trusted |= {opcode, *check.probes[0].needs}
        self._platform = candidates[0]
        if check.quirk and len(candidates) == 1:
            self.report.quirks[check.quirk] = getattr(self._platform, check.quirk)
            self._votes.append((check, self.report.quirks[check.quirk]))

    def settle_quirks(self) -> None:
        """Where the opcodes of one quirk disagree, the odd one out has a bug."""
        for quirk in list(self.report.quirks):
            votes = [(check, value) for check, value in self._votes if check.quirk == quirk]
            values = [value for _, value in votes]
            usual = max(values, key=lambda v: (values.count(v), -self._distance({quirk: v})))
            model = votes[values.index(usual)][0].opcode
            cause = f"make it behave like {model}: all platforms treat the two alike ({quirk})"
            for check in [check for check, value in votes if value != usual]:
                self.run(check._replace(when=f"unlike {model}", cause=cause, corner=True), [usual])
            self.report.quirks[quirk] = usual

    def _distance(self, changes: dict[str, Any]) -> int:
        """In how many quirks would the emulator differ from the nearest platform?"""
        quirks = self.report.quirks | changes
        return min(len(differing_quirks(quirks, one)) for one in MAINLINE_PLATFORMS.values())

    def _may_run(self, check: Check, probe: Probe) -> bool:
        # An opcode that reads the keys is also the first check of the command `keys`.
        tested = {check.opcode, "keys"} if check.opcode in ("EX9E", "EXA1") else {check.opcode}
        return probe.needs - tested <= self._trusted

    def _ask(self, probe: Probe) -> list[Answer]:
        self.report.checked += 1
        path = self._folder / f"{self.report.checked}.ch8"
        path.write_bytes(probe.rom)
        return self._emulator.ask([f"load {path}", *probe.commands])

    def _does_nothing(self, check: Check) -> bool:
        return check.opcode in ROWS and all(
            shows_no_effect(check.opcode, probe, self._ask(probe), self._platform)
            for probe in check.probes
        )

    def _blame(
        self, check: Check, probe: Probe, given: list[Answer], tried: list[Platform]
    ) -> None:
        # Of the quirk's values, show the one that explains the most.
        mismatches = filter(None, (first_mismatch(check, probe, given, one) for one in tried))
        number, (verb, detail, kind) = max(mismatches, key=lambda mismatch: mismatch[0])
        opcode, when, cause, row = check.opcode, check.when, check.cause, ROWS.get(check.opcode)
        ran = [question.opcode for question in probe.questions[: number + 1]]
        is_first_use = opcode not in self._trusted and probe is check.probes[0]
        # The check's own words fit, unless the symptom points elsewhere.
        if kind == "wrong" and not when and self._does_nothing(check):
            kind, verb = "missing", "does nothing"
        elif kind == "crash" and row and is_first_use and ran[-1] == opcode:
            kind, cause = "missing", ""
        elif kind in ("wrong", "crash") and self._passes_afresh(check, probe, tried):
            opcode, verb, when, cause, row = "load", "leaves something behind", "", _LEFT_OVER, None
        elif row and opcode not in ran and ran[-1]:  # It went wrong before its turn.
            opcode = ran[-1]
        elif verb == "sets pc wrongly" and row and row.flow is Flow.NEXT and not when:
            cause = cause if opcode in ("FX0A", "F000") else "pc moves on by 2, once"
        elif verb.startswith("sets") and row and ran[-1] != opcode:
            verb = "has the wrong effect"  # Which a later instruction has brought to light.
        evidence = f"after {probe.questions[number].story}, {detail}"
        evidence = f"{probe.data}\n{evidence}" if row and probe.data else evidence
        is_relevant = kind in ("wrong", "missing") or (kind == "crash" and row)
        notes = ["" if when else meaning(opcode), cause] if is_relevant else []
        if opcode not in self._findings:
            symptom = Symptom(f"{verb} {when}".strip(), evidence, kind)
            self.report.add(opcode, symptom, notes, rom=probe.rom.hex(), commands=probe.commands)
            self._findings[opcode] = self.report.bugs[-1]
        elif when:
            self._findings[opcode]["message"] += f"\nperhaps another bug: it also fails {when}"
        if not check.corner or cause == _LEFT_OVER:
            self._trusted.discard(opcode)

    def _passes_afresh(self, check: Check, probe: Probe, tried: list[Platform]) -> bool:
        self._emulator.close()
        answers = self._ask(probe)
        return any(not first_mismatch(check, probe, answers, one) for one in tried)
