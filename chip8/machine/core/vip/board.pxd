from libc.stdint cimport uint8_t, uint16_t, uint32_t

from ..base cimport Core
from .cdp1802 cimport Bus
from .colors cimport ColorBoard
from .video cimport Video

cdef int FONT, COARSE_COLORS, FINE_COLORS, USUAL_TONE
cdef int DISPLAY_PORT, KEYPAD_PORT, TONE_PORT, BACKGROUND_PORT
cdef uint32_t FIRST_KEY


cdef class Board(Bus):
    cdef Core core
    cdef Video video
    cdef ColorBoard colors
    cdef bint is_expanded
    cdef uint16_t origin
    cdef uint16_t[256] font
    cdef public uint8_t latched_key

    cpdef uint8_t read(self, uint16_t address) noexcept
    cpdef void write(self, uint16_t address, uint8_t byte) noexcept
    cpdef uint8_t input(self, int port) noexcept
    cpdef void output(self, int port, uint8_t byte) noexcept
    cpdef bint flag(self, int number) noexcept

    cdef bint is_down(self, int key, int keypad) noexcept
    cdef bint test_key(self, int key, int keypad) noexcept
    cdef void set_tone(self, uint8_t divisor) noexcept
