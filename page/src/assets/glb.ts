// The two chunks of a GLB file: its JSON, and its binary buffer.

const MAGIC = { file: 0x46546c67, json: 0x4e4f534a, binary: 0x004e4942 };
const VERSION = 2;
const FILE_HEADER_SIZE = 12;
const CHUNK_HEADER_SIZE = 8;

export interface Primitive {
  attributes: Partial<Record<string, number>>;
  indices?: number;
  extensions?: Record<string, unknown>;
}

/** The parts of glTF's JSON that the page reads itself. */
export interface Document {
  extensionsUsed?: string[];
  extensionsRequired?: string[];
  meshes?: { primitives: Primitive[] }[];
  accessors?: object[];
  bufferViews?: object[];
  buffers?: { byteLength: number }[];
}

function padded(size: number): number {
  return Math.ceil(size / 4) * 4;
}

/** It takes a `.gltf` file too, which is all JSON. `binary` is a view of the file, and no copy. */
export function splitGlb(file: ArrayBuffer): {
  document: Document;
  binary: Uint8Array<ArrayBuffer>;
} {
  try {
    const view = new DataView(file);
    const isGlb = view.getUint32(0, true) === MAGIC.file;
    const start = isGlb ? FILE_HEADER_SIZE + CHUNK_HEADER_SIZE : 0;
    const size = isGlb ? view.getUint32(FILE_HEADER_SIZE, true) : file.byteLength;
    const text = new TextDecoder().decode(new Uint8Array(file, start, size));
    const binary = new Uint8Array(file).subarray(start + size + CHUNK_HEADER_SIZE);
    return { document: JSON.parse(text) as Document, binary };
  } catch {
    throw new Error("it is no glTF file, or is cut short");
  }
}

/** Each of the buffer's `pieces` must have a size that is a multiple of 4. */
export function joinGlb(document: Document, pieces: BufferSource[]): Promise<ArrayBuffer> {
  const text = new Blob([JSON.stringify(document)]);
  const json = new Blob([text, " ".repeat(padded(text.size) - text.size)]);
  const binary = new Blob(pieces);
  const size = FILE_HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + json.size + binary.size;
  return new Blob([
    Uint32Array.of(MAGIC.file, VERSION, size, json.size, MAGIC.json),
    json,
    Uint32Array.of(binary.size, MAGIC.binary),
    binary,
  ]).arrayBuffer();
}
