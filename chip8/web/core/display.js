// The display: a byte for each of 128x64 pixels, with a bit for each plane.
// Low resolution uses the top left corner, except on the HP-48, which doubles each pixel.

const STRIDE = 128;

export class Display {
  /**
   * @param {import("./platform.js").Platform} platform
   * @param {Uint8Array} memory
   */
  constructor(platform, memory) {
    this.platform = platform;
    this.memory = memory;
    this.pixels = new Uint8Array(STRIDE * 64);
    this.isOn = true;
    this.planes = 1; // A bit for each plane that drawing, clearing and scrolling touch.
    this.loresBigWidth = { nothing: 0, "8x16": 1, "16x16": 2 }[platform.lores_big_sprite];
    this.hires = false;
    this.columns = this.rows = 0;
    this.setResolution(false);
  }

  /** @param {number} planes */
  select(planes) {
    this.planes = planes & ((1 << this.platform.plane_count) - 1);
  }

  /** @param {boolean} hires */
  setResolution(hires) {
    const isFull = hires || this.platform.doubles_lores;
    this.hires = hires;
    this.columns = isFull ? 128 : this.platform.screen_width;
    this.rows = isFull ? 64 : this.platform.screen_height;
    if (this.platform.mode_switch_clears) this.pixels.fill(0);
  }

  clear() {
    const words = new Int32Array(this.pixels.buffer); // Four pixels at a time.
    const kept = ~(this.planes * 0x01010101);
    for (let word = 0; word < words.length; word++) words[word] &= kept;
  }

  /**
   * XOR the sprite at `address` onto each selected plane, and return vF.
   * @type {(address: number, x: number, y: number, n: number) => number}
   */
  draw(address, x, y, n) {
    const height = n || 16;
    const width = n ? 1 : this.hires ? 2 : this.loresBigWidth; // In bytes.
    const isDoubled = this.platform.doubles_lores && !this.hires;
    let rowsHit = 0;
    for (let plane = 1; width && plane <= this.planes; plane <<= 1) {
      if (!(this.planes & plane)) continue;
      rowsHit += isDoubled
        ? this.xorDoubled(plane, address, x & 63, y & 31, width, height)
        : this.xorSprite(plane, address, x & (this.columns - 1), y, width, height);
      address += width * height;
    }
    if (this.hires && this.platform.collision_counts_rows) {
      return rowsHit + height - this.visibleRows(y & 63, height, 64);
    }
    return rowsHit ? 1 : 0;
  }

  /**
   * Each of these returns how many rows had a pixel go dark.
   * @typedef {(plane: number, address: number, x: number, y: number, width: number,
   *   height: number) => number} Blit
   */

  /** @type {Blit} */
  xorSprite(plane, address, x, y, width, height) {
    const rows = this.rows;
    if (y >= rows) y %= rows;
    const lines = this.visibleRows(y, height, rows);
    let rowsHit = 0;
    for (let line = 0; line < lines; line++) {
      const row = y + line < rows ? y + line : y + line - rows;
      rowsHit += this.xorRow(plane, row, x, this.spriteRow(address + line * width, width) << 16);
    }
    return rowsHit;
  }

  /**
   * The HP-48 draws the upper row of each pair, then copies the stretch around it down.
   * @type {Blit}
   */
  xorDoubled(plane, address, x, y, width, height) {
    const { pixels } = this;
    const start = (x >> 3) * 16;
    const end = Math.min(start + 16 * (width + 1), this.platform.sprites_wrap ? 256 : 128);
    let rowsHit = 0;
    for (let line = 0; line < this.visibleRows(y, height, 32); line++) {
      const bits = this.spriteRow(address + line * width, width);
      let doubled = 0;
      for (let bit = 0; bit < 16; bit++) doubled |= (((bits >> bit) & 1) * 0b11) << (bit * 2);
      const upper = ((y + line) & 31) * 2;
      rowsHit += this.xorRow(plane, upper, x * 2, doubled);
      for (let column = start; column < end; column++) {
        const above = upper * STRIDE + (column & 127);
        pixels[above + STRIDE] ^= (pixels[above] ^ pixels[above + STRIDE]) & plane;
      }
    }
    return rowsHit;
  }

  /**
   * XOR 32 pixels, the leftmost highest in `bits`, onto a row. Returns 1 if any went dark.
   * @type {(plane: number, row: number, x: number, bits: number) => number}
   */
  xorRow(plane, row, x, bits) {
    const { pixels, columns } = this;
    let hit = 0;
    while (bits) {
      const offset = Math.clz32(bits); // Straight to the next lit pixel.
      bits ^= 1 << (31 - offset);
      if (x + offset >= columns && !this.platform.sprites_wrap) break;
      const place = row * STRIDE + ((x + offset) & (columns - 1));
      hit |= pixels[place];
      pixels[place] ^= plane;
    }
    return hit & plane ? 1 : 0;
  }

  /** @type {(y: number, height: number, rows: number) => number} */
  visibleRows(y, height, rows) {
    return y + height <= rows || this.platform.sprites_wrap ? height : rows - y;
  }

  /**
   * Sixteen pixels, of which a narrow sprite fills the left eight.
   * @type {(address: number, width: number) => number}
   */
  spriteRow(address, width) {
    const mask = this.memory.length - 1;
    const bits = this.memory[address & mask] << 8;
    return width === 2 ? bits | this.memory[(address + 1) & mask] : bits;
  }

  /**
   * Move the selected planes along one axis. Vacated pixels go blank.
   * @type {(right: number, down: number) => void}
   */
  scroll(right, down) {
    const { pixels, planes, rows, columns, platform } = this;
    if (platform.doubles_lores && !(this.hires || platform.lores_scrolls_half_pixels)) {
      right *= 2;
      down *= 2;
    }
    const before = pixels.slice();
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++) {
        const isInside = x >= right && x < columns + right && y >= down && y < rows + down;
        const arriving = isInside ? before[(y - down) * STRIDE + x - right] : 0;
        pixels[y * STRIDE + x] = (pixels[y * STRIDE + x] & ~planes) | (arriving & planes);
      }
    }
  }

  /**
   * A colour index.
   * @type {(x: number, y: number) => number}
   */
  pixel(x, y) {
    return this.isOn ? this.pixels[y * STRIDE + x] : 0;
  }
}
