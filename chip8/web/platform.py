"""A platform as the JavaScript core takes it. core/platform.js gives its type."""

import re
from dataclasses import asdict

from chip8.machine.core.speaker import repeats_per_second
from chip8.machine.fonts import LARGE_FONT_ADDRESS, LARGE_FONTS, SMALL_FONT_ADDRESS, SMALL_FONTS
from chip8.machine.platforms import Platform
from octo.opcodes import OPCODES, VARIANT_OPCODES, fixed_bits


def platform_data(platform: Platform) -> dict[str, object]:
    """Its fields, and the tables behind them, so that no table is kept in two languages."""
    small, large = SMALL_FONTS[platform.small_font], LARGE_FONTS[platform.large_font]
    return asdict(platform) | {
        "opcodes": [
            [*fixed_bits(row.pattern), re.sub("_(.)", lambda match: match[1].upper(), row.handler)]
            for row in reversed(OPCODES + VARIANT_OPCODES)
            if row.extension in platform.extensions
        ],
        "is_variant": platform.is_variant,
        "doubles_lores": platform.doubles_lores,
        "largest_screen": platform.largest_screen,
        "small_digits": {"address": SMALL_FONT_ADDRESS, "rows": list(small)},
        "large_digits": {"address": LARGE_FONT_ADDRESS, "rows": list(large)},
        "hertz": [round(repeats_per_second(platform, pitch), 2) for pitch in range(256)],
    }
