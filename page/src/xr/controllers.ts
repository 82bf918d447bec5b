// Reads the headset and the controllers for one frame.

import { Matrix4, Vector2 } from "three";
import type { Devices } from "./tracking";

const DEAD_ZONE = 0.2;
const FLICK = 0.7;
/** In the standard mapping: A or X, and B or Y. */
const LOWER_BUTTON = 4;
const UPPER_BUTTON = 5;
const PULSE = { strength: 0.3, ms: 15 };

type Gesture = "turnLeft" | "turnRight" | "up" | "down" | "use" | "draw" | "deposit" | "back";

export interface Input extends Devices {
  /** Where the hand that last pulled its trigger points. At first that is the right. */
  aim?: Matrix4;
  walk: Vector2;
  /** Each is true for the one frame in which it begins. */
  began: Record<Gesture, boolean>;
}

function stickOf(source?: XRInputSource): Vector2 {
  const stick = new Vector2(source?.gamepad?.axes[2] ?? 0, source?.gamepad?.axes[3] ?? 0);
  return stick.length() < DEAD_ZONE ? stick.set(0, 0) : stick;
}

/** A bare hand has other things at a controller's numbers. */
function isPressed(source: XRInputSource | undefined, button: number): boolean {
  return !source?.hand && (source?.gamepad?.buttons[button]?.pressed ?? false);
}

export class Controllers {
  private readonly down = new Set<string>();
  private pointer?: XRInputSource;
  private hasSelected = false;

  /** A trigger or a pinch. The other hand's first only takes the beam, having aimed at nothing. */
  select(source: XRInputSource): void {
    this.hasSelected = source === this.pointer || source.targetRayMode !== "tracked-pointer";
    this.pointer = source;
  }

  pulse(): void {
    // Not every browser has them.
    const gamepad: Partial<Gamepad> | undefined = this.pointer?.gamepad;
    void gamepad?.hapticActuators?.[0]?.pulse(PULSE.strength, PULSE.ms);
  }

  read(frame: XRFrame, space: XRReferenceSpace): Input | undefined {
    const viewer = frame.getViewerPose(space);
    const use = this.hasSelected;
    this.hasSelected = false;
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
    this.pointer = sources.find((source) => source === this.pointer) ?? right ?? left;
    const flick = stickOf(right);
    return {
      viewer: new Matrix4().fromArray(viewer.transform.matrix),
      left: placeOf(left?.gripSpace),
      right: placeOf(right?.gripSpace),
      aim: placeOf(this.pointer?.targetRaySpace),
      walk: stickOf(left),
      began: {
        use,
        turnLeft: this.begins("turnLeft", flick.x < -FLICK),
        turnRight: this.begins("turnRight", flick.x > FLICK),
        up: this.begins("up", flick.y < -FLICK),
        down: this.begins("down", flick.y > FLICK),
        draw: this.begins("draw", isPressed(right, LOWER_BUTTON)),
        deposit: this.begins("deposit", isPressed(right, UPPER_BUTTON)),
        back: this.begins("back", isPressed(left, UPPER_BUTTON)),
      },
    };
  }

  private begins(gesture: Gesture, isDown: boolean): boolean {
    const wasDown = this.down.delete(gesture);
    if (isDown) {
      this.down.add(gesture);
    }
    return isDown && !wasDown;
  }
}
