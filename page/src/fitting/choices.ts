// What can be fitted: the world's weapons, tools and shields, and files that are named like them.

import type { Described } from "../assets/item_models";
import type { Known } from "../bridge/known";
import type { Asset, Item } from "../bridge/messages";

export const GROUPS = ["Weapons", "Tools", "Shields"] as const;

const TOOL_WORDS = /pick|hatchet|rod|net|harpoon|hammer|shovel|sickle/i;

export interface Choice extends Described {
  label: string;
  group: (typeof GROUPS)[number];
  slot: string;
  /** The file to fit, where it is not our own model. */
  asset?: Asset;
}

function groupOf(slot: string, isTool: boolean): Choice["group"] | undefined {
  if (slot === "shield") {
    return "Shields";
  }
  return isTool ? "Tools" : slot === "weapon" ? "Weapons" : undefined;
}

function fromItem(item: Item, asset?: Asset): Choice[] {
  const group = groupOf(item.slot, item.type === "tool" || item.toolCategory !== "");
  return group ? [{ ...item, label: item.name, group, slot: item.slot || "weapon", asset }] : [];
}

function fromFile(asset: Asset): Choice[] {
  const { name: id, path: label, slot } = asset;
  const group = groupOf(slot, TOOL_WORDS.test(id));
  const described = { id, type: "weapon", toolCategory: "", weaponType: "" };
  return group ? [{ ...described, label, group, slot: slot || "weapon", asset }] : [];
}

export function choicesFrom({ items, assets }: Known): Choice[] {
  const files = [...assets.values()].filter(({ avatar, revision }) => !avatar && revision === 0);
  return [
    ...files.flatMap(fromFile),
    ...[...items.values()].flatMap((item) => fromItem(item, assets.get(item.asset))),
  ];
}
