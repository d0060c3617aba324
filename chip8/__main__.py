"""The `chip8` command, and `python -m chip8`."""

import atexit
import gc
import signal
import sys


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) == signal.SIG_DFL:  # Under nohup it stays ignored.
            signal.signal(number, _exit)
    gc.set_threshold(100_000)  # Imports make many objects, but no garbage to search for.
    atexit.register(gc.freeze)  # Python's last search for garbage would be a tenth of `asm`.

    from chip8 import cli

    cli.main()


def _exit(number: int, _: object) -> None:
    """`kill` and a closed terminal raise SystemExit, so that every command cleans up as it ends."""
    signal.signal(number, signal.SIG_IGN)  # A closed terminal often sends its signal twice.
    sys.exit(128 + number)


if __name__ == "__main__":
    main()
