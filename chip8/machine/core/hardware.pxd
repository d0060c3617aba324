from libc.stdint cimport uint8_t, uint16_t

from .base cimport Core
from .display cimport Display

cdef class Hardware(Core)
ctypedef size_t (*Handler)(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept


cdef class Hardware(Core):
    cdef uint16_t[255] stack
    cdef public uint8_t key_register
    cdef readonly Display display
    cdef uint8_t* flags
    cdef Handler* handlers

    cdef bint frame_over, undecoded, refused
    cdef size_t idle_period

    cdef size_t pc_mask, index_mask, index_limit, key_mask
    cdef size_t stack_depth, flag_registers, load_store_extra
    cdef bint shifts_in_place, logic_clears_vf, result_overwrites_flag, load_store_advances
    cdef bint jump_adds_vx, skips_long_load, waits_in_lores, waits_in_hires, key_wait_beeps
    cdef bint zero_halts, scroll_zero_faults, full_stack_drops_oldest

    cpdef int pixel(self, size_t x, size_t y) except -1
    cdef void note_flips(self, size_t y, size_t height) noexcept
