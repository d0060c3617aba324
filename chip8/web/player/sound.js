// Plays each frame's sound as a buffer of its own, queued to the very sample after the last.

import { platform } from "./game.js";

const AMPLITUDE = 0.15;
const LEAD = 0.06; // Seconds by which a new sound is queued ahead, to ride out a late frame.
const LONGEST_LEAD = 0.25;
const BUZZER = Uint8Array.from({ length: 16 }, (_, index) => (index < 8 ? 0xff : 0));

export class Sound {
  /** @type {AudioContext | null} */
  context = null;
  next = 0; // The sample at which the next frame starts.
  phase = 0; // In the pattern's 128 steps.

  /** Browsers allow sound only after a gesture, so call this from each one. */
  wake() {
    // An iPhone's mute switch silences a page, unless the page says that it is playing media.
    const session = Reflect.get(navigator, "audioSession");
    if (session) session.type = "playback";
    this.context ??= new AudioContext();
    if (this.context.state !== "running") this.context.resume();
  }

  /** @type {(speaker: import("../core/speaker.js").Speaker, isMuted: boolean) => void} */
  playFrame(speaker, isMuted) {
    const { context } = this;
    if (context?.state !== "running") return;
    const rate = context.sampleRate;
    const lead = this.next / rate - context.currentTime;
    const isHeard = speaker.heard && !isMuted;
    // The sound card's clock drifts from the monitor's. Silence is the time to make up for that.
    if (lead < (isHeard ? 0 : LEAD / 2) || (lead > 2 * LEAD && !isHeard)) {
      this.next = (context.currentTime + LEAD) * rate;
    } else if (lead > LONGEST_LEAD) {
      return;
    }
    const start = Math.round(this.next);
    this.next += rate / platform.frame_rate;
    if (!isHeard) {
      this.phase = 0;
      return;
    }

    const buffer = context.createBuffer(1, Math.round(this.next) - start, rate);
    const pattern = platform.plain_buzzer ? BUZZER : speaker.pattern;
    const step = (platform.hertz[speaker.pitch] * 128) / rate;
    this.phase = synthesise(buffer.getChannelData(0), pattern, this.phase, step);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(start / rate);
  }
}

/**
 * Each sample is the mean of the steps that it spans, which tames aliasing. Returns the next phase.
 * @type {(samples: Float32Array, pattern: Uint8Array, phase: number, step: number) => number}
 */
function synthesise(samples, pattern, phase, step) {
  const levels = Array.from({ length: 128 }, (_, bit) => (pattern[bit >> 3] >> (~bit & 7)) & 1);
  const mean = levels.reduce((sum, level) => sum + level) / 128;
  const sums = [0]; // Centred on zero, so a whole pattern adds up to nothing.
  for (const [bit, level] of levels.entries()) sums.push(sums[bit] + level - mean);

  /** @param {number} place */
  const sumTo = (place) => sums[place | 0] + (levels[place | 0] - mean) * (place % 1);

  for (let index = 0; index < samples.length; index++) {
    const end = (phase + step) % 128;
    samples[index] = (2 * AMPLITUDE * (sumTo(end) - sumTo(phase))) / step;
    phase = end;
  }
  return phase;
}
