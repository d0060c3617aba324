// The core. It paces the instructions into frames: up to `ipf` run, and both timers count down.

import { Hardware } from "./hardware.js";
import { instructionsFor } from "./instructions.js";

export class Processor extends Hardware {
  run = instructionsFor(this);

  /** Throws MachineError, with `pc` at the instruction. */
  runFrame() {
    if (!this.halted && !this.waiting) this.run(this.platform.ipf);
    if (this.platform.key_wait_beeps && this.waiting && this.keys) this.speaker.setTimer(4);
    this.speaker.endFrame();
    if (this.delay) this.delay--;
    this.frames++;
  }
}
