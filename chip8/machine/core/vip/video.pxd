cimport cython
from libc.stdint cimport uint16_t, uint64_t

from .cdp1802 cimport Cdp1802, Schedule

cdef int LINE, FIELD, LINES_SHOWN, INTERRUPT, FIRST_LINE, FIRST_FETCH, FRAME_END


@cython.final
cdef class Video(Schedule):
    cdef public int row_height, row_starts
    cdef public bint on, showing
    cdef public uint16_t last_address
    cdef public uint64_t[128] lines

    cdef bint signals_border(self) noexcept
    cdef bint frame_is_over(self) noexcept
    cdef bint act(self, Cdp1802 cpu, int now) noexcept
    @cython.locals(line=int, address=uint16_t, pixels=uint64_t)
    cdef inline void scan_line(self, Cdp1802 cpu, int now) noexcept
    @cython.locals(row=int)
    cdef void scan_page(self, Cdp1802 cpu, int page) noexcept
    cdef void next_frame(self) noexcept
