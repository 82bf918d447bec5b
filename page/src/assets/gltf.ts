// Reads a glTF file. The decoder of a compression is fetched when a file first has it.

import { MeshStandardMaterial, type Object3D } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { splitGlb } from "./glb";
import { isMesh } from "./model";

export const DRACO = "KHR_draco_mesh_compression";
const MESHOPT = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/** The scene has nothing for metal to mirror, so it would be black. */
function dull(object: Object3D): void {
  if (isMesh(object) && object.material instanceof MeshStandardMaterial) {
    object.material.metalness = 0;
  }
}

export async function download(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`the server answered ${response.status}`);
  }
  return response.arrayBuffer();
}

/** The files that it names are looked for beside `url`. */
export async function parseGltf(bytes: ArrayBuffer, url: string, isAvatar = false): Promise<GLTF> {
  const { extensionsUsed = [], extensionsRequired = [] } = splitGlb(bytes).document;
  if (extensionsRequired.includes("KHR_texture_basisu")) {
    throw new Error("its textures are KTX2, and the page reads only PNG, JPEG, WebP and AVIF");
  }
  const loader = new GLTFLoader();
  if (extensionsUsed.includes(DRACO)) {
    loader.setDRACOLoader((await import("./draco")).DECODER);
  }
  if (MESHOPT.some((name) => extensionsUsed.includes(name))) {
    const { MeshoptDecoder } = await import("three/addons/libs/meshopt_decoder.module.js");
    loader.setMeshoptDecoder(MeshoptDecoder);
  }
  if (isAvatar) {
    const { VRMLoaderPlugin } = await import("@pixiv/three-vrm");
    loader.register((parser) => new VRMLoaderPlugin(parser));
  }
  const gltf = await loader
    .parseAsync(bytes, url.slice(0, url.lastIndexOf("/") + 1))
    .catch((error: unknown) => {
      // Draco's worker rejects with its own message, which is no Error.
      throw error instanceof Error ? error : new Error("its Draco data is damaged");
    });
  gltf.scene.traverse(dull);
  return gltf;
}
