// The mouse or a finger on the canvas: a drag turns the camera, and a click acts.

import * as THREE from "three";

/** A press that moves less than this is a click. */
const SLOP_PX = 5;

export interface Gestures {
  drag(acrossPx: number, downPx: number): void;
  zoom(wheelPx: number): void;
  click(): void;
}

export class Pointer {
  /** In the page's pixels, while it is over the canvas. */
  place?: THREE.Vector2;
  private draggedPx?: number;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    gestures: Gestures,
  ) {
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.place = new THREE.Vector2(event.clientX, event.clientY);
      this.draggedPx = 0;
    });
    canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
      const place = new THREE.Vector2(clientX, clientY);
      if (this.draggedPx !== undefined && this.place) {
        this.draggedPx += place.distanceTo(this.place);
        gestures.drag(place.x - this.place.x, place.y - this.place.y);
      }
      this.place = place;
    });
    canvas.addEventListener("pointerup", ({ button }) => {
      if (button === 0 && (this.draggedPx ?? Infinity) < SLOP_PX) {
        gestures.click();
      }
      this.draggedPx = undefined;
    });
    canvas.addEventListener("pointerleave", () => (this.place = this.draggedPx = undefined));
    canvas.addEventListener("wheel", ({ deltaY }) => gestures.zoom(deltaY), { passive: true });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  caster(camera: THREE.Camera): THREE.Raycaster | undefined {
    if (!this.place || (this.draggedPx ?? 0) >= SLOP_PX) {
      return undefined;
    }
    const { clientWidth, clientHeight } = this.canvas;
    const caster = new THREE.Raycaster();
    const { x, y } = this.place;
    caster.setFromCamera(
      new THREE.Vector2((x / clientWidth) * 2 - 1, 1 - (y / clientHeight) * 2),
      camera,
    );
    return caster;
  }
}
