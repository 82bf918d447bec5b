// Draws everyone who has an avatar file, each with a copy of its scene.

import { Puppet } from "gatherd-client/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { ModelFile } from "../assets/library";
import { isMesh } from "../assets/model";
import type { Body } from "./bodies";

/** A VRM's helpers, which do not survive a copy. */
const UNCOPIABLE = /^VRMExpression|^VRMSpringBone/;

/** Readies a file's scene for copying. */
function prepare({ gltf, nodes, avatar }: ModelFile): void {
  nodes.forEach((node, index) => (node.userData.node = index));
  const unused: THREE.Object3D[] = [];
  gltf.scene.traverse((object) => {
    if (UNCOPIABLE.test(object.type) || "colliderMatrix" in object) {
      unused.push(object);
    } else if (isMesh(object)) {
      // Its bounds are those of the rest pose, somewhere else.
      object.frustumCulled = false;
      object.castShadow = true;
      // A VRM's toon material fills its uniforms only when it is updated.
      for (const material of [object.material].flat()) {
        (material as { update?(elapsedS: number): void }).update?.(0);
      }
    }
  });
  // Game characters often come with weapons in their hands. The server says what is held.
  for (const hand of avatar?.hands ?? []) {
    nodes[hand]?.traverse((object) => {
      object.visible = !isMesh(object) || object instanceof THREE.SkinnedMesh;
    });
  }
  unused.forEach((object) => object.removeFromParent());
}

export class Puppets {
  readonly group = new THREE.Group();
  readonly byPlayer = new Map<number, Puppet>();
  private readonly prepared = new WeakSet<ModelFile>();

  show(bodies: Body[]): void {
    const wanted = new Map(bodies.map(({ playerId, file }) => [playerId, file?.avatar]));
    for (const [playerId, puppet] of this.byPlayer) {
      if (wanted.get(playerId) !== puppet.avatar) {
        this.remove(playerId, puppet);
      }
    }
    for (const body of bodies) {
      (this.byPlayer.get(body.playerId) ?? this.make(body))?.show(body.actor);
    }
  }

  private make({ playerId, file }: Body): Puppet | undefined {
    if (!file?.avatar) {
      return undefined;
    }
    if (!this.prepared.has(file)) {
      this.prepared.add(file);
      prepare(file);
    }
    const root = new THREE.Group().add(clone(file.gltf.scene));
    const copies = new Map<unknown, THREE.Object3D>();
    root.traverse((object) => copies.set(object.userData.node, object));
    const nodes = file.nodes.map((_, index) => copies.get(index));
    const puppet = new Puppet(root, nodes, file.avatar);
    this.byPlayer.set(playerId, puppet);
    this.group.add(root);
    return puppet;
  }

  private remove(playerId: number, { root }: Puppet): void {
    this.byPlayer.delete(playerId);
    root.removeFromParent().traverse((object) => {
      if (object instanceof THREE.SkinnedMesh) {
        object.skeleton.dispose();
      }
    });
  }
}
