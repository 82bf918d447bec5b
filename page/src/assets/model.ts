// A rigid model, in the form that can be drawn many times in one call.

import * as THREE from "three";
import { PAINT } from "../art/sculpt";

export interface Part {
  geometry: THREE.BufferGeometry;
  material: THREE.Material;
}

export type Model = readonly Part[];

export function sculpted(geometry: THREE.BufferGeometry): Model {
  return [{ geometry, material: PAINT }];
}

export function isMesh(
  object: THREE.Object3D,
): object is THREE.Mesh<THREE.BufferGeometry, THREE.Material> {
  return object instanceof THREE.Mesh;
}

/** Bakes each mesh's place in the scene into a copy of its geometry. */
export function flatten(scene: THREE.Object3D): Model {
  const parts: Part[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (isMesh(object)) {
      const geometry = object.geometry.clone().applyMatrix4(object.matrixWorld);
      parts.push({ geometry, material: object.material });
    }
  });
  return parts;
}

/** The model as ordinary meshes, in its own materials unless one is given. */
export function meshesOf(model: Model, material?: THREE.Material): THREE.Group {
  const group = new THREE.Group();
  for (const part of model) {
    const mesh = new THREE.Mesh(part.geometry, material ?? part.material);
    mesh.castShadow = mesh.receiveShadow = !material;
    group.add(mesh);
  }
  return group;
}

export function boundsOf(model: readonly Pick<Part, "geometry">[]): THREE.Box3 {
  const bounds = new THREE.Box3();
  for (const { geometry } of model) {
    if (!geometry.boundingBox) {
      geometry.computeBoundingBox();
    }
    bounds.union(geometry.boundingBox ?? bounds);
  }
  return bounds;
}
