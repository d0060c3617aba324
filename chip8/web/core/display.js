// The display: up to four planes of 128x64 pixels, each row held as sixteen bytes.
//
// The leftmost pixel is a byte's highest bit. A word of 32 pixels can be read from any byte on, so
// a sprite's row is drawn with one shift and one XOR.
// Low resolution uses the top left corner, except on the HP-48, which doubles each pixel.

const ROW = 16; // Bytes.
const PLANE = 64 * ROW;

export class Display {
  /**
   * @param {import("./platform.js").Platform} platform
   * @param {Uint8Array} memory
   */
  constructor(platform, memory) {
    this.platform = platform;
    this.memory = memory;
    this.bytes = new Uint8Array(4 * PLANE);
    this.words = new DataView(this.bytes.buffer);
    this.isOn = true;
    this.planes = 1; // A bit for each plane that drawing, clearing and scrolling touch.
    this.loresBigWidth = ["nothing", "8x16", "16x16"].indexOf(platform.lores_big_sprite);
    this.hires = false;
    this.columns = this.rows = this.yPeriod = 0;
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
    // Where a sprite's Y comes round to the top. The ETI-660 counts 64 rows, and shows 48.
    this.yPeriod = this.rows === 48 && !this.platform.sprites_wrap ? 64 : this.rows;
    if (this.platform.mode_switch_clears) this.bytes.fill(0);
  }

  clear() {
    for (let plane = 0; plane < 4; plane++) {
      if ((this.planes >> plane) & 1) this.bytes.fill(0, plane * PLANE, (plane + 1) * PLANE);
    }
  }

