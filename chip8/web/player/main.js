// The page's player: it runs the machine by the clock, and serves the buttons below the screen.

import { Cpu } from "../core/cpu.js";
import { MachineError } from "../core/instructions.js";
import { Buttons } from "./buttons.js";
import { Clock } from "./clock.js";
import { element, HAS_FINGERS, hex, make } from "./document.js";
import { colorsOf, FlickerFilter } from "./flicker.js";
import { gamepadKeys } from "./gamepads.js";
import { writeHelp } from "./help.js";
import { listenToKeyboard } from "./keyboard.js";
import { Keypad } from "./keypad.js";
import { recall, remember, Saves } from "./saves.js";
import { GameScreen } from "./screen.js";
import { Sound } from "./sound.js";
import { Pointers } from "./touch.js";

const MUTED = "chip8-muted-v1";
const STEADY = "chip8-steady-v1";
const MOST_STEADY_IPF = 10_000; // Looking ahead can make four times the work.
const LONGEST_WORK = 40; // Milliseconds. A game too heavy for the device slows down, and no more.

class Player {
  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.game = game;
    this.saves = new Saves(game);
    this.clock = new Clock(game.platform.frame_rate);
    this.screen = new GameScreen(/** @type {HTMLCanvasElement} */ (element("screen")), game);
    this.sound = new Sound(game.platform);
    this.flicker = new FlickerFilter();
    this.steady = /** @type {HTMLInputElement} */ (element("steady"));
    this.keypad = new Keypad();
    this.buttons = new Buttons(game);
    this.pointers = new Pointers(this.keypad, this.screen, game);
    this.isPaused = false;
    // Until the page has the keyboard, a game would be lost unseen.
    this.isAway = window !== window.top || !document.hasFocus();
    this.fault = "";
    this.machine = this.newMachine();

