"""The `chip8` command, and `python -m chip8`."""

import gc
import signal
import sys


def main() -> None:
    # Imports make many objects and no garbage. Visiting them would be 4% of an `asm` run.
    gc.disable()
    from chip8 import cli

    gc.freeze()
    gc.enable()
    _unwind_when_stopped()
    cli.main()


def _unwind_when_stopped() -> None:
    """`kill` and a closed terminal raise SystemExit, so that no half-written file stays behind."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) == signal.SIG_DFL:  # Under nohup it stays ignored.
            signal.signal(number, lambda number, _: sys.exit(128 + number))


if __name__ == "__main__":
    main()
