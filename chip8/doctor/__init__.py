"""Finds the bugs in someone else's emulator, by comparing it with our machine.

`examination` runs the tiny programs of `checks` on an emulator that `protocol` has started, and
`replay` judges its answers. `log` follows a log of a real game. `reference` is our side of both.
"""
