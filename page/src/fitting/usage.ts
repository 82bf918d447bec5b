// Tells a maker which file each thing uses, and which files nothing uses.

import { type Cast, castObject, findNamed } from "../assets/casting";
import type { Catalog } from "../game/catalog";

const REASONS = {
  exported: "exported",
  named: "named in the content",
  guessed: "guessed from its name",
};

export interface Usage {
  /** A line for each thing that has a file, or whose content names one. */
  uses: string[];
  /** The ids of the things that have the page's own model. */
  builtIn: string[];
  unused: string[];
}

export function describe({ asset, why, missing }: Cast): string {
  const used = asset && why ? `${asset.path}, ${REASONS[why]}` : "the built-in model";
  return missing ? `${used}. The content names ${missing}, which is not there` : used;
}

/** `objectKinds` are those of shared objects, which the catalog does not list. */
export function usageOf(catalog: Catalog, objectKinds: string[]): Usage {
  const { assets, items, cosmetics, kinds } = catalog;
  const looks = [...kinds.values()].flatMap(({ id, whole, depleted }) => [
    { ...whole, id },
    { ...depleted, id: `${id}, depleted` },
  ]);
  const objects = [...new Set(objectKinds)]
    .filter((id) => !items.has(id))
    .map((id) => ({ ...castObject(assets, id), id }));
  const casts = [...items.values(), ...cosmetics.values(), ...looks, ...objects];
  const used = new Set([
    ...catalog.avatars,
    ...casts.map(({ asset }) => asset),
    ...looks.flatMap((look) => look.assets),
    ...catalog.otherPaths.map((path) => findNamed(assets, path)),
  ]);
  const replaced = new Set(casts.map(({ original }) => original));
  const hasFile = ({ asset, missing }: Cast) => Boolean(asset ?? missing);
  return {
    uses: casts.filter(hasFile).map((cast) => `${cast.id}: ${describe(cast)}`),
    builtIn: casts.filter((cast) => !hasFile(cast)).map(({ id }) => id),
    unused: assets
      .filter((asset) => !used.has(asset))
      .map((asset) =>
        replaced.has(asset) ? `${asset.path}, which an export replaces` : asset.path,
      ),
  };
}
