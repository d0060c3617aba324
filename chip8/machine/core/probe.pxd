cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .base cimport Core

cdef uint8_t BREAK, WATCH, CODE, IDLE
cdef int NOWHERE
cdef size_t INDEX, ANY


@cython.final
cdef class Probe:
    cdef uint8_t* marks
    cdef readonly bytearray marks_buffer
    cdef object pin

    cdef public uint64_t armed_from
    cdef public size_t floor
    cdef public uint32_t watched_registers
    cdef public int pixel_x, pixel_y
    cdef public bint stops_at_output, keeps_index

    cdef readonly int last_pc
    cdef readonly object departure, pixel_frames
    cdef uint16_t[0x10000] writers
    cdef readonly uint64_t[0x10000] write_frames
    cdef readonly uint64_t[17] register_frames
    cdef uint16_t[16] old_bytes
    cdef uint32_t changed_registers
    cdef size_t[17] old_registers

    @cython.locals(frame=uint64_t, _=size_t, marked=uint8_t)
    cpdef bint run(self, Core core, size_t limit) except -1

    @cython.locals(
        memory=cython.p_uchar, mask=size_t, i=size_t, frame=uint64_t, pc=size_t, opcode=size_t,
        written=size_t, offset=size_t, address=size_t, y=size_t, watches_pixel=bint, pixel=int,
        changed=bint,
    )
    cdef inline bint step(self, Core core) except -1

    cdef inline bint note_write(self, size_t address, uint64_t frame) noexcept

    @cython.locals(x=size_t, changed=uint32_t, register=size_t)
    cdef inline uint32_t note_registers(self, Core core, size_t opcode) noexcept

    @cython.locals(old=size_t)
    cdef inline uint32_t note(self, size_t register, size_t value) noexcept

    cpdef start_index(self, Core core)

    @cython.locals(register=size_t)
    cpdef catch_up(self, Core core)

    cpdef tuple last_write(self, size_t address)


@cython.final
cdef class Tally:
    cdef uint16_t[0x10000] marks, open_calls
    cdef readonly uint64_t total, waited
    cdef bint circling
    cdef readonly uint64_t[0x10000] counts, calls, own, inclusive
    cdef uint16_t[256] entries
    cdef uint64_t[256] entered_at
    cdef size_t open_depths

    @cython.locals(
        frame=uint64_t, pc=size_t, depth=uint8_t, cycles=uint64_t, was_waiting=bint, ran=size_t,
        cost=uint64_t,
    )
    cpdef run_frame(self, Core core)

    cdef inline void enter(self, uint8_t depth, uint16_t entry) noexcept

    @cython.locals(entry=uint16_t)
    cdef inline void leave(self, uint8_t depth) noexcept


cdef size_t address_of(Core core) noexcept

@cython.locals(x=size_t, y=size_t)
cdef size_t bytes_written(size_t opcode) noexcept

cdef bint is_output(size_t opcode) noexcept
