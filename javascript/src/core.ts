// One instance of libgather's core, and the passing of values to and from it.
import { bytesToHex } from "@noble/hashes/utils.js";
import { WASM } from "./generated/wasm.js";
import { sodium } from "./sodium.js";

type Pointer = number;
type Handle = number; // a JsValue of wasm/js.h
type Result = number; // a GatherResult

/** As wasm/exports.h, libgather/unstable.h and include/gather declare them. */
interface Exports {
  memory: WebAssembly.Memory;
  malloc(size: number): Pointer;
  free(at: Pointer): void;

  link_create_client(
    options: Handle,
    key: Pointer,
    pins: Pointer,
    pinCount: number,
    seed: Pointer,
  ): Pointer;
  events_poll(client: Pointer): Handle;
  requests_send(client: Pointer, name: Pointer, fields: Handle, requestId: number): Handle;
  state_read(client: Pointer, name: Pointer): Handle;
  state_read_player(client: Pointer, playerId: number): Handle;
  state_read_entry(client: Pointer, table: number, id: Pointer): Handle;
  state_read_ids(client: Pointer, table: number): Handle;
  state_of_connection(client: Pointer): number;

  client_link_connected(client: Pointer): void;
  client_link_received(client: Pointer, route: number, packet: Pointer, size: number): void;
  client_link_closed(client: Pointer, reason: number): void;
  client_link_failed(client: Pointer, reason: Pointer, text: Pointer): void;

  gather_timeout_ms(client: Pointer): number;
  gather_leave(client: Pointer): void;
  gather_result_text(result: Result): Pointer;
  gather_set_ticket(client: Pointer, ticket: Pointer): Result;
  gather_move(client: Pointer, position: Pointer, yaw: number): Result;
  gather_send_body(client: Pointer, body: Pointer, capturedUs: bigint): Result;
  gather_send_hands(client: Pointer, hands: Pointer): Result;
  gather_lose_body(client: Pointer): void;
  gather_present(
    client: Pointer,
    playerId: number,
    presence: Pointer,
    body: Pointer,
    hands: Pointer,
  ): number;
  gather_send_face(client: Pointer, face: Pointer): Result;
  gather_face(client: Pointer, playerId: number, face: Pointer): number;
  gather_follow(client: Pointer, playerIds: Pointer, count: number): Result;
  gather_set_budget(client: Pointer, kbitPerSecond: number): Result;
  gather_move_object(client: Pointer, id: number, position: Pointer, rotation: Pointer): Result;
  gather_present_object(client: Pointer, id: number, position: Pointer, rotation: Pointer): number;
  gather_send_message(
    client: Pointer,
    to: bigint,
    topic: Pointer,
    json: Pointer,
    reliably: number,
  ): Result;
}

// The C library links these with its formatting of text. The core opens no file.
const BAD_FILE = () => 8;
const NO_FILES = { fd_close: BAD_FILE, fd_seek: BAD_FILE, fd_write: BAD_FILE };

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
let compiled: Promise<WebAssembly.Module> | undefined;

export class Core {
  exports!: Exports;
  #heap = new Uint8Array();
  #values: unknown[] = [null];
  #lent: { at: Pointer; size: number }[] = [];

