// What can be fitted: whatever the world's players can hold or wear.

import type { Wear } from "gatherd-client/rig";
import { exportPath } from "../assets/casting";
import type { Catalog, Cosmetic, Item } from "../game/catalog";

export const GROUPS = ["Weapons", "Tools", "Shields", "Worn", "Cosmetics"] as const;

export interface Choice {
  /** Where its export goes, which also tells it from any other. */
  path: string;
  group: (typeof GROUPS)[number];
  thing: Item | Cosmetic;
  wear: Wear;
}

function groupOf({ slot, type, toolCategory }: Item): Choice["group"] | undefined {
  if (slot === "shield") {
    return "Shields";
  }
  if (type === "tool" || toolCategory) {
    return "Tools";
  }
  return slot === "weapon" ? "Weapons" : slot ? "Worn" : undefined;
}

export function choicesFrom({ items, cosmetics }: Catalog): Choice[] {
  const choice = (group: Choice["group"], thing: Item | Cosmetic, role: Wear["role"]): Choice => {
    const wear = { ...thing, role, slot: thing.slot ?? "weapon" };
    return { path: exportPath(thing), group, thing, wear };
  };
  return [
    ...[...items.values()].flatMap((item) => {
      const group = groupOf(item);
      return group ? choice(group, item, group === "Tools" ? "tool" : "equipment") : [];
    }),
    ...[...cosmetics.values()].map((cosmetic) => choice("Cosmetics", cosmetic, "cosmetic")),
  ];
}
