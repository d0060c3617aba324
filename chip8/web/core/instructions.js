// The instructions, with the names and in the order of chip8/machine/core/cpu.py.
//
// JavaScript has no tail calls, so a loop calls the handlers. They all live in one function,
// because engines then compile the machine's arrays and quirks into them as constants.

/**
 * `pc` is already past the opcode. A handler that may go elsewhere returns the next `pc`.
 * @typedef {(opcode: number, pc: number) => number | void} Handler
 */

/** A fault in the running program. The machine stays as it was just before the instruction. */
export class MachineError extends Error {}

/**
 * @param {import("./cpu.js").Cpu} cpu
 * @returns {(limit: number) => void} Runs so many instructions, unless one ends the frame.
 */
export function instructionsFor(cpu) {
  const { platform, memory, v, flags, stack, display, speaker } = cpu;
  const memoryMask = platform.memory_size - 1;
  const pcMask = platform.pc_wraps ? memoryMask : 0xffff;
  const indexMask = platform.index_overflow === "wrap" ? 0xfff : 0xffff;
  const indexLimit = platform.index_overflow === "fault" ? 0xfff : 0xfffff; // No limit.
  const loadStoreAdvances = platform.load_store_advance !== "0";
  const loadStoreExtra = platform.load_store_advance === "x+1" ? 1 : 0;
  const waitsInLores = platform.display_wait !== "never";
  const waitsInHires = platform.display_wait === "always";
  const FRAME_OVER = -1; // In place of the next `pc`.

  /** @param {number} limit */
  function run(limit) {
    let pc = cpu.pc;
    let ran = 0;
    try {
      for (; ran < limit && pc !== FRAME_OVER; ran++) pc = execute(wordAt(pc), pc + 2);
    } finally {
      if (pc !== FRAME_OVER) cpu.pc = pc & pcMask;
      cpu.instructions += ran;
    }
  }

  /** @param {number} pc */
  function stopForThisFrame(pc) {
    cpu.pc = pc & pcMask;
    return FRAME_OVER;
  }

  /** @param {number} address */
  const wordAt = (address) =>
    (memory[address & memoryMask] << 8) | memory[(address + 1) & memoryMask];
  /** @param {number} opcode */
  const x = (opcode) => (opcode >> 8) & 0xf;
  /** @param {number} opcode */
  const y = (opcode) => (opcode >> 4) & 0xf;

  /** @satisfies {Record<string, Handler>} By the names that the platform's opcodes give. */
  const op = {
    // Jumps and calls

    /** 1NNN, `jump nnn`. */
    jump(opcode) {
      return opcode & 0xfff;
    },

    /** BNNN, `jump0 nnn`. */
    jumpWithOffset(opcode) {
      return (opcode & 0xfff) + v[platform.jump_adds_vx ? x(opcode) : 0];
    },

    /** 2NNN, `:call nnn`. */
    call(opcode, pc) {
      if (cpu.depth === stack.length) dropOldestCall();
      stack[cpu.depth++] = pc & pcMask;
      return opcode & 0xfff;
    },

    /** 00EE, `return`. */
    returnFromCall() {
      if (cpu.depth === 0) throw new MachineError("stack underflow");
      return stack[--cpu.depth];
    },

    /** 00FD, `exit`. */
    halt(_opcode, pc) {
      cpu.halted = true;
      return stopForThisFrame(pc);
    },

    /** @type {Handler} 0000. */
    runIntoZeros(opcode, pc) {
      if (platform.zero_halts || platform.running_off_halts) return op.halt(opcode, pc);
      throw new MachineError("execution ran into empty memory");
    },

    /** Any opcode that the platform lacks. */
    refuse() {
      throw new MachineError("unknown opcode");
    },

    // Skips. Octo spells each by the condition under which it does *not* skip.

    /** 3XNN, `if vx != nn then`. */
    skipIfEqual(opcode, pc) {
      return v[x(opcode)] === (opcode & 0xff) ? skip(pc) : pc;
    },

    /** 4XNN, `if vx == nn then`. */
    skipIfUnequal(opcode, pc) {
      return v[x(opcode)] !== (opcode & 0xff) ? skip(pc) : pc;
    },

    /** 5XY0, `if vx != vy then`. */
    skipIfSame(opcode, pc) {
      return v[x(opcode)] === v[y(opcode)] ? skip(pc) : pc;
    },

    /** 9XY0, `if vx == vy then`. */
    skipIfDifferent(opcode, pc) {
      return v[x(opcode)] !== v[y(opcode)] ? skip(pc) : pc;
    },

    /** EX9E, `if vx -key then`. */
    skipIfKeyDown(opcode, pc) {
      return isDown(v[x(opcode)]) ? skip(pc) : pc;
    },

    /** EXA1, `if vx key then`. */
    skipIfKeyUp(opcode, pc) {
      return !isDown(v[x(opcode)]) ? skip(pc) : pc;
    },

    // Arithmetic

    /** 6XNN, `vx := nn`. */
    setByte(opcode) {
      v[x(opcode)] = opcode;
    },

    /** 7XNN, `vx += nn`. */
    addByte(opcode) {
      v[x(opcode)] += opcode;
    },

    /** CXNN, `vx := random nn`. */
    setRandom(opcode) {
      v[x(opcode)] = cpu.randomByte() & opcode;
    },

    /** 8XY0, `vx := vy`. */
    copy(opcode) {
      v[x(opcode)] = v[y(opcode)];
    },

    /** 8XY1, `vx |= vy`. */
    bitwiseOr(opcode) {
      v[x(opcode)] |= v[y(opcode)];
      if (platform.logic_clears_vf) v[0xf] = 0;
    },

    /** 8XY2, `vx &= vy`. */
    bitwiseAnd(opcode) {
      v[x(opcode)] &= v[y(opcode)];
      if (platform.logic_clears_vf) v[0xf] = 0;
    },

    /** 8XY3, `vx ^= vy`. */
    bitwiseXor(opcode) {
      v[x(opcode)] ^= v[y(opcode)];
      if (platform.logic_clears_vf) v[0xf] = 0;
    },

    /** 8XY4, `vx += vy`: vF receives the carry. */
    add(opcode) {
      const total = v[x(opcode)] + v[y(opcode)];
      setWithFlag(x(opcode), total, total >> 8);
    },

    /** 8XY5, `vx -= vy`: vF is 1 unless it borrows. */
    subtract(opcode) {
      const total = 0x100 + v[x(opcode)] - v[y(opcode)];
      setWithFlag(x(opcode), total, total >> 8);
    },

    /** 8XY7, `vx =- vy`. */
    subtractFrom(opcode) {
      const total = 0x100 + v[y(opcode)] - v[x(opcode)];
      setWithFlag(x(opcode), total, total >> 8);
    },

    /** 8XY6, `vx >>= vy`: vF receives the bit shifted out. */
    shiftRight(opcode) {
      const value = v[platform.shifts_in_place ? x(opcode) : y(opcode)];
      setWithFlag(x(opcode), value >> 1, value & 1);
    },

    /** 8XYE, `vx <<= vy`. */
    shiftLeft(opcode) {
      const value = v[platform.shifts_in_place ? x(opcode) : y(opcode)];
      setWithFlag(x(opcode), value << 1, value >> 7);
    },

    // The index register

    /** ANNN, `i := nnn`. */
    setIndex(opcode) {
      cpu.i = opcode & 0xfff;
    },

    /** F000 NNNN, `i := long nnnn`. */
    setLongIndex(_opcode, pc) {
      cpu.i = wordAt(pc);
      return pc + 2;
    },

    /** FX1E, `i += vx`. */
    addToIndex(opcode) {
      cpu.i = reach(v[x(opcode)]) & indexMask;
    },

    /** FX29, `i := hex vx`. */
    pointAtDigit(opcode) {
      cpu.i = platform.small_digits.address + (v[x(opcode)] & 0xf) * 5;
    },

    /** FX30, `i := bighex vx`. */
    pointAtLargeDigit(opcode) {
      cpu.i = platform.large_digits.address + (v[x(opcode)] & 0xf) * 10;
    },

    // Memory

    /** FX55, `save vx`. */
    save(opcode) {
      const end = reach(x(opcode));
      for (let register = 0; register <= x(opcode); register++) {
        memory[(cpu.i + register) & memoryMask] = v[register];
      }
      if (loadStoreAdvances) cpu.i = (end + loadStoreExtra) & indexMask;
    },

    /** FX65, `load vx`. */
    load(opcode) {
      const end = reach(x(opcode));
      for (let register = 0; register <= x(opcode); register++) {
        v[register] = memory[(cpu.i + register) & memoryMask];
      }
      if (loadStoreAdvances) cpu.i = (end + loadStoreExtra) & indexMask;
    },

    /** 5XY2, `save vx - vy`: the registers may count down. */
    saveRange(opcode) {
      const first = x(opcode);
      const last = y(opcode);
      for (let offset = 0; offset <= Math.abs(last - first); offset++) {
        const register = first < last ? first + offset : first - offset;
        memory[(cpu.i + offset) & memoryMask] = v[register];
      }
    },

    /** 5XY3, `load vx - vy`. */
    loadRange(opcode) {
      const first = x(opcode);
      const last = y(opcode);
      for (let offset = 0; offset <= Math.abs(last - first); offset++) {
        const register = first < last ? first + offset : first - offset;
        v[register] = memory[(cpu.i + offset) & memoryMask];
      }
    },

    /** FX33, `bcd vx`. */
    saveDecimal(opcode) {
      const end = reach(2);
      const value = v[x(opcode)];
      memory[(end - 2) & memoryMask] = value / 100;
      memory[(end - 1) & memoryMask] = ((value / 10) | 0) % 10;
      memory[end & memoryMask] = value % 10;
    },

    /** FX75, `saveflags vx`. */
    saveFlags(opcode) {
      flags.set(v.subarray(0, Math.min(x(opcode) + 1, platform.flag_registers)));
    },

    /** FX85, `loadflags vx`. */
    loadFlags(opcode) {
      v.set(flags.subarray(0, Math.min(x(opcode) + 1, platform.flag_registers)));
    },

    // The display

    /** DXYN, `sprite vx vy n`. */
    draw(opcode, pc) {
      v[0xf] = display.draw(cpu.i, v[x(opcode)], v[y(opcode)], opcode & 0xf);
      const waits = display.hires ? waitsInHires : waitsInLores;
      return waits ? stopForThisFrame(pc) : pc;
    },

    /** 00E0, `clear`. */
    clear() {
      display.clear();
    },

    /** FX01, `plane x`. */
    selectPlanes(opcode) {
      display.select(x(opcode));
    },

    /** 00FE, `lores`. */
    enterLores() {
      display.setResolution(false);
    },

    /** 00FF, `hires`. */
    enterHires() {
      display.setResolution(true);
    },

    /** 00CN, `scroll-down n`. */
    scrollDown(opcode) {
      if (opcode === 0x00c0 && platform.scroll_zero_faults) op.refuse();
      display.scroll(0, opcode & 0xf);
    },

    /** 00DN, `scroll-up n`. */
    scrollUp(opcode) {
      display.scroll(0, 0 - (opcode & 0xf));
    },

    /** 00FB, `scroll-right`. */
    scrollRight() {
      display.scroll(4, 0);
    },

    /** 00FC, `scroll-left`. */
    scrollLeft() {
      display.scroll(-4, 0);
    },

    /** 00F8 on the ETI-660. */
    switchDisplayOn() {
      display.isOn = true;
    },

    /** 00FC on the ETI-660. */
    switchDisplayOff() {
      display.isOn = false;
    },

    // Waiting, and sound

    /** Such as 00FF on the ETI-660. */
    doNothing() {},

    /** FX0A, `vx := key`. */
    waitForKey(opcode, pc) {
      cpu.waiting = true;
      cpu.keyRegister = x(opcode);
      return stopForThisFrame(pc);
    },

    /** FX15, `delay := vx`. */
    setDelay(opcode) {
      cpu.delay = v[x(opcode)];
    },

    /** FX07, `vx := delay`. */
    readDelay(opcode) {
      v[x(opcode)] = cpu.delay;
    },

    /** FX18, `buzzer := vx`. */
    setSound(opcode) {
      speaker.setTimer(v[x(opcode)]);
    },

    /** F002, `audio`. */
    setPattern() {
      for (let offset = 0; offset < 16; offset++) {
        speaker.pattern[offset] = memory[(cpu.i + offset) & memoryMask];
      }
    },

    /** FX3A, `pitch := vx`; and FX00 on the ETI-660. */
    setPitch(opcode) {
      speaker.pitch = v[x(opcode)];
    },

    // CHIP-8E and the DREAM 6800

    /** 0188. */
    skipAlways(_opcode, pc) {
      return skip(pc);
    },

    /** 5XY1. */
    skipIfGreater(opcode, pc) {
      return v[x(opcode)] > v[y(opcode)] ? skip(pc) : pc;
    },

    /** FX1B: pass over vX bytes. */
    skipBytes(opcode, pc) {
      return pc + v[x(opcode)];
    },

    /** BBNN: NN bytes from this instruction's own address. */
    jumpBack(opcode, pc) {
      return (pc - 2 - (opcode & 0xff)) & 0xffff;
    },

    /** BFNN. */
    jumpForward(opcode, pc) {
      return pc - 2 + (opcode & 0xff);
    },

    /** 5XY2: store vX up to vY, and leave `i` past them. */
    saveAndAdvance(opcode) {
      for (let register = x(opcode); register <= y(opcode); register++) {
        memory[cpu.i & memoryMask] = v[register];
        cpu.i = (cpu.i + 1) & indexMask;
      }
    },

    /** 5XY3. */
    loadAndAdvance(opcode) {
      for (let register = x(opcode); register <= y(opcode); register++) {
        v[register] = memory[cpu.i & memoryMask];
        cpu.i = (cpu.i + 1) & indexMask;
      }
    },

    /** FXE3 and FXE7. Nothing is attached to the port. */
    readPort(opcode) {
      v[x(opcode)] = 0;
    },

    /** 0151. */
    waitForDelay(_opcode, pc) {
      return sleepWhile(cpu.delay > 0, pc);
    },

    /** FX4F: wait for vX frames, by the delay timer. */
    sleep(opcode, pc) {
      if (cpu.sleepingAt !== pc) cpu.delay = v[x(opcode)];
      return sleepWhile(cpu.delay > 0, pc);
    },

    /** FX18 on the DREAM 6800, where nothing runs during a tone. */
    soundAndWait(opcode, pc) {
      if (cpu.sleepingAt !== pc) speaker.setTimer(v[x(opcode)]);
      return sleepWhile(speaker.timer > 0, pc);
    },
  };

  // What the handlers share

  /** @type {(condition: boolean, pc: number) => number} It runs again in the next frame. */
  function sleepWhile(condition, pc) {
    cpu.sleepingAt = condition ? ((pc - 2) & pcMask) + 2 : 0;
    return condition ? stopForThisFrame(pc - 2) : pc;
  }

  function dropOldestCall() {
    if (!platform.full_stack_drops_oldest) throw new MachineError("stack overflow");
    stack.copyWithin(0, 1);
    cpu.depth--;
  }

  /** @type {(pc: number) => number} */
  function skip(pc) {
    return wordAt(pc) === 0xf000 && platform.skips_long_load ? pc + 4 : pc + 2;
  }

  /** @type {(key: number) => boolean} */
  function isDown(key) {
    if (platform.key_index_masked) key &= 0xf;
    if (key > 0xf) return false;
    cpu.testedKeys |= 1 << key;
    return ((cpu.keys >> key) & 1) === 1;
  }

  /** @type {(register: number, result: number, flag: number) => void} */
  function setWithFlag(register, result, flag) {
    v[register] = result;
    if (register !== 0xf || !platform.result_overwrites_flag) v[0xf] = flag;
  }

  /** @type {(offset: number) => number} `i` plus an offset, if that is allowed. */
  function reach(offset) {
    if (cpu.i + offset > indexLimit) throw new MachineError("i passes 0xFFF");
    return cpu.i + offset;
  }

  // Decoding: switches for the busiest instructions, and then a table. A variant may give any word
  // a new meaning, so it has only the table.
  const execute = platform.is_variant ? executeFromTable : executeBySwitch;

  /** @type {(opcode: number, pc: number) => number} Returns the next `pc`. */
  function executeBySwitch(opcode, pc) {
    switch (opcode >> 12) {
      case 0x0:
        return opcode === 0x00ee ? op.returnFromCall() : executeFromTable(opcode, pc);
      case 0x1:
        return op.jump(opcode);
      case 0x2:
        return op.call(opcode, pc);
      case 0x3:
        return op.skipIfEqual(opcode, pc);
      case 0x4:
        return op.skipIfUnequal(opcode, pc);
      case 0x6:
        op.setByte(opcode);
        return pc;
      case 0x7:
        op.addByte(opcode);
        return pc;
      case 0x8:
        executeArithmetic(opcode);
        return pc;
      case 0xa:
        op.setIndex(opcode);
        return pc;
      case 0xb:
        return op.jumpWithOffset(opcode);
      case 0xc:
        op.setRandom(opcode);
        return pc;
      case 0xd:
        return op.draw(opcode, pc);
      default:
        return executeFromTable(opcode, pc);
    }
  }

  /** @param {number} opcode */
  function executeArithmetic(opcode) {
    switch (opcode & 0xf) {
      case 0x0:
        return op.copy(opcode);
      case 0x1:
        return op.bitwiseOr(opcode);
      case 0x2:
        return op.bitwiseAnd(opcode);
      case 0x3:
        return op.bitwiseXor(opcode);
      case 0x4:
        return op.add(opcode);
      case 0x5:
        return op.subtract(opcode);
      case 0x6:
        return op.shiftRight(opcode);
      case 0x7:
        return op.subtractFrom(opcode);
      case 0xe:
        return op.shiftLeft(opcode);
      default:
        return op.refuse();
    }
  }

  /** @type {Handler[]} By opcode, each looked up when it is first met. */
  const handlers = new Array(0x10000).fill(null);

  /** @type {(opcode: number, pc: number) => number} */
  function executeFromTable(opcode, pc) {
    handlers[opcode] ??= decode(opcode);
    return handlers[opcode](opcode, pc) ?? pc;
  }

  /** @type {(opcode: number) => Handler} */
  function decode(opcode) {
    const row = platform.opcodes.find(([mask, value]) => (opcode & mask) === value);
    if (row) return op[/** @type {keyof typeof op} */ (row[2])] ?? op.refuse;
    const isComparison = opcode >> 12 === 0x5 || opcode >> 12 === 0x9;
    return isComparison && platform.compare_ignores_n ? decode(opcode & 0xfff0) : op.refuse;
  }

  return run;
}
