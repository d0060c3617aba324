from .. cimport cpu as ordinary
from ..cpu cimport Cpu, Handler
from .canvas cimport Canvas


cdef class MegaCpu(Cpu):
    cdef readonly Canvas canvas
    cdef readonly object sampler

    cdef Handler find_handler(self, str name) except NULL
    cpdef int pixel(self, size_t x, size_t y) except -1


cdef MegaCpu mega(Cpu cpu)
cdef void switch_mode(Cpu cpu, bint is_on) noexcept
cdef size_t scroll(Cpu cpu, int right, int down, size_t pc, size_t i, size_t left) noexcept
cdef Handler handler_named(str name) except NULL
