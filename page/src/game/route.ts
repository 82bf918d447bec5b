// Finds a way round walls. It is A*, in which each step is tried by the character controller itself,
// so the way is one that the player can walk.

import { Vector3 } from "three";
import { type Ground, walk } from "./walking";
import { DOWN, KNEE_M, raised } from "./walls";

const CELL_M = 0.5;
const STOREY_M = 1.5;
/** After this many places it settles for the nearest that it has found. */
const PLACES_MAX = 4000;
/** Above 1, it finds a longer way sooner. */
const GREED = 1.5;
/** A goal may be by a wall, or inside a trunk, where nobody can stand. */
const SLACK_M = 0.6;
const SHORTCUT_STEPS = 12;
const STEPS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].map((z) => new Vector3(x * CELL_M, 0, z * CELL_M)))
  .filter((step) => step.length() > 0);

interface Node {
  feet: Vector3;
  walkedM: number;
  score: number;
  from?: Node;
}

/** It yields after each piece of work, and returns the corners of the way, without its two ends. */
export type Search = Generator<undefined, Vector3[], undefined>;

export function across(from: Vector3, to: Vector3): Vector3 {
  return to.clone().sub(from).setY(0);
}

function afterStride(ground: Ground, from: Vector3, stride: Vector3): Vector3 {
  const feet = from.clone();
  const isAloft = walk(ground, feet, stride);
  return (isAloft ? ground.walls?.cast(raised(feet, KNEE_M), DOWN)?.point : undefined) ?? feet;
}

/** Where a straight walk ends: `shortM` from the place, or where a wall turns it aside. */
function* walkStraight(
  ground: Ground,
  from: Vector3,
  to: Vector3,
  shortM: number,
): Generator<undefined, Vector3> {
  const way = across(from, to);
  let feet = from;
  for (let leftM = way.length() - shortM; leftM > 0; leftM -= CELL_M) {
    const stride = way.clone().setLength(Math.min(leftM, CELL_M));
    const next = afterStride(ground, feet, stride);
    const isTurned = across(feet, next).distanceTo(stride) > CELL_M / 10;
    feet = next;
    if (isTurned) {
      break;
    }
    yield;
  }
  return feet;
}

/** The steps to the first place that `isThere`, or else to the nearest. */
function* explore(
  ground: Ground,
  start: Vector3,
  goal: Vector3,
  isThere: (feet: Vector3) => boolean,
): Search {
  const keyOf = (feet: Vector3) => {
    const { x, y, z } = feet.clone().sub(start);
    return [x / CELL_M, y / STOREY_M, z / CELL_M].map(Math.round).join();
  };
  const seen = new Set([keyOf(start)]);
  let nearest: Node = { feet: start, walkedM: 0, score: 0 };
  /** The best comes last. */
  const open = [nearest];
  for (let node = open.pop(); node && seen.size < PLACES_MAX; node = open.pop()) {
    const isFound = isThere(node.feet);
    if (isFound || node.feet.distanceTo(goal) < nearest.feet.distanceTo(goal)) {
      nearest = node;
    }
    if (isFound) {
      break;
    }
    for (const step of STEPS) {
      const aim = step.clone().add(node.feet);
      const feet = seen.has(keyOf(aim)) ? aim : afterStride(ground, node.feet, step);
      if (!seen.has(keyOf(feet))) {
        seen.add(keyOf(feet));
        const walkedM = node.walkedM + feet.distanceTo(node.feet);
        const score = walkedM + GREED * feet.distanceTo(goal);
        const place = open.findLastIndex((other) => other.score > score) + 1;
        open.splice(place, 0, { feet, walkedM, score, from: node });
      }
    }
    yield;
  }
  const steps = [];
  for (let node = nearest; node.from; node = node.from) {
    steps.unshift(node.feet);
  }
  return steps;
}

/** Leaves out the steps that a straight walk can skip. */
function* straighten(ground: Ground, start: Vector3, steps: Vector3[]): Search {
  const corners: Vector3[] = [];
  while (steps.length > 0) {
    let taken = 1;
    for (const [at, step] of [...steps.slice(0, SHORTCUT_STEPS).entries()].reverse()) {
      const end = yield* walkStraight(ground, corners.at(-1) ?? start, step, 0);
      if (end.distanceTo(step) < CELL_M / 10) {
        taken = at + 1;
        break;
      }
    }
    corners.push(...steps.splice(0, taken).slice(-1));
  }
  return corners;
}

/** To within `reachM` of the goal, and in sight of it. The last stretch is a straight walk. */
export function* findRoute(ground: Ground, start: Vector3, goal: Vector3, reachM: number): Search {
  const isThere = (feet: Vector3) =>
    across(feet, goal).length() <= reachM + SLACK_M &&
    Math.abs(feet.y - goal.y) <= reachM + STOREY_M / 2 &&
    (ground.walls?.letUse(feet, goal) ?? true);
  if (isThere(yield* walkStraight(ground, start, goal, reachM))) {
    return [];
  }
  return yield* straighten(ground, start, yield* explore(ground, start, goal, isThere));
}
