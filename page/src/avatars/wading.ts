// Ponds are the page's own idea, so it is the page that stands a body on a pond's bed.

import { type Body, MATRIX_SIZE } from "../bridge/frame";
import { NO_ASSET } from "../bridge/messages";

const HEIGHT_IN_MATRIX = 13;

/** Lowers all that is drawn of a body. Its position stays the server's. */
export function lower(body: Body, depthM: number): void {
  const { bones } = body;
  const end = body.asset === NO_ASSET ? bones.length : MATRIX_SIZE;
  for (let at = HEIGHT_IN_MATRIX; at < end; at += MATRIX_SIZE) {
    bones[at] = (bones[at] ?? 0) - depthM;
  }
  body.things.forEach(({ matrix }) => (matrix.elements[HEIGHT_IN_MATRIX] -= depthM));
  body.crown.y -= depthM;
}