  /** `link` has the functions that wasm/link.c imports. */
  async start(link: WebAssembly.ModuleImports): Promise<void> {
    compiled ??= WebAssembly.compile(Uint8Array.from(atob(WASM), (letter) => letter.charCodeAt(0)));
    const env = { ...link, ...this.#imports(), ...sodium((at, size) => this.bytes(at, size)) };
    const instance = await WebAssembly.instantiate(await compiled, {
      env,
      wasi_snapshot_preview1: NO_FILES,
    });
    this.exports = instance.exports as unknown as Exports;
  }

  /** A view, which holds until the next call into the module. */
  bytes(at: Pointer, size?: number): Uint8Array<ArrayBuffer> {
    // The memory's growth empties every view of it.
    if (this.#heap.length === 0) {
      this.#heap = new Uint8Array(this.exports.memory.buffer);
    }
    return this.#heap.subarray(at, size === undefined ? undefined : at + size);
  }

  copy(at: Pointer, into: ArrayBufferView): void {
    new Uint8Array(into.buffer, into.byteOffset).set(this.bytes(at, into.byteLength));
  }

  text(at: Pointer): string {
    return decoder.decode(this.bytes(at, this.bytes(at).indexOf(0)));
  }

  /** Runs `work`, and then takes back the handles and the memory that were lent meanwhile. */
  scope<T>(work: () => T): T {
    const [valueCount, lentCount] = [this.#values.length, this.#lent.length];
    try {
      return work();
    } finally {
      this.#values.length = valueCount;
      for (const { at, size } of this.#lent.splice(lentCount)) {
        this.bytes(at, size).fill(0); // it may have been a key or a password
        this.exports.free(at);
      }
    }
  }

  /** The value that a function of the module made. */
  read(call: () => Handle): unknown {
    return this.scope(() => this.#values[call()]);
  }

  lend(data: ArrayBufferView): Pointer {
    const size = data.byteLength;
    const at = this.exports.malloc(Math.max(size, 1));
    if (at === 0) {
      throw new RangeError("The client ran out of memory.");
    }
    this.#lent.push({ at, size });
    this.bytes(at, size).set(new Uint8Array(data.buffer, data.byteOffset, size));
    return at;
  }

  lendText(text: string): Pointer {
    if (text.includes("\0")) {
      throw new TypeError("Text cannot hold the character U+0000.");
    }
    return this.lend(encoder.encode(`${text}\0`));
  }

  lendJson(value: unknown): Pointer {
    return this.lendText(JSON.stringify(value ?? null));
  }

  lendValue(value: unknown): Handle {
    return value === null || value === undefined ? 0 : this.#values.push(value) - 1;
  }

  /** The functions of wasm/js.h. */
  #imports() {
    const values = this.#values;
    const object = (handle: Handle) => values[handle] as Record<string, unknown> | null;
    const array = (handle: Handle) => values[handle] as unknown[];
    // Members are named by the module's constants, so each is decoded once.
    const names = new Map<Pointer, string>();
    const name = (at: Pointer) => {
      const text = names.get(at) ?? this.text(at);
      names.set(at, text);
      return text;
    };
    return {
      js_bool: (value: number) => this.lendValue(value !== 0),
      js_number: (value: number) => this.lendValue(value),
      js_text: (at: Pointer) => this.lendValue(this.text(at)),
      js_parse: (at: Pointer) => this.lendValue(JSON.parse(this.text(at))),
      js_hex: (at: Pointer, size: number) => this.lendValue(bytesToHex(this.bytes(at, size))),
      js_object: () => this.lendValue({}),
      js_array: () => this.lendValue([]),
      js_set: (to: Handle, at: Pointer, value: Handle) =>
        Reflect.set(values[to] as object, name(at), values[value]),
      js_push: (to: Handle, value: Handle) => array(to).push(values[value]),
      js_member: (of: Handle, at: Pointer) => this.lendValue(object(of)?.[name(at)]),
      js_element: (of: Handle, index: number) => this.lendValue(array(of)[index]),
      js_length: (of: Handle) => (Array.isArray(values[of]) ? array(of).length : -1),
      js_to_bool: (of: Handle) => (typeof values[of] === "boolean" ? Number(values[of]) : -1),
      js_to_number: (of: Handle) => (typeof values[of] === "number" ? values[of] : NaN),
      js_to_text: (of: Handle) => (typeof values[of] === "string" ? this.lendText(values[of]) : 0),
      js_to_json: (of: Handle) => this.lendJson(values[of]),
      js_fail: (claim: Pointer, file: Pointer, line: number) => {
        throw new Error(`${this.text(file)}:${line}: the assertion ${this.text(claim)} failed`);
      },
    };
  }
}
