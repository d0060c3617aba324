# Few local variables need types here: instructions.py has Cython infer them.

cimport cython

from .hardware cimport Handler, Hardware

cdef size_t SMALL_DIGITS, LARGE_DIGITS
cdef Handler[256] HANDLERS


cdef class Decoder:
    cdef object platform
    cdef Handler[0x10000] handlers

    cdef learn(self, size_t opcode)


cdef int define(str extension, str pattern, Handler handler) except -1
cpdef size_t decode(size_t opcode, platform) except? 0
cdef size_t run_chain(Hardware core, size_t count) noexcept

cdef bint has_room(Hardware core, size_t pc, size_t count) noexcept
# Helpers

@cython.locals(high=size_t, low=size_t)
cdef inline size_t proceed(Hardware core, size_t pc, size_t i, size_t left) noexcept
cdef inline size_t go_to(Hardware core, size_t pc, size_t i, size_t left) noexcept
cdef inline size_t proceed_through_jump(Hardware core, size_t pc, size_t i, size_t left) noexcept
cdef size_t stop(Hardware core, size_t pc, size_t i, size_t left) noexcept
cdef size_t stop_for_this_frame(Hardware core, size_t pc, size_t i, size_t left) noexcept
cdef size_t stop_idling(Hardware core, size_t period, size_t pc, size_t i, size_t left) noexcept
cdef size_t word_at(Hardware core, size_t address) noexcept
cdef size_t x(size_t opcode) noexcept
cdef size_t y(size_t opcode) noexcept
cdef void drop_oldest_call(Hardware core) noexcept
cdef inline size_t skip_if(Hardware core, bint condition, size_t pc, size_t i, size_t left) noexcept
cdef bint is_long(Hardware core, size_t pc) noexcept
cdef bint is_down(Hardware core, size_t key) noexcept
cdef void set_logic(Hardware core, size_t register, size_t result) noexcept
cdef void set_with_flag(Hardware core, size_t register, size_t result, size_t flag) noexcept
cdef bint looks_up_table(Hardware core, size_t pc, size_t i) noexcept
cdef size_t advanced(Hardware core, size_t i, size_t last) noexcept
cdef bint polls_delay(Hardware core, size_t address, size_t register) noexcept

# Handlers

cdef size_t refuse(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t ask_for_decoding(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t jump(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t jump_with_offset(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t call(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t return_from_call(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t halt(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t run_into_zeros(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t skip_if_equal(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t skip_if_unequal(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t skip_if_same(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t skip_if_different(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t skip_if_key_down(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t skip_if_key_up(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_byte(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t add_byte(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_random(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t copy(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t bitwise_or(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t bitwise_and(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t bitwise_xor(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t add(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t subtract(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t subtract_from(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t shift_right(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t shift_left(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_index(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_long_index(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t add_to_index(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t point_at_digit(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t point_at_large_digit(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t save(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t load(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t save_range(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t load_range(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t save_decimal(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t save_flags(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t load_flags(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t draw(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t clear(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t select_planes(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t enter_lores(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t enter_hires(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t scroll_down(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t scroll_up(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t scroll_right(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t scroll_left(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t switch_display_on(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t switch_display_off(
    Hardware core, size_t opcode, size_t pc, size_t i, size_t left
) noexcept
cdef size_t do_nothing(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t wait_for_key(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_delay(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t read_delay(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_sound(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_pattern(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
cdef size_t set_pitch(Hardware core, size_t opcode, size_t pc, size_t i, size_t left) noexcept
