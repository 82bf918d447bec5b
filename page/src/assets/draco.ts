// Draco's decoder, which gatherd serves with the page. Import this only when a file needs it.

import type { BufferAttribute, InterleavedBufferAttribute } from "three";
import wasm from "three/addons/libs/draco/gltf/draco_decoder.wasm?url";
import script from "three/addons/libs/draco/gltf/draco_wasm_wrapper.js?url";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { joinGlb, splitGlb } from "./glb";
import { DRACO } from "./gltf";
import { valuesOf } from "./model";

const WORKERS_MAX = 2;
const FLOAT = 5126;
const UNSIGNED_INT = 5125;
/** Those that say where a vertex is drawn, with their names in three.js. */
const MEASURED = { POSITION: "position", JOINTS_0: "skinIndex", WEIGHTS_0: "skinWeight" };

export const DECODER = new DRACOLoader().setWorkerLimit(WORKERS_MAX).setDecoderPath({
  js: new URL(script, import.meta.url).href,
  wasm: new URL(wasm, import.meta.url).href,
});

/**
 * libgatherrig measures an avatar by its vertices, and cannot read Draco's. This gives it the same
 * file, with those that `gltf` has decoded added to it.
 */
export async function withPlainVertices(file: ArrayBuffer, { parser }: GLTF): Promise<ArrayBuffer> {
  const { document, binary } = splitGlb(file);
  const { meshes = [], accessors = [], bufferViews = [], buffers = [] } = document;
  const pieces: BufferSource[] = [binary];
  let byteOffset = binary.byteLength;
  const add = (attribute: BufferAttribute | InterleavedBufferAttribute) => {
    const { count, itemSize } = attribute;
    const isIndex = itemSize === 1;
    const values = isIndex ? Uint32Array.from(attribute.array) : valuesOf(attribute);
    const { byteLength } = values;
    const bufferView = bufferViews.push({ buffer: 0, byteOffset, byteLength }) - 1;
    const [type, componentType] = isIndex ? ["SCALAR", UNSIGNED_INT] : [`VEC${itemSize}`, FLOAT];
    pieces.push(values);
    byteOffset += byteLength;
    return accessors.push({ bufferView, type, componentType, count }) - 1;
  };
  const compressed = meshes
    .flatMap(({ primitives }) => primitives)
    .filter(({ extensions }) => extensions?.[DRACO]);
  const geometries = await parser.loadGeometries(compressed);
  for (const [at, primitive] of compressed.entries()) {
    const { attributes = {}, index } = geometries[at] ?? {};
    for (const [name, known] of Object.entries(MEASURED)) {
      primitive.attributes[name] = attributes[known] && add(attributes[known]);
    }
    primitive.indices = index ? add(index) : undefined;
  }
  buffers[0] = { byteLength: byteOffset };
  return joinGlb(document, pieces);
}
