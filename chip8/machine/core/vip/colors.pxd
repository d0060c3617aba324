cimport cython
from libc.stdint cimport uint8_t, uint16_t


@cython.final
cdef class ColorBoard:
    cdef public uint16_t[256] cells, shown_cells  # Python would see uint8_t as a C string.
    cdef public uint8_t background, shown_background
    cdef public bint is_fine

    cdef void paint(self, int cell, int color, bint is_fine) noexcept
    cdef void next_background(self) noexcept
    @cython.locals(cell=int)
    cdef void show(self) noexcept
    cdef inline int cell_in_use(self, int cell) noexcept
