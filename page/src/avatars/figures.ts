// Draws everyone who has our own figure. Each piece is one draw call, whatever the crowd.

import { EXPRESSIONS } from "gatherd-client";
import * as THREE from "three";
import { BONE, figurePieces, looksOf } from "../art/figure";
import { Sculpt } from "../art/sculpt";
import { seedOf } from "../assets/casting";
import { sculpted } from "../assets/model";
import { Pool } from "../stage/pool";
import { type Body, MATRIX_SIZE } from "./bodies";

/** Wide open, in the head's space. It is drawn only while its player speaks. */
const MOUTH = { colour: 0x4a1c1c, size: [0.05, 0.035, 0.03], at: [0, 0.035, 0.105] } as const;
const MOUTH_SHUT = 0.05;
const AA = EXPRESSIONS.indexOf("aa");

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
  private readonly mouths = new Pool(
    this.group,
    sculpted(new Sculpt().box(MOUTH.colour, MOUTH.size).geometry()),
    { name: "figure mouth", castsShadow: false },
  );

  /** `headless` is whoever is seen from within. */
  show(bodies: Body[], headless?: Body): void {
    const [matrix, tint] = [new THREE.Matrix4(), new THREE.Color()];
    this.pieces.forEach(({ pool }) => pool.clear());
    this.mouths.clear();
    for (const body of bodies) {
      const looks = looksOf(body.actor.player ? seedOf(body.actor.player) : 0);
      for (const { bone, pool, hairstyle = looks.hairstyle, tint: part } of this.pieces) {
        if (hairstyle === looks.hairstyle && (body !== headless || bone !== BONE.head)) {
          pool.push(matrix.fromArray(body.actor.bones, bone * MATRIX_SIZE), tint.set(looks[part]));
        }
      }
      const open = body.actor.face.expressions[AA] ?? 0;
      if (open > MOUTH_SHUT && body !== headless) {
        const mouth = new THREE.Matrix4().makeScale(1, open, 1).setPosition(...MOUTH.at);
        this.mouths.push(
          matrix.fromArray(body.actor.bones, BONE.head * MATRIX_SIZE).multiply(mouth),
        );
      }
    }
  }
}
