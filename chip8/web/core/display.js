// The display: up to four planes of 128x64 pixels, each row held as four 32-bit words.
//
// The leftmost pixel is a word's highest bit, so a sprite's row is drawn with a shift and an XOR.
// Low resolution uses the top left corner, except on the HP-48, which doubles each pixel.

export class Display {
  /**
   * @param {import("./platform.js").Platform} platform
   * @param {Uint8Array} memory
   */
  constructor(platform, memory) {
    this.platform = platform;
    this.memory = memory;
    this.words = new Int32Array(1024); // By plane * 256 + row * 4 + quarter.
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
    if (this.platform.mode_switch_clears) this.words.fill(0);
  }

  clear() {
    for (let plane = 0; plane < 4; plane++) {
      if ((this.planes >> plane) & 1) this.words.fill(0, plane * 256, plane * 256 + 256);
    }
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
    for (let plane = 0; width && this.planes >> plane; plane++) {
      if (!((this.planes >> plane) & 1)) continue;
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
      const bits = this.spriteRow(address + line * width, width) << 16;
      const row = y + line < rows ? y + line : y + line - rows;
      rowsHit += this.xorRow(plane * 256 + row * 4, x, bits);
    }
    return rowsHit;
  }

  /**
   * The HP-48 draws the upper row of each pair, then copies the stretch around it down.
   * @type {Blit}
   */
  xorDoubled(plane, address, x, y, width, height) {
    const { words } = this;
    let rowsHit = 0;
    for (let line = 0; line < this.visibleRows(y, height, 32); line++) {
      const bits = this.spriteRow(address + line * width, width);
      let doubled = 0;
      for (let bit = 0; bit < 16; bit++) doubled |= (((bits >> bit) & 1) * 0b11) << (bit * 2);
      const upper = plane * 256 + ((y + line) & 31) * 8;
      rowsHit += this.xorRow(upper, x * 2, doubled);
      // A block is 16 pixels.
      for (let block = x >> 3; block <= (x >> 3) + width; block++) {
        if (block > 7 && !this.platform.sprites_wrap) break;
        const word = upper + ((block >> 1) & 3);
        words[word + 4] ^= (words[word] ^ words[word + 4]) & (block & 1 ? 0xffff : ~0xffff);
      }
    }
    return rowsHit;
  }

  /**
   * XOR 32 pixels, the leftmost highest in `bits`, onto a row. Returns 1 if any went dark.
   * @type {(row: number, x: number, bits: number) => number}
   */
  xorRow(row, x, bits) {
    let hit = this.xorWord(row + (x >> 5), bits >>> (x & 31));
    const room = 32 - (x & 31);
    if (room < 32 && (x + room < this.columns || this.platform.sprites_wrap)) {
      hit |= this.xorWord(row + (((x + room) & (this.columns - 1)) >> 5), bits << room);
    }
    return hit ? 1 : 0;
  }

  /** @type {(word: number, bits: number) => number} */
  xorWord(word, bits) {
    const old = this.words[word];
    this.words[word] = old ^ bits;
    return old & bits;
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
    const { words, planes, rows, columns, platform } = this;
    if (platform.doubles_lores && !(this.hires || platform.lores_scrolls_half_pixels)) {
      right *= 2;
      down *= 2;
    }
    const before = words.slice();
    for (let word = 0; word < words.length; word++) {
      const [row, quarter] = [(word >> 2) & 63, word & 3];
      if (!((planes >> (word >> 8)) & 1) || row >= rows) continue;
      const source = word - down * 4;
      let bits = row >= down && row < rows + down ? before[source] : 0;
      if (right > 0)
        bits = (bits >>> right) | (quarter > 0 ? before[source - 1] << (32 - right) : 0);
      if (right < 0)
        bits = (bits << -right) | (quarter < 3 ? before[source + 1] >>> (32 + right) : 0);
      words[word] = quarter * 32 < columns ? bits : 0;
    }
  }

  /**
   * A colour index has a bit from each plane, the first plane's lowest.
   * @type {(x: number, y: number) => number}
   */
  pixel(x, y) {
    let color = 0;
    for (let plane = 0; plane < this.platform.plane_count; plane++) {
      color |= ((this.words[plane * 256 + y * 4 + (x >> 5)] >> (31 - (x & 31))) & 1) << plane;
    }
    return this.isOn ? color : 0;
  }
}
