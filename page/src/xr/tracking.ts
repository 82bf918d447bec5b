// Turns WebXR's poses into the package's Hands.

import type { Hands, Transform } from "gatherd-client";
import { Matrix4, Quaternion, Vector3 } from "three";

/** From the T-pose's head, which faces +Z and has its joint behind and below the eyes. */
const HEAD_IN_VIEWER = new Matrix4().makeRotationY(Math.PI).setPosition(0, -0.08, 0.07);

// A grip has -Z along the handle to the thumb, +Y up the arm, and +X to the player's right. A hand
// in the T-pose has its thumb to +Z, its back to +Y, and its arm along X.
const palmInGrip = (side: number) =>
  new Matrix4().makeBasis(new Vector3(0, side, 0), new Vector3(side, 0, 0), new Vector3(0, 0, -1));
const LEFT_PALM_IN_GRIP = palmInGrip(-1);
const RIGHT_PALM_IN_GRIP = palmInGrip(1);

/** Each in the play space. A controller that is not tracked is missing. */
export interface Devices {
  viewer: Matrix4;
  left?: Matrix4;
  right?: Matrix4;
}

export function track(
  hands: Hands,
  devices: Devices,
  playToRoot: Matrix4,
  eyeHeight: number,
): void {
  const place = (into: Transform, device: Matrix4, part: Matrix4) => {
    const [position, rotation] = [new Vector3(), new Quaternion()];
    playToRoot.clone().multiply(device).multiply(part).decompose(position, rotation, new Vector3());
    into.position.set(position.toArray());
    into.rotation.set(rotation.normalize().toArray());
  };
  // With one controller, the other hand hangs at the side.
  const hanging = (side: number) => {
    const { x, y, z } = new Vector3(side * 0.25, 0, 0).applyMatrix4(devices.viewer);
    return new Matrix4().makeRotationX(-0.3).setPosition(x, y - eyeHeight * 0.48, z);
  };
  place(hands.head, devices.viewer, HEAD_IN_VIEWER);
  place(hands.palms[0], devices.left ?? hanging(-1), LEFT_PALM_IN_GRIP);
  place(hands.palms[1], devices.right ?? hanging(1), RIGHT_PALM_IN_GRIP);
  hands.handsActive = (devices.left ?? devices.right) !== undefined;
  hands.eyeHeight = eyeHeight;
}
