// All the copies of one model, drawn with one call for each of its parts.

import * as THREE from "three";
import type { Model, Part } from "../assets/model";
import { cuttable } from "./cutaway";
import { DISSOLVE_ATTRIBUTE, dissolving } from "./dissolve";

const FIRST_CAPACITY = 16;

export interface PoolOptions {
  /** Of its group in the scene. */
  name: string;
  dissolves?: boolean;
  /** It gives way where it would hide the player. */
  isCuttable?: boolean;
  tinted?: boolean;
  castsShadow: boolean;
}

export class Pool {
  private readonly group = new THREE.Group();
  private readonly parts: Model;
  private readonly ids: number[] = [];
  private readonly places = new Map<number, number>();
  private meshes: THREE.InstancedMesh[] = [];
  private matrices = new THREE.InstancedBufferAttribute(new Float32Array(), 16);
  private dissolved = new THREE.InstancedBufferAttribute(new Float32Array(), 1);
  private tints = new THREE.InstancedBufferAttribute(new Float32Array(), 3);

  constructor(
    parent: THREE.Object3D,
    model: Model,
    private readonly options: PoolOptions,
  ) {
    this.parts = model.map(({ geometry, material: plain }) => {
      const material = options.dissolves ? dissolving(plain) : plain;
      return { geometry, material: options.isCuttable ? cuttable(material) : material };
    });
    this.group.name = options.name;
    parent.add(this.group);
  }

  /** Adds the copy, or moves it and makes it whole. */
  put(id: number, matrix: THREE.Matrix4): void {
    let place = this.places.get(id);
    if (place === undefined) {
      place = this.extend(id);
      this.places.set(id, place);
    }
    matrix.toArray(this.matrices.array, place * 16);
    this.dissolved.setX(place, 0);
    this.changed();
  }

  /** For a pool that is cleared and filled every frame, whose copies need no ids. */
  push(matrix: THREE.Matrix4, tint?: THREE.Color): void {
    const place = this.extend(0);
    matrix.toArray(this.matrices.array, place * 16);
    tint?.toArray(this.tints.array, place * 3);
    this.changed();
  }

  clear(): void {
    this.ids.length = 0;
    this.places.clear();
    this.changed();
  }

  remove(id: number): void {
    const place = this.places.get(id);
    if (place === undefined) {
      return;
    }
    const last = this.ids.pop() ?? id;
    this.matrices.copyAt(place, this.matrices, this.ids.length);
    this.dissolved.copyAt(place, this.dissolved, this.ids.length);
    this.places.delete(id);
    if (last !== id) {
      this.ids[place] = last;
      this.places.set(last, place);
    }
    this.changed();
  }

  /** From 0, whole, to 1, gone. */
  dissolve(id: number, share: number): void {
    const place = this.places.get(id);
    if (place !== undefined) {
      this.dissolved.setX(place, share).needsUpdate = true;
    }
  }

  private extend(id: number): number {
    if (this.ids.length === this.matrices.count) {
      this.grow();
    }
    return this.ids.push(id) - 1;
  }

  private changed(): void {
    this.matrices.needsUpdate = this.dissolved.needsUpdate = this.tints.needsUpdate = true;
    this.group.visible = this.ids.length > 0;
    for (const mesh of this.meshes) {
      mesh.count = this.ids.length;
    }
  }

  private grow(): void {
    const capacity = Math.max(FIRST_CAPACITY, this.ids.length * 2);
    const enlarged = ({ array, itemSize }: THREE.InstancedBufferAttribute) =>
      new THREE.InstancedBufferAttribute(new Float32Array(capacity * itemSize), itemSize).set(
        array,
      );
    this.matrices = enlarged(this.matrices);
    this.dissolved = enlarged(this.dissolved);
    this.tints = enlarged(this.tints);
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
    this.meshes = this.parts.map((part) => this.meshFor(part));
    this.group.clear().add(...this.meshes);
  }

  private meshFor({ geometry, material }: Part): THREE.InstancedMesh {
    const own = geometry.clone().setAttribute(DISSOLVE_ATTRIBUTE, this.dissolved);
    const mesh = new THREE.InstancedMesh(own, material, 0);
    mesh.instanceMatrix = this.matrices;
    mesh.instanceColor = this.options.tinted ? this.tints : null;
    // Its copies stand all round the viewer, so the pool as a whole is never out of sight.
    mesh.frustumCulled = false;
    mesh.castShadow = mesh.receiveShadow = this.options.castsShadow;
    if (this.options.dissolves) {
      mesh.customDepthMaterial = dissolving(new THREE.MeshDepthMaterial());
    }
    return mesh;
  }
}
