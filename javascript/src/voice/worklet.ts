// Runs on the browser's audio thread; build.mk makes a string of it. It sends the page what the
// microphone gave and asks for more to play, and has one such request out at a time.
//
// The page's thread mixes, and may be busy drawing. So the sound that is queued here grows by
// whatever it once lacked, and shrinks by what it has had to spare.
export interface Request {
  captured: Float32Array;
  /** Pairs of samples, which are the answer. */
  wanted: number;
}

declare const sampleRate: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => object): void;

const samplesIn = (seconds: number) => Math.round(sampleRate * seconds);
const BLOCK = samplesIn(0.01); // between two requests
const LEAD_MIN = samplesIn(0.03);
const LEAD_MAX = samplesIn(0.25);
const CAPTURED_MAX = samplesIn(0.2); // the voice sends no older
const SPARE_WINDOW = samplesIn(3);

class VoiceProcessor extends AudioWorkletProcessor {
  readonly #captured = new Float32Array(CAPTURED_MAX);
  #capturedCount = 0;
  readonly #queue = new Float32Array(2 * LEAD_MAX); // a ring of pairs
  #queued = 0; // these two count pairs, from the start
  #played = 0;
  #lead = LEAD_MIN;
  #spare = Infinity; // the least that was queued in this window
  #windowAge = 0;
  #requestAge = BLOCK;
  #isAsking = false;
  #isClosed = false;

  constructor() {
    super();
    this.port.onmessage = ({ data: pairs }: MessageEvent<Float32Array | null>) => {
      this.#isAsking = false;
      this.#isClosed ||= !pairs;
      pairs?.forEach((sample, at) => {
        this.#queue[(2 * this.#queued + at) % this.#queue.length] = sample;
      });
      this.#queued += (pairs?.length ?? 0) / 2;
    };
  }

  process([input]: Float32Array[][], [output]: Float32Array[][]): boolean {
    const [left, right] = output ?? [];
    if (left && right) {
      this.#capture(input?.[0]);
      this.#adapt(left.length);
      this.#play(left, right);
      this.#ask(left.length);
    }
    return !this.#isClosed;
  }

  #capture(samples: Float32Array = new Float32Array()): void {
    const excess = Math.max(this.#capturedCount + samples.length - CAPTURED_MAX, 0);
    this.#captured.copyWithin(0, excess, this.#capturedCount);
    this.#captured.set(samples, this.#capturedCount - excess);
    this.#capturedCount += samples.length - excess;
  }

  #adapt(count: number): void {
    const spare = this.#queued - this.#played - count;
    if (spare < 0 && this.#queued > 0) {
      this.#lead = Math.min(this.#lead - spare, LEAD_MAX);
    }
    this.#spare = Math.min(this.#spare, spare);
    this.#windowAge += count;
    if (this.#windowAge >= SPARE_WINDOW) {
      this.#lead = Math.max(this.#lead - (Math.max(this.#spare - BLOCK, 0) >> 1), LEAD_MIN);
      [this.#spare, this.#windowAge] = [Infinity, 0];
    }
  }

  #play(left: Float32Array, right: Float32Array): void {
    for (let index = 0; index < left.length && this.#played < this.#queued; index++) {
      const at = (2 * this.#played++) % this.#queue.length;
      left[index] = this.#queue[at] ?? 0;
      right[index] = this.#queue[at + 1] ?? 0;
    }
  }

  #ask(count: number): void {
    this.#requestAge += count;
    if (!this.#isAsking && this.#requestAge >= BLOCK) {
      const captured = this.#captured.slice(0, this.#capturedCount);
      const wanted = Math.max(this.#lead - (this.#queued - this.#played), 0);
      this.port.postMessage({ captured, wanted } satisfies Request, [captured.buffer]);
      this.#capturedCount = this.#requestAge = 0;
      this.#isAsking = true;
    }
  }
}

registerProcessor("gather-voice", VoiceProcessor);
