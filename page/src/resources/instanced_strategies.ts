// The strategies that draw from pools, so that their draw calls do not grow with their resources.

import type { Object3D } from "three";
import type { Instancer, Shapes } from "./instancer";
import type { ResourceVisualContext, ResourceVisualStrategy } from "./strategy";

/** For rocks, herbs and fishing spots, which turn into their depleted model at once. */
export class InstancedStrategy implements ResourceVisualStrategy {
  readonly name: ResourceVisualStrategy["name"] = "instanced";

  constructor(
    protected readonly instancer: Instancer,
    private readonly shapes: Shapes,
  ) {}

  createVisual({ id, node }: ResourceVisualContext): Promise<void> {
    this.instancer.add(id, this.shapes, node);
    return Promise.resolve();
  }

  onDepleted({ id }: ResourceVisualContext): Promise<boolean> {
    this.instancer.setDepleted(id, true);
    return Promise.resolve(true);
  }

  onRespawn({ id }: ResourceVisualContext): Promise<void> {
    this.instancer.setDepleted(id, false);
    return Promise.resolve();
  }

  onMoved({ id }: ResourceVisualContext): void {
    this.instancer.place(id);
  }

  update({ id, node, eye }: ResourceVisualContext, elapsedS: number): void {
    this.instancer.update(id, node.position.distanceTo(eye), elapsedS);
  }

  destroy({ id }: ResourceVisualContext): void {
    this.instancer.remove(id);
  }

  getHighlightMesh({ id }: ResourceVisualContext): Object3D | null {
    return this.instancer.highlightMesh(id);
  }
}

/** A felled tree dissolves over its stump. Its instancer must be one that dissolves. */
export class TreeStrategy extends InstancedStrategy {
  override readonly name = "tree";

  override onDepleted(context: ResourceVisualContext): Promise<boolean> {
    this.instancer.dissolve(context.id);
    return super.onDepleted(context);
  }
}

/** A coloured cube, and a grey one while it is depleted, for a kind that has no model. */
export class PlaceholderStrategy extends InstancedStrategy {
  override readonly name = "placeholder";
}