    this.serveBar();
    this.listen();
    writeHelp(game);
    this.screen.show(colorsOf(this.machine.display), this.machine.display);
    element("no-start").remove();
    element("console").hidden = element("bar").hidden = false;
    requestAnimationFrame((now) => this.animate(now));
  }

  newMachine() {
    const rom = Uint8Array.from(atob(this.game.rom), (character) => character.charCodeAt(0));
    const machine = new Cpu(rom, this.game.platform, Math.random() * 2 ** 32);
    machine.flags.set(this.saves.powerOn());
    return machine;
  }

  serveBar() {
    toggle("pause", false, (isOn) => {
      this.isPaused = isOn;
    });
    toggle("mute", recall(MUTED) === true, (isOn) => {
      this.sound.isMuted = isOn;
    });
    element("mute").addEventListener("click", () => remember(MUTED, this.sound.isMuted));
    // At a keyboard, the keypad shows what to press in a game that has no arrows and several keys.
    const { controls, lit } = this.game;
    const needsKeypad =
      HAS_FINGERS || (lit.length > 1 && !("up" in controls || "left" in controls));
    toggle("keypad", needsKeypad && !this.pointers.area, (isOn) => {
      element("console").classList.toggle("bare", !isOn);
    });
    this.steady.checked = recall(STEADY) !== false;
    this.steady.onchange = () => remember(STEADY, this.steady.checked);
    element("help").onclick = () => showDialog("manual");
    element("restart").onclick = () => this.offerRestart();
    element("again").onclick = () => this.restart();
    element("fullscreen").hidden = !document.fullscreenEnabled;
    element("fullscreen").onclick = () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen();
    };

    for (const button of element("bar").querySelectorAll("button")) {
      button.title ||= button.ariaLabel ?? "";
      // A button gives the keys back to the game, or Space would press it again.
      button.addEventListener("click", () => button.blur(), { capture: true });
      // Browsers make no click of a tap while another finger is down, so we make each one.
      button.addEventListener("touchend", (event) => {
        event.preventDefault();
        const { clientX, clientY } = event.changedTouches[0];
        if (button.contains(document.elementFromPoint(clientX, clientY))) button.click();
      });
    }
  }

  listen() {
    const commands = { P: () => element("pause").click(), M: () => element("mute").click() };
    listenToKeyboard(this.keypad, this.game.controls, commands);
    element("console").addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      if (this.isPaused) element("pause").click();
      else if (!this.isAway) this.pointers.begin(event);
    });
    // These come after the console's own listener, so the click that brings a player presses nothing.
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => this.welcome());
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => this.sound.wake());
    addEventListener("blur", () => {
      this.isAway = true;
    });
    document.addEventListener("visibilitychange", () => {
      this.isAway = true;
    });
  }

  /** The player is here, perhaps back from another tab of the same game. */
  welcome() {
    if (!this.isAway) return;
    this.isAway = false;
    this.machine.flags.set(this.saves.fetch());
    window.focus();
  }

  offerRestart() {
    const choices = this.saves.list().map((save) => {
      const time = save.time ? new Date(save.time).toLocaleString() : "an older version";
      const button = make("button", `Restart with the save from ${time}`);
      button.onclick = () => {
        this.saves.bringBack(save);
        this.restart();
      };
      return button;
    });
    element("earlier").replaceChildren(...choices.slice(1));
    showDialog("question");
  }

  restart() {
    this.machine = this.newMachine();
    this.fault = "";
    if (this.isPaused) element("pause").click();
  }

  /** @param {number} now */
  animate(now) {
    requestAnimationFrame((later) => this.animate(later));
    const keys = gamepadKeys(this.game.controls);
    if (keys.length && document.hasFocus()) {
      this.welcome();
      this.sound.wake();
    }
    const isCovered = document.hidden || document.querySelector("dialog[open]");
    if (this.isPaused || this.isAway || this.fault || isCovered) {
      this.clock.stop();
      this.keypad.releaseAll();
    } else {
      this.keypad.hold("gamepads", keys);
      this.runFrames(this.clock.framesDue(now));
    }
    this.buttons.light(this.keypad, this.machine.testedKeys);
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
      }
    } catch (error) {
      if (!(error instanceof MachineError)) throw error;
      this.fault = `The game stopped at 0x${hex(machine.pc, 3)}: ${error.message}.`;
    }
    this.saves.keep(machine.flags);
    if (!count) return;
    // More than two frames at once mean that the device is not keeping up.
    const canAfford = count <= 2 && machine.platform.ipf <= MOST_STEADY_IPF;
    const isSteady = this.steady.checked && canAfford && !this.fault;
    const pixels = isSteady ? this.flicker.steadyScreen(machine) : colorsOf(machine.display);
    this.screen.show(pixels, machine.display);
  }

  showStatus() {
    const { buzzColor, quietColor } = this.game.options;
    const isBuzzing = this.machine.speaker.heard && this.clock.last !== null;
    document.body.style.setProperty("--surround", isBuzzing ? buzzColor : quietColor);

    let text = "";
    if (this.fault) text = this.fault;
    else if (this.machine.halted) text = "The game has ended.";
    else if (this.isPaused) text = "Paused";
    else if (this.isAway) text = `${HAS_FINGERS ? "Tap" : "Click"} here to play`;
    const message = element("message");
    if (message.textContent !== text) message.textContent = text;
    message.hidden = !text;
  }
}

/**
 * Make a button stay down or up.
 * @type {(id: string, isOn: boolean, change: (isOn: boolean) => void) => void}
 */
function toggle(id, isOn, change) {
  const button = element(id);
  /** @param {boolean} isDown */
  const set = (isDown) => {
    button.setAttribute("aria-pressed", String(isDown));
    change(isDown);
  };
  set(isOn);
  button.onclick = () => set(button.getAttribute("aria-pressed") === "false");
}

/**
 * A click on one of its buttons, or outside it, closes it.
 * @param {string} id
 */
function showDialog(id) {
  const dialog = /** @type {HTMLDialogElement} */ (element(id));
  dialog.onclick = ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    button?.blur();
    if (button || target === dialog) dialog.close();
  };
  dialog.showModal();
}

// As `player`, the machine can be looked into from the browser's console.
Object.assign(globalThis, { player: new Player(Reflect.get(globalThis, "data")) });
