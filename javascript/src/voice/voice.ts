// libgathervoice: samples in, and other players' voices out. It opens no device.
import type { Client } from "../client.js";
import type { Core } from "../core.js";
import { VOICE_CHANNELS, type VoiceSpeaker, type VoiceStats } from "../generated/types.js";
import { loadCodecs } from "./opus.js";

// GatherMicrophone, GatherVoiceMode and GatherVoiceRoute.
const MICROPHONES = ["closed", "detect", "open"] as const;
const MODES = ["talk", "whisper", "shout", "partyOnly"] as const;
const ROUTES = ["near", "party", "stage"] as const;

export interface VoiceOptions {
  /** Of the samples both ways, from 8,000 to 192,000. It is 48,000 by default. */
  sampleRate?: number;
  /** From 8,000 to 64,000. It is 24,000 by default. */
  bitsPerSecond?: number;
  /** To hear at once, up to 16. By default, as many as the server sends. */
  voicesMax?: number;
}

/** `position` is that of their head, if `hasPosition`. `gain` is the fading by distance. */
export interface Speaker extends Omit<VoiceSpeaker, "route"> {
  channel: number;
  route: (typeof ROUTES)[number];
}

/** Starts listening, with the microphone closed. A client has one voice at a time. */
export async function createVoice(client: Client, options: VoiceOptions = {}): Promise<Voice> {
  const { core, pointer } = client.native;
  const { sampleRate = 48_000, bitsPerSecond = 0, voicesMax = 0 } = options;
  const codecs = await loadCodecs(core, VOICE_CHANNELS);
  if (core.codecs) {
    codecs.free();
    throw new Error("The client has a voice already. Close that first.");
  }
  core.codecs = codecs;
  const voice = core.exports.voice_create(pointer, sampleRate, bitsPerSecond, voicesMax);
  if (voice === 0) {
    codecs.free();
    core.codecs = undefined;
    throw new RangeError("sampleRate, bitsPerSecond or voicesMax is out of its range.");
  }
  return new Voice(client, voice);
}

/** Samples are floats from -1 to 1. After `close`, all but `close` throws. */
export class Voice {
  readonly #client: Client;
  readonly #core: Core;
  #pointer: number;
  #microphone: (typeof MICROPHONES)[number] = "closed";
  #mode: (typeof MODES)[number] = "talk";

  /** @internal */
  constructor(client: Client, pointer: number) {
    this.#client = client;
    this.#core = client.native.core;
    this.#pointer = pointer;
    client.native.afterPoll = () => this.#core.exports.gathervoice_update(pointer);
    client.native.poll();
  }

  /**
   * "closed" throws samples away, "detect" sends speech and leaves out silence, and "open" sends
   * everything, as while a key is held.
   */
  get microphone(): (typeof MICROPHONES)[number] {
    return this.#microphone;
  }

  set microphone(value) {
    this.#core.exports.gathervoice_set_microphone(this.#voice, indexOf(MICROPHONES, value));
    this.#microphone = value;
    this.#client.native.poll();
  }

  /** How far the player means to be heard. The server sets the ranges. */
  get mode(): (typeof MODES)[number] {
    return this.#mode;
  }

  set mode(value) {
    this.#core.exports.gathervoice_set_mode(this.#voice, indexOf(MODES, value));
    this.#mode = value;
  }

  /** Those who are being heard now. */
  get speakers(): Speaker[] {
    const speakers = this.#core.read(() => this.#core.exports.voice_read_speakers(this.#voice));
    return (speakers as (VoiceSpeaker & { channel: number })[]).map((speaker) => ({
      ...speaker,
      route: ROUTES[speaker.route] ?? "near",
    }));
  }

  /** Counts are of frames of 20 ms. */
  get stats(): VoiceStats {
    return this.#core.read(() => this.#core.exports.voice_read_stats(this.#voice)) as VoiceStats;
  }

  /** Hands in mono samples as they are captured. Of one call's, only the last 200 ms are sent. */
  write(samples: Float32Array): void {
    const core = this.#core;
    core.scope(() =>
      core.exports.gathervoice_write(this.#voice, core.lend(samples), samples.length),
    );
    this.#client.native.poll();
  }

  /** Where the ears are. Until it is called, they are above the player and turn with their yaw. */
  setListener(position: ArrayLike<number>, rotation: ArrayLike<number>): void {
    const core = this.#core;
    const [at, turn] = [Float64Array.from(position), Float32Array.from(rotation)];
    if (at.length !== 3 || turn.length !== 4 || ![...at, ...turn].every(Number.isFinite)) {
      throw new TypeError("A position of 3 numbers and a quaternion of 4 are needed.");
    }
    core.scope(() =>
      core.exports.gathervoice_set_listener(this.#voice, core.lend(at), core.lend(turn)),
    );
  }

  /** Fills `pairs` with the next samples, left and then right: all voices, faded and panned. */
  mix(pairs: Float32Array): void {
    this.#fill(pairs, (at) =>
      this.#core.exports.gathervoice_mix(this.#voice, at, Math.floor(pairs.length / 2)),
    );
  }

  /** In place of `mix`, for a game that places sounds itself: a speaker's next mono samples. */
  read(channel: number, samples: Float32Array): void {
    this.#fill(samples, (at) =>
      this.#core.exports.gathervoice_read(this.#voice, channel, at, samples.length),
    );
  }

  /** Stops speaking and listening. */
  close(): void {
    if (this.#pointer !== 0) {
      this.#core.exports.gathervoice_destroy(this.#pointer);
      this.#pointer = 0;
      this.#microphone = "closed";
      this.#core.codecs?.free();
      this.#core.codecs = this.#client.native.afterPoll = undefined;
      this.#client.native.poll();
    }
  }

  get #voice(): number {
    if (this.#pointer === 0) {
      throw new Error("The voice is closed.");
    }
    return this.#pointer;
  }

  #fill(samples: Float32Array, write: (at: number) => void): void {
    const core = this.#core;
    this.#client.native.pollForFrame();
    core.scope(() => {
      const at = core.lend(samples);
      write(at);
      core.copy(at, samples);
    });
  }
}

function indexOf(words: readonly string[], word: string): number {
  if (!words.includes(word)) {
    throw new TypeError(`"${word}" is not one of ${words.join(", ")}.`);
  }
  return words.indexOf(word);
}
