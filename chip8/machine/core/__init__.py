"""The hot modules: plain Python, with C types in the .pxd file beside each.

An install also compiles this package under another name; chip8.machine.engine picks between the
two. So modules here import one another relatively, and bound every index that a ROM controls,
because the compiled code checks no bounds.
"""
