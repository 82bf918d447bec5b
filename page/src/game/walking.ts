// The character controller: a capsule that floats a step's height over the feet. It holds the point
// that the server takes for the body, so whatever it does is a move that the server allows.

import { type Box3, Vector3 } from "three";
import { DOWN, KNEE_M, raised, type Walls } from "./walls";

export const GRAVITY_M_PER_S2 = 9.8;
const STEP_UP_M = 0.4;
const RADIUS_M = 0.25;
const HEIGHT_M = 1.5;
/** Under the radius, or the capsule could be pushed out on the far side of a wall. */
const PIECE_M = 0.125;
/** Where else a foot may rest, so that it does not sink between planks. */
const TOES = [0, 1, 2, 3, 4].map((toe) =>
  new Vector3(Math.sin(toe * 1.26), 0, Math.cos(toe * 1.26)).multiplyScalar(0.2),
);

/** Where a player may go. */
export interface Ground {
  bounds: Box3;
  /** Without them, the server lets a player be at any height. */
  walls?: Walls;
}

/** The height of the floor under the feet, or -Infinity. */
function floorUnder(walls: Walls, feet: Vector3): number {
  const knee = raised(feet, KNEE_M);
  const floor = walls.cast(knee, DOWN)?.point.y ?? -Infinity;
  if (floor >= feet.y - STEP_UP_M) {
    return floor;
  }
  const under = (toe: Vector3) => walls.cast(toe.clone().add(knee), DOWN, KNEE_M + STEP_UP_M);
  return Math.max(floor, ...TOES.map((toe) => under(toe)?.point.y ?? -Infinity));
}

/** Returns how far over the floor the feet are left, or undefined if they cannot move so. */
function shift(walls: Walls, bounds: Box3, feet: Vector3, by: Vector3): number | undefined {
  const to = feet.clone().add(by);
  const low = STEP_UP_M + RADIUS_M;
  // The second push is for a corner, in which one wall pushes into the other.
  for (let push = 0; push < 2; push++) {
    to.add(walls.pushOut(raised(to, low), HEIGHT_M - RADIUS_M - low, RADIUS_M));
  }
  to.clamp(bounds.min, bounds.max);
  const floor = floorUnder(walls, to);
  to.y = to.y - floor <= STEP_UP_M ? floor : Math.min(to.y, feet.y);
  const isInside = floor >= bounds.min.y && to.y <= bounds.max.y;
  if (!isInside || walls.between(raised(feet, KNEE_M), raised(to, KNEE_M))) {
    return undefined;
  }
  feet.copy(to);
  return to.y - floor;
}

/**
 * Moves the feet as far as they can go, sliding along walls, and never off the edge of the world.
 * A stride that goes down is a fall. Returns whether they are left in the air. `trail` is given the
 * places that they pass.
 */
export function walk(
  { bounds, walls }: Ground,
  feet: Vector3,
  stride: Vector3,
  trail?: Vector3[],
): boolean {
  if (!walls) {
    feet.add(stride).clamp(bounds.min, bounds.max);
    return false;
  }
  const pieces = Math.max(1, Math.ceil(stride.length() / PIECE_M));
  const piece = stride.clone().divideScalar(pieces);
  let aloftM = 0;
  for (let count = 0; count < pieces; count++) {
    aloftM =
      shift(walls, bounds, feet, piece) ??
      shift(walls, bounds, feet, new Vector3(0, piece.y, 0)) ??
      0;
    piece.y = aloftM > 0 ? piece.y : 0;
    trail?.push(feet.clone());
  }
  return aloftM > 0;
}
