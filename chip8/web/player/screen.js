// Shows the display on a canvas: in the game's colours, turned, and as large as stays sharp.

import { element } from "./document.js";
import { options, platform } from "./game.js";

const canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
// Each colour as the four bytes of a canvas's pixel.
const PALETTE_BYTES = `${options.palette.join("FF")}FF`.match(/\w\w/g) ?? [];
const PALETTE = new Uint32Array(Uint8Array.from(PALETTE_BYTES, (hex) => parseInt(hex, 16)).buffer);

export function placeScreen() {
  canvas.style.rotate = `${options.screenRotation}deg`;
  new ResizeObserver(fitScreen).observe(element("stage"));
  addEventListener("resize", fitScreen); // Zooming may leave the stage's size alone.
}

/** @type {(pixels: Uint8Array, size: {columns: number, rows: number}) => void} */
export function showPixels(pixels, { columns, rows }) {
  if (canvas.width !== columns) canvas.width = columns;
  if (canvas.height !== rows) canvas.height = rows;
  const { buffer } = new Uint32Array(pixels).map((index) => PALETTE[index]);
  const image = new ImageData(new Uint8ClampedArray(buffer), columns);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Each pixel gets a whole number of the monitor's own, so that all are the same size. */
function fitScreen() {
  const [width, height] = platform.largest_screen;
  const [across, down] = options.screenRotation % 180 ? [height, width] : [width, height];
  const room = element("stage").getBoundingClientRect();
  const largest = Math.min(room.width / across, room.height / down) * devicePixelRatio;
  const scale = (Math.floor(largest + 0.001) || largest) / devicePixelRatio;
  canvas.style.width = `${width * scale}px`;
  canvas.style.height = `${height * scale}px`;
  canvas.style.left = `${Math.floor((room.width - width * scale) / 2)}px`;
  canvas.style.top = `${Math.floor((room.height - height * scale) / 2)}px`;
}
