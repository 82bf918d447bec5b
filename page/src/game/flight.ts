// The physics of a thrown object: it falls, bounces and comes to rest. Its places are the world's.

import { Quaternion, Vector3 } from "three";
import { GRAVITY_M_PER_S2, type Ground } from "./walking";
import { DOWN, UP } from "./walls";

/** Every object flies as a ball of this size. */
export const OBJECT_RADIUS_M = 0.11;
const THROW_RANGE_M = 20;
const SPEED_MAX_M_PER_S = 25;
const TICK_S = 1 / 60;
const DURATION_MAX_S = 15;
const REST_M_PER_S = 0.6;
/** The shares of its speed that a bounce leaves it: off a surface, along a floor, and along a wall. */
const KEPT = { off: 0.35, floor: 0.3, wall: 0.8 };
const FLOOR_NORMAL_Y_MIN = 0.7;
const SPIN_PER_M = 2;
/** How high a throw rises, for each metre that it goes. */
const ARC_SHARE = 0.18;

export class Flight {
  isOver = false;
  private ageS = 0;

  /** `floorM` is the height of the ground, where there is no mesh to say so. */
  constructor(
    readonly position: Vector3,
    readonly rotation: Quaternion,
    private readonly velocity: Vector3,
    private readonly floorM: number,
  ) {
    velocity.clampLength(0, SPEED_MAX_M_PER_S);
  }

  step(ground: Partial<Ground>, elapsedS: number): void {
    const ticks = Math.ceil(elapsedS / TICK_S);
    for (let tick = 0; tick < ticks && !this.isOver; tick++) {
      this.tick(ground, elapsedS / ticks);
    }
  }

  private tick({ bounds, walls }: Partial<Ground>, elapsedS: number): void {
    const { position, velocity } = this;
    const gained = DOWN.clone().multiplyScalar(GRAVITY_M_PER_S2 * elapsedS);
    const move = velocity.clone().addScaledVector(gained, 0.5).multiplyScalar(elapsedS);
    const to = position.clone().add(move);
    velocity.add(gained);
    this.spin(move);
    this.ageS += elapsedS;
    this.isOver = this.ageS > DURATION_MAX_S;

    const hit = walls?.cast(position, move.clone().normalize(), move.length() + OBJECT_RADIUS_M);
    if (hit) {
      to.copy(hit.point).addScaledVector(hit.normal, OBJECT_RADIUS_M);
      to.copy(walls?.between(position, to) ? position : to);
      this.bounce(hit.normal);
    } else if (!walls && to.y <= this.floorM + OBJECT_RADIUS_M && velocity.y < 0) {
      to.y = this.floorM + OBJECT_RADIUS_M;
      this.bounce(UP);
    } else if (walls && !walls.cast(to, DOWN)) {
      // Over the edge of the world, nobody could fetch it.
      to.set(position.x, Math.max(to.y, position.y), position.z);
      velocity.set(0, velocity.y, 0);
    }
    position.copy(bounds?.clampPoint(to, to) ?? to);
  }

  private spin(move: Vector3): void {
    const axis = UP.clone().cross(move);
    const angle = axis.length() * SPIN_PER_M;
    this.rotation.premultiply(new Quaternion().setFromAxisAngle(axis.normalize(), angle));
    this.rotation.normalize();
  }

  private bounce(normal: Vector3): void {
    const { velocity, rotation } = this;
    const isFloor = normal.y >= FLOOR_NORMAL_Y_MIN;
    const offMPerS = Math.abs(velocity.dot(normal)) * KEPT.off;
    velocity.projectOnPlane(normal).multiplyScalar(isFloor ? KEPT.floor : KEPT.wall);
    velocity.addScaledVector(normal, offMPerS);
    if (isFloor && velocity.length() < REST_M_PER_S) {
      this.isOver = true;
      rotation.set(0, rotation.y, 0, rotation.w).normalize();
    }
  }
}

/** The velocity that brings an object to rest at a place on level ground, bounces and all. */
export function velocityTo(from: Vector3, to: Vector3): Vector3 {
  const way = to.clone().sub(from).setY(0).clampLength(0, THROW_RANGE_M);
  const riseM = Math.max(0, to.y + OBJECT_RADIUS_M - from.y) + way.length() * ARC_SHARE;
  const upMPerS = Math.sqrt(2 * GRAVITY_M_PER_S2 * riseM);
  // How far it goes is in proportion to its speed over the ground.
  const start = new Vector3(0, from.y, 0);
  const trial = new Flight(start, new Quaternion(), new Vector3(1, upMPerS, 0), to.y);
  trial.step({}, DURATION_MAX_S);
  return way.divideScalar(trial.position.x).setY(upMPerS);
}
