// One resource in range: its place, its collision proxy, and the strategy that draws it.

import type { Resource } from "gatherd-client";
import * as THREE from "three";
import { chance } from "../art/chance";
import { meshesOf } from "../assets/model";
import type { Kind } from "../game/catalog";
import { Proxy } from "../play/proxy";
import { makeCuttable } from "../stage/cutaway";
import type { Design } from "./designs";
import type { Shape } from "./instancer";
import type { ResourceVisualContext, ResourceVisualStrategy } from "./strategy";

export class ResourceEntity implements ResourceVisualContext {
  readonly node = new THREE.Object3D();
  // Not the resource's id: after a reload, its old and its new look overlap for a moment.
  readonly id = this.node.id;
  readonly resourceId: number;
  /** What a click hits. It stays while the resource is depleted. */
  readonly proxy = new Proxy();
  strategy?: ResourceVisualStrategy;
  depleted = false;
  private mesh: THREE.Object3D | null = null;
  /** Models load in their own time, so changes wait here to be shown in their order. */
  private queue: Promise<Design>;

  constructor(
    resource: Resource,
    public kind: Kind,
    readonly design: Promise<Design>,
    readonly eye: THREE.Vector3,
    private readonly parent: THREE.Object3D,
  ) {
    this.resourceId = resource.id;
    this.node.rotation.y = chance(resource.id) * Math.PI * 2;
    this.node.add(this.proxy);
    this.queue = design;
    this.enqueue(async ({ strategy, shapes }) => {
      await strategy.createVisual(this);
      this.fitProxyTo(shapes.whole);
    });
    this.apply(resource);
    this.enqueue(({ strategy }) => void (this.strategy = strategy));
  }

  apply({ position, depleted }: Resource): void {
    if (!this.node.position.equals(new THREE.Vector3(...position))) {
      this.node.position.set(...position);
      this.strategy?.onMoved?.(this);
    }
    if (depleted !== this.depleted) {
      this.depleted = depleted;
      this.enqueue((design) => (depleted ? this.deplete(design) : this.respawn(design)));
    }
  }

  destroy(): void {
    this.enqueue(({ strategy }) => strategy.destroy(this));
  }

  getMesh(): THREE.Object3D | null {
    return this.mesh;
  }

  setMesh(mesh: THREE.Object3D | null): void {
    this.mesh?.removeFromParent();
    this.mesh = mesh;
    if (mesh) {
      makeCuttable(mesh);
      this.parent.add(this.node.add(mesh));
    } else {
      this.node.removeFromParent();
    }
  }

  getHighlightRoot(): THREE.Object3D | null {
    return this.strategy?.getHighlightMesh?.(this) ?? this.mesh;
  }

  private enqueue(step: (design: Design) => unknown): void {
    this.queue = this.queue.then(async (design) => {
      await step(design);
      return design;
    });
  }

  private async deplete({ strategy, shapes }: Design): Promise<void> {
    if (!(await strategy.onDepleted(this))) {
      const mesh = meshesOf(shapes.depleted.levels[0] ?? []);
      mesh.scale.setScalar(shapes.depleted.scale);
      this.setMesh(mesh);
    }
    this.fitProxyTo(shapes.depleted);
  }

  private async respawn({ strategy, shapes }: Design): Promise<void> {
    await strategy.onRespawn(this);
    this.fitProxyTo(shapes.whole);
  }

  private fitProxyTo({ levels, scale }: Shape): void {
    this.proxy.fit(levels[0] ?? [], scale);
  }
}
