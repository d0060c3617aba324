cimport cython
from libc.stdint cimport uint8_t, uint16_t

from .board cimport Board
from .cdp1802 cimport Cdp1802
from .video cimport Video

cdef int START, ACT, BUILT_IN_INTERRUPT, TWO_PAGE_INTERRUPT, INTERPRETER_LOOP


@cython.final
cdef class Interpreter:
    cdef Cdp1802 cpu
    cdef Board board
    cdef Video video
    cdef public int opcode, stage, count, left, top, last_opcode, called_from, calls
    cdef public bint collided, in_machine_code, has_two_pages

    @cython.locals(cpu=Cdp1802, top_page=int)
    cdef void lay_out_memory(self, bint two_pages) noexcept

    cdef int work_area(self, int offset) noexcept
    cdef int v(self, int x) noexcept
    cdef void set_v(self, int x, int value) noexcept
    cdef int display(self, int offset) noexcept
    cdef int word_at(self, int address) noexcept
    cdef void push(self, int address) noexcept
    cdef int pop(self) noexcept
    cdef int count_calls(self) noexcept

    cdef void then(self, int cycles, int stage) noexcept
    cdef bint acts_after(self, int cycles) noexcept
    cdef void await_interrupt(self, int stage) noexcept
    cdef void begin_waiting(self) noexcept
    cdef void finish(self, int cycles) noexcept
    cdef void skip_if(self, int cycles, bint condition) noexcept
    cdef void jump(self, int cycles, int address) noexcept
    cdef void forget_instruction(self) noexcept

    @cython.locals(cpu=Cdp1802)
    cdef void enter_machine_code(self, int address) noexcept
    @cython.locals(group=int, x=int, y=int, first=int, second=int)
    cdef void point_at_operands(self, int opcode) noexcept
    cdef void notice_return(self) noexcept

    cdef bint has_built_in_interrupt(self) noexcept
    @cython.locals(cpu=Cdp1802)
    cdef void run_built_in_interrupt(self) noexcept
