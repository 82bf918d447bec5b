// The invisible solid that stands in for a thing when the pointer looks for it. It makes a small or
// thin thing easy to hit. Of a tall one it is only the foot: a crown or a roof is hit where it is drawn.

import * as THREE from "three";
import { memo } from "../assets/memo";
import { boundsOf, type Model } from "../assets/model";
import { isCut } from "../stage/cutaway";

const SOLID = new THREE.CylinderGeometry(0.5, 0.5, 1, 8).translate(0, 0.5, 0);
const UNSEEN = new THREE.MeshBasicMaterial({ visible: false });
const WIDTH_MIN_M = 0.9;
const HEIGHT_M = { min: 0.5, max: 2 };
/** A model is as wide as it is in this lowest share of its height, if it is tall. */
const FOOT_SHARE = 0.2;

export interface Clickable {
  /** It is placed in the scene's space. */
  node: THREE.Object3D;
  proxy: Proxy;
  getHighlightRoot(): THREE.Object3D | null;
}

const feet = new WeakMap<Model, THREE.Box3>();

function footOf(model: Model, heightM: number): THREE.Box3 {
  const foot = new THREE.Box3();
  const corner = new THREE.Vector3();
  for (const { geometry } of model) {
    const corners = geometry.getAttribute("position");
    for (let index = 0; index < corners.count; index++) {
      if (corner.fromBufferAttribute(corners, index).y < heightM * FOOT_SHARE) {
        foot.expandByPoint(corner);
      }
    }
  }
  return foot;
}

export class Proxy extends THREE.Mesh {
  /** All of the thing is within this of its node. */
  reachM = 0;
  /** Of the thing, over its node. */
  heightM = 0;

  constructor() {
    super(SOLID, UNSEEN);
    this.userData.isCollisionProxy = true;
  }

  /** For a model that stands on its origin. */
  fit(model: Model, scale = 1): void {
    const bounds = boundsOf(model);
    const size = bounds.getSize(new THREE.Vector3()).multiplyScalar(scale);
    const isTall = size.y > HEIGHT_M.max;
    const foot = isTall ? memo(feet, model, () => footOf(model, bounds.max.y)) : bounds;
    const { x, z } = foot
      .getSize(new THREE.Vector3())
      .multiplyScalar(scale)
      .clampScalar(WIDTH_MIN_M, Infinity);
    this.scale.set(x, THREE.MathUtils.clamp(size.y, HEIGHT_M.min, HEIGHT_M.max), z);
    this.heightM = size.y;
    this.reachM = Math.max(size.length(), this.scale.length());
  }

  /** For a model whose middle is its origin. */
  fitRound(model: Model): void {
    const lengthM = Math.max(HEIGHT_M.min, ...boundsOf(model).getSize(new THREE.Vector3()));
    this.scale.setScalar(lengthM);
    this.position.y = -lengthM / 2;
    this.reachM = lengthM;
  }
}

/** How far along the ray the thing is seen, or Infinity. */
export function distanceTo(caster: THREE.Raycaster, thing: Clickable): number {
  const { node, proxy } = thing;
  if (caster.ray.distanceSqToPoint(node.position) > proxy.reachM ** 2) {
    return Infinity;
  }
  const top = proxy.heightM > HEIGHT_M.max ? thing.getHighlightRoot() : null;
  const solids = top ? [proxy, top] : [proxy];
  solids.forEach((solid) => solid.updateWorldMatrix(true, true));
  return caster.intersectObjects(solids).find(({ point }) => !isCut(point))?.distance ?? Infinity;
}

/** By how much the ray misses the thing's upright axis. */
export function missOf({ ray }: THREE.Raycaster, { node, proxy }: Clickable): number {
  const top = node.position.clone().setY(node.position.y + proxy.heightM);
  return Math.sqrt(Math.max(0, ray.distanceSqToSegment(node.position, top)));
}
