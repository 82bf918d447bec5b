// Keeps each resource in the pool that its model, its distance and its state call for.

import * as THREE from "three";
import { memo } from "../assets/memo";
import { meshesOf, type Model } from "../assets/model";
import { DISSOLVE_S } from "../stage/dissolve";
import { levelAt, LOD_HIDDEN } from "./lod";
import { Pool } from "../stage/pool";

export interface Shape {
  name: string;
  /** From the most detailed. Where there are fewer than three, the last serves for the rest. */
  levels: readonly Model[];
  scale: number;
}

export interface Shapes {
  whole: Shape;
  depleted: Shape;
}

export interface Instance {
  readonly shapes: Shapes;
  readonly node: THREE.Object3D;
  level: number;
  depleted: boolean;
  pool?: Pool;
  /** The whole model, while it crumbles over the depleted one. */
  fading?: { pool: Pool; share: number };
}

export class Instancer {
  readonly instances = new Map<number, Instance>();
  private readonly nearPools = new Map<Model, Pool>();
  private readonly farPools = new Map<Model, Pool>();

  constructor(
    private readonly parent: THREE.Object3D,
    private readonly dissolves: boolean,
  ) {}

  add(id: number, shapes: Shapes, node: THREE.Object3D): void {
    this.instances.set(id, { shapes, node, level: LOD_HIDDEN, depleted: false });
  }

  remove(id: number): void {
    const instance = this.instances.get(id);
    instance?.pool?.remove(id);
    instance?.fading?.pool.remove(-id);
    this.instances.delete(id);
  }

  setDepleted(id: number, depleted: boolean): void {
    const instance = this.instances.get(id);
    if (instance) {
      instance.depleted = depleted;
      this.place(id);
    }
  }

  /** Leaves a copy of it as it is now, which crumbles away. The copy's id is the negative. */
  dissolve(id: number): void {
    const instance = this.instances.get(id);
    if (instance?.pool) {
      instance.fading?.pool.remove(-id);
      instance.pool.put(-id, placeOf(instance.node, shapeOf(instance)));
      instance.fading = { pool: instance.pool, share: 0 };
    }
  }

  /** Call it when the resource's node has moved. */
  place(id: number): void {
    const instance = this.instances.get(id);
    if (!instance) {
      return;
    }
    const model = modelOf(instance);
    instance.pool?.remove(id);
    instance.pool = model && this.poolFor(model, instance);
    instance.pool?.put(id, placeOf(instance.node, shapeOf(instance)));
  }

  update(id: number, distanceM: number, elapsedS: number): void {
    const instance = this.instances.get(id);
    if (!instance) {
      return;
    }
    const level = levelAt(distanceM, instance.level);
    if (level !== instance.level) {
      instance.level = level;
      this.place(id);
    }
    if (instance.fading) {
      instance.fading.share += elapsedS / DISSOLVE_S;
      instance.fading.pool.dissolve(-id, instance.fading.share);
      if (instance.fading.share >= 1) {
        instance.fading.pool.remove(-id);
        instance.fading = undefined;
      }
    }
  }

  /** Ordinary meshes that stand exactly where the instance does. */
  highlightMesh(id: number): THREE.Object3D | null {
    const instance = this.instances.get(id);
    const model = instance && modelOf(instance);
    if (!model) {
      return null;
    }
    const meshes = meshesOf(model);
    meshes.applyMatrix4(placeOf(instance.node, shapeOf(instance)));
    return meshes;
  }

  private poolFor(model: Model, instance: Instance): Pool {
    const { level } = instance;
    const name = `${shapeOf(instance).name} ${level}`;
    const isNear = level === 0;
    const options = { name, dissolves: this.dissolves, isCuttable: isNear, castsShadow: isNear };
    const pools = isNear ? this.nearPools : this.farPools;
    return memo(pools, model, () => new Pool(this.parent, model, options));
  }
}

function shapeOf({ shapes, depleted }: Instance): Shape {
  return depleted ? shapes.depleted : shapes.whole;
}

function modelOf(instance: Instance): Model | undefined {
  const { levels } = shapeOf(instance);
  return instance.level === LOD_HIDDEN ? undefined : (levels[instance.level] ?? levels.at(-1));
}

function placeOf({ position, quaternion }: THREE.Object3D, { scale }: Shape): THREE.Matrix4 {
  return new THREE.Matrix4().compose(position, quaternion, new THREE.Vector3().setScalar(scale));
}
