// Colours that several models share. Content gives no colours, so they are read from its ids.

import { Color } from "three";
import { byWord, hashText } from "./chance";

export const WOOD = 0x96633c;
export const DARK_WOOD = 0x5d3d28;
export const CUT_WOOD = 0xe3bd85;
export const LEATHER = 0x58392a;
export const STONE = 0x8f939c;
export const STEEL = 0xc3ccd6;
export const GOLD = 0xf5c542;
export const LEAF = 0x5fa844;

const MINERALS = {
  copper: 0xe0803c,
  bronze: 0xe8b070,
  iron: 0x9c5f4d,
  steel: STEEL,
  coal: 0x24252b,
  black: 0x34353d,
  silver: 0xeef2f7,
  gold: GOLD,
  mithril: 0x5a6fd1,
  adamant: 0x4c9a68,
  run: 0x4fc4d8,
  dragon: 0xc9362f,
  clay: 0xc9a078,
  tin: 0xd5d9d4,
  sapphire: 0x3b6cf0,
  emerald: 0x2fc774,
  ruby: 0xe0314f,
  diamond: 0xdff6ff,
  amber: 0xf0a132,
  garnet: 0xa82238,
  pearl: 0xf6eef0,
  wood: WOOD,
  leather: LEATHER,
};

/** A pleasant colour of its own for any id. */
export function colourOf(id: string): number {
  return new Color().setHSL((hashText(id) % 360) / 360, 0.55, 0.45).getHex();
}

export function mineralOf(id: string, otherwise = colourOf(id)): number {
  return byWord(MINERALS, id) ?? otherwise;
}
