// Wears an emulated Quest 3, and works its controllers.

import { readFileSync } from "node:fs";
import type * as Iwer from "iwer";
import type { Page } from "playwright-core";
import type { Vector3 } from "three";
import type { Place } from "../../src/game/surroundings";
import type { Desk } from "../../src/xr/desk";
import type { Visit } from "./visit";

declare const IWER: typeof Iwer;
declare global {
  const device: Iwer.XRDevice;
  /** Points a hand at a place in the world. */
  function aimAt(place: Vector3, side: Side): Promise<void>;
}

type Side = "left" | "right";
type BoardName = keyof Desk["boards"];

function installDevice(): void {
  const made = new IWER.XRDevice(IWER.metaQuest3);
  made.installRuntime({ forceInstall: true });
  const aim: typeof aimAt = async (place, side) => {
    const hand = (made.primaryInputMode === "hand" ? made.hands : made.controllers)[side];
    const goal = app.stage.camera.parent?.worldToLocal(place.clone()) ?? place;
    const from = goal.clone().set(side === "left" ? -0.2 : 0.2, 1.3, -0.15);
    const ahead = goal.clone().set(0, 0, -1);
    const turn = app.stage.scene.quaternion.clone();
    hand?.position.set(...from.toArray());
    hand?.quaternion.set(...turn.setFromUnitVectors(ahead, goal.sub(from).normalize()).toArray());
    await probe.frames(2);
  };
  Object.assign(window, { device: made, aimAt: aim });
}

export async function emulateHeadset(page: Page): Promise<void> {
  const emulator = readFileSync("node_modules/iwer/build/iwer.min.js", "utf8");
  await page.addInitScript(`${emulator}\n;(${installDevice.toString()})();`);
}

export class Wearer {
  side: Side = "right";

  constructor(private readonly visit: Visit) {}

  /** Pushes a button and lets it go. A bare hand pinches. */
  async push(button = "trigger", side = this.side): Promise<void> {
    await this.visit.page.evaluate(
      async ([id, hand]) => {
        for (const value of [1, 0]) {
          device.controllers[hand]?.updateButtonValue(id, value);
          device.hands[hand]?.updatePinchValue(value);
          await probe.frames(2);
        }
      },
      [button, side] as const,
    );
  }

  async flick(x: number, y: number): Promise<void> {
    await this.visit.page.evaluate(
      async (axes) => {
        for (const share of [1, 0]) {
          device.controllers.right?.updateAxes("thumbstick", axes.x * share, axes.y * share);
          await probe.frames(2);
        }
      },
      { x, y },
    );
  }

  /** At the first control whose picture is in sight, by its label or by a CSS selector in brackets. */
  async pointAt(name: BoardName, wanted: string): Promise<void> {
    await this.visit.sees(
      async ([boardName, label, side]) => {
        const board = app.headset.desk?.boards[boardName];
        const area = board?.areas.find(({ element }) =>
          /^\[.+\]$/.test(label)
            ? element.matches(label)
            : [
                element.ariaLabel,
                element.textContent,
                element.closest("label")?.textContent,
              ].includes(label),
        );
        if (board && area) {
          await aimAt(board.placeOf(area), side);
          const hit = app.headset.hit;
          return hit?.area.element === area.element && board.controlIn(hit.area) !== undefined;
        }
        return false;
      },
      [name, wanted, this.side] as const,
    );
  }

  async press(name: BoardName, ...labels: string[]): Promise<void> {
    for (const label of labels) {
      await this.pointAt(name, label);
      await this.push();
    }
  }

  async pointInWorld(place: Place): Promise<void> {
    await this.visit.page.evaluate(
      ([at, side]) => aimAt(app.stage.scene.position.clone().set(...at), side),
      [place, this.side] as const,
    );
  }

  /** Waits until a board is in sight, and has been painted with these words. */
  async reads(name: BoardName, words: string): Promise<void> {
    await this.visit.sees(
      ([boardName, text]) => {
        const board = app.headset.desk?.boards[boardName];
        return board?.group.visible && board.painted.includes(text);
      },
      [name, words] as const,
    );
  }
}
