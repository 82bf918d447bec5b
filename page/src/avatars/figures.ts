// Draws everyone who has our own figure. Each piece is one draw call, whatever the crowd.

import * as THREE from "three";
import { BONE, figurePieces, looksOf } from "../art/figure";
import { sculpted } from "../assets/model";
import { Pool } from "../stage/pool";
import { type Body, MATRIX_SIZE } from "./bodies";

export class Figures {
  readonly group = new THREE.Group();
  private readonly pieces = figurePieces().map((piece) => ({
    ...piece,
    pool: new Pool(this.group, sculpted(piece.geometry), {
      name: `figure ${piece.bone}`,
      tinted: true,
      castsShadow: true,
    }),
  }));

  /** `headless` is whoever is seen from within. */
  show(bodies: Body[], headless?: Body): void {
    const [matrix, tint] = [new THREE.Matrix4(), new THREE.Color()];
    this.pieces.forEach(({ pool }) => pool.clear());
    for (const body of bodies) {
      const looks = looksOf(body.playerId);
      for (const { bone, pool, hairstyle = looks.hairstyle, tint: part } of this.pieces) {
        if (hairstyle === looks.hairstyle && (body !== headless || bone !== BONE.head)) {
          pool.push(matrix.fromArray(body.actor.bones, bone * MATRIX_SIZE), tint.set(looks[part]));
        }
      }
    }
  }
}
