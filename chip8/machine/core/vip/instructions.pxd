cimport cython

from . cimport cdp1802, drawing
from .board cimport Board
from .cdp1802 cimport Cdp1802
from .interpreter cimport Interpreter

cdef int START, SCAN, BEEP, LISTEN, PROLONG, HELD, LET_GO, FONT

@cython.locals(group=int, nnn=int, x=int, y=int, n=int, nn=int, is_chip8x=bint)
cdef bint act(Interpreter vip) noexcept

cdef bint call_routine(Interpreter vip, int address) noexcept
cdef void turn_display_on(Interpreter vip) noexcept
@cython.locals(result=int)
cdef bint calculate(Interpreter vip, int x, int y, int n) noexcept
cdef void add_digits(Interpreter vip, int x, int y) noexcept
@cython.locals(byte=int)
cdef void randomize(Interpreter vip, int x, int mask) noexcept
@cython.locals(keypad=int)
cdef bint skip_on_key(Interpreter vip, int x, int nn) noexcept

@cython.locals(carries=bint)
cdef bint miscellany(Interpreter vip, int x, int nn) noexcept
@cython.locals(cpu=Cdp1802, board=Board, key=int, rounds=int)
cdef void wait_for_key(Interpreter vip, int x) noexcept
@cython.locals(keys=cython.uint)
cdef bint needs_key(Interpreter vip) noexcept
cdef int rounds_left(Interpreter vip, int cycles) noexcept
@cython.locals(value=int, i=int, hundreds=int, tens=int, ones=int)
cdef void store_decimal(Interpreter vip, int x) noexcept
@cython.locals(register=int)
cdef void save(Interpreter vip, int x) noexcept
@cython.locals(register=int)
cdef void load(Interpreter vip, int x) noexcept
cdef void wait_for_input(Interpreter vip, int x) noexcept
