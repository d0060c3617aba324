// The page's player: it runs the machine by the clock, and serves the buttons below the screen.

import { Cpu } from "../core/cpu.js";
import { MachineError } from "../core/instructions.js";
import { Bindings } from "./bindings.js";
import { Clock } from "./clock.js";
import { element, hex } from "./document.js";
import { Flags } from "./flags.js";
import { pollGamepads } from "./gamepads.js";
import { writeHelp, writeShortcuts } from "./help.js";
import { listenToKeyboard } from "./keyboard.js";
import { Keypad } from "./keypad.js";
import { GameScreen } from "./screen.js";
import { Sound } from "./sound.js";
import { TouchControls } from "./touch.js";

const LONGEST_WORK = 40; // Milliseconds. A game too heavy for the device slows down, and no more.

class Player {
  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.game = game;
    this.flags = new Flags(game.sha1s);
    this.clock = new Clock(game.platform.frame_rate);
    this.screen = new GameScreen(/** @type {HTMLCanvasElement} */ (element("screen")), game);
    this.sound = new Sound(game.platform);
    this.keypad = new Keypad();
    this.bindings = new Bindings(game.options.keys);
    this.touch = new TouchControls(this.keypad, this.bindings, this.screen, game);
    this.manual = /** @type {HTMLDialogElement} */ (element("manual"));
    this.isPaused = false;
    this.fault = "";
    this.machine = this.newMachine();

    writeHelp(game.options);
    this.listen();
    requestAnimationFrame((now) => this.animate(now));
  }

  newMachine() {
    const rom = Uint8Array.from(atob(this.game.rom), (character) => character.charCodeAt(0));
    const machine = new Cpu(rom, this.game.platform, Math.random() * 2 ** 32);
    machine.flags.set(this.flags.seen);
    return machine;
  }

  listen() {
    const pause = toggle("pause", (isOn) => {
      this.isPaused = isOn;
    });
    const mute = toggle("mute", (isOn) => {
      this.sound.isMuted = isOn;
    });
    toggle("keypad", (isOn) => {
      this.touch.showsAllKeys = isOn;
      this.touch.layOut();
    });
    element("restart").onclick = () => {
      this.machine = this.newMachine();
      this.fault = "";
      if (this.isPaused) pause();
    };
    element("help").onclick = () => {
      writeShortcuts(this.bindings);
      this.manual.showModal();
      this.manual.focus();
    };
    element("close").onclick = () => this.manual.close();
    element("fullscreen").hidden = !document.fullscreenEnabled;
    element("fullscreen").onclick = () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen();
    };

    listenToKeyboard(this.keypad, this.bindings, { P: pause, M: mute });
    for (const gesture of ["keydown", "pointerup"])
      addEventListener(gesture, () => this.sound.wake());
    addEventListener("pointerdown", () => window.focus());
    // A clicked button must not take the focus, or Space would press it again.
    element("bar").onmousedown = (event) => event.preventDefault();
    addEventListener("blur", () => this.keypad.releaseAll());
    document.addEventListener("visibilitychange", () => this.clock.stop());
  }

  /** @param {number} now */
  animate(now) {
    requestAnimationFrame((later) => this.animate(later));
    if (this.isPaused || this.fault || this.manual.open || document.hidden) {
      this.clock.stop();
      this.keypad.releaseAll();
    } else {
      if (pollGamepads(this.keypad, this.bindings)) this.sound.wake();
      this.runFrames(this.clock.framesDue(now));
    }
    this.touch.lightHeldKeys();
    this.showStatus();
  }

  /** @param {number} count */
  runFrames(count) {
    const { machine } = this;
    const deadline = performance.now() + LONGEST_WORK;
    try {
      for (let frame = 0; frame < count && performance.now() < deadline; frame++) {
        this.keypad.applyTo(machine);
        machine.runFrame();
        this.sound.playFrame(machine.speaker);
        if (this.bindings.observe(machine)) this.touch.layOut();
      }
    } catch (error) {
      if (!(error instanceof MachineError)) throw error;
      this.fault = `The game stopped at 0x${hex(machine.pc, 3)}: ${error.message}.`;
    }
    this.flags.keep(machine.flags);
    if (count) this.screen.show(machine.display);
  }

  showStatus() {
    const { buzzColor, quietColor } = this.game.options;
    const isBuzzing = this.machine.speaker.heard && this.clock.last !== null;
    document.body.style.setProperty("--surround", isBuzzing ? buzzColor : quietColor);

    let text = "";
    if (this.fault) text = this.fault;
    else if (this.isPaused) text = "Paused";
    else if (!document.hasFocus() && !this.touch.hasFingers) text = "Click here to play";
    const message = element("message");
    if (message.textContent !== text) message.textContent = text;
    message.hidden = !text;
  }
}

/**
 * Make a button stay down or up. Returns a function that presses it.
 * @type {(id: string, change: (isOn: boolean) => void) => () => void}
 */
function toggle(id, change) {
  const button = element(id);
  button.onclick = () => {
    const isOn = button.getAttribute("aria-pressed") === "false";
    button.setAttribute("aria-pressed", String(isOn));
    change(isOn);
  };
  return () => button.click();
}

// As `player`, the machine can be looked into from the browser's console.
Object.assign(globalThis, { player: new Player(Reflect.get(globalThis, "data")) });
