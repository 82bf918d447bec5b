// A space's collision mesh, and what can be asked of it. Its places are the world's own. As on the
// server, a triangle stops things from both sides.

import * as THREE from "three";
import { MeshBVH } from "three-mesh-bvh";
import { isMesh, placesOf } from "../assets/model";

export const UP = new THREE.Vector3(0, 1, 0);
export const DOWN = new THREE.Vector3(0, -1, 0);

/** These are the server's: see docs/walls.md. */
export const KNEE_M = 0.5;
export const CHEST_M = 1.4;
const THING_RADIUS_MAX_M = 1.5;
const THING_SKIN_M = 0.05;

export interface Hit {
  point: THREE.Vector3;
  /** It faces the way that the ray came from. */
  normal: THREE.Vector3;
  distance: number;
}

export function raised(point: THREE.Vector3, heightM: number): THREE.Vector3 {
  return point.clone().setY(point.y + heightM);
}

function cornersOf(scene: THREE.Object3D, centre: THREE.Vector3): number[] {
  const corners: number[] = [];
  const corner = new THREE.Vector3();
  scene.traverse((mesh) => {
    if (isMesh(mesh)) {
      const { index, attributes } = mesh.geometry;
      const count = (index ?? attributes.position)?.count ?? 0;
      for (const place of placesOf(mesh)) {
        for (let at = 0; at < count - (count % 3); at++) {
          mesh.getVertexPosition(index?.getX(at) ?? at, corner);
          corner.applyMatrix4(place).sub(centre);
          corners.push(corner.x, corner.y, corner.z);
        }
      }
    }
  });
  return corners;
}

export class Walls {
  /** The geometry is measured from here, so that floats are as exact far from the origin. */
  readonly centre = new THREE.Vector3();
  readonly geometry = new THREE.BufferGeometry();
  private readonly tree: MeshBVH;

  constructor(scene: THREE.Object3D) {
    scene.updateMatrixWorld(true);
    new THREE.Box3().setFromObject(scene).getCenter(this.centre).round();
    const corners = new THREE.Float32BufferAttribute(cornersOf(scene, this.centre), 3);
    this.tree = new MeshBVH(this.geometry.setAttribute("position", corners));
  }

  /** `direction` has a length of 1. */
  cast(from: THREE.Vector3, direction: THREE.Vector3, lengthM = Infinity): Hit | undefined {
    const ray = new THREE.Ray(from.clone().sub(this.centre), direction);
    const hit = this.tree.raycastFirst(ray, THREE.DoubleSide, 0, lengthM);
    if (!hit?.face) {
      return undefined;
    }
    const normal = hit.face.normal.multiplyScalar(hit.face.normal.dot(direction) > 0 ? -1 : 1);
    return { point: hit.point.add(this.centre), normal, distance: hit.distance };
  }

  between(from: THREE.Vector3, to: THREE.Vector3): Hit | undefined {
    const way = to.clone().sub(from);
    const lengthM = way.length();
    return lengthM > 0 ? this.cast(from, way.normalize(), lengthM) : undefined;
  }

  /** How far an upright capsule must move to touch nothing. `low` is its lower end's centre. */
  pushOut(low: THREE.Vector3, lengthM: number, radiusM: number): THREE.Vector3 {
    const start = low.clone().sub(this.centre);
    const axis = new THREE.Line3(start.clone(), raised(start, lengthM));
    const box = new THREE.Box3(axis.start.clone(), axis.end.clone()).expandByScalar(radiusM);
    const [onWall, onAxis] = [new THREE.Vector3(), new THREE.Vector3()];
    this.tree.shapecast({
      intersectsBounds: (bounds) => bounds.intersectsBox(box),
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- only on trees of other kinds
      intersectsTriangle: (triangle) => {
        const depthM = radiusM - triangle.closestPointToSegment(axis, onWall, onAxis);
        if (depthM > 0) {
          const push = onAxis.sub(onWall).setLength(depthM);
          axis.start.add(push);
          axis.end.add(push);
        }
      },
    });
    return axis.start.sub(start);
  }

  /** Whether the server would find a clear line from a player to a thing that they want to use. */
  letUse(feet: THREE.Vector3, thing: THREE.Vector3): boolean {
    const [knee, chest] = [raised(feet, KNEE_M), raised(feet, CHEST_M)];
    const [low, high] = [raised(thing, KNEE_M), raised(thing, CHEST_M)];
    return this.sees(knee, low) || this.sees(chest, low) || this.sees(chest, high);
  }

  /** The line may enter one small solid that the thing is inside, such as a tree's trunk. */
  private sees(eye: THREE.Vector3, thing: THREE.Vector3): boolean {
    const ahead = thing.clone().sub(eye).normalize();
    const first = this.cast(eye, ahead, Math.max(0, eye.distanceTo(thing) - THING_SKIN_M));
    if (!first) {
      return true;
    }
    const last = this.cast(thing, ahead.clone().negate(), THING_RADIUS_MAX_M);
    const isOneSide = last && last.point.distanceTo(first.point) < THING_SKIN_M / 2;
    return Boolean(isOneSide && this.cast(thing, ahead, THING_RADIUS_MAX_M));
  }
}
