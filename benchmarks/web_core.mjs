// The web page's core, headless: node web_core.mjs PLATFORM.json ROM FRAMES

import { readFileSync } from "node:fs";
import { Cpu } from "../chip8/web/core/cpu.js";

const [platform, rom, frames] = process.argv.slice(2);
const machine = new Cpu(readFileSync(rom), JSON.parse(readFileSync(platform, "utf8")), 1);
while (machine.frames < Number(frames)) machine.runFrame();
const { instructions, pc, i, v } = machine;
console.log(JSON.stringify({ instructions, pc, i, v: [...v] }));
