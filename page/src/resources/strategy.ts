// The one interface behind which each sort of resource is drawn.

import type { Object3D, Vector3 } from "three";

/** What a strategy may see of one resource. */
export interface ResourceVisualContext {
  /** Unique to this showing of it, and above 0. */
  readonly id: number;
  /** Where it stands. It is in the scene only while it has a mesh of its own. */
  readonly node: Object3D;
  /** Where it is seen from. */
  readonly eye: Vector3;
  getMesh(): Object3D | null;
  setMesh(mesh: Object3D | null): void;
}

/** One strategy serves every resource of a kind. */
export interface ResourceVisualStrategy {
  readonly name: "instanced" | "tree" | "standard" | "placeholder";
  createVisual(context: ResourceVisualContext): Promise<void>;
  /** True if it has dealt with it, and false if the resource must show a depleted model itself. */
  onDepleted(context: ResourceVisualContext): Promise<boolean>;
  onRespawn(context: ResourceVisualContext): Promise<void>;
  onMoved?(context: ResourceVisualContext): void;
  update(context: ResourceVisualContext, elapsedS: number): void;
  destroy(context: ResourceVisualContext): void;
  /** For a resource with no mesh of its own: one that stands where it does. */
  getHighlightMesh?(context: ResourceVisualContext): Object3D | null;
}
