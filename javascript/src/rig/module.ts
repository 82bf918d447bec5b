// One instance of libgatherrig, and the three libraries that it calls, on those of JavaScript.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { WASM } from "../generated/rig.js";
import { fromBase64, type Handle, Module, type Pointer } from "../module.js";

/** As wasm/rig/exports.h declares them, and three more. */
interface Exports {
  cjson_make(type: number, number: number, text: Pointer, key: Pointer): Pointer;
  files_read_avatar(bytes: Pointer, size: number): Handle;
  files_free_avatar(file: Pointer): void;
  files_read_fitting(bytes: Pointer, size: number, fitting: Pointer): Handle;
  files_make_fitting(avatar: Pointer, options: Handle, fitting: Pointer): Handle;
  files_write_fitting(item: Pointer, size: number, avatar: Pointer, options: Handle): Handle;
  actor_create(figure: Pointer, phaseSeconds: number): Pointer;
  actor_destroy(actor: Pointer): void;
  actor_set_looks(actor: Pointer, file: Pointer, height: number, leftHanded: number): Handle;
  actor_dress(actor: Pointer, wears: Handle): Handle;
  actor_input(actor: Pointer, part: number): Pointer;
  actor_pose(actor: Pointer, action: number, seconds: number): Pointer;
  actor_anchor(actor: Pointer, name: Pointer): Pointer;

  gatherrig_slot_bone(slot: Pointer): number;
  cJSON_AddItemToArray(parent: Pointer, item: Pointer): void;
  cJSON_Delete(item: Pointer): void;
}

// As cJSON.h has them.
const JSON_TYPES = { false: 1, true: 2, null: 4, number: 8, string: 16, array: 32, object: 64 };
const JSON_DEPTH_MAX = 1000;
const MESHOPT_DAMAGED = -2;

export class RigModule extends Module<Exports> {
  /** Runs a function once its object has been collected. */
  readonly collector = new FinalizationRegistry<() => void>((free) => free());
  #floats = new Float32Array();
  #syntaxError: string | undefined;

  async start(): Promise<void> {
    await MeshoptDecoder.ready;
    await this.instantiate(WASM, {
      ...this.#meshopt(),
      cJSON_ParseWithLengthOpts: (at: Pointer, size: number) => this.#parse(at, size),
      sodium_base642bin: this.#decodeBase64.bind(this),
    });
  }

  /** All of the memory, until the next call into the module. */
  get floats(): Float32Array {
    if (this.#floats.length === 0) {
      this.#floats = new Float32Array(this.exports.memory.buffer);
    }
    return this.#floats;
  }

  /** As `read`, but it throws the text that says why a function failed. */
  attempt(call: () => Handle): unknown {
    const result = this.read(call);
    const cause = this.#syntaxError;
    this.#syntaxError = undefined;
    if (typeof result === "string") {
      throw new Error(cause ?? result);
    }
    return result;
  }

  #parse(at: Pointer, size: number): Pointer {
    const root = this.exports.cjson_make(JSON_TYPES.object, 0, 0, 0);
    try {
      // Some exporters pad a GLB's text with zeros.
      const [text = ""] = new TextDecoder().decode(this.bytes(at, size)).split("\0", 1);
      this.#addMembers(root, JSON.parse(text), 0);
      return root;
    } catch (error) {
      this.exports.cJSON_Delete(root);
      this.#syntaxError = `the JSON is malformed: ${(error as Error).message}`;
      return 0;
    }
  }

  #addMembers(parent: Pointer, members: unknown, depth: number): void {
    if (depth > JSON_DEPTH_MAX) {
      throw new RangeError(`it is nested over ${JSON_DEPTH_MAX} deep`);
    }
    const lend = (text: unknown) =>
      typeof text === "string" ? this.lendText(text.replaceAll("\0", "")) : 0;
    for (const [key, value] of Object.entries((members ?? {}) as Record<string, unknown>)) {
      const isWord = value === null || typeof value === "boolean";
      const kind = isWord ? String(value) : Array.isArray(value) ? "array" : typeof value;
      const item = this.scope(() =>
        this.exports.cjson_make(
          JSON_TYPES[kind as keyof typeof JSON_TYPES],
          typeof value === "number" ? value : 0,
          lend(value),
          depth > 0 && Array.isArray(members) ? 0 : lend(key),
        ),
      );
      this.exports.cJSON_AddItemToArray(parent, item);
      if (typeof value === "object") {
        this.#addMembers(item, value, depth + 1);
      }
    }
  }

  #decodeBase64(
    out: Pointer,
    room: number,
    text: Pointer,
    length: number,
    _ignored: Pointer,
    size: Pointer,
  ): number {
    try {
      const bytes = fromBase64(new TextDecoder().decode(this.bytes(text, length)));
      this.bytes(out, room).set(bytes);
      this.write(size, Uint32Array.of(bytes.length));
      return 0;
    } catch {
      return -1;
    }
  }

  // In C a filter follows its decoder. In JavaScript the two are one call, so it decodes again.
  #meshopt() {
    let decodeLast: (filter: string) => void;
    const decoder =
      (mode: string) =>
      (out: Pointer, count: number, stride: number, at: Pointer, size: number) => {
        decodeLast = (filter) => {
          const [target, source] = [this.bytes(out, count * stride), this.bytes(at, size)];
          MeshoptDecoder.decodeGltfBuffer(target, count, stride, source, mode, filter);
        };
        try {
          decodeLast("NONE");
          return 0;
        } catch {
          return MESHOPT_DAMAGED;
        }
      };
    return {
      meshopt_decodeVertexBuffer: decoder("ATTRIBUTES"),
      meshopt_decodeIndexBuffer: decoder("TRIANGLES"),
      meshopt_decodeIndexSequence: decoder("INDICES"),
      meshopt_decodeFilterOct: () => decodeLast("OCTAHEDRAL"),
      meshopt_decodeFilterQuat: () => decodeLast("QUATERNION"),
      meshopt_decodeFilterExp: () => decodeLast("EXPONENTIAL"),
    };
  }
}
