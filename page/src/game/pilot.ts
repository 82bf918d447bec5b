// Moves the player: the way that keys or a stick point, or to something that was clicked. Its places
// are the world's own.

import { Vector2, Vector3 } from "three";
import { across, findRoute, type Search } from "./route";
import { GRAVITY_M_PER_S2, type Ground, walk } from "./walking";

const SPEED_M_PER_S = 3.6;
/** Of the server's limit, which leaves room for jitter. */
const SPEED_SHARE = 0.8;
/** Times the server's limit. It allows 8, but not while the player walks as well. */
const FALL_SHARE = 3;
const TURN_PER_S = 14;
/** What one step may spend on finding a way. */
const SEARCH_MS = 8;
/** A walk that makes less than this share of its pace has met a wall. */
const HEADWAY_SHARE = 0.15;

interface Errand {
  goal: Vector3;
  /** It stops this far from the goal. */
  reachM: number;
  arrive?: () => void;
  /** Of the way there, once the search has found it. */
  corners?: Vector3[];
  search?: Search;
}

function wrapped(angle: number): number {
  return Math.atan2(Math.sin(angle), Math.cos(angle));
}

export class Pilot {
  readonly position = new Vector3();
  readonly velocity = new Vector3();
  yaw = 0;
  /** In a headset, where only the player turns. */
  keepsYaw = false;
  private readonly heading = new Vector3();
  private errand?: Errand;
  private fallMPerS = 0;

  /** Where the server has put the player. It ends any errand. */
  place(position: ArrayLike<number>, yaw: number): void {
    this.position.fromArray(position);
    this.velocity.set(0, 0, 0);
    this.yaw = yaw;
    this.errand = undefined;
    this.fallMPerS = 0;
  }

  /**
   * `input` is to the right and towards a viewer who looks along -Z turned by `viewYaw`. Its length,
   * up to 1, is the share of full speed.
   */
  steer(input: Vector2, viewYaw: number): void {
    const { x, y } = input.clone().rotateAround(new Vector2(), -viewYaw).clampLength(0, 1);
    this.heading.set(x, 0, y);
    if (this.heading.lengthSq() > 0) {
      this.errand = undefined;
    }
  }

  turn(angle: number): void {
    this.yaw = wrapped(this.yaw + angle);
  }

  /**
   * Walks round walls, and as near as it can get. `arrive` is called unless the player is steered or
   * sent elsewhere first.
   */
  goTo(goal: ArrayLike<number>, reachM = 0, arrive?: () => void): void {
    this.errand = { goal: new Vector3().fromArray(goal), reachM, arrive };
  }

  /** Walks straight there, or until a wall is in the way. */
  stepTo(goal: ArrayLike<number>): void {
    this.errand = { goal: new Vector3().fromArray(goal), reachM: 0, corners: [] };
  }

  /** Takes a step. It returns what is to be done on arriving, once the server knows of the step. */
  step(ground: Ground, speedMax: number, elapsedS: number): (() => void) | undefined {
    const { errand, position } = this;
    const from = position.clone();
    const strideM = Math.min(SPEED_M_PER_S, speedMax * SPEED_SHARE) * elapsedS;
    const corners = errand && this.plan(errand, ground);
    const next = corners && (corners[0] ?? errand.goal);
    const wayFrom = (feet: Vector3) =>
      !next ? this.heading.clone() : ground.walls ? across(feet, next) : next.clone().sub(feet);
    const way = wayFrom(from);
    const shortM = corners?.length === 0 ? (errand?.reachM ?? 0) : 0;
    const wantedM = next ? way.length() - shortM : way.length() * strideM;
    const stride = way.clone().setLength(Math.max(0, Math.min(wantedM, strideM)));

    stride.y -= this.fallMPerS * elapsedS;
    const isAloft = walk(ground, position, stride);
    const fallMPerS = this.fallMPerS + GRAVITY_M_PER_S2 * elapsedS;
    this.fallMPerS = isAloft ? Math.min(fallMPerS, speedMax * FALL_SHARE) : 0;
    this.velocity.subVectors(position, from).divideScalar(elapsedS);

    const isStuck = way.length() - wayFrom(position).length() < strideM * HEADWAY_SHARE;
    const isPast = next !== undefined && !isAloft && (wantedM <= strideM || isStuck);
    const hasArrived = isPast && !corners?.shift();
    this.face(way, hasArrived ? 1 : Math.min(1, TURN_PER_S * elapsedS));
    this.errand = hasArrived ? undefined : errand;
    return hasArrived ? errand?.arrive : undefined;
  }

  private face({ x, z }: Vector3, share: number): void {
    if (!this.keepsYaw && Math.hypot(x, z) > 0) {
      this.turn(wrapped(Math.atan2(x, z) - this.yaw) * share);
    }
  }

  /** The corners that are left, or undefined while the way is still being looked for. */
  private plan(errand: Errand, ground: Ground): Vector3[] | undefined {
    errand.corners ??= ground.walls ? undefined : [];
    for (const endMs = performance.now() + SEARCH_MS; !errand.corners;) {
      errand.search ??= findRoute(ground, this.position.clone(), errand.goal, errand.reachM);
      errand.corners = errand.search.next().value;
      if (performance.now() > endMs) {
        break;
      }
    }
    return errand.corners;
  }
}
