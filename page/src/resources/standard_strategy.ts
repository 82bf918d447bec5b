// One mesh for each resource, for a file that pools cannot draw: one with a skin or an animation.

import { AnimationMixer } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { levelAt, LOD_HIDDEN } from "./lod";
import type { ResourceVisualContext, ResourceVisualStrategy } from "./strategy";

export class StandardStrategy implements ResourceVisualStrategy {
  readonly name = "standard";
  private readonly mixers = new Map<number, AnimationMixer>();

  constructor(
    private readonly file: GLTF,
    private readonly scale: number,
  ) {}

  createVisual(context: ResourceVisualContext): Promise<void> {
    const mesh = clone(this.file.scene);
    mesh.scale.setScalar(this.scale);
    mesh.traverse((object) => (object.castShadow = true));
    context.setMesh(mesh);
    const mixer = new AnimationMixer(mesh);
    const [clip] = this.file.animations;
    if (clip) {
      mixer.clipAction(clip).play();
    }
    this.mixers.set(context.id, mixer);
    return Promise.resolve();
  }

  onDepleted(context: ResourceVisualContext): Promise<boolean> {
    this.destroy(context);
    return Promise.resolve(false);
  }

  onRespawn(context: ResourceVisualContext): Promise<void> {
    return this.createVisual(context);
  }

  update({ id, node, eye }: ResourceVisualContext, elapsedS: number): void {
    const level = levelAt(node.position.distanceTo(eye), node.visible ? 0 : LOD_HIDDEN);
    node.visible = level !== LOD_HIDDEN;
    if (level === 0) {
      this.mixers.get(id)?.update(elapsedS);
    }
  }

  destroy(context: ResourceVisualContext): void {
    this.mixers.delete(context.id);
    context.setMesh(null);
  }
}
