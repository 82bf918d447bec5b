// Finds a way round walls. It is A*, in which each step is tried by the character controller itself.
// The result is the controller's own trail: tried again with other strides, a way that grazes a
// stair's corner could end elsewhere.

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
/** A walk that ends farther than this from its aim was turned aside. */
const ASTRAY_M = 0.05;
const SHORTCUT_STEPS = 12;
const STEPS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].map((z) => new Vector3(x * CELL_M, 0, z * CELL_M)))
  .filter((step) => step.length() > 0);

/** A stretch of the way: where it ends, and all the places that it passes, that one too. */
interface Leg {
  feet: Vector3;
  trail: Vector3[];
}

interface Node extends Leg {
  walkedM: number;
  score: number;
  from?: Node;
}

/** It yields after each piece of work. */
export type Search<Found = Vector3[]> = Generator<undefined, Found, undefined>;

export function across(from: Vector3, to: Vector3): Vector3 {
  return to.clone().sub(from).setY(0);
}

function afterStride(ground: Ground, from: Vector3, stride: Vector3): Leg {
  const feet = from.clone();
  const trail: Vector3[] = [];
  const isAloft = walk(ground, feet, stride, trail);
  const floor = isAloft ? ground.walls?.cast(raised(feet, KNEE_M), DOWN)?.point : undefined;
  return floor ? { feet: floor, trail: [...trail, floor] } : { feet, trail };
}

/** It ends `shortM` from the place, or where a wall turns it aside. */
function* walkStraight(ground: Ground, from: Vector3, to: Vector3, shortM: number): Search<Leg> {
  const way = across(from, to);
  const leg: Leg = { feet: from, trail: [] };
  for (let leftM = way.length() - shortM; leftM > 0; leftM -= CELL_M) {
    const stride = way.clone().setLength(Math.min(leftM, CELL_M));
    const { feet, trail } = afterStride(ground, leg.feet, stride);
    const isTurned = across(leg.feet, feet).distanceTo(stride) > ASTRAY_M;
    leg.feet = feet;
    leg.trail.push(...trail);
    if (isTurned) {
      break;
    }
    yield;
  }
  return leg;
}

/** The steps to the first place that `isThere`, or else to the nearest. */
function* explore(
  ground: Ground,
  start: Vector3,
  goal: Vector3,
  isThere: (feet: Vector3) => boolean,
): Search<Leg[]> {
  const keyOf = (feet: Vector3) => {
    const { x, y, z } = feet.clone().sub(start);
    return [x / CELL_M, y / STOREY_M, z / CELL_M].map(Math.round).join();
  };
  const seen = new Set([keyOf(start)]);
  let nearest: Node = { feet: start, trail: [], walkedM: 0, score: 0 };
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
      const isSeen = seen.has(keyOf(step.clone().add(node.feet)));
      const leg = isSeen ? undefined : afterStride(ground, node.feet, step);
      if (leg && !seen.has(keyOf(leg.feet))) {
        seen.add(keyOf(leg.feet));
        const walkedM = node.walkedM + leg.feet.distanceTo(node.feet);
        const score = walkedM + GREED * leg.feet.distanceTo(goal);
        const place = open.findLastIndex((other) => other.score > score) + 1;
        open.splice(place, 0, { ...leg, walkedM, score, from: node });
      }
    }
    yield;
  }
  const steps = [];
  for (let node = nearest; node.from; node = node.from) {
    steps.unshift(node);
  }
  return steps;
}

/** Their trail, with a straight walk in place of those that it can skip. */
function* straighten(ground: Ground, start: Vector3, steps: Leg[]): Search {
  const trail: Vector3[] = [];
  for (let leg = steps.shift(); leg; leg = steps.shift()) {
    for (const [at, { feet }] of [...steps.slice(0, SHORTCUT_STEPS).entries()].reverse()) {
      const shortcut = yield* walkStraight(ground, trail.at(-1) ?? start, feet, 0);
      if (shortcut.feet.distanceTo(feet) < ASTRAY_M) {
        leg = shortcut;
        steps.splice(0, at + 1);
        break;
      }
    }
    trail.push(...leg.trail);
  }
  return trail;
}

/** The places to pass, to come within `reachM` of the goal and in sight of it. */
export function* findRoute(ground: Ground, start: Vector3, goal: Vector3, reachM: number): Search {
  const isThere = (feet: Vector3) =>
    across(feet, goal).length() <= reachM + SLACK_M &&
    Math.abs(feet.y - goal.y) <= reachM + STOREY_M / 2 &&
    (ground.walls?.letUse(feet, goal) ?? true);
  const direct = yield* walkStraight(ground, start, goal, reachM);
  if (isThere(direct.feet)) {
    return direct.trail;
  }
  const trail = yield* straighten(ground, start, yield* explore(ground, start, goal, isThere));
  const last = yield* walkStraight(ground, trail.at(-1) ?? start, goal, reachM);
  return isThere(last.feet) ? [...trail, ...last.trail] : trail;
}
