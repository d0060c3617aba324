// Shows the display on a canvas: in the game's colours, turned, and as large as stays sharp.

export class GameScreen {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./game.js").Game} game
   */
  constructor(canvas, { options, platform }) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.turns = options.screenRotation / 90;
    const [width, height] = platform.largest_screen;
    canvas.width = this.turns % 2 ? height : width;
    canvas.height = this.turns % 2 ? width : height;
    this.image = this.context.createImageData(canvas.width, canvas.height);

    // For each pixel of the canvas, where its middle lies on the display.
    const places = Array.from({ length: width * height }, (_, place) => {
      const [column, row] = [place % canvas.width, Math.floor(place / canvas.width)];
      return this.unturned((column + 0.5) / canvas.width, (row + 0.5) / canvas.height);
    });
    this.across = Float64Array.from(places, ([across]) => across);
    this.down = Float64Array.from(places, ([, down]) => down);

    const bytes = options.palette.flatMap((color) => `${color}FF`.match(/\w\w/g) ?? []);
    this.colors = new Uint32Array(Uint8Array.from(bytes, (byte) => parseInt(byte, 16)).buffer);

    const stage = /** @type {HTMLElement} */ (canvas.parentElement);
    new ResizeObserver(() => this.fit(stage)).observe(stage);
    addEventListener("resize", () => this.fit(stage)); // Zooming may leave the stage's size alone.
  }

  /** @type {(pixels: Uint8Array, size: {columns: number, rows: number}) => void} */
  show(pixels, { columns, rows }) {
    const out = new Uint32Array(this.image.data.buffer);
    for (let place = 0; place < out.length; place++) {
      const x = (this.across[place] * columns) | 0;
      const y = (this.down[place] * rows) | 0;
      out[place] = this.colors[pixels[y * columns + x]];
    }
    this.context.putImageData(this.image, 0, 0);
  }

  /**
   * Where a pointer is on the display, as fractions of its width and height.
   * @param {PointerEvent} event
   */
  placeOf(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return this.unturned((event.clientX - left) / width, (event.clientY - top) / height);
  }

  /** @type {(across: number, down: number) => [number, number]} */
  unturned(across, down) {
    if (this.turns === 0) return [across, down];
    if (this.turns === 1) return [down, 1 - across];
    if (this.turns === 2) return [1 - across, 1 - down];
    return [1 - down, across];
  }

  /**
   * Each pixel gets a whole number of the monitor's own, so that all are the same size.
   * @param {HTMLElement} stage
   */
  fit(stage) {
    const { width, height, style } = this.canvas;
    const room = stage.getBoundingClientRect();
    const largest = Math.min(room.width / width, room.height / height) * devicePixelRatio;
    const scale = (Math.floor(largest + 0.001) || largest) / devicePixelRatio;
    style.width = `${width * scale}px`;
    style.height = `${height * scale}px`;
    style.left = `${Math.floor((room.width - width * scale) / 2)}px`;
    style.top = `${Math.floor((room.height - height * scale) / 2)}px`;
  }
}
