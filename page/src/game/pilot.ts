// Moves the player: the way that keys or a stick point, or to something that was clicked. Its places
// are the world's own.

import { MathUtils, Vector2, Vector3 } from "three";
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
/** On an errand, a drop from a ledge is this many times as fast as a walk. */
const DROP_PACE = 2;
/** A walk that makes less than this share of its pace has met a wall. */
const HEADWAY_SHARE = 0.15;

interface Errand {
  goal: Vector3;
  /** It stops this far from the goal. */
  reachM: number;
  arrive?: () => void;
  isStraight?: boolean;
  search?: Search;
  /** What is left of the way round walls, once the search has found it. */
  trail?: Vector3[];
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
    this.errand = { goal: new Vector3().fromArray(goal), reachM: 0, isStraight: true };
  }

  /** Takes a step. It returns what is to be done on arriving, once the server knows of the step. */
  step(ground: Ground, speedMax: number, elapsedS: number): (() => void) | undefined {
    const { errand, position } = this;
    const from = position.clone();
    const strideM = Math.min(SPEED_M_PER_S, speedMax * SPEED_SHARE) * elapsedS;
    let hasArrived = false;
    if (errand && ground.walls && !errand.isStraight) {
      hasArrived = this.follow(this.plan(errand, ground), strideM);
    } else {
      const way = errand ? this.wayTo(errand.goal, ground) : this.heading.clone();
      const wantedM = errand ? way.length() - errand.reachM : way.length() * strideM;
      const stride = way.clone().setLength(MathUtils.clamp(wantedM, 0, strideM));
      this.walk(ground, stride, speedMax, elapsedS);
      const headwayM = position.clone().sub(from).dot(way.normalize());
      hasArrived = wantedM <= strideM || headwayM < strideM * HEADWAY_SHARE;
    }
    this.velocity.subVectors(position, from).divideScalar(elapsedS);
    if (errand && hasArrived) {
      this.face(across(errand.reachM > 0 ? position : from, errand.goal), 1);
      this.errand = undefined;
      return errand.arrive;
    }
    this.face(errand ? this.velocity : this.heading, Math.min(1, TURN_PER_S * elapsedS));
    return undefined;
  }

  /** Without walls there is no floor, and the way leads up or down too. */
  private wayTo(goal: Vector3, { walls }: Ground): Vector3 {
    return walls ? across(this.position, goal) : goal.clone().sub(this.position);
  }

  private walk(ground: Ground, stride: Vector3, speedMax: number, elapsedS: number): void {
    stride.y -= this.fallMPerS * elapsedS;
    const isAloft = walk(ground, this.position, stride);
    const fallMPerS = this.fallMPerS + GRAVITY_M_PER_S2 * elapsedS;
    this.fallMPerS = isAloft ? Math.min(fallMPerS, speedMax * FALL_SHARE) : 0;
  }

  /** Returns whether it has come to the end. */
  private follow(trail: Vector3[] | undefined, strideM: number): boolean {
    const { position } = this;
    this.fallMPerS = 0;
    for (let leftM = strideM; trail?.[0]; trail.shift()) {
      const [next] = trail;
      const costM = Math.max(across(position, next).length(), (position.y - next.y) / DROP_PACE);
      if (costM > leftM) {
        position.lerp(next, leftM / costM);
        break;
      }
      position.copy(next);
      leftM -= costM;
    }
    return trail?.length === 0;
  }

  private face({ x, z }: Vector3, share: number): void {
    if (!this.keepsYaw && Math.hypot(x, z) > 0) {
      this.turn(wrapped(Math.atan2(x, z) - this.yaw) * share);
    }
  }

  /** Undefined while the way is still being looked for. */
  private plan(errand: Errand, ground: Ground): Vector3[] | undefined {
    errand.search ??= findRoute(ground, this.position.clone(), errand.goal, errand.reachM);
    const endMs = performance.now() + SEARCH_MS;
    while (!errand.trail && performance.now() < endMs) {
      errand.trail = errand.search.next().value;
    }
    return errand.trail;
  }
}
