cimport cython

from . cimport instructions
from .hardware cimport Hardware
from .instructions cimport Decoder

cdef size_t LONGEST_CHAIN


cdef class Processor(Hardware):
    cdef Decoder decoder

    @cython.locals(before=size_t, goal=size_t, ran=size_t)
    cpdef Py_ssize_t run(self, size_t limit) except -1

    cdef inline void spend(self, size_t count) noexcept
    cdef inline void pass_idle_rounds(self, size_t left) noexcept
    cdef inline void end_frame(self) noexcept
