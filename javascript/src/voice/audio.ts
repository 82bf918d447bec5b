// Joins a voice to a browser's microphone and speakers.
import type { Client } from "../client.js";
import WORKLET from "../generated/worklet.js";
import { createVoice, type Voice, type VoiceOptions } from "./voice.js";
import type { Request } from "./worklet.js";

// A browser plays nothing until the visitor has done one of these.
const GESTURES = ["pointerup", "touchend", "keydown"];

/** Plays the voices that the player hears. The microphone is not touched until it is opened. */
export async function connectAudio(
  client: Client,
  options: Omit<VoiceOptions, "sampleRate"> = {},
): Promise<AudioDevices> {
  if (!isSecureContext) {
    throw new Error("Browsers allow voice only on HTTPS, or on localhost.");
  }
  const context = new AudioContext();
  const address = URL.createObjectURL(new Blob([WORKLET], { type: "text/javascript" }));
  try {
    await context.audioWorklet.addModule(address);
    const voice = await createVoice(client, { ...options, sampleRate: context.sampleRate });
    return new AudioDevices(voice, context);
  } catch (error) {
    await context.close();
    throw error;
  } finally {
    URL.revokeObjectURL(address);
  }
}

export class AudioDevices {
  /** All that is heard passes through it, so its gain is the volume. */
  readonly output: GainNode;
  readonly #node: AudioWorkletNode;
  readonly #closed = new AbortController();
  #source: MediaStreamAudioSourceNode | undefined;
  #openings = 0; // tells whether the microphone was closed while the visitor was being asked

  /** @internal */
  constructor(
    readonly voice: Voice,
    readonly context: AudioContext,
  ) {
    this.#node = new AudioWorkletNode(context, "gather-voice", {
      channelCount: 1,
      channelCountMode: "explicit",
      outputChannelCount: [2],
    });
    this.#node.port.onmessage = ({ data: { captured, wanted } }: MessageEvent<Request>) => {
      const pairs = new Float32Array(2 * wanted);
      voice.write(captured);
      voice.mix(pairs);
      this.#node.port.postMessage(pairs, [pairs.buffer]);
    };
    this.output = new GainNode(context);
    this.#node.connect(this.output).connect(context.destination);
    for (const gesture of GESTURES) {
      addEventListener(gesture, () => void context.resume(), {
        capture: true,
        signal: this.#closed.signal,
      });
    }
  }

  /**
   * Asks the visitor for their microphone, and sets `voice.microphone` to "detect". It rejects as
   * `getUserMedia` does. If the device goes away, the microphone closes.
   */
  async openMicrophone(constraints: MediaTrackConstraints = {}): Promise<void> {
    this.closeMicrophone();
    const opening = this.#openings;
    void this.context.resume();
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { echoCancellation: true, noiseSuppression: true, ...constraints },
    });
    if (opening !== this.#openings) {
      stop(stream);
      return;
    }
    this.#source = this.context.createMediaStreamSource(stream);
    this.#source.connect(this.#node);
    for (const track of stream.getTracks()) {
      track.onended = () => this.closeMicrophone();
    }
    this.voice.microphone = "detect";
  }

  /** Lets go of the device too, so that the browser's sign of recording goes out. */
  closeMicrophone(): void {
    this.#openings++;
    if (this.#source) {
      this.voice.microphone = "closed";
      this.#source.disconnect();
      stop(this.#source.mediaStream);
      this.#source = undefined;
    }
  }

  async close(): Promise<void> {
    if (!this.#closed.signal.aborted) {
      this.#closed.abort();
      this.closeMicrophone();
      this.#node.port.onmessage = null;
      this.#node.port.postMessage(null);
      this.voice.close();
      await this.context.close();
    }
  }
}

function stop(stream: MediaStream): void {
  stream.getTracks().forEach((track) => track.stop());
}
