"""Every opcode of the 1802, against the data sheet's table written out a row at a time."""

import random
from types import SimpleNamespace

import pytest

from chip8.machine.engine import hot_module

cdp1802 = hot_module("vip.cdp1802")
REGISTERS = ("p", "x", "d", "df", "t", "ie", "q", "idle")


class Bench(cdp1802.Bus):
    """64K of memory, four flags, and ports that answer 0x50 plus their number."""

    def __init__(self, memory, flags):
        self.memory, self.flags, self.sent = memory, flags, []

    def read(self, address):
        return self.memory[address]

    def write(self, address, byte):
        self.memory[address] = byte

    def input(self, port):
        return 0x50 + port

    def output(self, port, byte):
        self.sent.append((port, byte))

    def flag(self, number):
        return self.flags[number - 1]


class Sheet(SimpleNamespace):
    """The processor as the data sheet words it, after the opcode has been fetched."""

    def m(self, register):
        return self.memory[self.r[register]]

    def store(self, register, byte):
        self.memory[self.r[register]] = byte

    def bump(self, register, amount=1):
        self.r[register] = (self.r[register] + amount) % 0x10000

    def take(self, register):
        byte = self.m(register)
        self.bump(register)
        return byte

    def set(self, **values):
        vars(self).update(values)

    def put(self, register, high=None, low=None):
        old_high, old_low = divmod(self.r[register], 256)
        self.r[register] = 256 * (old_high if high is None else high) + (
            old_low if low is None else low
        )

    def add(self, total):
        self.set(d=total % 256, df=int(total > 255))

    def subtract(self, difference):
        self.set(d=difference % 256, df=int(difference >= 0))

    def branch(self, taken):
        if taken:
            self.put(self.p, low=self.m(self.p))
        else:
            self.bump(self.p)

    def long_branch(self, taken):
        high, low = self.take(self.p), self.take(self.p)
        if taken:
            self.put(self.p, high, low)

    def long_skip(self, taken):
        self.bump(self.p, 2 if taken else 0)

    def leave(self, ie):
        x, p = divmod(self.take(self.x), 16)
        self.set(x=x, p=p, ie=ie)

    def mark(self):
        self.t = 16 * self.x + self.p
        self.store(2, self.t)
        self.x = self.p
        self.bump(2, -1)


def each(first, numbers, mnemonic, action):
    return {first + n: (f"{mnemonic}_{n:X}", lambda s, n=n: action(s, n)) for n in numbers}


