// Tells gatherview which way to walk, when that changes.

import { Vector2 } from "three";
import type { Send } from "../bridge/messages";

export class Steering {
  private readonly last = new Vector2();

  constructor(private readonly send: Send) {}

  /** `input` is to the right and towards a viewer who looks along -Z turned by `viewYaw`. */
  set(input: Vector2, viewYaw: number): void {
    const direction = input.clone().rotateAround(new Vector2(), -viewYaw);
    if (!direction.equals(this.last)) {
      this.last.copy(direction);
      this.send({ type: "steer", direction: direction.toArray() });
    }
  }
}
