// Draws a frame: each body, and each thing where libgatherrig has hung it.

import type { Thing } from "gatherd-client/rig";
import * as THREE from "three";
import type { ItemModels } from "../assets/item_models";
import { memo } from "../assets/memo";
import type { Model } from "../assets/model";
import type { Game } from "../game/game";
import { Pool } from "../stage/pool";
import type { Body } from "./bodies";
import { Figures } from "./figures";
import { Puppets } from "./puppets";

const ARROW = { id: "arrow", type: "", toolCategory: "", weaponType: "" };

export class Crowd {
  readonly group = new THREE.Group();
  readonly puppets = new Puppets();
  private readonly figures = new Figures();
  private readonly pools = new Map<Model, Pool>();

  constructor(
    private readonly game: Game,
    private readonly models: ItemModels,
  ) {
    this.group.name = "crowd";
    this.group.add(this.figures.group, this.puppets.group);
  }

  /** `within` is whoever is seen from inside their own head. */
  show(bodies: Body[], within?: Body): void {
    this.figures.show(
      bodies.filter(({ file }) => !file),
      within,
    );
    this.puppets.show(bodies.filter(({ file }) => file));
    this.pools.forEach((pool) => pool.clear());
    for (const body of bodies) {
      for (const thing of body.actor.things) {
        if (body !== within || thing.carry !== "worn") {
          this.hang(thing);
        }
      }
    }
  }

  private hang(thing: Thing): void {
    const item = thing.cosmetic ? undefined : this.game.catalog.items.get(thing.id);
    const worn = thing.cosmetic ? this.game.catalog.cosmetics.get(thing.id) : item;
    if (thing.carry !== "worn") {
      this.put(
        item ? this.models.carried(item) : this.models.own(ARROW),
        item?.id ?? ARROW.id,
        thing,
      );
    } else if (worn) {
      this.put(this.models.worn(worn), worn.id, thing);
    }
  }

  private put(model: Model, name: string, { matrix }: Thing): void {
    memo(this.pools, model, () => new Pool(this.group, model, { name, castsShadow: true })).push(
      new THREE.Matrix4().fromArray(matrix),
    );
  }
}
