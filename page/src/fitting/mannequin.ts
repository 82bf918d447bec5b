// The body in the fitting room. It is posed and dressed by the code that does so in the world, at
// the player's own height and hand, so that the room shows what the world will.

import { Presence } from "gatherd-client";
import type { Action, Actor, Rig, Wear } from "gatherd-client/rig";
import * as THREE from "three";
import type { ModelFile } from "../assets/library";
import { meshesOf, type Model } from "../assets/model";
import { type Body, bodyOf } from "../avatars/bodies";

const WALK_M_PER_S = 2;
/** In these a weapon is sheathed. */
const AT_EASE = ["idle", "walk"];

export interface Scene {
  file?: ModelFile;
  clip: string;
  height: number;
  leftHanded: boolean;
  /** With the fitting that is being tried. */
  wear?: Wear;
}

export class Mannequin {
  /** The model that is being fitted, where it hangs. */
  readonly item = new THREE.Group();
  body: Body;
  private readonly actor: Actor;
  private readonly presence = new Presence();

  constructor(rig: Rig) {
    this.actor = rig.actor();
    this.body = bodyOf(this.actor);
    this.item.matrixAutoUpdate = false;
  }

  hold(model: Model = []): void {
    this.item.clear().add(meshesOf(model));
  }

  pose({ file, clip, height, leftHanded, wear }: Scene, elapsedS: number): void {
    const { actor, presence, item } = this;
    const action = clip === "walk" ? "idle" : (clip as Action);
    Object.assign(actor, { avatar: file?.avatar ?? null, action, height, leftHanded });
    actor.wear(wear ? [wear] : []);
    presence.velocity[2] = clip === "walk" ? WALK_M_PER_S : 0;
    presence.drawn = !AT_EASE.includes(clip);
    actor.pose(presence, elapsedS);
    // The crowd would draw the thing's present file, and not the model on the bench.
    const [thing] = actor.things.splice(0);
    item.visible = thing !== undefined;
    item.matrix.fromArray(thing?.matrix ?? item.matrix.elements);
    item.matrixWorldNeedsUpdate = true;
    this.body = bodyOf(actor, file);
  }
}
