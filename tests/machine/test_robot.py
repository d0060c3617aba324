from dataclasses import replace

import octo
from chip8.machine.comparison import film
from chip8.machine.platforms import XO_CHIP, quirk_notes
from chip8.machine.robot import Demo

SHOWS_KEYS = octo.assemble(": main loop v0 := key v0 >>= v1 clear i := hex v0 sprite v1 v1 5 again")


def filmed(seed=1, **quirks):
    return film(Demo(SHOWS_KEYS.rom, replace(XO_CHIP, **quirks), seed=seed), 40, 15, 100_000)


def test_two_demos_differ_only_by_their_seed_or_by_a_quirk_that_matters():
    shifting = filmed(shifts_in_place=True)
    assert shifting.looks_like(filmed(shifts_in_place=True, logic_clears_vf=True))
    assert not shifting.looks_like(filmed())
    assert not shifting.looks_like(filmed(2, shifts_in_place=True))


def test_a_quirk_is_explained_with_the_platforms_that_have_it():
    assert list(quirk_notes(0x8121)) == [
        "Quirk `logic_clears_vf`: On vip: |=, &= and ^= clear vF. "
        "On chip8, chip48, schip10, schip11, schip, xochip: |=, &= and ^= leave vF alone."
    ]
