cimport cython
from libc.stdint cimport uint16_t, uint64_t

from ..base cimport Core
from . cimport instructions
from .board cimport Board
from .cdp1802 cimport Cdp1802
from .colors cimport ColorBoard
from .interpreter cimport Interpreter
from .video cimport Video

cdef int LONGEST_INSTRUCTION, NO_LIMIT, FIRST_COLOR, FILLS_REGISTERS
cdef size_t INDEX, PC, DELAY, SOUND, DEPTH


cdef class Computer(Core):
    cdef readonly Cdp1802 cpu
    cdef readonly Video video
    cdef readonly ColorBoard colors
    cdef readonly Board board
    cdef readonly Interpreter interpreter
    cdef public bint interrupted, follows_interrupts, tone_began
    cdef public int postponed, stalled_frames
    cdef public uint64_t last_count, idle_cycles, video_cycles

    @cython.locals(frame=uint64_t, before=uint64_t, taken=size_t)
    cpdef Py_ssize_t run(self, size_t limit) except -1
    cdef inline bint is_programs_turn(self) noexcept
    cdef inline bint can_act(self) noexcept
    @cython.locals(start=int, taken=int)
    cdef inline int run_program(self, size_t steps) except -1
    @cython.locals(vip=Interpreter)
    cdef int run_chip8(self) except -1
    @cython.locals(count=int, was_sounding=bint)
    cdef inline int run_machine_code(self, int limit) except -1
    @cython.locals(count=int)
    cdef inline int run_processor(self, int limit) except -1
    @cython.locals(vip=Interpreter, address=int, is_patched=bint)
    cdef int leave_program(self) except -1
    @cython.locals(video=Video, start=int)
    cdef inline int run_video(self) except -1
    @cython.locals(cpu=Cdp1802, video=Video)
    cdef int run_interrupt_routine(self) except -1
    @cython.locals(now=int)
    cdef inline void serve_chip(self) noexcept
    cdef inline void notice_end_of_interrupt(self) noexcept
    cdef void end_frame(self) noexcept
    cdef void notice_stall(self) noexcept
    cdef inline bint is_following(self) noexcept
    cdef inline bint is_native(self) noexcept

    cdef int chip8_calls(self) noexcept
    cpdef int native_address(self) noexcept
    cdef int native_address_before_interrupt(self) noexcept
    @cython.locals(cpu=Cdp1802, vip=Interpreter, is_stuck=bint)
    cdef size_t register(self, size_t number) noexcept
    cdef int effects_of(self, size_t opcode) except -1
    cdef void go_to(self, uint16_t address) noexcept

    @cython.locals(board=Board, line=size_t, cell=int)
    cpdef int pixel(self, size_t x, size_t y) except -1
