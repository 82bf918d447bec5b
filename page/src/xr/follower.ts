// Keeps something before the eyes. What is fixed to the head is sickening and hard to point at, so
// this stays put until the head has moved well away, and then glides after it.

import { Group, MathUtils, type Quaternion, type Vector3 } from "three";

const SLACK_M = 0.35;
const GLIDE_PER_S = 7;
/** Of the slack. */
const SETTLED = 0.04;

export class Follower {
  readonly group = new Group();
  private state: "lost" | "resting" | "gliding" = "lost";

  /** It will jump to where it is next wanted. */
  reset(): void {
    this.state = "lost";
  }

  follow(place: Vector3, turn: Quaternion, slackDegrees: number, elapsedS: number): void {
    const { position, quaternion } = this.group;
    const strain = Math.max(
      position.distanceTo(place) / SLACK_M,
      quaternion.angleTo(turn) / MathUtils.degToRad(slackDegrees),
    );
    const shares = { lost: 1, resting: 0, gliding: 1 - Math.exp(-GLIDE_PER_S * elapsedS) };
    position.lerp(place, shares[this.state]);
    quaternion.slerp(turn, shares[this.state]);
    const limit = { lost: Infinity, resting: 1, gliding: SETTLED }[this.state];
    this.state = strain > limit ? "gliding" : "resting";
  }
}
