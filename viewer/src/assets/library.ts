// Loads each of gatherview's files once.

import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Asset } from "../bridge/messages";
import { memo } from "./memo";

export function addressOf({ path, revision }: Asset): string {
  return `/assets/${path.split("/").map(encodeURIComponent).join("/")}?revision=${revision}`;
}

export class Library {
  private readonly files = new Map<string, Promise<GLTF | null>>();

  constructor(private readonly onFailure: (asset: Asset) => void) {}

  /** Null for a file that will not load. Those who ask share the result, so copy it to change it. */
  load(asset: Asset): Promise<GLTF | null> {
    return memo(this.files, addressOf(asset), async () => {
      const loader = new GLTFLoader();
      if (asset.avatar) {
        loader.register((parser) => new VRMLoaderPlugin(parser));
      }
      try {
        return await loader.loadAsync(addressOf(asset));
      } catch (error) {
        console.warn(asset.path, error);
        this.onFailure(asset);
        return null;
      }
    });
  }
}
