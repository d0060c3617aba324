cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from .base cimport Core
from .display cimport Display

cdef uint8_t BREAK, WATCH, CODE
cdef int NOWHERE
cdef size_t INDEX, PC, DELAY, DEPTH, RANDOM_MASK, RANDOM_BITS
cdef uint64_t LOW_64_BITS, MIXER
cdef int STORES, FILLS_REGISTERS, DRAWS, CHANGES_SCREEN, OUTPUT


@cython.final
cdef class Probe:
    cdef uint8_t* marks
    cdef readonly bytearray marks_buffer
    cdef object pin

    cdef public uint64_t armed_from
    cdef size_t start, end
    cdef int deepest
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
    cdef uint64_t[512] old_words
    cdef uint64_t[128] flips

    @cython.locals(frame=uint64_t, _=size_t, pc=size_t)
    cpdef bint run(self, Core core, size_t limit) except -1

    @cython.locals(depth=int)
    cdef inline bint is_outside(self, Core core) noexcept

    @cython.locals(
        memory=cython.p_uchar, mask=size_t, i=size_t, frame=uint64_t, opcode=size_t,
        written=size_t, offset=size_t, address=size_t, y=size_t, watches_pixel=bint, pixel=int,
        changed=bint, effects=int, next_pc=size_t, registers=uint32_t,
    )
    cdef inline bint step(self, Core core, size_t pc) except -1

    cdef inline bint note_write(self, size_t address, uint64_t frame) noexcept

    @cython.locals(changed=uint32_t, register=size_t)
    cdef inline uint32_t note_registers(self, Core core, size_t x, int effects) noexcept

    @cython.locals(old=size_t, value=size_t)
    cdef inline uint32_t note(self, Core core, size_t register) noexcept

    @cython.locals(
        display=Display, rows=size_t, scale=size_t, row=size_t, _=size_t, plane=size_t,
        half=size_t, place=size_t, word=uint64_t,
    )
    cdef void note_flips(self, Core core, size_t y, size_t height) noexcept

    cpdef start_index(self, Core core)

    @cython.locals(register=size_t)
    cpdef catch_up(self, Core core)

    cpdef tuple last_write(self, size_t address)


@cython.final
cdef class WaitFinder:
    cdef uint64_t period, memory_hash, events, last_state, last_time
    cdef uint8_t[0x10000] known_memory
    cdef uint64_t[256] stack_hashes
    cdef uint64_t[0x10000] states, times

    @cython.locals(address=size_t)
    cpdef begin(self, Core core)

    @cython.locals(
        mask=size_t, depth=size_t, new_depth=size_t, opcode=size_t, effects=int, frame=uint64_t,
        i=size_t, ran=Py_ssize_t, offset=size_t, on_vip=bint,
    )
    cdef inline Py_ssize_t step(self, Core core, size_t pc) except -1

    @cython.locals(old=uint8_t, new=uint8_t)
    cdef inline void note_byte(self, Core core, size_t address) noexcept

    @cython.locals(state=uint64_t, number=size_t, now=uint64_t, entry=uint64_t)
    cdef void look_up_state(self, Core core) noexcept


@cython.final
cdef class Tally:
    cdef WaitFinder waits
    cdef uint16_t[0x10000] open_calls
    cdef readonly uint64_t total, waited
    cdef int64_t awaited_inputs
    cdef readonly uint64_t[0x10000] counts, calls, own, inclusive
    cdef uint16_t[256] entries
    cdef uint64_t[256] entered_at
    cdef size_t open_depths

    @cython.locals(
        frame=uint64_t, pc=size_t, depth=uint8_t, cycles=uint64_t, was_waiting=bint, ran=size_t,
        cost=uint64_t, start=uint64_t, is_circling=bint, polls_keypad=bint,
    )
    cpdef run_frame(self, Core core)

    cdef inline void enter(self, uint8_t depth, uint16_t entry) noexcept

    @cython.locals(entry=uint16_t)
    cdef inline void leave(self, uint8_t depth) noexcept


@cython.final
cdef class Scout:
    cdef readonly WaitFinder waits
    cdef uint8_t[0x10000] pointed_at
    cdef readonly bint[0x10000] reached
    cdef size_t deepest
    cdef readonly uint64_t code_found, all_found

    @cython.locals(known=uint64_t)
    cpdef play(self, Core core, list keys, uint64_t end)

    @cython.locals(frame=uint64_t, pc=size_t)
    cdef run_frame(self, Core core)

    @cython.locals(depth=size_t, i=size_t)
    cdef inline void note(self, Core core, size_t pc) noexcept


cdef inline int64_t inputs_of(Core core) noexcept
cdef inline uint64_t mix(uint64_t state, uint64_t value) noexcept
cdef inline size_t address_of(Core core) noexcept
