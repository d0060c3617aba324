cimport cython
from libc.stdint cimport uint8_t, uint64_t

cdef uint64_t ALL_PIXELS


cdef class Display:
    cdef uint8_t* memory
    cdef size_t memory_mask
    cdef object pin
    cdef public uint64_t[512] words
    cdef bint is_hires
    cdef size_t columns, rows, y_period
    cdef public bint is_on
    cdef public uint8_t planes
    cdef bint sprites_wrap, collision_counts_rows, mode_switch_clears
    cdef bint scrolls_half_pixels, doubles_lores, draws_plainly
    cdef size_t plane_count, lores_columns, lores_rows, lores_big_width

    cdef void select(self, size_t planes) noexcept
    cdef void set_resolution(self, bint hires) noexcept

    @cython.locals(plane=size_t, word=size_t)
    cdef void clear(self, size_t planes) noexcept

    @cython.locals(meets_no_edge=bint, line=size_t, bits=uint64_t, hit=uint64_t)
    cdef size_t draw(self, size_t address, size_t x, size_t y, size_t n) noexcept

    @cython.final
    @cython.locals(height=size_t, width=size_t, rows_hit=size_t, plane=size_t)
    cdef size_t draw_any(self, size_t address, size_t x, size_t y, size_t n) noexcept

    @cython.locals(columns=size_t, rows_hit=size_t, line=size_t, bits=uint64_t)
    cdef inline size_t xor_rows(
        self, size_t row, size_t address, size_t x, size_t width, size_t count
    ) noexcept

    @cython.locals(above=size_t, rows_hit=size_t)
    cdef inline size_t xor_sprite(
        self, size_t plane, size_t address, size_t x, size_t y, size_t width, size_t height
    ) noexcept

    @cython.locals(
        rows_hit=size_t, line=size_t, bit=size_t, upper=size_t, block=size_t, word=size_t,
        bits=uint64_t, doubled=uint64_t, stretch=uint64_t,
    )
    cdef size_t xor_doubled(
        self, size_t plane, size_t address, size_t x, size_t y, size_t width, size_t height
    ) noexcept

    @cython.locals(room=size_t, next_word=size_t, hit=uint64_t)
    cdef inline bint xor_row(
        self, size_t row, size_t columns, size_t x, uint64_t bits, size_t length
    ) noexcept

    @cython.locals(hit=uint64_t)
    cdef inline uint64_t xor_word(self, size_t word, uint64_t bits) noexcept

    cdef inline size_t visible_rows(self, size_t y, size_t height, size_t rows) noexcept

    @cython.locals(bits=uint64_t)
    cdef inline uint64_t sprite_row(self, size_t address, size_t width) noexcept

    @cython.locals(
        rows=int, is_wide=bint, plane=size_t, step=int, row=int, first=uint64_t, second=uint64_t
    )
    cdef void scroll(self, int right, int down) noexcept

    @cython.locals(color=size_t, plane=size_t, word=uint64_t)
    cdef size_t pixel(self, size_t x, size_t y) noexcept

    @cython.locals(plane=size_t)
    cpdef picture(self)

    @cython.locals(lit=uint64_t, word=size_t)
    cdef bint is_blank(self, size_t plane) noexcept

    @cython.locals(
        rows=size_t, halves=size_t, packed=bytearray, out=cython.p_uchar,
        row=size_t, half=size_t, byte=size_t, word=uint64_t,
    )
    cdef unpacked(self, size_t plane)
