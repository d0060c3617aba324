cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .base cimport Core

cdef size_t LONG_WAIT


@cython.final
cdef class Scout:
    cdef uint8_t[0x10000] waits, pointed_at
    cdef readonly bint[0x10000] reached
    cdef size_t deepest
    cdef readonly uint64_t code_found, all_found

    @cython.locals(known=uint64_t, held=uint32_t)
    cpdef play(self, Core core, list keys, uint64_t start, uint64_t end)

    @cython.locals(released=uint32_t, pressed=uint32_t, key=int)
    cdef hold(self, Core core, uint32_t held)

    @cython.locals(frame=uint64_t, waited=size_t, pc=size_t)
    cdef run_frame(self, Core core)

    cdef inline void note(self, Core core, size_t pc) noexcept
