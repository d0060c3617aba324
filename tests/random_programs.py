"""Seeded random platforms and programs, on which all cores must agree."""

from dataclasses import fields, replace

from programs import UNTIMED_PLATFORMS

from chip8.machine.platforms import CHOICES
from octo.opcodes import OPCODES, VARIANT_OPCODES


def random_platform(rng, base):
    names = [field.name for field in fields(base)]
    names = rng.sample(
        sorted({*names} - {"name", "max_rom_size", "origin", "counts_cycles"}),
        rng.choice([0, 0, 3, 12]),
    )
    choices = CHOICES | {
        "instruction_set": [each.instruction_set for each in UNTIMED_PLATFORMS.values()],
        "memory_size": (0x800, 0x1000, 0x10000),
    }
    return replace(base, **{name: rng.choice(choices.get(name, (True, False))) for name in names})


def random_program(rng, platform):
    """Mostly legal, and mostly jumping and pointing into itself or to the ends of memory."""
    legal = [row.pattern for row in (*OPCODES, *VARIANT_OPCODES) if platform.has(row.extension)]
    legal = [pattern for pattern in legal if pattern not in ("0000", "0NNN", "00FD")]
    words = []
    while len(words) < 100:
        pattern = rng.choice(legal)
        word = int("".join(f"{rng.randrange(16):X}" if c in "XYN" else c for c in pattern), 16)
        if pattern.endswith("NNN"):
            inside = platform.origin + 2 * rng.randrange(100)
            word = word & 0xF000 | rng.choice([inside] * 8 + [inside + 1, 0xFFF - rng.randrange(4)])
        words.append(word)
        if pattern == "F000":
            words.append(0xFFFF - rng.randrange(40))
        if pattern in ("3XNN", "4XNN", "ANNN") and rng.random() < 0.5:  # The commonest pairs.
            words.append(
                0xF01E | rng.randrange(16) << 8
                if pattern == "ANNN"
                else 0x1000 + platform.origin + len(words) * 2 - 6
            )
    return b"".join(word.to_bytes(2) for word in words)
