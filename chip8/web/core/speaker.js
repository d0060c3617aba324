// The sound timer, and what the speaker plays. player/sound.js turns that into samples.

export class Speaker {
  /** @param {import("./platform.js").Platform} platform */
  constructor(platform) {
    this.timer = 0;
    this.playing = false;
    this.pattern = new Uint8Array(16);
    this.pitch = 64;
    this.heard = false; // Did the last frame sound?
    this.leastAudible = platform.least_audible_sound;
  }

  /** @param {number} frames */
  setTimer(frames) {
    this.timer = frames;
    if (frames === 0) this.playing = false;
    else if (frames >= this.leastAudible) this.playing = true;
  }

  endFrame() {
    this.heard = this.playing;
    if (this.timer) this.setTimer(this.timer - 1);
  }
}
