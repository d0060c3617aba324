// The instructions, with the names and in the order of chip8/machine/core/cpu.py.
//
// JavaScript has no tail calls, so each handler returns the next `pc` to a loop. They all live in
// one function, because engines then compile the machine's arrays and quirks into them as constants.

/** @typedef {(opcode: number, pc: number) => number} Handler `pc` is already past the opcode. */

/** A fault in the running program. The machine stays as it was just before the instruction. */
export class MachineError extends Error {}

/**
 * @param {import("./cpu.js").Cpu} cpu
 * @returns {(limit: number) => void} Runs so many instructions, unless one ends the frame.
 */
export function instructionsFor(cpu) {
  const { platform, memory, v, flags, stack, display, speaker } = cpu;
  const { memoryMask, pcMask, indexMask, indexLimit } = cpu;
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

  // Jumps and calls

  /** @type {Handler} 1NNN, `jump nnn`. */
  function jump(opcode) {
    return opcode & 0xfff;
  }

  /** @type {Handler} BNNN, `jump0 nnn`. */
  function jumpWithOffset(opcode) {
    return (opcode & 0xfff) + v[platform.jump_adds_vx ? x(opcode) : 0];
  }

  /** @type {Handler} 2NNN, `:call nnn`. */
  function call(opcode, pc) {
    if (cpu.depth === stack.length) dropOldestCall();
    stack[cpu.depth++] = pc & pcMask;
    return opcode & 0xfff;
  }

  function dropOldestCall() {
    if (!platform.full_stack_drops_oldest) throw new MachineError("stack overflow");
    stack.copyWithin(0, 1);
    cpu.depth--;
  }

  /** @type {Handler} 00EE, `return`. */
  function returnFromCall() {
    if (cpu.depth === 0) throw new MachineError("stack underflow");
    return stack[--cpu.depth];
  }

  /** @type {Handler} 00FD, `exit`. */
  function halt(_opcode, pc) {
    cpu.halted = true;
    return stopForThisFrame(pc);
  }

  /** @type {Handler} 0000. */
  function runIntoZeros(opcode, pc) {
    if (platform.zero_halts || platform.running_off_halts) return halt(opcode, pc);
    throw new MachineError("execution ran into empty memory");
  }

  /** @type {Handler} Any opcode that the platform lacks. */
  function refuse() {
    throw new MachineError("unknown opcode");
  }

  // Skips. Octo spells each by the condition under which it does *not* skip.

  /** @type {Handler} 3XNN, `if vx != nn then`. */
  function skipIfEqual(opcode, pc) {
    return v[x(opcode)] === (opcode & 0xff) ? skip(pc) : pc;
  }

  /** @type {Handler} 4XNN, `if vx == nn then`. */
  function skipIfUnequal(opcode, pc) {
    return v[x(opcode)] !== (opcode & 0xff) ? skip(pc) : pc;
  }

  /** @type {Handler} 5XY0, `if vx != vy then`. */
  function skipIfSame(opcode, pc) {
    return v[x(opcode)] === v[y(opcode)] ? skip(pc) : pc;
  }

  /** @type {Handler} 9XY0, `if vx == vy then`. */
  function skipIfDifferent(opcode, pc) {
    return v[x(opcode)] !== v[y(opcode)] ? skip(pc) : pc;
  }

  /** @type {Handler} EX9E, `if vx -key then`. */
  function skipIfKeyDown(opcode, pc) {
    return isDown(v[x(opcode)]) ? skip(pc) : pc;
  }

  /** @type {Handler} EXA1, `if vx key then`. */
  function skipIfKeyUp(opcode, pc) {
    return !isDown(v[x(opcode)]) ? skip(pc) : pc;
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

  // Arithmetic

  /** @type {Handler} 6XNN, `vx := nn`. */
  function setByte(opcode, pc) {
    v[x(opcode)] = opcode;
    return pc;
  }

  /** @type {Handler} 7XNN, `vx += nn`. */
  function addByte(opcode, pc) {
    v[x(opcode)] += opcode;
    return pc;
  }

  /** @type {Handler} CXNN, `vx := random nn`. */
  function setRandom(opcode, pc) {
    v[x(opcode)] = cpu.randomByte() & opcode;
    return pc;
  }

  /** @type {Handler} 8XY0, `vx := vy`. */
  function copy(opcode, pc) {
    v[x(opcode)] = v[y(opcode)];
    return pc;
  }

  /** @type {Handler} 8XY1, `vx |= vy`. */
  function bitwiseOr(opcode, pc) {
    v[x(opcode)] |= v[y(opcode)];
    if (platform.logic_clears_vf) v[0xf] = 0;
    return pc;
  }

  /** @type {Handler} 8XY2, `vx &= vy`. */
  function bitwiseAnd(opcode, pc) {
    v[x(opcode)] &= v[y(opcode)];
    if (platform.logic_clears_vf) v[0xf] = 0;
    return pc;
  }

  /** @type {Handler} 8XY3, `vx ^= vy`. */
  function bitwiseXor(opcode, pc) {
    v[x(opcode)] ^= v[y(opcode)];
    if (platform.logic_clears_vf) v[0xf] = 0;
    return pc;
  }

  /** @type {Handler} 8XY4, `vx += vy`: vF receives the carry. */
  function add(opcode, pc) {
    const total = v[x(opcode)] + v[y(opcode)];
    setWithFlag(x(opcode), total, total >> 8);
    return pc;
  }

  /** @type {Handler} 8XY5, `vx -= vy`: vF is 1 unless it borrows. */
  function subtract(opcode, pc) {
    const total = 0x100 + v[x(opcode)] - v[y(opcode)];
    setWithFlag(x(opcode), total, total >> 8);
    return pc;
  }

  /** @type {Handler} 8XY7, `vx =- vy`. */
  function subtractFrom(opcode, pc) {
    const total = 0x100 + v[y(opcode)] - v[x(opcode)];
    setWithFlag(x(opcode), total, total >> 8);
    return pc;
  }

  /** @type {Handler} 8XY6, `vx >>= vy`: vF receives the bit shifted out. */
  function shiftRight(opcode, pc) {
    const value = v[platform.shifts_in_place ? x(opcode) : y(opcode)];
    setWithFlag(x(opcode), value >> 1, value & 1);
    return pc;
  }

  /** @type {Handler} 8XYE, `vx <<= vy`. */
  function shiftLeft(opcode, pc) {
    const value = v[platform.shifts_in_place ? x(opcode) : y(opcode)];
    setWithFlag(x(opcode), value << 1, value >> 7);
    return pc;
  }

  /** @type {(register: number, result: number, flag: number) => void} */
  function setWithFlag(register, result, flag) {
    v[register] = result;
    if (register !== 0xf || !platform.result_overwrites_flag) v[0xf] = flag;
  }

  // The index register

  /** @type {Handler} ANNN, `i := nnn`. */
  function setIndex(opcode, pc) {
    cpu.i = opcode & 0xfff;
    return pc;
  }

  /** @type {Handler} F000 NNNN, `i := long nnnn`. */
  function setLongIndex(_opcode, pc) {
    cpu.i = wordAt(pc);
    return pc + 2;
  }

  /** @type {Handler} FX1E, `i += vx`. */
  function addToIndex(opcode, pc) {
    cpu.i = reach(v[x(opcode)]) & indexMask;
    return pc;
  }

  /** @type {(offset: number) => number} `i` plus an offset, if that is allowed. */
  function reach(offset) {
    if (cpu.i + offset > indexLimit) throw new MachineError("i passes 0xFFF");
    return cpu.i + offset;
  }

  /** @type {Handler} FX29, `i := hex vx`. */
  function pointAtDigit(opcode, pc) {
    cpu.i = platform.small_digits.address + (v[x(opcode)] & 0xf) * 5;
    return pc;
  }

  /** @type {Handler} FX30, `i := bighex vx`. */
  function pointAtLargeDigit(opcode, pc) {
    cpu.i = platform.large_digits.address + (v[x(opcode)] & 0xf) * 10;
    return pc;
  }

  // Memory

  /** @type {Handler} FX55, `save vx`. */
  function save(opcode, pc) {
    const end = reach(x(opcode));
    for (let register = 0; register <= x(opcode); register++) {
      memory[(cpu.i + register) & memoryMask] = v[register];
    }
    if (cpu.loadStoreAdvances) cpu.i = (end + cpu.loadStoreExtra) & indexMask;
    return pc;
  }

  /** @type {Handler} FX65, `load vx`. */
  function load(opcode, pc) {
    const end = reach(x(opcode));
    for (let register = 0; register <= x(opcode); register++) {
      v[register] = memory[(cpu.i + register) & memoryMask];
    }
    if (cpu.loadStoreAdvances) cpu.i = (end + cpu.loadStoreExtra) & indexMask;
    return pc;
  }

  /** @type {Handler} 5XY2, `save vx - vy`: the registers may count down. */
  function saveRange(opcode, pc) {
    const first = x(opcode);
    const last = y(opcode);
    for (let offset = 0; offset <= Math.abs(last - first); offset++) {
      const register = first < last ? first + offset : first - offset;
      memory[(cpu.i + offset) & memoryMask] = v[register];
    }
    return pc;
  }

  /** @type {Handler} 5XY3, `load vx - vy`. */
  function loadRange(opcode, pc) {
    const first = x(opcode);
    const last = y(opcode);
    for (let offset = 0; offset <= Math.abs(last - first); offset++) {
      const register = first < last ? first + offset : first - offset;
      v[register] = memory[(cpu.i + offset) & memoryMask];
    }
    return pc;
  }

  /** @type {Handler} FX33, `bcd vx`. */
  function saveDecimal(opcode, pc) {
    const end = reach(2);
    const value = v[x(opcode)];
    memory[(end - 2) & memoryMask] = value / 100;
    memory[(end - 1) & memoryMask] = ((value / 10) | 0) % 10;
    memory[end & memoryMask] = value % 10;
    return pc;
  }

  /** @type {Handler} FX75, `saveflags vx`. */
  function saveFlags(opcode, pc) {
    flags.set(v.subarray(0, Math.min(x(opcode) + 1, platform.flag_registers)));
    return pc;
  }

  /** @type {Handler} FX85, `loadflags vx`. */
  function loadFlags(opcode, pc) {
    v.set(flags.subarray(0, Math.min(x(opcode) + 1, platform.flag_registers)));
    return pc;
  }

  // The display

  /** @type {Handler} DXYN, `sprite vx vy n`. */
  function draw(opcode, pc) {
    v[0xf] = display.draw(cpu.i, v[x(opcode)], v[y(opcode)], opcode & 0xf);
    const waits = display.hires ? cpu.waitsInHires : cpu.waitsInLores;
    return waits ? stopForThisFrame(pc) : pc;
  }

  /** @type {Handler} 00E0, `clear`. */
  function clear(_opcode, pc) {
    display.clear();
    return pc;
  }

  /** @type {Handler} FX01, `plane x`. */
  function selectPlanes(opcode, pc) {
    display.select(x(opcode));
    return pc;
  }

  /** @type {Handler} 00FE, `lores`. */
  function enterLores(_opcode, pc) {
    display.setResolution(false);
    return pc;
  }

  /** @type {Handler} 00FF, `hires`. */
  function enterHires(_opcode, pc) {
    display.setResolution(true);
    return pc;
  }

  /** @type {Handler} 00CN, `scroll-down n`. */
  function scrollDown(opcode, pc) {
    if (opcode === 0x00c0 && platform.scroll_zero_faults) return refuse(opcode, pc);
    display.scroll(0, opcode & 0xf);
    return pc;
  }

  /** @type {Handler} 00DN, `scroll-up n`. */
  function scrollUp(opcode, pc) {
    display.scroll(0, 0 - (opcode & 0xf));
    return pc;
  }

  /** @type {Handler} 00FB, `scroll-right`. */
  function scrollRight(_opcode, pc) {
    display.scroll(4, 0);
    return pc;
  }

  /** @type {Handler} 00FC, `scroll-left`. */
  function scrollLeft(_opcode, pc) {
    display.scroll(-4, 0);
    return pc;
  }

  /** @type {Handler} 00F8 on the ETI-660. */
  function switchDisplayOn(_opcode, pc) {
    display.isOn = true;
    return pc;
  }

  /** @type {Handler} 00FC on the ETI-660. */
  function switchDisplayOff(_opcode, pc) {
    display.isOn = false;
    return pc;
  }

  // Waiting, and sound

  /** @type {Handler} 00FF on the ETI-660. */
  function doNothing(_opcode, pc) {
    return pc;
  }

  /** @type {Handler} FX0A, `vx := key`. */
  function waitForKey(opcode, pc) {
    cpu.waiting = true;
    cpu.keyRegister = x(opcode);
    return stopForThisFrame(pc);
  }

  /** @type {Handler} FX15, `delay := vx`. */
  function setDelay(opcode, pc) {
    cpu.delay = v[x(opcode)];
    return pc;
  }

  /** @type {Handler} FX07, `vx := delay`. */
  function readDelay(opcode, pc) {
    v[x(opcode)] = cpu.delay;
    return pc;
  }

  /** @type {Handler} FX18, `buzzer := vx`. */
  function setSound(opcode, pc) {
    speaker.setTimer(v[x(opcode)]);
    return pc;
  }

  /** @type {Handler} F002, `audio`. */
  function setPattern(_opcode, pc) {
    for (let offset = 0; offset < 16; offset++) {
      speaker.pattern[offset] = memory[(cpu.i + offset) & memoryMask];
    }
    return pc;
  }

  /** @type {Handler} FX3A, `pitch := vx`; and FX00 on the ETI-660. */
  function setPitch(opcode, pc) {
    speaker.pitch = v[x(opcode)];
    return pc;
  }

  // Decoding: switches for the busiest instructions, which every platform has, and then a table.

  /** @type {Handler} */
  function execute(opcode, pc) {
    switch (opcode >> 12) {
      case 0x0:
        return opcode === 0x00ee ? returnFromCall(opcode, pc) : executeFromTable(opcode, pc);
      case 0x1:
        return jump(opcode, pc);
      case 0x2:
        return call(opcode, pc);
      case 0x3:
        return skipIfEqual(opcode, pc);
      case 0x4:
        return skipIfUnequal(opcode, pc);
      case 0x6:
        return setByte(opcode, pc);
      case 0x7:
        return addByte(opcode, pc);
      case 0x8:
        return executeArithmetic(opcode, pc);
      case 0xa:
        return setIndex(opcode, pc);
      case 0xb:
        return jumpWithOffset(opcode, pc);
      case 0xc:
        return setRandom(opcode, pc);
      case 0xd:
        return draw(opcode, pc);
      default:
        return executeFromTable(opcode, pc);
    }
  }

  /** @type {Handler} */
  function executeArithmetic(opcode, pc) {
    switch (opcode & 0xf) {
      case 0x0:
        return copy(opcode, pc);
      case 0x1:
        return bitwiseOr(opcode, pc);
      case 0x2:
        return bitwiseAnd(opcode, pc);
      case 0x3:
        return bitwiseXor(opcode, pc);
      case 0x4:
        return add(opcode, pc);
      case 0x5:
        return subtract(opcode, pc);
      case 0x6:
        return shiftRight(opcode, pc);
      case 0x7:
        return subtractFrom(opcode, pc);
      case 0xe:
        return shiftLeft(opcode, pc);
      default:
        return refuse(opcode, pc);
    }
  }

  /** @type {Record<string, Handler>} The rest, by the names that the platform's opcodes give. */
  const NAMED = {
    runIntoZeros,
    clear,
    skipIfSame,
    skipIfDifferent,
    skipIfKeyDown,
    skipIfKeyUp,
    readDelay,
    waitForKey,
    setDelay,
    setSound,
    addToIndex,
    pointAtDigit,
    saveDecimal,
    save,
    load,
    halt,
    enterLores,
    enterHires,
    pointAtLargeDigit,
    saveFlags,
    loadFlags,
    scrollDown,
    scrollRight,
    scrollLeft,
    scrollUp,
    saveRange,
    loadRange,
    setLongIndex,
    selectPlanes,
    setPattern,
    setPitch,
    switchDisplayOn,
    switchDisplayOff,
    doNothing,
  };

  /** @type {Handler[]} By opcode, each looked up when it is first met. */
  const handlers = new Array(0x10000).fill(null);

  /** @type {Handler} */
  function executeFromTable(opcode, pc) {
    handlers[opcode] ??= decode(opcode);
    return handlers[opcode](opcode, pc);
  }

  /** @type {(opcode: number) => Handler} */
  function decode(opcode) {
    const row = platform.opcodes.find(([mask, value]) => (opcode & mask) === value);
    if (row) return NAMED[row[2]] ?? refuse;
    const isComparison = opcode >> 12 === 0x5 || opcode >> 12 === 0x9;
    return isComparison && platform.compare_ignores_n ? decode(opcode & 0xfff0) : refuse;
  }

  return run;
}
