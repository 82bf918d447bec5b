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

/** What an attribute stands for, however it is packed. */
export function valuesOf(
  attribute: THREE.BufferAttribute | THREE.InterleavedBufferAttribute,
): Float32Array<ArrayBuffer> {
  const { count, itemSize } = attribute;
  return new Float32Array(count * itemSize).map((_, at) =>
    attribute.getComponent(Math.floor(at / itemSize), at % itemSize),
  );
}

/** Where each copy of a mesh is drawn. Its `matrixWorld` must be up to date. */
export function placesOf(mesh: THREE.Mesh): THREE.Matrix4[] {
  if (!(mesh instanceof THREE.InstancedMesh)) {
    return [mesh.matrixWorld];
  }
  return Array.from({ length: mesh.count }, (_, copy) =>
    new THREE.Matrix4()
      .fromArray(mesh.instanceMatrix.array, copy * 16)
      .premultiply(mesh.matrixWorld),
  );
}

function baked(geometry: THREE.BufferGeometry, place: THREE.Matrix4): THREE.BufferGeometry {
  const copy = geometry.clone();
  // A compressed file has these as small integers, which cannot hold the result.
  for (const name of ["position", "normal", "tangent"].filter((each) => copy.hasAttribute(each))) {
    const packed = copy.getAttribute(name);
    copy.setAttribute(name, new THREE.BufferAttribute(valuesOf(packed), packed.itemSize));
  }
  return copy.applyMatrix4(place);
}

/** Bakes each mesh's place in the scene into a copy of its geometry. */
export function flatten(scene: THREE.Object3D): Model {
  const parts: Part[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (isMesh(object)) {
      for (const place of placesOf(object)) {
        parts.push({ geometry: baked(object.geometry, place), material: object.material });
      }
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
