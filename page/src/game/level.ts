// The files of the space that the player is in: its collision mesh, and its scene.

import type { Space } from "gatherd-client";
import type { Object3D } from "three";
import { findNamed } from "../assets/casting";
import { download, parseGltf } from "../assets/gltf";
import { addressOf, type Asset } from "../assets/listing";
import { Signal } from "./signal";
import { Walls } from "./walls";

/** Any other scene is for a game's own client. */
const DRAWABLE = /\.(glb|gltf)$/i;
/** The server does not tell of a reload that changes only a file. */
const CHECK_MS = 10_000;

/** One file, which is read again when the server has another. */
class LevelFile<Made> {
  made?: Made;
  /** True from being named until it has first loaded, or failed to. */
  isAwaited = false;
  private source = { path: "", url: "", version: undefined as string | undefined, isBusy: false };

  constructor(
    private readonly make: (scene: Object3D) => Made,
    private readonly level: Level,
  ) {
    setInterval(() => void this.check(), CHECK_MS);
  }

  /** An empty `url` is none. */
  want(path: string, url: string): void {
    if (url !== this.source.url) {
      this.source = { path, url, version: undefined, isBusy: false };
      this.made = undefined;
      this.isAwaited = url !== "";
    }
    void this.check();
  }

  private async check(): Promise<void> {
    const { source } = this;
    if (!source.url || source.isBusy) {
      return;
    }
    source.isBusy = true;
    try {
      const version = (await fetch(source.url, { method: "HEAD" })).headers.get("ETag") ?? "";
      if (version !== source.version) {
        source.version = version;
        const { scene } = await parseGltf(await download(source.url), source.url);
        if (source === this.source) {
          this.settle(this.make(scene));
        }
      }
    } catch (error) {
      // A TypeError is the network's, so the same file is worth another try.
      source.version = error instanceof TypeError && !this.made ? undefined : source.version;
      if (source === this.source && this.isAwaited) {
        this.settle(undefined);
        this.level.failed.emit(`Could not load ${source.path}: ${(error as Error).message}`);
      }
    }
    source.isBusy = false;
  }

  private settle(made: Made | undefined): void {
    this.made = made;
    this.isAwaited = false;
    this.level.changed.emit();
  }
}

export class Level {
  readonly changed = new Signal();
  /** A sentence on a file that will not load. */
  readonly failed = new Signal<string>();
  readonly walls = new LevelFile((root) => new Walls(root), this);
  readonly scene = new LevelFile((root) => ({ root, surfaces: new Walls(root) }), this);

  /** Call it whenever the space, or its files, may be others. A scene waits for the `assets`. */
  enter({ collisionMesh, scene }: Space, assets?: Asset[]): void {
    const inContent = (path: string) => path && addressOf(path, "spaces");
    this.walls.want(collisionMesh, inContent(collisionMesh));
    if (assets) {
      const drawable = DRAWABLE.test(scene) ? scene : "";
      this.scene.want(scene, findNamed(assets, scene)?.url ?? inContent(drawable));
    }
  }
}
