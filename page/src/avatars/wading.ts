// Ponds are the page's own idea, so it is the page that stands a body on a pond's bed.

import { type Body, MATRIX_SIZE } from "./bodies";

const HEIGHT_IN_MATRIX = 13;

/** Lowers all that is drawn of a body. Its position stays the server's. */
export function lower(body: Body, depthM: number): void {
  const { actor, file, crown } = body;
  const sink = (matrices: Float32Array, end: number) => {
    for (let at = HEIGHT_IN_MATRIX; at < end; at += MATRIX_SIZE) {
      matrices[at] = (matrices[at] ?? 0) - depthM;
    }
  };
  sink(actor.bones, file ? MATRIX_SIZE : actor.bones.length);
  actor.things.forEach(({ matrix }) => sink(matrix, MATRIX_SIZE));
  crown.y -= depthM;
  body.loweredM = depthM;
}
