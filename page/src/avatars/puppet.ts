// One copy of an avatar file, whose bones are set from frames.

import { MToonMaterial, VRMExpression, VRMSpringBoneCollider } from "@pixiv/three-vrm";
import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { isMesh } from "../assets/model";
import { LOCAL_SIZE, MATRIX_SIZE } from "../bridge/frame";
import type { Asset } from "../bridge/messages";

/** Faces and swaying hair are not shown, and their parts do not survive a copy. */
const UNCOPIABLE = [VRMExpression, VRMSpringBoneCollider];

/** Readies a file's scene for copying, and returns it. */
export async function prepare(file: GLTF, asset: Asset): Promise<THREE.Object3D> {
  const nodes = (await file.parser.getDependencies("node")) as THREE.Object3D[];
  nodes.forEach((node, index) => (node.userData.node = index));
  const unused: THREE.Object3D[] = [];
  file.scene.traverse((object) => {
    if (UNCOPIABLE.some((type) => object instanceof type)) {
      unused.push(object);
    } else if (isMesh(object)) {
      // Its bounds are those of the rest pose, somewhere else.
      object.frustumCulled = false;
      object.castShadow = true;
      for (const material of [object.material].flat()) {
        if (material instanceof MToonMaterial) {
          material.update(0);
        }
      }
    }
  });
  // Game characters often come with weapons in their hands. The server says what is held.
  for (const hand of asset.hands ?? []) {
    nodes[hand]?.traverse((object) => {
      object.visible = !isMesh(object) || object instanceof THREE.SkinnedMesh;
    });
  }
  unused.forEach((object) => object.removeFromParent());
  return file.scene;
}

export class Puppet {
  readonly root = new THREE.Group();
  private readonly bones: (THREE.Object3D | undefined)[];

  constructor(
    prepared: THREE.Object3D,
    readonly asset: Asset,
  ) {
    this.root.name = asset.name;
    this.root.matrixAutoUpdate = false;
    const nodes = new Map<unknown, THREE.Object3D>();
    this.root.add(clone(prepared)).traverse((object) => nodes.set(object.userData.node, object));
    this.bones = (asset.nodes ?? []).map((node) => nodes.get(node));
  }

  pose(values: Float32Array): void {
    this.root.matrix.fromArray(values);
    this.root.matrixWorldNeedsUpdate = true;
    this.bones.forEach((bone, index) => {
      const at = MATRIX_SIZE + index * LOCAL_SIZE;
      bone?.position.fromArray(values, at);
      bone?.quaternion.fromArray(values, at + 3);
      bone?.scale.fromArray(values, at + 7);
    });
  }

  dispose(): void {
    this.root.removeFromParent().traverse((object) => {
      if (object instanceof THREE.SkinnedMesh) {
        object.skeleton.dispose();
      }
    });
  }
}
