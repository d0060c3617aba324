cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .display cimport Display
from .speaker cimport Speaker

cdef uint32_t LOW_32_BITS, GOLDEN_RATIO, FIRST_MIXER, SECOND_MIXER
cdef size_t WHOLE_FRAME


cdef class Core:
    cdef uint8_t* memory
    cdef size_t memory_mask
    cdef readonly bytearray memory_buffer, flags_buffer
    cdef list pins
    cdef readonly object platform

    cdef public size_t ipf, spent
    cdef public uint32_t keys, tested_keys, random_state
    cdef public bint waiting, halted, dropped_a_call
    cdef public uint64_t frames, instructions, flag_saves
    cdef readonly Speaker speaker
    cdef readonly Display display

    cdef bint counts_cycles
    cdef public uint64_t cycles
    cdef uint16_t[4096] changes
    cdef size_t change_count

    cpdef Py_ssize_t run(self, size_t limit) except -1
    cdef size_t register(self, size_t number) noexcept
    cpdef int native_address(self) noexcept
    cdef int effects_of(self, size_t opcode) except -1
    cpdef int pixel(self, size_t x, size_t y) except -1

    @cython.locals(_=size_t)
    cpdef run_frames(self, size_t count)

    cpdef hold(self, uint32_t keys)

    cdef void note_change(self, uint16_t address) noexcept

    @cython.locals(mixed=uint32_t)
    cdef uint8_t random_byte(self) noexcept
