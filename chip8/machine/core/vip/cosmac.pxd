cimport cython
from libc.stdint cimport uint16_t, uint64_t

from ..base cimport Core
from .board cimport Board
from .cdp1802 cimport Cdp1802
from .computer cimport Computer
from .interpreter cimport Interpreter

cdef int FIRST_COLOR


cdef class Cosmac(Core):
    cdef readonly Computer computer
    cdef Cdp1802 cpu
    cdef Interpreter interpreter
    cdef public uint16_t[16] published_v

    @cython.locals(before=uint64_t)
    cpdef Py_ssize_t run(self, size_t limit) except -1
    @cython.locals(x=int)
    cdef void take_in(self) noexcept
    @cython.locals(cpu=Cdp1802, vip=Interpreter, computer=Computer, x=int, is_following=bint)
    cdef void publish(self) noexcept
    @cython.locals(is_stuck=bint)
    cdef size_t visible_pc(self) noexcept
    cdef void go_to(self, uint16_t address) noexcept

    @cython.locals(board=Board, line=size_t, cell=int)
    cpdef int pixel(self, size_t x, size_t y) except -1
