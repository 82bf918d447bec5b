// libopus, for wasm/voice/opus.c. build.mk bundles the library into this file, less its branch for
// Node's files, which bundlers for the web stumble over.
import {
  Application,
  createDecoder,
  createEncoder,
  type OpusDecoderHandle,
  type OpusEncoderHandle,
} from "libopus-wasm";
import type { Codecs, Core } from "../core.js";
import type { Pointer } from "../module.js";

const FLOAT_SIZE = 4;
const FAILED = -1;

type Handle = OpusEncoderHandle | OpusDecoderHandle;

function create(encodes: boolean): Promise<Handle> {
  return encodes
    ? createEncoder({ channels: 1, application: Application.Voip })
    : createDecoder({ channels: 1 });
}

/** The library has no reset, and makes its handles asynchronously. So each codec has a spare. */
class Codec {
  readonly settings = new Map<number, number>();
  #spare: Handle | undefined;
  #isFreed = false;

  constructor(public handle: Handle) {
    void this.#renewSpare();
  }

  reset(): void {
    if (this.#spare) {
      this.handle.free();
      [this.handle, this.#spare] = [this.#spare, undefined];
      this.settings.forEach((value, request) => this.set(request, value));
      void this.#renewSpare();
    }
  }

  set(request: number, value: number): void {
    this.settings.set(request, value);
    (this.handle as OpusEncoderHandle).encoderCtl(request, value);
  }

  free(): void {
    this.#isFreed = true;
    this.handle.free();
    this.#spare?.free();
  }

  async #renewSpare(): Promise<void> {
    this.#spare = await create("encode" in this.handle);
    if (this.#isFreed) {
      this.#spare.free();
    }
  }
}

/** One encoder, and so many decoders. */
export async function loadCodecs(core: Core, decoderCount: number): Promise<Codecs> {
  const kinds = [true, ...Array<boolean>(decoderCount).fill(false)];
  const codecs = (await Promise.all(kinds.map(create))).map((handle) => new Codec(handle));
  const codec = (id: Pointer) => codecs[id - 1] as Codec;
  let lastId = 1;
  return {
    codec_create: (encodes) => (encodes ? 1 : ++lastId),
    free: () => codecs.forEach((each) => each.free()),
    codec_reset: (id) => codec(id).reset(),
    codec_set: (id, request, value) => codec(id).set(request, value),
    codec_encode: (id, pcm, count, out, room) => {
      const samples = new Float32Array(core.bytes(pcm, count * FLOAT_SIZE).slice().buffer);
      const encoder = codec(id).handle as OpusEncoderHandle;
      const packet = encoder.encodeFloat(samples, { maxPacketBytes: room });
      core.write(out, packet);
      return packet.length;
    },
    codec_decode: (id, packet, size, pcm, count) => {
      const decoder = codec(id).handle as OpusDecoderHandle;
      try {
        const samples = packet
          ? decoder.decodeFloat(core.bytes(packet, size), { maxFrameSize: count })
          : decoder.decodePacketLossFloat(count);
        core.write(pcm, samples.subarray(0, count));
        return samples.length;
      } catch {
        return FAILED; // another player's packet, which is no valid Opus
      }
    },
  };
}
