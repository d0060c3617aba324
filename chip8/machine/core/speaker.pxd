cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t

cdef uint32_t PHASE_MASK


@cython.final
cdef class Speaker:
    cdef public uint8_t timer, pitch
    cdef public uint16_t[16] pattern  # Python would see an array of uint8_t as a C string.
    cdef public bint playing, heard
    cdef public uint32_t phase, heard_from
    cdef uint8_t least_audible
    cdef uint32_t[256] phase_steps

    cpdef void set_timer(self, uint8_t frames) noexcept
    cdef void end_frame(self) noexcept
    cdef void play_frame(self, bint is_on) noexcept
