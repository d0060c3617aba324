"""Finds the bugs in someone else's emulator, by comparing it with our machine.

`examination` runs the tiny programs of `checks` on an emulator that `protocol` has started. `log`
follows an emulator's log of a real game. Both take from `reference` what is right.
"""
