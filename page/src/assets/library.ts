// Loads each of gatherview's files once.

import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { MeshStandardMaterial, type Object3D } from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Asset } from "../bridge/messages";
import { memo } from "./memo";
import { isMesh } from "./model";

export function addressOf({ path, revision }: Asset): string {
  return `/assets/${path.split("/").map(encodeURIComponent).join("/")}?revision=${revision}`;
}

/** The scene has nothing for metal to mirror, so it would be black. */
function dull(object: Object3D): void {
  if (isMesh(object) && object.material instanceof MeshStandardMaterial) {
    object.material.metalness = 0;
  }
}

export class Library {
  private readonly files = new Map<string, Promise<GLTF | null>>();

  constructor(private readonly onFailure: (asset: Asset) => void) {}

  /** Null for a file that will not load. The result is shared, so copy it to change it. */
  load(asset: Asset): Promise<GLTF | null> {
    return memo(this.files, addressOf(asset), async () => {
      const loader = new GLTFLoader();
      if (asset.avatar) {
        loader.register((parser) => new VRMLoaderPlugin(parser));
      }
      try {
        const file = await loader.loadAsync(addressOf(asset));
        file.scene.traverse(dull);
        return file;
      } catch (error) {
        console.warn(asset.path, error);
        this.onFailure(asset);
        return null;
      }
    });
  }
}
