// What a headset shows in place of the page: names over heads, and the latest message.

import * as THREE from "three";
import type { Bodies } from "../avatars/bodies";
import { TAG_HEIGHT_M, tagged } from "../ui/name_tags";
import { Sign } from "./sign";

const NAMES_MAX = 12;
const NOTICE_S = 4;
const NOTICE_PLACE = new THREE.Vector3(0, -0.35, -1.4);

export class Signs {
  readonly group = new THREE.Group();
  readonly notice = new Sign(0.06);
  private readonly names = Array.from({ length: NAMES_MAX }, () => new Sign(0.13));
  private noticeLeftS = 0;

  constructor(private readonly bodies: Bodies) {
    this.group.add(this.notice.sprite, ...this.names.map(({ sprite }) => sprite));
  }

  tell(text: string): void {
    this.notice.write(text);
    this.noticeLeftS = NOTICE_S;
  }

  /** `viewer` is the headset's place in the world. */
  update(viewer: THREE.Matrix4, elapsedS: number): void {
    this.noticeLeftS -= elapsedS;
    if (this.noticeLeftS <= 0) {
      this.notice.write("");
    }
    this.notice.sprite.position.copy(NOTICE_PLACE).applyMatrix4(viewer);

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
