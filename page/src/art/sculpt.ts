// Builds our low-poly models: simple solids, each of one colour, merged into one geometry.

import * as THREE from "three";
import { chance } from "./chance";

export type Triple = readonly [number, number, number];

export interface Placing {
  at?: Triple;
  /** Radians about X, Y and Z. */
  turn?: Triple;
  scale?: Triple;
}

/** How much lighter or darker than its solid a facet may be. */
const FACET_VARIETY = 0.07;

export class Sculpt {
  private readonly positions: number[] = [];
  private readonly colours: number[] = [];

  box(colour: number, size: Triple, placing: Placing = {}): this {
    return this.add(new THREE.BoxGeometry(...size), colour, placing);
  }

  /** Stands on its origin, along +Y. */
  rod(colour: number, [bottom, top, length]: Triple, placing: Placing = {}, sides = 6): this {
    const solid = new THREE.CylinderGeometry(top, bottom, length, sides);
    return this.add(solid.translate(0, length / 2, 0), colour, placing);
  }

  /** `roughness` is the share of the radius by which a corner may stray. */
  lump(colour: number, radius: number, placing: Placing = {}, detail = 0, roughness = 0.12): this {
    const solid = new THREE.IcosahedronGeometry(1, detail);
    const corners = solid.getAttribute("position");
    const corner = new THREE.Vector3();
    for (let index = 0; index < corners.count; index++) {
      const keys = corner.fromBufferAttribute(corners, index).toArray();
      const stray = chance(this.positions.length, ...keys.map((key) => Math.round(key * 100)));
      corner.multiplyScalar(radius * (1 + (stray * 2 - 1) * roughness));
      corners.setXYZ(index, corner.x, corner.y, corner.z);
    }
    return this.add(solid, colour, placing);
  }

  /** An outline of [z, y] points, given a thickness along X. */
  plate(
    colour: number,
    outline: [number, number][],
    thickness: number,
    placing: Placing = {},
  ): this {
    const shape = new THREE.Shape(outline.map(([z, y]) => new THREE.Vector2(z, y)));
    const solid = new THREE.ExtrudeGeometry(shape, { depth: thickness, bevelEnabled: false });
    return this.add(solid.translate(0, 0, -thickness / 2).rotateY(-Math.PI / 2), colour, placing);
  }

  add(solid: THREE.BufferGeometry, colour: number, placing: Placing = {}): this {
    const { at = [0, 0, 0], turn = [0, 0, 0], scale = [1, 1, 1] } = placing;
    const matrix = new THREE.Matrix4().compose(
      new THREE.Vector3(...at),
      new THREE.Quaternion().setFromEuler(new THREE.Euler(...turn, "YXZ")),
      new THREE.Vector3(...scale),
    );
    const facets = (solid.index ? solid.toNonIndexed() : solid).applyMatrix4(matrix);
    const corners = facets.getAttribute("position");
    const normals = facets.getAttribute("normal");
    const shade = new THREE.Color();
    for (let index = 0; index < corners.count; index++) {
      // Keyed by direction, so that the triangles of one flat side agree.
      const first = index - (index % 3);
      const side = [0, 1, 2].map((axis) => Math.round(normals.getComponent(first, axis) * 4));
      shade.set(colour).multiplyScalar(1 + (chance(...side) * 2 - 1) * FACET_VARIETY);
      this.positions.push(corners.getX(index), corners.getY(index), corners.getZ(index));
      this.colours.push(shade.r, shade.g, shade.b);
    }
    return this;
  }

  geometry(): THREE.BufferGeometry {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute(this.positions, 3));
    geometry.setAttribute("color", new THREE.Float32BufferAttribute(this.colours, 3));
    geometry.computeVertexNormals();
    return geometry;
  }
}

/** The material of everything that is sculpted. */
export const PAINT = new THREE.MeshLambertMaterial({ vertexColors: true });
