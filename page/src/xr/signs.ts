// Names over heads, in a headset.

import * as THREE from "three";
import type { Bodies } from "../avatars/bodies";
import { TAG_HEIGHT_M, tagged } from "../ui/name_tags";
import { Sign } from "./sign";

const NAMES_MAX = 12;

export class Signs {
  readonly group = new THREE.Group();
  private readonly names = Array.from({ length: NAMES_MAX }, () => new Sign(0.13));

  constructor(private readonly bodies: Bodies) {
    this.group.add(...this.names.map(({ sprite }) => sprite));
  }

  /** `viewer` is the headset's place in the world. */
  update(viewer: THREE.Matrix4): void {
    const others = this.bodies.all.filter((body) => body !== this.bodies.own);
    const bodies = tagged(others, new THREE.Vector3().setFromMatrixPosition(viewer)).slice(
      0,
      NAMES_MAX,
    );
    // By id, so that a sign keeps its text as people pass each other.
    bodies.sort((a, b) => a.playerId - b.playerId);
    this.names.forEach((sign, index) => {
      const body = bodies[index];
      sign.write(body?.name ?? "");
      if (body) {
        sign.sprite.position.copy(body.crown).y += TAG_HEIGHT_M;
      }
    });
  }
}
