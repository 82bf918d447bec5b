// Draws a frame: each body, and each thing where libgatherrig has hung it.

import * as THREE from "three";
import type { ItemModels } from "../assets/item_models";
import type { Library } from "../assets/library";
import { memo } from "../assets/memo";
import type { Model } from "../assets/model";
import { type Body, MANNEQUIN, type Thing } from "../bridge/frame";
import type { Known } from "../bridge/known";
import { NO_ASSET } from "../bridge/messages";
import { Pool } from "../stage/pool";
import { Figures } from "./figures";
import { Puppets } from "./puppets";

const ARROW = { id: "arrow", type: "", toolCategory: "", weaponType: "" };

export class Crowd {
  readonly group = new THREE.Group();
  readonly puppets: Puppets;
  private readonly figures = new Figures();
  private readonly pools = new Map<Model, Pool>();

  constructor(
    private readonly known: Known,
    private readonly models: ItemModels,
    library: Library,
  ) {
    this.puppets = new Puppets(known, library);
    this.group.name = "crowd";
    this.group.add(this.figures.group, this.puppets.group);
  }

  /** `within` is whoever is seen from inside their own head. */
  show(bodies: Body[], within?: Body): void {
    this.figures.show(
      bodies.filter((body) => body.asset === NO_ASSET),
      within,
    );
    this.puppets.show(bodies.filter((body) => body.asset !== NO_ASSET));
    this.pools.forEach((pool) => pool.clear());
    for (const body of bodies.filter(({ playerId }) => playerId !== MANNEQUIN)) {
      for (const thing of body.things) {
        if (body !== within || thing.carry !== "worn") {
          this.hang(thing, body);
        }
      }
    }
  }

  private hang(thing: Thing, body: Body): void {
    const item = thing.cosmetic ? undefined : this.known.items.get(thing.number);
    const worn = thing.cosmetic ? this.known.cosmetics.get(thing.number) : item;
    if (thing.carry !== "worn") {
      this.put(
        item ? this.models.carried(item) : this.models.own(ARROW),
        item?.id ?? ARROW.id,
        thing,
      );
    } else if (worn && (worn.asset !== NO_ASSET || body.asset === NO_ASSET)) {
      // Our own attire is cut for our own figure.
      this.put(this.models.worn(worn), worn.id, thing);
    }
  }

  private put(model: Model, name: string, { matrix }: Thing): void {
    memo(this.pools, model, () => new Pool(this.group, model, { name, castsShadow: true })).push(
      matrix,
    );
  }
}