  /**
   * XOR the sprite at `address` onto each selected plane, and return vF.
   * @type {(address: number, x: number, y: number, n: number) => number}
   */
  draw(address, x, y, n) {
    x &= this.columns - 1;
    if (y >= this.rows) y %= this.yPeriod;
    if (y >= this.rows) return n; // The ETI-660 counts the rows down in vF, and here has not begun.
    const height = n || 16;
    const width = n ? 1 : this.hires ? 2 : this.loresBigWidth; // In bytes.
    const isDoubled = this.platform.doubles_lores && !this.hires;
    let rowsHit = 0;
    for (let plane = 0; width && this.planes >> plane; plane++) {
      if (!((this.planes >> plane) & 1)) continue;
      rowsHit += isDoubled
        ? this.xorDoubled(plane, address, x & 63, y & 31, width, height)
        : this.xorSprite(plane, address, x, y, width, height);
      address += width * height;
    }
    if (this.hires && this.platform.collision_counts_rows) {
      return rowsHit + height - this.visibleRows(y, height, 64);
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
    const { words, memory, columns, rows } = this;
    // No word reaches past the right edge, so the shift clips the sprite there.
    const start = Math.min(x, columns - 32) >> 3;
    const shift = x - start * 8;
    const wraps = x + width * 8 > columns && this.platform.sprites_wrap;
    let rowsHit = 0;
    for (const end = y + this.visibleRows(y, height, rows); y < end; y++, address += width) {
      const row = plane * PLANE + (y < rows ? y : y - rows) * ROW;
      const bits = spriteRow(memory, address, width) << 16;
      let hit = xorWord(words, row + start, bits >>> shift);
      if (wraps) hit |= xorWord(words, row, bits << (columns - x));
      rowsHit += (hit | -hit) >>> 31; // 1 unless it is 0, without a branch to mispredict.
    }
    return rowsHit;
  }

  /**
   * The HP-48 draws the upper row of each pair, then copies the stretch around it down.
   * @type {Blit}
   */
  xorDoubled(plane, address, x, y, width, height) {
    const { words, memory } = this;
    let rowsHit = 0;
    for (let line = 0; line < this.visibleRows(y, height, 32); line++) {
      const upper = plane * PLANE + ((y + line) & 31) * 2 * ROW;
      const bits = (spriteRow(memory, address + line * width, width) << 8) >> (x & 7);
      let hit = 0;
      // Each of the sprite's bytes becomes a block of 16 pixels.
      for (let block = 0; block <= width; block++) {
        if ((x >> 3) + block > 7 && !this.platform.sprites_wrap) break;
        const place = upper + (((x >> 3) + block) & 7) * 2;
        const old = words.getUint16(place);
        const pixels = doubled(bits >> (16 - block * 8));
        words.setUint16(place, old ^ pixels);
        words.setUint16(place + ROW, old ^ pixels);
        hit |= old & pixels;
      }
      if (hit) rowsHit++;
    }
    return rowsHit;
  }

  /** @type {(y: number, height: number, rows: number) => number} */
  visibleRows(y, height, rows) {
    return y + height <= rows || this.platform.sprites_wrap ? height : rows - y;
  }

  /**
   * Move the selected planes along one axis. Vacated pixels go blank, as do any beside the screen.
   * @type {(right: number, down: number) => void}
   */
  scroll(right, down) {
    const { bytes, planes, rows, columns, platform } = this;
    if (platform.doubles_lores && !(this.hires || platform.lores_scrolls_half_pixels)) {
      right *= 2;
      down *= 2;
    }
    for (let plane = 0; plane < 4; plane++) {
      if (!((planes >> plane) & 1)) continue;
      const area = bytes.subarray(plane * PLANE, plane * PLANE + rows * ROW);
      if (down > 0) area.copyWithin(down * ROW, 0).fill(0, 0, down * ROW);
      if (down < 0) area.copyWithin(0, -down * ROW).fill(0, down * ROW);
      for (let y = 0; y < rows; y++) {
        if (right) this.shiftRow(plane * PLANE + y * ROW, right);
        if (columns < 128) area.fill(0, y * ROW + columns / 8, (y + 1) * ROW);
      }
    }
  }

  /** @type {(row: number, right: number) => void} */
  shiftRow(row, right) {
    let carried = 0;
    for (let offset = 0; offset < ROW; offset += 4) {
      const word = row + (right > 0 ? offset : ROW - 4 - offset);
      const old = this.words.getInt32(word);
      this.words.setInt32(word, carried | (right > 0 ? old >>> right : old << -right));
      carried = right > 0 ? old << (32 - right) : old >>> (32 + right);
    }
  }

  /** Each pixel's colour index, row by row. It has a bit from each plane, the first's lowest. */
  picture() {
    const { bytes, columns, rows } = this;
    const colors = new Uint8Array(columns * rows);
    for (let plane = 0; this.isOn && plane < this.platform.plane_count; plane++) {
      for (let y = 0; y < rows; y++) {
        for (let x = 0; x < columns; x++) {
          const bit = (bytes[plane * PLANE + y * ROW + (x >> 3)] >> (7 - (x & 7))) & 1;
          colors[y * columns + x] |= bit << plane;
        }
      }
    }
    return colors;
  }
}

/**
 * Sixteen pixels, of which a narrow sprite fills the left eight.
 * @type {(memory: Uint8Array, address: number, width: number) => number}
 */
function spriteRow(memory, address, width) {
  const mask = memory.length - 1;
  const bits = memory[address & mask] << 8;
  return width === 2 ? bits | memory[(address + 1) & mask] : bits;
}

/**
 * Returns the pixels that went dark.
 * @type {(words: DataView, place: number, bits: number) => number}
 */
function xorWord(words, place, bits) {
  const old = words.getInt32(place);
  words.setInt32(place, old ^ bits);
  return old & bits;
}

/** @type {(byte: number) => number} Each of the low eight bits, twice. */
function doubled(byte) {
  let pixels = 0;
  for (let bit = 0; bit < 8; bit++) pixels |= (((byte >> bit) & 1) * 0b11) << (bit * 2);
  return pixels;
}
