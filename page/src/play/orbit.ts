// The camera that circles the player. Dragging turns it, and the wheel brings it nearer.

import * as THREE from "three";

const { clamp } = THREE.MathUtils;
const RADIANS_PER_PIXEL = 0.006;
const PITCH = { min: 0.03, max: 1.45, outdoors: 0.3, indoors: 0.9 };
const DISTANCE_M = { min: 1, max: 60 };
/** Of the way to a hill behind it, so that it stays above the slope. */
const ROOM_SHARE = 0.85;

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

  /** `roomAlong` says how far it can go before it is in the ground. */
  aim(camera: THREE.Camera, target: THREE.Vector3, roomAlong?: (ray: THREE.Ray) => number): void {
    const back = new THREE.Vector3().setFromSphericalCoords(1, Math.PI / 2 - this.pitch, this.yaw);
    const ray = new THREE.Ray(target, back);
    const roomM = (roomAlong?.(ray) ?? Infinity) * ROOM_SHARE;
    ray.at(clamp(roomM, DISTANCE_M.min, this.distanceM), camera.position);
    camera.lookAt(target);
    camera.updateMatrixWorld();
  }
}
