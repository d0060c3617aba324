"""The one loader: from a command's FILE to a program that is ready to run."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chip8.loading.inputs import Input, read_input
from chip8.loading.settings import Overrides, Settings, resolve
from chip8.machine.machine import Machine, seed_or_random
from octo.errors import InputError
from octo.program import Program


@dataclass(frozen=True)
class Game:
    input: Input
    settings: Settings
    seed: int  # Drawn once if none was given, so that any run can be repeated.

    @cached_property
    def program(self) -> Program:
        """The assembled source, or for a plain ROM its disassembly."""
        if self.input.program:
            return self.input.program

        from octo.disassembler import program_for

        platform = self.settings.platform
        return program_for(
            self.input.rom, self.input.name, origin=platform.origin, extensions=platform.extensions
        )

    @property
    def files(self) -> list[Path]:
        """Every file that was read."""
        return [*self.input.files, *self.settings.files]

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
    return Game(input, resolve(input, overrides), seed_or_random(overrides.seed))
