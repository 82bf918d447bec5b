// What can be fitted: the world's weapons, tools and shields.

import type { Catalog, Item } from "../game/catalog";

export const GROUPS = ["Weapons", "Tools", "Shields"] as const;

export interface Choice extends Item {
  group: (typeof GROUPS)[number];
  slot: string;
}

function groupOf({ slot, type, toolCategory }: Item): Choice["group"] | undefined {
  if (slot === "shield") {
    return "Shields";
  }
  return type === "tool" || toolCategory ? "Tools" : slot === "weapon" ? "Weapons" : undefined;
}

export function choicesFrom({ items }: Catalog): Choice[] {
  return [...items.values()].flatMap((item) => {
    const group = groupOf(item);
    return group ? { ...item, group, slot: item.slot ?? "weapon" } : [];
  });
}
