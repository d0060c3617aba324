"""The one loader: from a command's FILE to a program that is ready to run."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from chip8.loading.files import Input, read_input
from chip8.loading.files.kinds import SOURCE_SUFFIXES
from chip8.loading.guess import Guess, larger_guess
from chip8.loading.settings import Overrides, Settings
from chip8.loading.settings.layers import with_fields
from chip8.loading.settings.resolving import resolve
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine, seed_or_random
from chip8.machine.platforms import Platform
from chip8.storage.recording import Recording, read_recording
from octo.disassembler import program_for
from octo.errors import InputError
from octo.program import Program

_REHEARSAL_FRAMES, _REHEARSAL_INSTRUCTIONS = 36_000, 1_000_000  # Whichever ends first.


@dataclass(frozen=True)
class Game:
    input: Input
    settings: Settings
    seed: int  # Drawn once if none was given, so that any run can be repeated.
    overrides: Overrides

    @cached_property
    def program(self) -> Program:
        """The assembled source, or for a plain ROM its disassembly."""
        if self.input.program:
            return self.input.program
        platform = self.settings.platform
        return program_for(
            self.input.rom, self.input.name, origin=platform.origin, extensions=platform.extensions
        )

    @property
    def files(self) -> list[Path]:
        """Every file that was read."""
        return [*self.input.files, *self.settings.files]

    @property
    def identity(self) -> str:
        """What all versions of the game share, and no other game does. Empty if nothing is known.

        It is the option `id`, or else the path of the source, which may lie beside a ROM.
        """
        raw = self.input.raw
        if self.settings.id or raw.archive or not raw.path:
            return self.settings.id
        source = raw.path if raw.suffix in SOURCE_SUFFIXES else raw.path.with_suffix(".8o")
        return os.path.realpath(source) if os.path.isfile(source) else ""  # noqa: PTH113

    def larger_guess(self, fault: MachineError, platform: Platform) -> Guess | None:
        """What to guess in its place, if this fault on `platform` shows that it was too small."""
        if not self.settings.guessed or "instruction_set" in self.settings.origins:
            return None
        return larger_guess(self.input.rom, platform, fault.address, fault.opcode)

    def enlarged(self, fault: MachineError | None) -> "Game | None":
        """The game on a larger platform, if this fault shows that the guessed one is too small."""
        if not (fault and (larger := self.larger_guess(fault, self.settings.platform))):
            return None
        overrides = replace(self.overrides, larger_guess=larger)
        return Game(self.input, resolve(self.input, overrides), self.seed, overrides)

    def rehearsed(self) -> "Game":
        """The game with a guess that the robot's play does not outgrow."""
        from chip8.machine.robot import Demo

        if not self.settings.guessed or len(self.input.rom) > self.settings.platform.capacity:
            return self
        demo = Demo(self.input.rom, self.settings.platform)
        demo.play(_REHEARSAL_FRAMES, _REHEARSAL_INSTRUCTIONS)
        return larger.rehearsed() if (larger := self.enlarged(demo.fault)) else self

    def machine(self) -> Machine:
        if self.settings.refusal:
            raise InputError(f"{self.input.name}: {self.settings.refusal}")
        try:
            return Machine(self.input.rom, self.settings.platform, seed=self.seed)
        except ValueError as error:
            raise InputError(f"{self.input.name}: {error}") from None


def load(file: str, overrides: Overrides | None = None) -> Game:
    overrides = overrides or Overrides()
    input = read_input(
        file,
        platform=overrides.platform,
        options_file=overrides.options_file,
        defines=overrides.defines,
    )
    return Game(input, resolve(input, overrides), seed_or_random(overrides.seed), overrides)


def load_replay(file: str, overrides: Overrides, path: Path) -> tuple[Game, Recording]:
    """The recording's settings hold, except where flags override them."""
    game = load(file, overrides)
    recording, same_rom = read_recording(path, game.input.rom, game.settings.earlier_versions)
    if overrides.platform or overrides.options_file:
        platform = game.settings.platform
    else:
        platform = with_fields(recording.platform, overrides.fields, str(path))
    seed = recording.seed if overrides.seed is None else overrides.seed
    if recording.start and (platform, seed) != (recording.platform, recording.seed):
        raise InputError(f"{path}: it starts from a saved state, so its settings cannot change")
    warning = f"warning: {path} was recorded with another version of {game.input.name}"
    settings = replace(
        game.settings,
        platform=platform,
        notice=None if same_rom else warning,
        guessed=False,
        files=(*game.settings.files, path),
    )
    game = replace(game, settings=settings, seed=seed)
    return game, replace(recording.moved_to(platform), seed=seed)
