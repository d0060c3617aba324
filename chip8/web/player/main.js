// The page's player: it runs the machine by the clock, and serves the buttons below the screen.

import { Cpu } from "../core/cpu.js";
import { MachineError } from "../core/instructions.js";
import { fitToDevice, lightButtons } from "./buttons.js";
import { element, HAS_FINGERS, make } from "./document.js";
import { FlickerFilter } from "./flicker.js";
import { controls, keypadArea, options, platform, rom } from "./game.js";
import { gamepadKeys } from "./gamepads.js";
import { listenToKeyboard } from "./keyboard.js";
import { keypad } from "./keypad.js";
import { recall, remember, Saves } from "./saves.js";
import { placeScreen, showPixels } from "./screen.js";
import { Sound } from "./sound.js";
import { beginGesture, followGesture } from "./touch.js";

const MUTED = "chip8-muted-v1";
const STEADY = "chip8-steady-v1";
const MOST_STEADY_IPF = 10_000; // Looking ahead can make four times the work.
const LONGEST_WORK = 40; // Milliseconds. A game too heavy for the device slows down, and no more.
const MOST_AT_ONCE = 4 * Math.ceil(platform.frame_rate / 64); // After a stall, time is let go.
const NOTICE_TIME = 8000; // Milliseconds.
const NOT_SAVED = "This browser refuses to store saves, so they last until you close the page.";

class Player {
  saves = new Saves();
  sound = new Sound();
  flicker = new FlickerFilter();
  steady = /** @type {HTMLInputElement} */ (element("steady"));
  // Until the page has the keyboard, a game would be lost unseen.
  isAway = window !== window.top || !document.hasFocus();
  fault = "";
  lastRefresh = 0; // The time of the monitor's last refresh, or 0 while the game stands still.
  framesOwed = 0;
  machine = this.newMachine();

  constructor() {
    this.serveBar();
    this.listen();
    fitToDevice();
    placeScreen();
    showPixels(this.machine.display.picture(), this.machine.display);
    element("no-start").remove();
    element("console").hidden = element("bar").hidden = false;
    requestAnimationFrame((now) => this.animate(now));
  }

  newMachine() {
    const bytes = Uint8Array.from(atob(rom), (character) => character.charCodeAt(0));
    const machine = new Cpu(bytes, platform, Math.random() * 2 ** 32);
    machine.flags.set(this.saves.powerOn());
    return machine;
  }

  serveBar() {
    // At a keyboard, the keypad shows what to press in a game that has no arrows and several keys.
    const lit = element("buttons").querySelectorAll(".lit");
    const needsKeypad = lit.length > 1 && !("up" in controls || "left" in controls);
    setDown("keypad", (HAS_FINGERS || needsKeypad) && !keypadArea);
    setDown("mute", recall(MUTED) === true);
    for (const id of ["keypad", "pause", "mute"])
      element(id).onclick = () => setDown(id, !isDown(id));
    element("mute").addEventListener("click", () => remember(MUTED, isDown("mute")));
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
    listenToKeyboard({ P: () => element("pause").click(), M: () => element("mute").click() });
    element("console").oncontextmenu = (event) => event.preventDefault();
    window.onpointermove = window.onpointerup = window.onpointercancel = followGesture;
    element("console").addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      if (isDown("pause")) setDown("pause", false);
      else if (!this.isAway) beginGesture(event);
    });
    // These come after the console's own listener, so the click that brings a player presses nothing.
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => this.welcome());
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => this.sound.wake());
    window.onblur = document.onvisibilitychange = () => {
      this.isAway = true;
    };
  }

  /** The player is here, perhaps back from another tab of the same game. */
  welcome() {
    if (!this.isAway) return;
    this.isAway = false;
    this.machine.flags.set(this.saves.takeNewer());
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
    setDown("pause", false);
  }

  /** @param {number} now */
  animate(now) {
    requestAnimationFrame((later) => this.animate(later));
    const keys = gamepadKeys();
    if (keys.length && document.hasFocus()) {
      this.welcome();
      this.sound.wake();
    }
    const isCovered = document.hidden || document.querySelector("dialog[open]");
    if (isDown("pause") || this.isAway || this.fault || isCovered) {
      this.lastRefresh = 0;
      keypad.releaseAll();
    } else {
      keypad.hold("gamepads", keys);
      this.runFrames(this.framesDue(now));
    }
    lightButtons(this.machine.testedKeys);
    this.showStatus();
  }

  /** @param {number} now In milliseconds. The game keeps its own rate on any monitor. */
  framesDue(now) {
    this.framesOwed += ((now - (this.lastRefresh || now)) * platform.frame_rate) / 1000;
    this.lastRefresh = now;
    // Rounding, not flooring, keeps a monitor of the same rate at one frame despite its jitter.
    const due = Math.round(this.framesOwed);
    this.framesOwed -= due;
    return Math.min(due, MOST_AT_ONCE);
  }

  /** @param {number} count */
  runFrames(count) {
    const { machine } = this;
    const deadline = performance.now() + LONGEST_WORK;
    try {
      for (let frame = 0; frame < count && performance.now() < deadline; frame++) {
        keypad.applyTo(machine);
        machine.runFrame();
        this.sound.playFrame(machine.speaker, isDown("mute"));
      }
    } catch (error) {
      if (!(error instanceof MachineError)) throw error;
      const address = machine.pc.toString(16).toUpperCase().padStart(3, "0");
      this.fault = `The game stopped at 0x${address}: ${error.message}.`;
    }
    this.saves.keep(machine.flags);
    if (!count) return;
    // More than two frames at once mean that the device is not keeping up.
    const canAfford = count <= 2 && platform.ipf <= MOST_STEADY_IPF;
    const isSteady = this.steady.checked && canAfford && !this.fault;
    const pixels = isSteady ? this.flicker.steadyScreen(machine) : machine.display.picture();
    showPixels(pixels, machine.display);
  }

  showStatus() {
    const { buzzColor, quietColor } = options;
    const isBuzzing = this.machine.speaker.heard && this.lastRefresh;
    document.body.style.setProperty("--surround", isBuzzing ? buzzColor : quietColor);
    element("console").classList.toggle("bare", !isDown("keypad"));

    let text = "";
    if (this.fault) text = this.fault;
    else if (this.machine.halted) text = "The game has ended.";
    else if (isDown("pause")) text = "Paused";
    else if (this.isAway) text = `${HAS_FINGERS ? "Tap" : "Click"} here to play`;
    else if (Date.now() < (this.saves.firstFailure ?? 0) + NOTICE_TIME) text = NOT_SAVED;
    const message = element("message");
    if (message.textContent !== text) message.textContent = text;
    message.hidden = !text;
  }
}

/** @param {string} id Of a button that stays down or up. It is the only record of its setting. */
function isDown(id) {
  return element(id).getAttribute("aria-pressed") === "true";
}

/** @type {(id: string, down: boolean) => void} */
function setDown(id, down) {
  element(id).setAttribute("aria-pressed", String(down));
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
Object.assign(globalThis, { player: new Player() });
