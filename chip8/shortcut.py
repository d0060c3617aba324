"""The `chip8` command's entry point, with a shortcut for `chip8 asm GAME.8o [-o GAME.ch8]`.

Editors and makefiles run that line on every save, and loading Click would be a fifth of its time.
Every other command line, and every case in doubt, goes the usual way through chip8.cli.
"""

import gc
import sys
from pathlib import Path

from octo.errors import InputError
from octo.text import count_of


def main() -> None:
    match sys.argv[1:]:
        case ["asm", file] if _is_plain(file, ".8o"):
            done = _assemble(file, str(Path(file).with_suffix(".ch8")))
        case ["asm", file, "-o", output] if _is_plain(file, ".8o") and _is_plain(output, ".ch8"):
            done = _assemble(file, output)
        case _:
            done = False
    if not done:
        import chip8.cli

        chip8.cli.main()


def free_space(size: int) -> tuple[int, str]:
    """With no platform named, a ROM is measured against the smaller memory that holds it."""
    memory = 0x1000 if size <= 0x1000 - 0x200 else 0x10000
    return memory - 0x200 - size, f"of {memory // 1024}K"


def describe_size(size: int, free: int, where: str) -> str:
    return f"{count_of(size, 'byte')}, {free:,} free {where}"


def _is_plain(name: str, suffix: str) -> bool:
    """Not an option, and nothing that Click would expand on Windows."""
    is_literal = name.isprintable() and set(name).isdisjoint("*?[~%$")
    return is_literal and not name.startswith("-") and Path(name).suffix == suffix


def _assemble(file: str, output: str) -> bool:
    gc.disable()  # The process is about to end, and makes many objects but no garbage.
    from chip8.loading.inputs import read_input
    from chip8.storage.files import replacing

    try:
        if not Path(file).is_file():  # The usual way may have to read it again.
            return False
        input, target = read_input(file), Path(output)
        if not input.program or (target.exists() and any(map(target.samefile, input.files))):
            return False
        with replacing(target) as rom:
            rom.write(input.rom)
    except InputError as error:
        from chip8.cli.output import report

        report(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError:
        return False
    if input.program.warnings:
        from chip8.cli.asm import show_warnings

        show_warnings(input.program.warnings)
    size = len(input.rom)
    print(f"{output}: {describe_size(size, *free_space(size))}", file=sys.stderr)
    gc.freeze()  # Spares the collection at exit.
    return True
