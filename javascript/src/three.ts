// Shows players with three.js and three-vrm. It imports only their types.
import type { VRM } from "@pixiv/three-vrm";
import type { Object3D } from "three";
import { BONES, REST_HEIGHT, REST_HIPS } from "./generated/types.js";
import type { Body, Presence } from "./pose.js";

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
