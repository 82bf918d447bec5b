// The inside of a small space: a plank floor, and walls that are seen only from within.

import * as THREE from "three";
import { CUT_WOOD, WOOD } from "../art/palette";
import { Sculpt } from "../art/sculpt";
import type { Space } from "../game/surroundings";

const SIZE_MAX_M = 60;
const PLANK_M = 0.5;
const POST_SPACING_M = 2.5;
const WALL_M = 3.4;
/** Between the bounds of where a player may stand and the walls. */
const MARGIN_M = 0.5;

/** The first space is the outdoors, however small it is. */
export function isRoom({ isFirst, min, max }: Space): boolean {
  return !isFirst && Math.max(max[0] - min[0], max[2] - min[2]) <= SIZE_MAX_M;
}

function addWall(sculpt: Sculpt, lengthM: number, distanceM: number, angle: number): void {
  const panel = (colour: number, size: [number, number], x: number, y: number, inset: number) => {
    const plane = new THREE.PlaneGeometry(...size).translate(x, y, inset - distanceM);
    sculpt.add(plane, colour, { turn: [0, angle, 0] });
  };
  panel(0xf0e2c4, [lengthM, WALL_M], 0, WALL_M / 2, 0);
  panel(WOOD, [lengthM, 0.9], 0, 0.45, 0.02);
  panel(WOOD, [lengthM, 0.25], 0, WALL_M - 0.125, 0.02);
  const bays = Math.max(1, Math.round(lengthM / POST_SPACING_M));
  for (let post = 0; post <= bays; post++) {
    const x = (post / bays - 0.5) * lengthM;
    panel(WOOD, [0.22, WALL_M], x, WALL_M / 2, 0.03);
    if (post % 2 === 1 && post < bays) {
      panel(0xa8dcf5, [1, 1.1], x + lengthM / bays / 2, 1.95, 0.03);
    }
  }
}

/** Its floor is at height 0. */
export function roomGeometry({ min, max }: Space): THREE.BufferGeometry {
  const [widthM, depthM] = [max[0] - min[0] + 2 * MARGIN_M, max[2] - min[2] + 2 * MARGIN_M];
  const sculpt = new Sculpt();
  const planks = Math.ceil(widthM / PLANK_M);
  for (let plank = 0; plank < planks; plank++) {
    const x = ((plank + 0.5) / planks - 0.5) * widthM;
    sculpt.box(plank % 2 ? CUT_WOOD : 0xd6ad74, [widthM / planks, 0.2, depthM], {
      at: [x, -0.1, 0],
    });
  }
  sculpt.box(0xa8443c, [widthM * 0.35, 0.02, depthM * 0.4]);
  for (let side = 0; side < 4; side++) {
    const [lengthM, acrossM] = side % 2 ? [depthM, widthM] : [widthM, depthM];
    addWall(sculpt, lengthM, acrossM / 2, (side * Math.PI) / 2);
  }
  return sculpt.geometry().translate((min[0] + max[0]) / 2, 0, (min[2] + max[2]) / 2);
}
