// Which file plays what. Whatever has none keeps the page's own model. docs/assets.md has the rules.

import type { Cosmetic, Item, Kind, Player } from "gatherd-client";
import { type Asset, nameOf } from "./listing";

/** The avatar ids that ask for our own figure. The number is the seed of its looks. */
const FIGURE = /^figure(?:-(\d{1,9}))?$/;

/** A thing's file, and why it is that one. */
export interface Cast {
  asset?: Asset;
  why?: "exported" | "named" | "guessed";
  /** The file that it has without its export. */
  original?: Asset;
  /** A path in the content that leads to no file. */
  missing?: string;
}

export interface Look extends Cast {
  /** One for each level of detail that has a file. */
  assets: Asset[];
  scale: number;
}

/** Where the fitting room saves it. Items and cosmetics may have the same id. */
export function exportPath(thing: Item | Cosmetic): string {
  return `fitted/${"owned" in thing ? "cosmetic." : ""}${thing.id}.glb`;
}

/** The file at a path of the content's, which may start with `asset://`, `./` or `/`. */
export function findNamed(assets: Asset[], named: string): Asset | undefined {
  const wanted = named.replaceAll("\\", "/").replace(/^(asset:\/\/|\.?\/)/, "");
  // A Mac may have stored an accent apart from its letter.
  const forms = [wanted.normalize("NFC"), wanted.normalize("NFD")];
  return assets.find(({ path }) => forms.includes(path));
}

function commonEnding(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) {
    length++;
  }
  return length;
}

/** By the file's name alone. Of two, a fitted one wins, and then that whose folders agree. */
function guess(assets: Asset[], wanted: string): Asset | undefined {
  const name = nameOf(wanted).toLowerCase();
  const agreement = ({ path }: Asset) => commonEnding(path, wanted);
  return assets
    .filter((asset) => asset.name.toLowerCase() === name)
    .sort((a, b) => Number(b.fitted) - Number(a.fitted) || agreement(b) - agreement(a))[0];
}

function cast(assets: Asset[], paths: string[], hints: (string | null)[]): Cast {
  const named = paths.filter(Boolean);
  const found = named.map((path) => findNamed(assets, path)).find(Boolean);
  const missing = named.find((path) => !findNamed(assets, path));
  const props = assets.filter(({ avatar }) => !avatar);
  const asset = found ?? hints.map((hint) => (hint ? guess(props, hint) : undefined)).find(Boolean);
  return { asset, why: asset && (found ? "named" : "guessed"), missing };
}

/** An export belongs to its own thing alone, and may have been put in any folder by hand. */
function castFitted(
  assets: Asset[],
  thing: Item | Cosmetic,
  paths: string[],
  hints: (string | null)[],
): Cast {
  const wanted = exportPath(thing);
  const exported =
    findNamed(assets, wanted) ??
    guess(
      assets.filter(({ fitted }) => fitted),
      wanted,
    );
  const named = paths.map((path) => findNamed(assets, path));
  const others = assets.filter(
    (asset) => named.includes(asset) || (asset !== exported && !asset.path.startsWith("fitted/")),
  );
  const usual = cast(others, paths, [thing.id, ...paths, ...hints]);
  return exported
    ? { ...usual, asset: exported, why: "exported", original: usual.asset }
    : { ...usual, original: usual.asset };
}

export function castItem(assets: Asset[], item: Item): Cast {
  const { id, toolCategory, slot } = item;
  return castFitted(
    assets,
    item,
    [item.equippedModel, item.model],
    [
      toolCategory,
      toolCategory === "hatchet" ? "axe" : "",
      slot && id.slice(id.lastIndexOf("_") + 1),
      toolCategory ? "" : item.weaponType,
      slot,
    ],
  );
}

export function castCosmetic(assets: Asset[], cosmetic: Cosmetic): Cast {
  return castFitted(assets, cosmetic, [cosmetic.model], []);
}

/** A shared object has no entry in the content, only its kind. */
export function castObject(assets: Asset[], kind: string): Cast {
  return cast(assets, [], [kind]);
}

export function castKind(assets: Asset[], kind: Kind, depleted: boolean): Look {
  const path = depleted ? kind.depletedModel : kind.model;
  const own = cast(assets, [path], [path, depleted ? "" : kind.id]);
  const sort = depleted ? kind.type === "tree" && "stump" : kind.type.replace(/^ore$/, "rock");
  const first = own.asset ? own : cast(assets, [path], [sort || ""]);
  const levels = first.asset ? [first.asset] : [];
  for (const level of [1, 2]) {
    const lower = findNamed(assets, first.asset?.path.replace(/\.\w+$/, `_lod${level}.glb`) ?? "");
    if (lower && levels.length === level) {
      levels.push(lower);
    }
  }
  // Where content names files, its scales suit those and no stand-in.
  const isScaled = own.asset !== undefined || !(kind.model || kind.depletedModel);
  const scale = depleted ? kind.depletedScale : kind.scale;
  return { ...first, assets: levels, scale: isScaled ? scale : 1 };
}

/** FNV-1a, stirred so that its last letter counts as much as its first. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  }
  return Math.imul(value ^ (value >>> 15), 0x2c1b3c6d) >>> 0;
}

/** For whoever is drawn as our figure. */
export function seedOf({ id, avatar }: Pick<Player, "id" | "avatar">): number {
  return Number(FIGURE.exec(avatar)?.[1] ?? id);
}

/** Whoever has chosen none draws lots by path, so that a new file changes few players' looks. */
export function castAvatar(
  avatars: Asset[],
  { id, avatar }: Pick<Player, "id" | "avatar">,
): Asset | undefined {
  if (FIGURE.test(avatar)) {
    return undefined;
  }
  const lots = avatars.map(({ path }) => hash(`${id} ${path}`));
  return (
    findNamed(avatars, avatar) ?? guess(avatars, avatar) ?? avatars[lots.indexOf(Math.max(...lots))]
  );
}
