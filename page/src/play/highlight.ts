// A glow over what the pointer is on, and a ring where the last click landed.

import * as THREE from "three";
import { isMesh } from "../assets/model";
import { cuttable } from "../stage/cutaway";

const GLOW = cuttable(
  new THREE.MeshBasicMaterial({
    color: 0x5c4c14,
    blending: THREE.AdditiveBlending,
    transparent: true,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -2,
    polygonOffsetUnits: -2,
  }),
);
const RING_S = 0.6;

export class Highlight {
  readonly group = new THREE.Group();
  private readonly glow = new THREE.Group();
  private readonly ring = new THREE.Mesh(
    new THREE.RingGeometry(0.42, 0.52, 20).rotateX(-Math.PI / 2).translate(0, 0.03, 0),
    new THREE.MeshBasicMaterial({ color: 0xffffff, transparent: true, opacity: 0 }),
  );

  constructor() {
    this.glow.name = "highlight";
    this.group.add(this.glow, this.ring);
  }

  show(root?: THREE.Object3D | null): void {
    this.glow.clear();
    root?.updateWorldMatrix(true, true);
    root?.traverse((object) => {
      if (isMesh(object)) {
        const copy = object.clone(false);
        copy.material = GLOW;
        copy.castShadow = copy.matrixAutoUpdate = false;
        copy.matrix.copy(object.matrixWorld);
        this.glow.add(copy);
      }
    });
  }

  mark(point: THREE.Vector3): void {
    this.ring.position.copy(point);
    this.ring.material.opacity = 1;
  }

  update(elapsedS: number): void {
    const { material } = this.ring;
    material.opacity = Math.max(0, material.opacity - elapsedS / RING_S);
    this.ring.scale.setScalar(0.5 + material.opacity);
    this.ring.visible = material.opacity > 0;
  }
}
