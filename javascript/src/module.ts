// One instance of a WebAssembly module of ours, and the passing of values to and from it.
import { bytesToHex } from "@noble/hashes/utils.js";

export type Pointer = number;
export type Handle = number; // a JsValue of wasm/js.h

export interface Kept {
  at: Pointer;
  copyTo(bytes: Uint8Array): void;
}

interface Allocator {
  memory: WebAssembly.Memory;
  malloc(size: number): Pointer;
  free(at: Pointer): void;
}

// The C library links these with its formatting and its locales. Our C never reaches them.
const BAD_FILE = () => 8;
const NO_SYSTEM = {
  fd_close: BAD_FILE,
  fd_seek: BAD_FILE,
  fd_write: BAD_FILE,
  environ_get: BAD_FILE,
  environ_sizes_get: BAD_FILE,
  proc_exit: BAD_FILE,
};

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const compiled = new Map<string, Promise<WebAssembly.Module>>();

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_zero, at) => letters.charCodeAt(at));
}

async function compile(wasm: string): Promise<WebAssembly.Module> {
  const stream = new Blob([fromBase64(wasm)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters
export class Module<Exports> {
  exports!: Exports & Allocator;
  #heap = new Uint8Array();
  #values: unknown[] = [null];
  #lent: { at: Pointer; size: number }[] = [];

  /** `wasm` is gzipped, in base 64. `imports` has what it needs besides the functions of wasm/js.h. */
  async instantiate(wasm: string, imports: WebAssembly.ModuleImports): Promise<void> {
    const module = compiled.get(wasm) ?? compile(wasm);
    compiled.set(wasm, module);
    const instance = await WebAssembly.instantiate(await module, {
      env: { ...imports, ...this.#imports() },
      wasi_snapshot_preview1: NO_SYSTEM,
    });
    this.exports = instance.exports as Exports & Allocator;
  }

  /** A view, which holds until the next call into the module. */
  bytes(at: Pointer, size?: number): Uint8Array<ArrayBuffer> {
    return this.#memory.subarray(at, size === undefined ? undefined : at + size);
  }

  copy(at: Pointer, into: ArrayBufferView): void {
    new Uint8Array(into.buffer, into.byteOffset).set(this.bytes(at, into.byteLength));
  }

  write(at: Pointer, data: ArrayBufferView): void {
    const isBytes = data instanceof Uint8Array;
    this.#memory.set(
      isBytes ? data : new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
      at,
    );
  }

  /** Memory that lasts, and starts as `first`. Reading it allocates nothing, for each frame's work. */
  keep(first: Uint8Array): Kept {
    const at = this.#allocate(first);
    let view = new Uint8Array();
    return {
      at,
      copyTo: (bytes) => {
        view = view.length === 0 ? this.bytes(at, first.length) : view;
        bytes.set(view);
      },
    };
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
    const at = this.#allocate(data);
    this.#lent.push({ at, size: data.byteLength });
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

  get #memory(): Uint8Array<ArrayBuffer> {
    // The memory's growth empties every view of it.
    if (this.#heap.length === 0) {
      this.#heap = new Uint8Array(this.exports.memory.buffer);
    }
    return this.#heap;
  }

  #allocate(data: ArrayBufferView): Pointer {
    const at = this.exports.malloc(Math.max(data.byteLength, 1));
    if (at === 0) {
      throw new RangeError("gatherd-client ran out of memory.");
    }
    this.write(at, data);
    return at;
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
