// Moves the player: the way that keys or a stick point, or to something that was clicked. Its places
// are the world's own.

import type { Client, Space } from "gatherd-client";
import { Vector2, Vector3 } from "three";

const SPEED_M_PER_S = 3.6;
/** Of the server's limit, which leaves room for jitter. */
const SPEED_SHARE = 0.8;
const TURN_PER_S = 14;
/** A stall is not made up for with a leap. */
const ELAPSED_MAX_S = 0.25;

interface Errand {
  goal: Vector3;
  /** It stops this far from the goal. */
  reachM: number;
  arrive?: () => void;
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

  /** Where the server has put the player. It ends any errand. */
  place(position: ArrayLike<number>, yaw: number): void {
    this.position.fromArray(position);
    this.yaw = yaw;
    this.errand = undefined;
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

  /** `arrive` is called unless the player is steered or sent elsewhere first. */
  goTo(goal: ArrayLike<number>, reachM = 0, arrive?: () => void): void {
    this.errand = { goal: new Vector3().fromArray(goal), reachM, arrive };
  }

  /** Takes a step and tells the server. */
  step(client: Client, space: Space, speedMax: number, sinceS: number): void {
    const { errand } = this;
    const elapsedS = Math.min(sinceS, ELAPSED_MAX_S);
    const strideM = Math.min(SPEED_M_PER_S, speedMax * SPEED_SHARE) * elapsedS;
    const direction = errand ? errand.goal.clone().sub(this.position) : this.heading.clone();
    const wantedM = errand ? direction.length() - errand.reachM : direction.length() * strideM;
    const stride = direction.clone().setLength(Math.max(0, Math.min(wantedM, strideM)));
    const isFree = this.advance(stride, space, elapsedS);
    const arrived = errand && (wantedM <= strideM || !isFree);
    if (!this.keepsYaw && Math.hypot(direction.x, direction.z) > 0) {
      const share = arrived ? 1 : Math.min(1, TURN_PER_S * elapsedS);
      this.turn(wrapped(Math.atan2(direction.x, direction.z) - this.yaw) * share);
    }
    client.move(this.position.toArray(), this.yaw);
    if (arrived) {
      this.errand = undefined;
      errand.arrive?.();
    }
  }

  /** Returns whether the bounds of the space let it take the whole stride. */
  private advance(stride: Vector3, { min, max }: Space, elapsedS: number): boolean {
    const wanted = stride.add(this.position);
    const allowed = wanted.clone().clamp(new Vector3(...min), new Vector3(...max));
    this.velocity.subVectors(allowed, this.position).divideScalar(elapsedS);
    this.position.copy(allowed);
    return allowed.equals(wanted);
  }
}
