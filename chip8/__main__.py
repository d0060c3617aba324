"""The `chip8` command, and `python -m chip8`."""

import gc


def main() -> None:
    # Imports make many objects and no garbage. Visiting them would be 4% of an `asm` run.
    gc.disable()
    from chip8 import cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
