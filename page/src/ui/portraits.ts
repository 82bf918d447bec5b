// Our figure's head and shoulders, for a visitor to choose from.

import { BufferAttribute, Color } from "three";
import { BONE, figurePieces, looksOf } from "../art/figure";
import { memo } from "../assets/memo";
import { paintFlat } from "./icons";

/** Where each bone of the bust stands. */
const HEIGHTS_M: Partial<Record<number, number>> = { [BONE.chest]: -0.3, [BONE.head]: 0 };
const MIDDLE_M = 0.04;
const SHOWN_M = 0.54;

const portraits = new Map<number, string>();

function paintPortrait(seed: number): string {
  const looks = looksOf(seed);
  const bust = figurePieces().flatMap(({ bone, geometry, tint, hairstyle = looks.hairstyle }) => {
    const heightM = HEIGHTS_M[bone];
    if (heightM === undefined || hairstyle !== looks.hairstyle) {
      return [];
    }
    const shares = new Color(looks[tint]).toArray();
    const tinted = geometry.getAttribute("color").array.map((c, at) => c * (shares[at % 3] ?? 1));
    geometry.setAttribute("color", new BufferAttribute(tinted, 3));
    return geometry.translate(0, heightM - MIDDLE_M, 0).rotateY(0.3);
  });
  return paintFlat(bust, SHOWN_M);
}

/** A data URL. */
export function portraitOf(seed: number): string {
  return memo(portraits, seed, () => paintPortrait(seed));
}
