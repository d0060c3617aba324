cimport cython
from libc.stdint cimport uint8_t, uint16_t

from ..display cimport Display

cdef size_t WIDTH, HEIGHT, ROW, ADD, MULTIPLY, FONT_INDEX


cdef class Canvas(Display):
    cdef uint8_t* work
    cdef object work_view, shown_view
    cdef readonly bytearray work_buffer, shown_buffer
    cdef public bint is_mega
    cdef public uint16_t[1024] palette  # Python would see an array of uint8_t as a C string.
    cdef public size_t sprite_width, sprite_height, blend_mode, collision_index

    @cython.locals(offset=size_t)
    cdef void load_palette(self, size_t address, size_t count) noexcept

    @cython.locals(
        collided=bint, down=size_t, across=size_t, row=size_t, index=size_t, pixel=size_t,
        channel=size_t, new=size_t, old=size_t,
    )
    cdef bint paste(self, size_t address, size_t x, size_t y) noexcept

    @cython.locals(
        collided=bint, down=size_t, across=size_t, row=size_t, bits=size_t, pixel=size_t,
        channel=size_t, was_lit=bint,
    )
    cdef bint draw_digit(self, size_t address, size_t x, size_t y, size_t height) noexcept

    cdef void set_resolution(self, bint hires) noexcept
    cdef size_t draw(self, size_t address, size_t x, size_t y, size_t n) noexcept
    cdef void scroll(self, int right, int down) noexcept
    cdef size_t pixel(self, size_t x, size_t y) noexcept
    cpdef picture(self)


@cython.locals(opacity=size_t)
cdef inline size_t blend(size_t mode, size_t new, size_t old) noexcept
