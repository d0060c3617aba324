"""RCA's CDP1802 microprocessor, with the names of its data sheet.

There are sixteen 16-bit registers, R0 to RF. Any of them can be the program counter, chosen by P,
and any the pointer to the operand, chosen by X. D is the accumulator and DF its carry. An opcode's
high digit, I, says what to do, and its low digit, N, names a register or a variant.
"""

from chip8.machine.state import BYTE, FLAG, WORD, declare


class Bus:
    """What the processor is wired to."""

    def read(self, address: int) -> int:
        raise NotImplementedError

    def write(self, address: int, byte: int) -> None:
        raise NotImplementedError

    def input(self, port: int) -> int:
        raise NotImplementedError

    def output(self, port: int, byte: int) -> None:
        raise NotImplementedError

    def flag(self, number: int) -> bool:
        """Is the input EF1, EF2, EF3 or EF4 true?"""
        raise NotImplementedError


class Schedule:
    """When the processor and a device will next act, in machine cycles."""

    cycle: int  # The processor's turn.
    due: int  # The device's.


class Cdp1802:
    STATE = declare(
        r=WORD,
        p=range(16),
        x=range(16),
        d=BYTE,
        df=range(2),
        t=BYTE,
        ie=FLAG,
        q=FLAG,
        idle=FLAG,
    )

    def __init__(self, bus: Bus, ram: bytearray) -> None:
        """`ram` is what the bus has from address 0 on. It is read directly, for speed."""
        self.bus = bus
        self.ram, self.ram_size = ram, len(ram)
        self.pin = memoryview(ram)  # It cannot be resized while it has a view.

        self.r = [0] * 16
        self.p = 0
        self.x = 0
        self.d = 0
        self.df = 0
        self.t = 0  # X and P, as an interrupt found them.
        self.ie = True  # Interrupts are enabled.
        self.q = False  # The one output line.
        self.idle = False  # Until an interrupt, or until a device takes bytes from memory.

    def run(self, schedule: Schedule, limit: int, lowest: int) -> int:
        """Run instructions from RAM at `lowest` or above, until a device is due. Returns how many.

        It stops early at 68, and after an instruction that the rest of the computer must notice.
        """
        count, now, due = 0, schedule.cycle, schedule.due
        while count < limit and now < due and lowest <= self.r[self.p] < self.ram_size:
            opcode = self.ram[self.r[self.p]]
            cycles = self.step()
            if not cycles:
                break
            count, now = count + 1, now + cycles
            schedule.cycle = now  # The next instruction may ask a device for its flag.
            if opcode in (0x00, 0x70, 0x71, 0x7A, 0x7B):  # IDL, and those that set IE or Q.
                break
        return count

    def step(self) -> int:
        """Run one instruction. Returns its machine cycles, or 0 for 68, which is undefined."""
        opcode = self.read_and_advance(self.p)
        i, n = opcode >> 4, opcode & 0xF
        if i == 0x0:
            self.idle_or_load(n)
        elif i == 0x1:  # INC
            self.add_to(n, 1)
        elif i == 0x2:  # DEC
            self.add_to(n, -1)
        elif i == 0x3:
            self.short_branch(n)
        elif i == 0x4:  # LDA
            self.d = self.read_and_advance(n)
        elif i == 0x5:  # STR
            self.bus.write(self.r[n], self.d)
        elif i == 0x6:
            if n == 0x8:
                self.add_to(self.p, -1)
                return 0
            self.input_or_output(n)
        elif i == 0x7:
            if n & 0b0100:
                self.calculate(n, self.df)
            else:
                self.control(n)
        elif i == 0x8:  # GLO
            self.d = self.r[n] & 0xFF
        elif i == 0x9:  # GHI
            self.d = self.r[n] >> 8
        elif i == 0xA:  # PLO
            self.put_low(n, self.d)
        elif i == 0xB:  # PHI
            self.put_high(n, self.d)
        elif i == 0xC:
            if n & 0b0100:
                self.long_skip(n)
            else:
                self.long_branch(n)
            return 3
        elif i == 0xD:  # SEP
            self.p = n
        elif i == 0xE:  # SEX
            self.x = n
        else:
            self.calculate(n, n & 1)  # A carry of 1 is no borrow, and subtractions are odd.
        return 2

    def interrupt(self) -> None:
        """Enter the routine at R1. That takes one machine cycle."""
        self.t = self.x << 4 | self.p
        self.p, self.x = 1, 2
        self.ie = self.idle = False

    def direct_read(self) -> int:
        """Direct memory access: a device takes eight bytes from R0 on, a machine cycle each.

        Returns them as one number, with the first as its highest byte.
        """
        start, taken = self.r[0], 0
        if start + 8 <= self.ram_size:  # Asked once, not eight times.
            for offset in range(8):
                taken = taken << 8 | self.ram[start + offset]
        else:
            for offset in range(8):
                taken = taken << 8 | self.bus.read((start + offset) & 0xFFFF)
        self.add_to(0, 8)
        self.idle = False
        return taken

    def idle_or_load(self, n: int) -> None:
        """00 is IDL, so there is no LDN through R0."""
        if n == 0:
            self.idle = True
        else:
            self.d = self.read(self.r[n])

    def short_branch(self, n: int) -> None:
        """30 to 3F: BR, BQ, BZ, BDF, B1 to B4, and their opposites. It stays in its page."""
        if self.condition(n & 0b0111) != (n >= 8):
            self.put_low(self.p, self.read(self.r[self.p]))
        else:
            self.add_to(self.p, 1)

    def long_branch(self, n: int) -> None:
        """C0 to C3 and C8 to CB: LBR, LBQ, LBZ, LBDF, and their opposites."""
        high = self.read_and_advance(self.p)
        low = self.read_and_advance(self.p)
        if self.condition(n & 0b0011) != (n >= 8):
            self.r[self.p] = high << 8 | low

    def long_skip(self, n: int) -> None:
        """C4 to C7 and CC to CF: NOP, LSNQ, LSNZ, LSNF, then LSIE, LSQ, LSZ, LSDF."""
        if self.ie if n == 0xC else self.condition(n & 0b0011) == (n >= 8):
            self.add_to(self.p, 2)

    def condition(self, number: int) -> bool:
        if number == 0:
            return True
        if number == 1:
            return self.q
        if number == 2:
            return self.d == 0
        if number == 3:
            return self.df == 1
        return self.bus.flag(number - 3)

    def input_or_output(self, n: int) -> None:
        """60 to 6F. Ports are numbered from 1, and the byte passes through memory at RX."""
        if n == 0:  # IRX
            self.add_to(self.x, 1)
        elif n < 8:  # OUT
            self.bus.output(n, self.read_and_advance(self.x))
        else:  # INP
            self.d = self.bus.input(n - 8)
            self.bus.write(self.r[self.x], self.d)

    def control(self, n: int) -> None:
        """70 to 73 and 78 to 7B: mostly what subroutines and interrupts need for a stack."""
        if n <= 0x1:  # RET, DIS
            saved = self.read_and_advance(self.x)
            self.x, self.p = saved >> 4, saved & 0xF
            self.ie = n == 0x0
        elif n == 0x2:  # LDXA
            self.d = self.read_and_advance(self.x)
        elif n == 0x3:  # STXD
            self.bus.write(self.r[self.x], self.d)
            self.add_to(self.x, -1)
        elif n == 0x8:  # SAV
            self.bus.write(self.r[self.x], self.t)
        elif n == 0x9:  # MARK
            self.t = self.x << 4 | self.p
            self.bus.write(self.r[2], self.t)
            self.x = self.p
            self.add_to(2, -1)
        else:  # REQ, SEQ
            self.q = n == 0xB

    def calculate(self, n: int, carry: int) -> None:
        """F0 to FF; and 74 to 77 and 7C to 7F, which carry DF in. Loads and logic keep DF."""
        is_shift = n & 0b0111 == 0x6
        result = alu(n, self.d, 0 if is_shift else self.operand(n), carry)
        self.d = result & 0xFF
        if n & 0b0100:
            self.df = result >> 8

    def operand(self, n: int) -> int:
        """The byte at RX, or for an immediate instruction the one after the opcode."""
        if n >= 8:
            return self.read_and_advance(self.p)
        return self.read(self.r[self.x])

    def read(self, address: int) -> int:
        return self.ram[address] if address < self.ram_size else self.bus.read(address)

    def read_and_advance(self, register: int) -> int:
        byte = self.read(self.r[register])
        self.add_to(register, 1)
        return byte

    def add_to(self, register: int, amount: int) -> None:
        self.r[register] = (self.r[register] + amount) & 0xFFFF

    def put_low(self, register: int, byte: int) -> None:
        self.r[register] = self.r[register] & 0xFF00 | byte

    def put_high(self, register: int, byte: int) -> None:
        self.r[register] = byte << 8 | self.r[register] & 0xFF


def alu(n: int, d: int, operand: int, carry: int) -> int:
    """The result of the instruction FN, with the new carry as bit 8.

    A subtraction adds the complement, so its carry is 1 when it does not borrow.
    """
    operation = n & 0b0111
    if operation == 0x0:  # LDX, LDI
        return operand
    if operation == 0x1:  # OR, ORI
        return operand | d
    if operation == 0x2:  # AND, ANI
        return operand & d
    if operation == 0x3:  # XOR, XRI
        return operand ^ d
    if operation == 0x4:  # ADD, ADI, ADC, ADCI
        return operand + d + carry
    if operation == 0x5:  # SD, SDI, SDB, SDBI: subtract D
        return operand + (d ^ 0xFF) + carry
    if operation == 0x7:  # SM, SMI, SMB, SMBI: subtract memory
        return d + (operand ^ 0xFF) + carry
    if n == 0x6:  # SHR, SHRC
        return (d & 1) << 8 | carry << 7 | d >> 1
    return d << 1 | carry  # SHL, SHLC
