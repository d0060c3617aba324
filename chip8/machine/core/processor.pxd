cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from chip8.machine cimport operations as op

from .base cimport Core
from .display cimport Display

cdef size_t SMALL_DIGITS, LARGE_DIGITS, BEYOND_REACH


cdef class Processor(Core):
    cdef uint8_t* flags
    cdef uint8_t* operations
    cdef bytearray operations_buffer

    cdef uint16_t[256] stack
    cdef public uint8_t key_register
    cdef readonly Display display

    cdef size_t pc_mask, index_mask, index_limit, key_mask
    cdef size_t stack_depth, flag_registers, load_store_extra
    cdef bint shifts_in_place, logic_clears_vf, result_overwrites_flag, load_store_advances
    cdef bint jump_adds_vx, skips_long_load, waits_in_hires, key_wait_beeps

    cpdef int pixel(self, size_t x, size_t y) except -1
    cdef void note_flips(self, size_t y, size_t height) noexcept

    @cython.locals(before=uint64_t, stop=size_t, frame_over=bint)
    cpdef Py_ssize_t run(self, size_t limit) except -1

    cdef void end_frame(self) noexcept

    @cython.locals(
        memory=cython.p_uchar, v=cython.p_uchar, operations=cython.p_uchar, mask=size_t,
        pc=size_t, i=size_t, left=size_t, high=size_t, nn=size_t, operation=uint8_t,
        x=size_t, y=size_t, total=cython.uint, register=size_t, offset=size_t, following=size_t,
    )
    cdef void compute(self, size_t count) noexcept

    @cython.locals(
        opcode=size_t, operation=uint8_t, x=size_t, y=size_t, n=int, v=cython.p_uchar,
        ends_frame=bint, register=size_t, offset=size_t,
    )
    cdef bint perform(self) except -1

    cdef inline bint is_down(self, size_t key) noexcept

    cdef inline size_t size_of(self, size_t opcode) noexcept
    cdef inline size_t advanced(self, size_t i, size_t x) noexcept
    cdef inline void set_with_flag(self, uint8_t* v, size_t x, size_t result, size_t flag) noexcept
    cdef inline void set_logic(self, uint8_t* v, size_t x, size_t result) noexcept

    @cython.locals(test=size_t)
    cdef inline bint polls_delay(self, size_t address, size_t x) noexcept


cdef size_t word_at(uint8_t* memory, size_t mask, size_t address) noexcept
