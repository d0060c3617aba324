// The JavaScript half of cores.py.

import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";

const { Cpu } = await import(`${process.argv[2]}/core/cpu.js`);
const { MachineError } = await import(`${process.argv[2]}/core/instructions.js`);

const digest = (bytes) => createHash("sha1").update(bytes).digest("hex");

function stateOf(machine, fault) {
  const { pc, i, delay, waiting, halted, instructions, display, speaker } = machine;
  return {
    ...{ pc, i, delay, waiting, halted, instructions, fault },
    sound: speaker.timer,
    buzzing: speaker.heard,
    pitch: speaker.pitch,
    pattern: [...speaker.pattern],
    hires: display.hires,
    planes: display.planes,
    size: [display.columns, display.rows],
    v: [...machine.v],
    flags: [...machine.flags],
    stack: [...machine.stack.subarray(0, machine.depth)],
    tested_keys: [...machine.v.keys()].filter((key) => (machine.testedKeys >> key) & 1),
    screen: digest(display.picture()),
    memory: digest(machine.memory),
  };
}

function run(job) {
  const rom = Buffer.from(job.rom, "hex");
  const machine = new Cpu(rom, job.platform, job.seed);
  const frames = [];
  for (let frame = 0; frame < job.frames; frame++) {
    for (const [, key] of job.keys.filter(([when]) => when === frame)) {
      if ((machine.keys >> key) & 1) machine.release(key);
      else machine.press(key);
    }
    try {
      machine.runFrame();
      frames.push(stateOf(machine, false));
    } catch (error) {
      if (!(error instanceof MachineError)) throw error;
      frames.push(stateOf(machine, true));
      if (!job.skips_faults) break;
      machine.pc = job.platform.origin + ((frame * 2) % rom.length);
    }
  }
  const memory = Buffer.from(machine.memory).toString("hex");
  return { frames, memory, screen: Buffer.from(machine.display.picture()).toString("hex") };
}

console.log(JSON.stringify((await json(process.stdin)).map(run)));
