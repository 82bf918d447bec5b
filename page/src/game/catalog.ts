// The world's content, with the files that show it.

import type * as Gather from "gatherd-client";
import { type Cast, castCosmetic, castItem, castKind, type Look } from "../assets/casting";
import type { Asset } from "../assets/listing";

export type Item = Gather.Item & Cast;
export type Cosmetic = Gather.Cosmetic & Cast;
/** `rank` is its place among the kinds of its type. */
export type Kind = Gather.Kind & { whole: Look; depleted: Look; rank: number };

function read<Entry, Made>(
  table: Gather.Table<Entry> | undefined,
  make: (entry: Entry) => Made,
): Map<string, Made> {
  return new Map(
    table?.ids().flatMap((id) => {
      const entry = table.get(id);
      return entry === null ? [] : [[id, make(entry)] as const];
    }),
  );
}

/** A copy, since the client makes each entry anew when asked, and forgets all when it closes. */
export class Catalog {
  readonly items: Map<string, Item>;
  readonly cosmetics: Map<string, Cosmetic>;
  readonly kinds: Map<string, Kind>;
  readonly stations: Map<string, Gather.Station>;
  readonly recipes: Map<string, Gather.Recipe>;
  readonly avatars: Asset[];
  /** The files that content names for its stations and spaces. */
  readonly otherPaths: string[];
  /** The equipment slots that some item fits. */
  readonly slots: string[];
  /** The experience at which each level begins. */
  readonly levels: number[];

  constructor(
    readonly assets: Asset[] = [],
    world?: Gather.World,
  ) {
    this.items = read(world?.items, (item) => ({ ...item, ...castItem(assets, item) }));
    this.cosmetics = read(world?.cosmetics, (cosmetic) => ({
      ...cosmetic,
      ...castCosmetic(assets, cosmetic),
    }));
    const counts = new Map<string, number>();
    this.kinds = read(world?.kinds, (kind) => {
      const rank = counts.get(kind.type) ?? 0;
      counts.set(kind.type, rank + 1);
      const [whole, depleted] = [castKind(assets, kind, false), castKind(assets, kind, true)];
      return { ...kind, whole, depleted, rank };
    });
    this.stations = read(world?.stations, (station) => station);
    this.recipes = read(world?.recipes, (recipe) => recipe);
    this.avatars = assets.filter(({ avatar }) => avatar);
    const spaces = [...read(world?.spaces, (space) => space).values()];
    this.otherPaths = [
      ...[...this.stations.values()].map(({ model }) => model),
      ...spaces.flatMap(({ scene, collisionMesh }) => [scene, collisionMesh]),
    ];
    const filled = new Set([...this.items.values()].map(({ slot }) => slot));
    this.slots = world?.slots.ids().filter((slot) => filled.has(slot)) ?? [];
    this.levels = world?.game?.levels ?? [];
  }

  nameOf(itemId: string | null): string {
    return this.items.get(itemId ?? "")?.name ?? itemId ?? "";
  }
}
