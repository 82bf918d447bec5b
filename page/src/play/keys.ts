// The keyboard. Keys are known by their place, so W, A, S and D lie together on any layout.

import { Vector2 } from "three";

const DIRECTIONS: Partial<Record<string, [number, number]>> = {
  KeyW: [0, -1],
  KeyS: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

/** These work while a field has the focus, since they type nothing. */
const EVERYWHERE = ["F10", "Escape"];

function isForControl({ target, code }: KeyboardEvent): boolean {
  const typing = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  const pressing = code === "Enter" && target instanceof HTMLButtonElement;
  return (typing && !EVERYWHERE.includes(code)) || pressing;
}

export class Keys {
  private readonly held = new Set<string>();

  constructor(actionOf: (code: string) => (() => unknown) | undefined, onSteer: () => void) {
    addEventListener("keydown", (event) => {
      if (isForControl(event) || event.ctrlKey || event.metaKey || event.altKey) {
        return;
      }
      const action = actionOf(event.code);
      if (action ?? DIRECTIONS[event.code]) {
        event.preventDefault();
      }
      // Whoever walks has left the buttons, so Enter is for chat again.
      if (DIRECTIONS[event.code] && event.target instanceof HTMLButtonElement) {
        event.target.blur();
      }
      if (!event.repeat) {
        action?.();
        this.held.add(event.code);
        onSteer();
      }
    });
    addEventListener("keyup", ({ code }) => {
      this.held.delete(code);
      onSteer();
    });
    addEventListener("blur", () => {
      this.held.clear();
      onSteer();
    });
  }

  /** To the right and towards the viewer, of length 1 or 0. */
  get direction(): Vector2 {
    const sum = new Vector2();
    this.held.forEach((code) => sum.add(new Vector2(...(DIRECTIONS[code] ?? [0, 0]))));
    return sum.normalize();
  }
}
