// Shows players with three.js and three-vrm. It imports only their types.
import type { VRM } from "@pixiv/three-vrm";
import type { Mesh, Object3D, Quaternion, Vector3 } from "three";
import { BONES, REST_HEIGHT, REST_HIPS } from "./generated/types.js";
import type { Body, Presence } from "./pose.js";
import type { Actor, Avatar } from "./rig/index.js";

const MATRIX_SIZE = 16;
const LOCAL_SIZE = 10;

/** One copy of an avatar's scene, which shows whatever libgatherrig has made of a player. */
export class Puppet {
  readonly #bones: (Object3D | undefined)[];
  readonly #local: [Vector3, Quaternion, Vector3];
  readonly #morphs: { meshes: number[][]; target: number }[];

  /**
   * `root` is a parent of the file's scene, and this takes over its `matrix` and each bone's.
   * `nodes` are the scene's objects by their glTF indices, from `parser.getDependencies("node")`.
   */
  constructor(
    readonly root: Object3D,
    nodes: readonly (Object3D | undefined)[],
    readonly avatar: Avatar,
  ) {
    root.matrixAutoUpdate = false;
    this.#bones = avatar.nodes.map((node) => nodes[node]);
    // Setting a bone's `quaternion` works out Euler angles, which costs more than all the posing.
    this.#bones.forEach((bone) => bone && (bone.matrixAutoUpdate = false));
    this.#local = [root.position.clone(), root.quaternion.clone(), root.scale.clone()];
    this.#morphs = avatar.morphs.map(({ node, target }) => {
      // A mesh of several primitives is loaded as a group of meshes, which are no nodes.
      const primitives = nodes[node]?.children.filter((child) => !nodes.includes(child)) ?? [];
      const meshes = [nodes[node], ...primitives] as (Partial<Mesh> | undefined)[];
      return { meshes: meshes.map((mesh) => mesh?.morphTargetInfluences ?? []), target };
    });
  }

  /** The actor must have been posed with this puppet's avatar. */
  show({ bones, morphWeights }: Actor): void {
    this.root.matrix.fromArray(bones);
    this.root.matrixWorldNeedsUpdate = true;
    const [position, rotation, scale] = this.#local;
    this.#bones.forEach((bone, index) => {
      const at = MATRIX_SIZE + index * LOCAL_SIZE;
      if (bone) {
        bone.matrix.compose(
          position.fromArray(bones, at),
          rotation.fromArray(bones, at + 3),
          scale.fromArray(bones, at + 7),
        );
        bone.matrixWorldNeedsUpdate = true;
      }
    });
    this.#morphs.forEach(({ meshes, target }, index) => {
      for (const influences of meshes) {
        if (target < influences.length) {
          influences[target] = morphWeights[index] ?? 0;
        }
      }
    });
  }
}

/** Stands an object that faces +Z where a player is. */
export function place(root: Object3D, presence: Presence): void {
  root.position.fromArray(presence.position);
  root.rotation.set(0, presence.yaw, 0);
}

/**
 * Puts a body on a VRM; `vrm.update` then shows it. `height` is the sender's, in metres. The hips
 * move in proportion to the avatar's own. Give a VRM 0.x model `VRMUtils.rotateVRM0` once, and
 * `place` a parent of its scene.
 */
export function poseVrm(vrm: Pick<VRM, "humanoid" | "meta">, body: Body, height: number): void {
  // A VRM 0.x model faces -Z, so its X and Z are the other way round.
  const sign = vrm.meta.metaVersion === "0" ? -1 : 1;
  BONES.forEach((name, bone) => {
    const rotation = vrm.humanoid
      .getNormalizedBoneNode(name)
      ?.quaternion.fromArray(body.rotations, bone * 4);
    rotation?.set(sign * rotation.x, rotation.y, sign * rotation.z, rotation.w);
  });
  const hipsHeight = vrm.humanoid.normalizedRestPose.hips?.position?.[1] ?? REST_HIPS[1];
  const scale = hipsHeight / ((REST_HIPS[1] * height) / REST_HEIGHT);
  const hips = vrm.humanoid.getNormalizedBoneNode("hips")?.position.fromArray(body.hips);
  hips?.set(sign * scale * hips.x, scale * hips.y, sign * scale * hips.z);
}
