// Reads the headset and the controllers for one frame.

import { Matrix4, Vector2 } from "three";
import type { Devices } from "./tracking";

const DEAD_ZONE = 0.2;
const FLICK = 0.7;
/** In the standard mapping: A or X, and B or Y. */
const LOWER_BUTTON = 4;
const UPPER_BUTTON = 5;

export interface Input extends Devices {
  /** Where the right controller points. */
  aim?: Matrix4;
  walk: Vector2;
  /** Each is true for the one frame in which it begins. */
  began: Record<"turnLeft" | "turnRight" | "use" | "draw" | "deposit", boolean>;
}

function stickOf(source?: XRInputSource): Vector2 {
  const stick = new Vector2(source?.gamepad?.axes[2] ?? 0, source?.gamepad?.axes[3] ?? 0);
  return stick.length() < DEAD_ZONE ? stick.set(0, 0) : stick;
}

export class Controllers {
  private readonly down = new Set<string>();

  read(frame: XRFrame, space: XRReferenceSpace): Input | undefined {
    const viewer = frame.getViewerPose(space);
    if (!viewer) {
      return undefined;
    }
    const placeOf = (of?: XRSpace) => {
      const pose = of && frame.getPose(of, space);
      return pose ? new Matrix4().fromArray(pose.transform.matrix) : undefined;
    };
    const sources = [...frame.session.inputSources];
    const [left, right] = ["left", "right"].map((side) =>
      sources.find(({ handedness }) => handedness === side),
    );
    const pressed = (index: number) => right?.gamepad?.buttons[index]?.pressed ?? false;
    return {
      viewer: new Matrix4().fromArray(viewer.transform.matrix),
      left: placeOf(left?.gripSpace),
      right: placeOf(right?.gripSpace),
      aim: placeOf(right?.targetRaySpace),
      walk: stickOf(left),
      began: {
        turnLeft: this.begins("turnLeft", stickOf(right).x < -FLICK),
        turnRight: this.begins("turnRight", stickOf(right).x > FLICK),
        use: this.begins("use", pressed(0)),
        draw: this.begins("draw", pressed(LOWER_BUTTON)),
        deposit: this.begins("deposit", pressed(UPPER_BUTTON)),
      },
    };
  }

  private begins(name: string, isDown: boolean): boolean {
    const wasDown = this.down.delete(name);
    if (isDown) {
      this.down.add(name);
    }
    return isDown && !wasDown;
  }
}
