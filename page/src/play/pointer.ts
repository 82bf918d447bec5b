// The mouse or fingers on the canvas: a drag turns the camera, a pinch zooms, and a click acts.

import * as THREE from "three";

/** A press that moves less than this is a click. A finger rolls as it lifts. */
const SLOP_PX = { mouse: 5, touch: 12 };
/** The wheel's travel that changes the distance by a factor of e. */
const WHEEL_PX = 900;

export interface Gestures {
  drag(acrossPx: number, downPx: number): void;
  /** By which the camera's distance is to be multiplied. */
  zoom(factor: number): void;
  click(): void;
}

export class Pointer {
  /** In the page's pixels, while it is over the canvas. */
  place?: THREE.Vector2;
  private readonly pressed = new Map<number, THREE.Vector2>();
  /** How much farther the press may move, and still be a click. */
  private slackPx = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly gestures: Gestures,
  ) {
    canvas.addEventListener("pointerdown", ({ pointerId, pointerType, clientX, clientY }) => {
      canvas.setPointerCapture(pointerId);
      this.place = new THREE.Vector2(clientX, clientY);
      this.pressed.set(pointerId, this.place);
      const slopPx = pointerType === "mouse" ? SLOP_PX.mouse : SLOP_PX.touch;
      this.slackPx = this.pressed.size === 1 ? slopPx : 0;
    });
    canvas.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      this.move(pointerId, new THREE.Vector2(clientX, clientY));
    });
    canvas.addEventListener("pointerup", ({ pointerId, button }) => {
      if (button === 0 && this.pressed.has(pointerId) && this.slackPx > 0) {
        gestures.click();
      }
      this.pressed.delete(pointerId);
    });
    canvas.addEventListener("pointerleave", ({ pointerId }) => {
      this.pressed.delete(pointerId);
      this.place = undefined;
    });
    canvas.addEventListener("wheel", ({ deltaY }) => gestures.zoom(Math.exp(deltaY / WHEEL_PX)), {
      passive: true,
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  caster(camera: THREE.Camera): THREE.Raycaster | undefined {
    if (!this.place || (this.pressed.size > 0 && this.slackPx <= 0)) {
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

  private move(pointerId: number, to: THREE.Vector2): void {
    const from = this.pressed.get(pointerId);
    const other = [...this.pressed].find(([id]) => id !== pointerId)?.[1];
    this.place = to;
    if (!from) {
      return;
    }
    this.pressed.set(pointerId, to);
    this.slackPx -= to.distanceTo(from);
    if (other) {
      this.gestures.zoom(Math.max(1, from.distanceTo(other)) / Math.max(1, to.distanceTo(other)));
    } else {
      this.gestures.drag(to.x - from.x, to.y - from.y);
    }
  }
}
