cimport cython

from .interpreter cimport Interpreter

cdef int START, WAIT, BEGIN, COMPARE, STORE, SHIFTED_ROWS, WAIT_INSTRUCTION, NOP

cdef void clear(Interpreter vip) noexcept

cdef void draw(Interpreter vip, int x, int y, int n) noexcept
@cython.locals(row=int, pixels=int)
cdef void shift_rows(Interpreter vip, int n) noexcept
@cython.locals(row=int, is_right=int, address=int, old=int, flips=int)
cdef void draw_byte(Interpreter vip, int n) noexcept
@cython.locals(rows=int, is_at_bottom=bint)
cdef void go_on_drawing(Interpreter vip, int n, int cycles) noexcept
cdef int screen_height(Interpreter vip) noexcept

cdef void next_background(Interpreter vip) noexcept
cdef void color(Interpreter vip, int x, int y, int n) noexcept
@cython.locals(row=int)
cdef void color_rows(Interpreter vip, int left, int top, int rows, int shade) noexcept
@cython.locals(width=int, height=int, column=int, row=int)
cdef void color_zone(Interpreter vip, int across, int down, int shade) noexcept
