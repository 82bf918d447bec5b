// The model of each item and cosmetic: its file once that has loaded, and until then our own.

import { Vector3 } from "three";
import { attireGeometry } from "../art/attire";
import { itemGeometry } from "../art/items";
import type { Cosmetic, Item } from "../game/catalog";
import type { Library } from "./library";
import type { Asset } from "./listing";
import { memo } from "./memo";
import { boundsOf, flatten, type Model, sculpted } from "./model";

/** What tells the models of an item apart. */
export type Described = Pick<Item, "id" | "type" | "toolCategory" | "weaponType">;

function lengthOf(model: Model): number {
  return Math.max(...boundsOf(model).getSize(new Vector3()));
}

/** Files come in all sizes. This scale makes one as long as our own model of the same thing. */
export function scaleToMatch(file: Model, own: Model): number {
  return lengthOf(own) / lengthOf(file) || 1;
}

export class ItemModels {
  private readonly models = new Map<string, Model>();

  constructor(private readonly library: Library) {}

  own({ id, toolCategory, weaponType, type }: Described): Model {
    const hints = `${toolCategory} ${weaponType} ${type}`;
    return memo(this.models, `item ${id}`, () => sculpted(itemGeometry(id, hints)));
  }

  carried(item: Item): Model {
    return this.fileOr(this.own(item), item);
  }

  worn(thing: Item | Cosmetic): Model {
    const { id, slot } = thing;
    const own = memo(this.models, `attire ${id}`, () => sculpted(attireGeometry(id, slot ?? "")));
    return this.fileOr(own, thing);
  }

  private fileOr(own: Model, thing: Item | Cosmetic): Model {
    const { asset } = thing;
    if (!asset) {
      return own;
    }
    const key = `file ${thing.id} ${asset.url}`;
    return memo(this.models, key, () => {
      void this.load(asset, own).then((model) => this.models.set(key, model));
      return own;
    });
  }

  private async load(asset: Asset, own: Model): Promise<Model> {
    const file = await this.library.load(asset);
    const model = file ? flatten(file.gltf.scene) : own;
    if (file && !file.fitting) {
      const scale = scaleToMatch(model, own);
      model.forEach(({ geometry }) => geometry.scale(scale, scale, scale));
    }
    return model;
  }
}
