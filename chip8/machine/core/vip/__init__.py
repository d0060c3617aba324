"""The COSMAC VIP, timed to the machine cycle. Read it from the chips upwards:

    cdp1802       the processor, which runs only the machine code that a program brings
    video         the video chip, whose place in the television field is the machine's clock
    colors        the colour board of CHIP-8X
    board         memory, keypads and ports: all that the processor is wired to
    interpreter   where CHIP-8 keeps its state, and how an instruction spends time
    instructions  a handler for each CHIP-8 instruction, with its cost
    drawing       the handlers that keep time with the picture
    computer      the whole: who runs next, interrupts and frames. It is the `Core` that others see

None of RCA's code is here. A CHIP-8 instruction runs as Python, and is charged the cycles that
RCA's interpreter would have spent. Addresses are hexadecimal in comments, and cycles decimal.
"""
