"""The install puts the compiled form of chip8.machine.core.mega here."""
