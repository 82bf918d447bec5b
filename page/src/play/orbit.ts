// The camera that circles the player. Dragging turns it, and the wheel brings it nearer.

import * as THREE from "three";

const { clamp } = THREE.MathUtils;
const RADIANS_PER_PIXEL = 0.006;
const PITCH = { min: 0.03, max: 1.45, outdoors: 0.3, indoors: 0.9 };
const DISTANCE_M = { min: 1, max: 60 };

export class Orbit {
  /** Where the camera is, seen from its target. */
  yaw = 0.35;
  pitch = PITCH.outdoors;
  distanceM = 11;

  /** Indoors it looks down, or the door behind the player would hide them. */
  resetPitch(indoors: boolean): void {
    this.pitch = indoors ? PITCH.indoors : PITCH.outdoors;
  }

  drag(acrossPx: number, downPx: number): void {
    this.yaw -= acrossPx * RADIANS_PER_PIXEL;
    this.pitch = clamp(this.pitch + downPx * RADIANS_PER_PIXEL, PITCH.min, PITCH.max);
  }

  zoom(factor: number): void {
    this.distanceM = clamp(this.distanceM * factor, DISTANCE_M.min, DISTANCE_M.max);
  }

  aim(camera: THREE.Camera, target: THREE.Vector3): void {
    camera.position
      .setFromSphericalCoords(this.distanceM, Math.PI / 2 - this.pitch, this.yaw)
      .add(target);
    camera.lookAt(target);
    camera.updateMatrixWorld();
  }
}
