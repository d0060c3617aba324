cimport cython
from libc.stdint cimport uint16_t, uint64_t

from ..base cimport Core
from .board cimport Board
from .cdp1802 cimport Cdp1802
from .computer cimport Computer
from .interpreter cimport Interpreter

cdef int FIRST_COLOR, FILLS_REGISTERS
cdef size_t INDEX, PC, DELAY, SOUND, DEPTH


cdef class Cosmac(Core):
    cdef readonly Computer computer
    cdef Cdp1802 cpu
    cdef Interpreter interpreter

    @cython.locals(before=uint64_t)
    cpdef Py_ssize_t run(self, size_t limit) except -1
    @cython.locals(
        cpu=Cdp1802, vip=Interpreter, computer=Computer, is_stuck=bint, is_following=bint
    )
    cdef size_t register(self, size_t number) noexcept
    cpdef int native_address(self) noexcept
    cdef int effects_of(self, size_t opcode) except -1
    cdef void go_to(self, uint16_t address) noexcept

    @cython.locals(board=Board, line=size_t, cell=int)
    cpdef int pixel(self, size_t x, size_t y) except -1
