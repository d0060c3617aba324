"""Runs the checks on an emulator, and blames each bug on one opcode.

A probe runs only if all its other instructions have passed, and only an opcode's first bug is
told. So a wrong answer is the fault of the opcode under test, and no bug is told twice.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from chip8.doctor.checks import JUDGES, Check, all_checks
from chip8.doctor.probe import Mismatch, Probe, replay
from chip8.doctor.protocol import Answer, Emulator, State, Symptom
from chip8.doctor.reference import ROWS, Report, choices, differing_quirks, meaning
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
    emulator = Emulator(command, timeout)
    with TemporaryDirectory(prefix="chip8-doctor-", ignore_cleanup_errors=True) as folder:
        examination = _Examination(emulator, platform, Path(folder))
        try:
            for number, check in enumerate(checks, 1):
                on_progress(f"check {number} of {len(checks)}: {check.opcode}")
                examination.run(check)
            examination.settle_quirks()
        finally:
            emulator.stop()
    report = examination.report
    blamed = {bug["opcode"] for bug in report.bugs}
    report.unexamined = [opcode for opcode in examination.skipped if opcode in ROWS.keys() - blamed]
    return report


class _Examination:
    def __init__(self, emulator: Emulator, platform: Platform, folder: Path) -> None:
        self.report = Report()
        self.skipped: dict[str, None] = {}  # Opcodes with a check that could not run, in order.
        self._emulator = emulator
        self._platform = platform  # It takes on each quirk as that is found.
        self._folder = folder
        self._trusted: set[str] = set()  # The opcodes that other probes may use.
        self._votes: list[tuple[Check, Any]] = []  # The value that each found for its quirk.

    def run(self, check: Check, values: list[Any] | None = None) -> None:
        # After a bug in a corner, the other checks still decide whether probes may use the opcode.
        is_worth_it = check.opcode in self._trusted and not check.corner
        if check.opcode in self.skipped or (self._is_blamed(check.opcode) and not is_worth_it):
            return
        check = check._replace(probes=[one for one in check.probes if self._may_run(check, one)])
        if not check.probes:
            self.skipped[check.opcode] = None
            return
        own = {c.quirk: value for c, value in self._votes if c.opcode == check.opcode}
        candidates = [replace(self._platform, **own)]
        if check.quirk:
            values = values or choices(check.quirk, check.extension)
            candidates = [replace(candidates[0], **{check.quirk: value}) for value in values]
        for probe in check.probes:
            answers = self._ask(probe)
            fitting = [one for one in candidates if not _mismatch(check, probe, answers, one)]
            if not fitting:
                if check.warning and not isinstance(answers[-1], Symptom):
                    self.report.warnings.append(check.warning)
                elif not check.survey:
                    self._blame(check, probe, answers, candidates)
                return
            candidates = fitting
        self._trusted |= {check.opcode, *check.probes[0].needs}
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

    def _is_blamed(self, opcode: str) -> bool:
        return any(bug["opcode"] == opcode for bug in self.report.bugs)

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
        """In all of a check's probes, does the opcode at most move pc on?"""
        for probe in check.probes:
            answers = self._ask(probe)
            if mismatch := replay(probe, answers, self._platform, check.opcode, unwritten=True):
                last = answers[mismatch[0] - 1 : mismatch[0] + 1]
                states = [answer for answer in last if isinstance(answer, State)]
                if len(states) < 2 or states[0] != states[1]:  # It may leave pc alone too.
                    return False
        return check.opcode in ROWS

    def _blame(
        self, check: Check, probe: Probe, given: list[Answer], tried: list[Platform]
    ) -> None:
        # Of the quirk's values, show the one that explains the most.
        mismatches = [found for one in tried if (found := _mismatch(check, probe, given, one))]
        number, (verb, detail, kind) = max(mismatches, key=lambda mismatch: mismatch[0])
        opcode, when, cause, row = check.opcode, check.when, check.cause, ROWS.get(check.opcode)
        ran = [question.opcode for question in probe.questions[: number + 1]]
        # The check's own words fit, unless the symptom points elsewhere.
        if kind == "wrong" and not when and self._does_nothing(check):
            kind, verb = "missing", "does nothing"
        elif kind == "crash" and row and opcode not in self._trusted and probe is check.probes[0]:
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
        if not self._is_blamed(opcode):
            symptom = Symptom(f"{verb} {when}".strip(), evidence, kind)
            self.report.add(opcode, symptom, notes, rom=probe.rom.hex(), commands=probe.commands)
        if not check.corner or cause == _LEFT_OVER:
            self._trusted.discard(opcode)

    def _passes_afresh(self, check: Check, probe: Probe, tried: list[Platform]) -> bool:
        self._emulator.stop()
        answers = self._ask(probe)
        return any(not _mismatch(check, probe, answers, one) for one in tried)


def _mismatch(check: Check, probe: Probe, answers: list[Answer], on: Platform) -> Mismatch | None:
    if not check.judge:
        return replay(probe, answers, on, check.opcode)
    if isinstance(failure := answers[-1], Symptom):
        return len(answers) - 1, failure
    detail = JUDGES[check.judge](answers, on)
    return (len(answers) - 1, Symptom("is wrong", detail)) if detail else None
