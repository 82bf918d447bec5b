// Draws everyone who has an avatar file.

import * as THREE from "three";
import type { Library } from "../assets/library";
import type { Body } from "../bridge/frame";
import type { Known } from "../bridge/known";
import type { Asset } from "../bridge/messages";
import { prepare, Puppet } from "./puppet";

export class Puppets {
  readonly group = new THREE.Group();
  readonly byPlayer = new Map<number, Puppet>();
  /** By path. It is null while the file loads. */
  private readonly prepared = new Map<string, THREE.Object3D | null>();

  constructor(
    private readonly known: Known,
    private readonly library: Library,
  ) {}

  show(bodies: Body[]): void {
    const wanted = new Map(
      bodies.map((body) => [body.playerId, this.known.assets.get(body.asset)]),
    );
    for (const [playerId, puppet] of this.byPlayer) {
      if (wanted.get(playerId)?.path !== puppet.asset.path) {
        puppet.dispose();
        this.byPlayer.delete(playerId);
      }
    }
    for (const { playerId, bones } of bodies) {
      (this.byPlayer.get(playerId) ?? this.make(playerId, wanted.get(playerId)))?.pose(bones);
    }
  }

  private make(playerId: number, asset?: Asset): Puppet | undefined {
    if (asset && !this.prepared.has(asset.path)) {
      void this.load(asset);
    }
    const scene = asset && this.prepared.get(asset.path);
    if (!scene) {
      return undefined;
    }
    const puppet = new Puppet(scene, asset);
    this.byPlayer.set(playerId, puppet);
    this.group.add(puppet.root);
    return puppet;
  }

  private async load(asset: Asset): Promise<void> {
    this.prepared.set(asset.path, null);
    const file = await this.library.load(asset);
    this.prepared.set(asset.path, file && (await prepare(file, asset)));
  }
}
