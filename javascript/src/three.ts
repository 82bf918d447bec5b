// Shows players with three.js and three-vrm. It imports only their types.
import type { VRM } from "@pixiv/three-vrm";
import type { Mesh, Object3D } from "three";
import { BONES, REST_HEIGHT, REST_HIPS } from "./generated/types.js";
import type { Body, Presence } from "./pose.js";
import type { Actor, Avatar } from "./rig/index.js";

const MATRIX_SIZE = 16;
const LOCAL_SIZE = 10;

/** As Matrix4's own, from the floats at `at`. The matrix's last row is left as it is. */
function compose(matrix: number[], local: Float32Array, at: number): void {
  const x = local[at + 3] ?? 0;
  const y = local[at + 4] ?? 0;
  const z = local[at + 5] ?? 0;
  const w = local[at + 6] ?? 1;
  const twiceX = 2 * (local[at + 7] ?? 1);
  const twiceY = 2 * (local[at + 8] ?? 1);
  const twiceZ = 2 * (local[at + 9] ?? 1);
  matrix[0] = twiceX * (0.5 - y * y - z * z);
  matrix[1] = twiceX * (x * y + w * z);
  matrix[2] = twiceX * (x * z - w * y);
  matrix[4] = twiceY * (x * y - w * z);
  matrix[5] = twiceY * (0.5 - x * x - z * z);
  matrix[6] = twiceY * (y * z + w * x);
  matrix[8] = twiceZ * (x * z + w * y);
  matrix[9] = twiceZ * (y * z - w * x);
  matrix[10] = twiceZ * (0.5 - x * x - y * y);
  matrix[12] = local[at] ?? 0;
  matrix[13] = local[at + 1] ?? 0;
  matrix[14] = local[at + 2] ?? 0;
}

/** One copy of an avatar's scene, which shows whatever libgatherrig has made of a player. */
export class Puppet {
  readonly #bones: Object3D[];
  /** Held directly: in a crowd, the way to each through its bone is two misses of the cache. */
  readonly #matrices: (number[] | undefined)[];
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
    this.#bones = avatar.nodes.flatMap((node) => nodes[node] ?? []);
    this.#matrices = avatar.nodes.map((node) => nodes[node]?.matrix.elements);
    // Setting a bone's `quaternion` works out Euler angles, which costs more than all the posing.
    this.#bones.forEach((bone) => (bone.matrixAutoUpdate = false));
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
    for (const bone of this.#bones) {
      bone.matrixWorldNeedsUpdate = true;
    }
    let at = MATRIX_SIZE;
    for (const matrix of this.#matrices) {
      if (matrix) {
        compose(matrix, bones, at);
      }
      at += LOCAL_SIZE;
    }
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
