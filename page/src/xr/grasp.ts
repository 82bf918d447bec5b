// Shared objects in a headset: a squeeze takes the one at the hand, and letting go throws it.

import { Vector3, type WebXRManager } from "three";
import { type Body, palmOf } from "../avatars/bodies";
import type { Game } from "../game/game";
import { type Hand, HANDS, type Pose } from "../game/objects";
import type { ObjectsView } from "../stage/objects";

/** From the palm to an object's middle. One that is in reach is drawn in to the second distance. */
const REACH_M = 0.35;
const HOLD_M = 0.1;
/** A throw has the hand's mean velocity over this long, since one frame's is noisy. */
const SWING_S = 0.06;

interface Sample extends Pose {
  timeS: number;
}

export class Grasp {
  /** Each palm's latest poses, in the world. The newest is last. */
  private readonly swings: Record<Hand, Sample[]> = { left: [], right: [] };
  /** A hand may open before the server has answered. */
  private readonly grabs = new Map<Hand, Promise<unknown>>();

  constructor(
    xr: WebXRManager,
    private readonly game: Game,
    private readonly view: ObjectsView,
  ) {
    const byHand = (act: (hand: Hand) => unknown) => (event: XRInputSourceEvent) =>
      HANDS.filter((hand) => hand === event.inputSource.handedness).forEach(act);
    xr.addEventListener("sessionstart", () => {
      xr.getSession()?.addEventListener("squeezestart", byHand(this.close.bind(this)));
      xr.getSession()?.addEventListener("squeezeend", byHand(this.open.bind(this)));
    });
    // A jump is no swing.
    game.connection.on("placed", () => HANDS.forEach((hand) => (this.swings[hand] = [])));
  }

  /** Call it in each frame, once the body is posed. Outside a session there is none. */
  update(own: Body | undefined, timeS: number): void {
    for (const hand of HANDS) {
      const [palm, swing] = [own && palmOf(own, hand), this.swings[hand]];
      if (palm) {
        palm.position.add(this.game.surroundings.origin);
        swing.push({ ...palm, timeS });
      }
      while (swing[1] && timeS - swing[1].timeS >= SWING_S) {
        swing.shift();
      }
    }
  }

  private close(hand: Hand): void {
    const { objects, surroundings } = this.game;
    const palm = this.swings[hand].at(-1);
    if (!palm || objects.heldIn(hand)) {
      return;
    }
    const place = palm.position.clone().sub(surroundings.origin);
    const [nearest] = [...this.view.shown.values()]
      .filter(({ object }) => objects.canGrab(object) || objects.held.includes(object))
      .map((shown) => ({ shown, offset: shown.node.position.clone().sub(place) }))
      .sort((a, b) => a.offset.length() - b.offset.length());
    if (nearest && nearest.offset.length() <= REACH_M) {
      const { object, node } = nearest.shown;
      const toPalm = palm.rotation.clone().invert();
      const position = nearest.offset.clampLength(0, HOLD_M).applyQuaternion(toPalm);
      const rotation = toPalm.multiply(node.quaternion);
      this.grabs.set(hand, objects.grab(object.id, hand, { position, rotation }));
    }
  }

  private async open(hand: Hand): Promise<void> {
    const [first, last] = [this.swings[hand][0], this.swings[hand].at(-1)];
    const velocity = new Vector3();
    if (first && last && last.timeS > first.timeS) {
      velocity.subVectors(last.position, first.position).divideScalar(last.timeS - first.timeS);
    }
    await this.grabs.get(hand);
    const object = this.game.objects.heldIn(hand);
    if (object) {
      this.game.objects.throw(object.id, velocity);
    }
  }
}
