cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t


cdef class Bus:
    cpdef uint8_t read(self, uint16_t address) noexcept
    cpdef void write(self, uint16_t address, uint8_t byte) noexcept
    cpdef uint8_t input(self, int port) noexcept
    cpdef void output(self, int port, uint8_t byte) noexcept
    cpdef bint flag(self, int number) noexcept


cdef class Schedule:
    cdef public int cycle, due


@cython.final
cdef class Cdp1802:
    cdef Bus bus
    cdef uint8_t* ram
    cdef int ram_size
    cdef object pin
    cdef public uint16_t[16] r
    cdef public uint8_t p, x, d, df, t
    cdef public bint ie, q, idle

    @cython.locals(count=int, now=int, due=int, opcode=int, cycles=int)
    cdef int run(self, Schedule schedule, int limit, int lowest) noexcept
    @cython.locals(opcode=int, i=int, n=int)
    cpdef inline int step(self) noexcept
    cpdef void interrupt(self) noexcept
    @cython.locals(start=Py_ssize_t, taken=uint64_t, offset=Py_ssize_t)
    cpdef uint64_t direct_read(self) noexcept

    cdef inline void idle_or_load(self, int n) noexcept
    cdef inline void short_branch(self, int n) noexcept
    @cython.locals(high=int, low=int)
    cdef inline void long_branch(self, int n) noexcept
    cdef inline void long_skip(self, int n) noexcept
    cdef inline bint condition(self, int number) noexcept
    cdef inline void input_or_output(self, int n) noexcept
    @cython.locals(saved=int)
    cdef inline void control(self, int n) noexcept
    @cython.locals(is_shift=bint, result=int)
    cdef inline void calculate(self, int n, int carry) noexcept

    cdef inline uint8_t operand(self, int n) noexcept
    cdef inline uint8_t read(self, uint16_t address) noexcept
    @cython.locals(byte=uint8_t)
    cdef inline uint8_t read_and_advance(self, int register) noexcept
    cdef inline void add_to(self, int register, int amount) noexcept
    cdef inline void put_low(self, int register, uint8_t byte) noexcept
    cdef inline void put_high(self, int register, uint8_t byte) noexcept


@cython.locals(operation=int)
cdef int alu(int n, int d, int operand, int carry) noexcept
