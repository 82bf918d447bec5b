// Moves the player and what they have thrown, and tells the server. It goes by the clock, so they
// walk at their own pace however slowly the page draws.

import type { Game } from "./game";

const STEP_MS = 50;
/** A stall is not made up for with a leap. */
const STEP_MAX_S = 0.25;

export class Motion {
  private steppedMs = performance.now();

  constructor(private readonly game: Game) {
    setInterval(() => this.step(), STEP_MS);
  }

  /** Call it before each frame too, so that the walk is smooth. */
  step(): void {
    const { client, session, ground, pilot, objects } = this.game;
    const nowMs = performance.now();
    const elapsedS = Math.min((nowMs - this.steppedMs) / 1000, STEP_MAX_S);
    this.steppedMs = nowMs;
    if (client && session && ground && elapsedS > 0) {
      const arrive = pilot.step(ground, session.speedMax, elapsedS);
      client.move(pilot.position.toArray(), pilot.yaw);
      objects.step(client, ground, elapsedS);
      arrive?.();
    }
  }
}
