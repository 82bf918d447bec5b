// Which file plays what. Whatever has none keeps the page's own model.

import type { Cosmetic, Item, Kind, Player } from "gatherd-client";
import { type Asset, nameOf } from "./listing";

/** The avatar id that asks for our own figure. */
export const FIGURE = "figure";

export interface Look {
  /** One for each level of detail that has a file. */
  assets: Asset[];
  scale: number;
}

function commonEnding(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) {
    length++;
  }
  return length;
}

/** Only the file's name has to match. Of two with one name, that whose folders agree wins. */
function find(assets: Asset[], wanted: string): Asset | undefined {
  const name = nameOf(wanted).toLowerCase();
  const score = ({ path }: Asset) => (path === wanted ? Infinity : commonEnding(path, wanted));
  return assets
    .filter((asset) => asset.name.toLowerCase() === name)
    .sort((a, b) => score(b) - score(a))[0];
}

function findProp(assets: Asset[], ...names: (string | null)[]): Asset | undefined {
  const props = assets.filter(({ avatar }) => !avatar);
  return names.map((name) => (name ? find(props, name) : undefined)).find(Boolean);
}

export function castAvatar(avatars: Asset[], { id, avatar }: Player): Asset | undefined {
  return avatar === FIGURE ? undefined : (find(avatars, avatar) ?? avatars[id % avatars.length]);
}

export function castItem(assets: Asset[], item: Item): Asset | undefined {
  const { id, toolCategory, slot } = item;
  return findProp(
    assets,
    id,
    item.equippedModel,
    item.model,
    toolCategory,
    toolCategory === "hatchet" ? "axe" : "",
    slot && id.slice(id.lastIndexOf("_") + 1),
    toolCategory ? "" : item.weaponType,
    slot,
  );
}

export function castCosmetic(assets: Asset[], { id, model }: Cosmetic): Asset | undefined {
  return findProp(assets, id, model);
}

export function castKind(assets: Asset[], kind: Kind, depleted: boolean): Look {
  const named = depleted
    ? findProp(assets, kind.depletedModel)
    : findProp(assets, kind.model, kind.id);
  const sort = depleted ? kind.type === "tree" && "stump" : kind.type.replace(/^ore$/, "rock");
  const first = named ?? findProp(assets, sort || "");
  const levels = first ? [first] : [];
  for (const level of [1, 2]) {
    const lower = first && findProp(assets, first.path.replace(/\.\w+$/, `_lod${level}.glb`));
    if (lower && levels.length === level) {
      levels.push(lower);
    }
  }
  // Where content names files, its scales suit those and no stand-in.
  const isScaled = named !== undefined || !(kind.model || kind.depletedModel);
  return { assets: levels, scale: isScaled ? (depleted ? kind.depletedScale : kind.scale) : 1 };
}
