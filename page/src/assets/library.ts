// Loads each of the server's models once.

import type { Avatar, Fitting, Rig } from "gatherd-client/rig";
import type { Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { Signal } from "../game/signal";
import type { Document } from "./glb";
import { download, DRACO, parseGltf } from "./gltf";
import type { Asset } from "./listing";
import { memo } from "./memo";

/** It is shared, so copy what is to be changed. */
export interface ModelFile {
  bytes: ArrayBuffer;
  gltf: GLTF;
  /** The scene's objects, by their glTF indices. */
  nodes: Object3D[];
  avatar: Avatar | null;
  fitting: Fitting | null;
}

async function measurable(bytes: ArrayBuffer, gltf: GLTF): Promise<ArrayBuffer> {
  const hasDraco = (gltf.parser.json as Document).extensionsUsed?.includes(DRACO);
  return hasDraco ? (await import("./draco")).withPlainVertices(bytes, gltf) : bytes;
}

export class Library {
  readonly loaded = new Signal<ModelFile>();
  /** A sentence on a file that will not load. */
  readonly failed = new Signal<string>();
  private readonly loads = new Map<string, Promise<ModelFile | null>>();
  private readonly files = new Map<string, ModelFile>();
  private readonly problems = new Map<string, string>();

  constructor(readonly rig: Rig) {}

  /** Null for a file that will not load. */
  load(asset: Asset): Promise<ModelFile | null> {
    return memo(this.loads, asset.url, async () => {
      try {
        const file = await this.fetch(asset);
        this.files.set(asset.url, file);
        this.loaded.emit(file);
        return file;
      } catch (error) {
        this.problems.set(asset.url, `Could not load ${asset.path}: ${(error as Error).message}`);
        this.failed.emit(this.problemWith(asset));
        return null;
      }
    });
  }

  problemWith({ url }: Asset): string {
    return this.problems.get(url) ?? "";
  }

  /** Those that failed, as in an outage, are tried again when they are next wanted. */
  forgetFailures(): void {
    this.problems.forEach((_problem, url) => this.loads.delete(url));
    this.problems.clear();
  }

  /** Starts to load it, and gives it once it is there. */
  peek(asset?: Asset): ModelFile | undefined {
    if (asset) {
      void this.load(asset);
    }
    return asset && this.files.get(asset.url);
  }

  private async fetch({ url, avatar: isAvatar }: Asset): Promise<ModelFile> {
    const bytes = await download(url);
    const gltf = await parseGltf(bytes, url, isAvatar);
    const avatar = isAvatar ? this.rig.readAvatar(await measurable(bytes, gltf)) : null;
    const fitting = isAvatar ? null : this.rig.readFitting(bytes);
    const nodes = (await gltf.parser.getDependencies("node")) as Object3D[];
    return { bytes, gltf, nodes, avatar, fitting };
  }
}
