// The model of each item and cosmetic: its file once that has loaded, and until then our own.

import { Vector3 } from "three";
import { attireGeometry } from "../art/attire";
import { itemGeometry } from "../art/items";
import type { Catalog, Cosmetic, Item } from "../game/catalog";
import { castObject } from "./casting";
import type { Library, ModelFile } from "./library";
import { memo } from "./memo";
import { boundsOf, flatten, type Model, sculpted } from "./model";

/** What tells the models of an item apart. */
export type Described = Pick<Item, "id" | "type" | "toolCategory" | "weaponType">;

function lengthOf(model: Model): number {
  return Math.max(...boundsOf(model).getSize(new Vector3()));
}

/** Files come in all sizes. This scale makes one as long as our own model of the same thing. */
export function scaleToMatch(file: Model, own: Model): number {
  const scale = lengthOf(own) / lengthOf(file);
  return scale > 0 && scale < Infinity ? scale : 1;
}

function centred(model: Model): Model {
  const { x, y, z } = boundsOf(model).getCenter(new Vector3());
  return model.map((part) => ({ ...part, geometry: part.geometry.clone().translate(-x, -y, -z) }));
}

export class ItemModels {
  private readonly models = new Map<string, Model>();
  /** By our own model of the same thing, whose size an unfitted file takes. */
  private readonly files = new Map<Model, Map<ModelFile, Model>>();
  private readonly objects = new Map<Model | ModelFile, Model>();

  constructor(private readonly library: Library) {}

  own({ id, toolCategory, weaponType, type }: Described): Model {
    const hints = `${toolCategory} ${weaponType} ${type}`;
    return memo(this.models, `item ${id}`, () => sculpted(itemGeometry(id, hints)));
  }

  carried(item: Item): Model {
    return this.fileOr(this.own(item), item);
  }

  attire({ id, slot }: Item | Cosmetic): Model {
    return memo(this.models, `attire ${id} ${slot}`, () =>
      sculpted(attireGeometry(id, slot ?? "")),
    );
  }

  worn(thing: Item | Cosmetic): Model {
    return this.fileOr(this.attire(thing), thing);
  }

  /** Of a shared object, with its middle at its origin. A file keeps its own size. */
  object(kind: string, { items, assets }: Catalog): Model {
    const item = items.get(kind);
    const file = item ? undefined : this.library.peek(castObject(assets, kind).asset);
    if (file) {
      return memo(this.objects, file, () => centred(flatten(file.gltf.scene)));
    }
    const described = { id: kind, type: "", toolCategory: "", weaponType: "" };
    const model = item ? this.carried(item) : this.own(described);
    return memo(this.objects, model, () => centred(model));
  }

  private fileOr(own: Model, { asset }: Item | Cosmetic): Model {
    const file = this.library.peek(asset);
    if (!file) {
      return own;
    }
    return memo(
      memo(this.files, own, () => new Map<ModelFile, Model>()),
      file,
      () => {
        const model = flatten(file.gltf.scene);
        const scale = file.fitting ? 1 : scaleToMatch(model, own);
        model.forEach(({ geometry }) => geometry.scale(scale, scale, scale));
        return model;
      },
    );
  }
}