ALL = range(16)
TABLE = {
    0x00: ("IDL", lambda s: s.set(idle=True)),
    **each(0x00, range(1, 16), "LDN", lambda s, n: s.set(d=s.m(n))),
    **each(0x10, ALL, "INC", lambda s, n: s.bump(n)),
    **each(0x20, ALL, "DEC", lambda s, n: s.bump(n, -1)),
    0x30: ("BR", lambda s: s.branch(True)),
    0x31: ("BQ", lambda s: s.branch(s.q)),
    0x32: ("BZ", lambda s: s.branch(s.d == 0)),
    0x33: ("BDF", lambda s: s.branch(s.df)),
    **each(0x33, range(1, 5), "B", lambda s, n: s.branch(s.flags[n - 1])),
    0x38: ("SKP", lambda s: s.bump(s.p)),
    0x39: ("BNQ", lambda s: s.branch(not s.q)),
    0x3A: ("BNZ", lambda s: s.branch(s.d != 0)),
    0x3B: ("BNF", lambda s: s.branch(not s.df)),
    **each(0x3B, range(1, 5), "BN", lambda s, n: s.branch(not s.flags[n - 1])),
    **each(0x40, ALL, "LDA", lambda s, n: s.set(d=s.take(n))),
    **each(0x50, ALL, "STR", lambda s, n: s.store(n, s.d)),
    0x60: ("IRX", lambda s: s.bump(s.x)),
    **each(0x60, range(1, 8), "OUT", lambda s, n: s.sent.append((n, s.take(s.x)))),
    **each(0x68, range(1, 8), "INP", lambda s, n: (s.set(d=0x50 + n), s.store(s.x, s.d))),
    0x70: ("RET", lambda s: s.leave(True)),
    0x71: ("DIS", lambda s: s.leave(False)),
    0x72: ("LDXA", lambda s: s.set(d=s.take(s.x))),
    0x73: ("STXD", lambda s: (s.store(s.x, s.d), s.bump(s.x, -1))),
    0x74: ("ADC", lambda s: s.add(s.m(s.x) + s.d + s.df)),
    0x75: ("SDB", lambda s: s.subtract(s.m(s.x) - s.d - (not s.df))),
    0x76: ("SHRC", lambda s: s.set(d=s.d // 2 + 128 * s.df, df=s.d % 2)),
    0x77: ("SMB", lambda s: s.subtract(s.d - s.m(s.x) - (not s.df))),
    0x78: ("SAV", lambda s: s.store(s.x, s.t)),
    0x79: ("MARK", Sheet.mark),
    0x7A: ("REQ", lambda s: s.set(q=False)),
    0x7B: ("SEQ", lambda s: s.set(q=True)),
    0x7C: ("ADCI", lambda s: s.add(s.take(s.p) + s.d + s.df)),
    0x7D: ("SDBI", lambda s: s.subtract(s.take(s.p) - s.d - (not s.df))),
    0x7E: ("SHLC", lambda s: s.add(2 * s.d + s.df)),
    0x7F: ("SMBI", lambda s: s.subtract(s.d - s.take(s.p) - (not s.df))),
    **each(0x80, ALL, "GLO", lambda s, n: s.set(d=s.r[n] % 256)),
    **each(0x90, ALL, "GHI", lambda s, n: s.set(d=s.r[n] // 256)),
    **each(0xA0, ALL, "PLO", lambda s, n: s.put(n, low=s.d)),
    **each(0xB0, ALL, "PHI", lambda s, n: s.put(n, high=s.d)),
    0xC0: ("LBR", lambda s: s.long_branch(True)),
    0xC1: ("LBQ", lambda s: s.long_branch(s.q)),
    0xC2: ("LBZ", lambda s: s.long_branch(s.d == 0)),
    0xC3: ("LBDF", lambda s: s.long_branch(s.df)),
    0xC4: ("NOP", lambda s: None),
    0xC5: ("LSNQ", lambda s: s.long_skip(not s.q)),
    0xC6: ("LSNZ", lambda s: s.long_skip(s.d != 0)),
    0xC7: ("LSNF", lambda s: s.long_skip(not s.df)),
    0xC8: ("LSKP", lambda s: s.long_skip(True)),
    0xC9: ("LBNQ", lambda s: s.long_branch(not s.q)),
    0xCA: ("LBNZ", lambda s: s.long_branch(s.d != 0)),
    0xCB: ("LBNF", lambda s: s.long_branch(not s.df)),
    0xCC: ("LSIE", lambda s: s.long_skip(s.ie)),
    0xCD: ("LSQ", lambda s: s.long_skip(s.q)),
    0xCE: ("LSZ", lambda s: s.long_skip(s.d == 0)),
    0xCF: ("LSDF", lambda s: s.long_skip(s.df)),
    **each(0xD0, ALL, "SEP", lambda s, n: s.set(p=n)),
    **each(0xE0, ALL, "SEX", lambda s, n: s.set(x=n)),
    0xF0: ("LDX", lambda s: s.set(d=s.m(s.x))),
    0xF1: ("OR", lambda s: s.set(d=s.m(s.x) | s.d)),
    0xF2: ("AND", lambda s: s.set(d=s.m(s.x) & s.d)),
    0xF3: ("XOR", lambda s: s.set(d=s.m(s.x) ^ s.d)),
    0xF4: ("ADD", lambda s: s.add(s.m(s.x) + s.d)),
    0xF5: ("SD", lambda s: s.subtract(s.m(s.x) - s.d)),
    0xF6: ("SHR", lambda s: s.set(d=s.d // 2, df=s.d % 2)),
    0xF7: ("SM", lambda s: s.subtract(s.d - s.m(s.x))),
    0xF8: ("LDI", lambda s: s.set(d=s.take(s.p))),
    0xF9: ("ORI", lambda s: s.set(d=s.take(s.p) | s.d)),
    0xFA: ("ANI", lambda s: s.set(d=s.take(s.p) & s.d)),
    0xFB: ("XRI", lambda s: s.set(d=s.take(s.p) ^ s.d)),
    0xFC: ("ADI", lambda s: s.add(s.take(s.p) + s.d)),
    0xFD: ("SDI", lambda s: s.subtract(s.take(s.p) - s.d)),
    0xFE: ("SHL", lambda s: s.add(2 * s.d)),
    0xFF: ("SMI", lambda s: s.subtract(s.d - s.take(s.p))),
}
MEMORY = bytes(random.Random(0).choices([0, 0, 1, 0x7F, 0x80, 0xFF, *range(0, 256, 37)], k=0x10000))


def random_state(rng, opcode):
    """With bytes and addresses often at their edges, where carries and pages matter."""

    def byte():
        return rng.choice([0, 1, 0x7F, 0x80, 0xFE, 0xFF, rng.randrange(256)])

    def bit():
        return rng.random() < 0.5

    state = Sheet(memory=bytearray(MEMORY), sent=[], flags=[bit() for _ in range(4)], idle=False)
    state.set(r=[byte() * 256 + byte() for _ in ALL], d=byte(), df=int(bit()), t=byte())
    state.set(p=rng.choice([2, opcode % 16, *ALL]), ie=bit(), q=bit())
    state.x = rng.choice([2, state.p, *ALL[::4]])
    state.store(state.p, opcode)
    return state


def processor_in(state):
    bench = Bench(bytearray(state.memory), state.flags)
    cpu = cdp1802.Cdp1802(bench, bytearray())
    cpu.r = list(state.r)
    for name in REGISTERS:
        setattr(cpu, name, getattr(state, name))
    return cpu, bench


def assert_same(cpu, bench, state):
    names = ("r", *REGISTERS)
    assert {n: getattr(cpu, n) for n in names} == {n: getattr(state, n) for n in names}
    assert bench.sent == state.sent
    assert bench.memory == state.memory


def test_the_table_has_every_opcode_but_one():
    assert set(range(256)) - set(TABLE) == {0x68}


@pytest.mark.parametrize("opcode", TABLE, ids=lambda opcode: TABLE[opcode][0])
def test_an_opcode_does_what_the_data_sheet_says(opcode):
    rng = random.Random(opcode)
    for _ in range(60):
        state = random_state(rng, opcode)
        cpu, bench = processor_in(state)
        assert cpu.step() == (3 if 0xC0 <= opcode <= 0xCF else 2)
        state.bump(state.p)
        TABLE[opcode][1](state)
        assert_same(cpu, bench, state)


def test_the_undefined_opcode_changes_nothing():
    state = random_state(random.Random(1), 0x68)
    cpu, bench = processor_in(state)
    assert cpu.step() == 0
    assert_same(cpu, bench, state)


def test_an_interrupt_saves_x_and_p_and_ends_idling():
    state = random_state(random.Random(1), 0x00)
    state.set(x=0xA, p=0x7, ie=True, idle=True)
    cpu, bench = processor_in(state)
    cpu.interrupt()
    state.set(t=0xA7, x=2, p=1, ie=False, idle=False)
    assert_same(cpu, bench, state)


def test_a_device_reads_from_r0_past_the_end_of_memory_and_ends_idling():
    state = random_state(random.Random(1), 0x00)
    state.r[0], state.idle = 0xFFFE, True
    cpu, bench = processor_in(state)
    assert cpu.direct_read().to_bytes(8) == state.memory[-2:] + state.memory[:6]
    state.r[0], state.idle = 6, False
    assert_same(cpu, bench, state)
