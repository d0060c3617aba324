"""How much the assembler accepts. docs/assembler.md lists these for users."""

MAX_SOURCE_SIZE = 16 * 2**20  # Bytes of all files together, counted each time they are included.
MAX_WORDS = 1_000_000
MAX_INCLUDES = 10_000
MAX_INCLUDE_DEPTH = 100
MAX_PICTURE_BITS = 8 * 0x10000  # Pixels times planes. This fills all of memory.
MAX_INCLUDED_DATA = 2 * 0x10000  # Bytes from all pictures and binary files.
MAX_STATEMENT_LENGTH = 100_000  # Words. A run of numbers, or of a body between braces, is one.
MAX_MACRO_DEPTH = 1_000
MAX_RECURSION = 32  # Times that one call may be inside itself.
MAX_EXPANDED_WORDS = 5_000_000
MAX_DIAGNOSTICS = 50
ORIGINS = range(0xFFF)  # The jump to main has to fit below 0x1000.
