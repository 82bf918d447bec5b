// The invisible solid that stands in for a thing when the pointer looks for it.

import * as THREE from "three";

const SOLID = new THREE.CylinderGeometry(0.5, 0.5, 1, 6).translate(0, 0.5, 0);
const UNSEEN = new THREE.MeshBasicMaterial({ visible: false });
const WIDTH_MIN_M = 0.9;
const HEIGHT_MIN_M = 0.5;
/** Of a crown's width, so that the ground under a tree can still be clicked. */
const TALL_SHARE = 0.6;

export function makeProxy(): THREE.Mesh {
  const proxy = new THREE.Mesh(SOLID, UNSEEN);
  proxy.userData.isCollisionProxy = true;
  return proxy;
}

export function fitProxy(proxy: THREE.Mesh, size: THREE.Vector3): void {
  const acrossM = Math.max(size.x, size.z);
  const widthM = Math.max(WIDTH_MIN_M, acrossM * (size.y > acrossM ? TALL_SHARE : 1));
  proxy.scale.set(widthM, Math.max(HEIGHT_MIN_M, size.y), widthM);
}

/** How far along the ray the proxy is, or Infinity. Its parent must be placed in the world. */
export function distanceToProxy(caster: THREE.Raycaster, proxy: THREE.Mesh): number {
  const foot = proxy.parent?.position ?? proxy.position;
  if (caster.ray.distanceToPoint(foot) > proxy.scale.x + proxy.scale.y) {
    return Infinity;
  }
  proxy.updateWorldMatrix(true, false);
  return caster.intersectObject(proxy)[0]?.distance ?? Infinity;
}
