# Cython infers the types of most local variables, and setup.py declares each handler.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .base cimport Core
from .display cimport Display

cdef class Cpu(Core)
ctypedef size_t (*Handler)(Cpu cpu, size_t opcode, size_t pc, size_t i, size_t left) noexcept

cdef size_t LONGEST_CHAIN, SMALL_FONT_ADDRESS, LARGE_FONT_ADDRESS, INDEX, PC, DELAY, DEPTH


cdef class Decoder:
    cdef Handler[0x10000] handlers
    cdef uint16_t[0x10000] effects


cdef class Cpu(Core):
    cdef uint8_t* v
    cdef public size_t pc, i
    cdef Handler* handlers
    cdef uint8_t depth
    cdef public uint8_t delay, key_register

    cdef bint frame_over, undecoded, refused
    cdef size_t idle_period

    cdef size_t pc_limit, pc_mask, index_mask, index_limit, key_mask, long_mask, long_word
    cdef size_t stack_depth, flag_registers, load_store_extra
    cdef bint shifts_in_place, logic_clears_vf, result_overwrites_flag, load_store_advances
    cdef bint jump_adds_vx, skips_long_load, waits_in_lores, waits_in_hires, key_wait_beeps
    cdef bint zero_halts, scroll_zero_faults, full_stack_drops_oldest

    cdef uint16_t[255] stack
    cdef uint8_t* flags
    cdef public size_t sleeping_at
    cdef readonly bytearray v_buffer
    cdef Decoder decoder

    @cython.locals(before=size_t, goal=size_t, ran=size_t)
    cpdef Py_ssize_t run(self, size_t limit) except -1

    cdef learn(self, size_t opcode)
    cdef Handler find_handler(self, str name) except NULL
    cdef inline void spend(self, size_t count) noexcept
    cdef inline void pass_idle_rounds(self, size_t left) noexcept
    cdef inline void end_frame(self) noexcept

    @cython.locals(released=uint32_t, key=int)
    cpdef hold(self, uint32_t keys)

    cdef size_t register(self, size_t number) noexcept
    cdef int effects_of(self, size_t opcode) except -1
    cpdef int pixel(self, size_t x, size_t y) except -1


cdef Handler handler_named(str name) except NULL
cdef size_t run_chain(Cpu cpu, size_t count) noexcept
@cython.locals(high=size_t, low=size_t)
cdef inline size_t proceed(Cpu cpu, size_t pc, size_t i, size_t left) noexcept
cdef size_t stop(Cpu cpu, size_t pc, size_t i, size_t left) noexcept
cdef size_t stop_for_this_frame(Cpu cpu, size_t pc, size_t i, size_t left) noexcept
cdef size_t stop_idling(Cpu cpu, size_t period, size_t pc, size_t i, size_t left) noexcept
cdef size_t word_at(Cpu cpu, size_t address) noexcept
cdef size_t x(size_t opcode) noexcept
cdef size_t y(size_t opcode) noexcept
cdef void drop_oldest_call(Cpu cpu) noexcept
cdef inline size_t skip_if(Cpu cpu, bint condition, size_t pc, size_t i, size_t left) noexcept
cdef size_t sleep_while(Cpu cpu, bint condition, size_t pc, size_t i, size_t left) noexcept
cdef bint is_long(Cpu cpu, size_t pc) noexcept
cdef bint is_down(Cpu cpu, size_t key) noexcept
cdef void set_logic(Cpu cpu, size_t register, size_t result) noexcept
cdef void set_with_flag(Cpu cpu, size_t register, size_t result, size_t flag) noexcept
cdef bint looks_up_table(Cpu cpu, size_t pc, size_t i) noexcept
cdef size_t advanced(Cpu cpu, size_t i, size_t last) noexcept
cdef bint polls_delay(Cpu cpu, size_t address, size_t register) noexcept
