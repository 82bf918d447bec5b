// Fishing spots. Each kind has a colour of its own, and shows what it is fished with.

import { type BufferGeometry, Color, RingGeometry } from "three";
import { byWord } from "./chance";
import { CUT_WOOD, DARK_WOOD } from "./palette";
import { Sculpt } from "./sculpt";

type Sign = (sculpt: Sculpt, colour: number) => unknown;

const FOAM = 0xeafaff;
const FLAT = [-Math.PI / 2, 0, 0] as const;
/** Hues this far apart stay apart, however many there are. */
const GOLDEN_TURN = 0.382;
const FIRST_HUE = 0.12;

const shoal: Sign = (sculpt, colour) => {
  for (let fry = 0; fry < 5; fry++) {
    const angle = fry * 1.26;
    const at = [Math.sin(angle) * 0.3, 0.1, Math.cos(angle) * 0.3] as const;
    sculpt.lump(colour, 0.06, { at, turn: [0.5, angle + 1.6, 0], scale: [0.6, 1, 2.2] });
  }
};

const float: Sign = (sculpt, colour) =>
  sculpt
    .lump(colour, 0.13, { at: [0, 0.09, 0] }, 1, 0)
    .rod(FOAM, [0.03, 0.015, 0.3], { at: [0, 0.15, 0] });

const fin: Sign = (sculpt, colour) =>
  sculpt.plate(
    colour,
    [
      [-0.25, 0],
      [-0.28, 0.42],
      [0.05, 0.25],
      [0.28, 0],
    ],
    0.06,
  );

const pot: Sign = (sculpt, colour) =>
  sculpt
    .rod(DARK_WOOD, [0.22, 0.17, 0.2], {}, 6)
    .rod(CUT_WOOD, [0.015, 0.015, 0.45], {}, 3)
    .box(colour, [0.2, 0.12, 0.02], { at: [0.1, 0.38, 0] });

const leaper: Sign = (sculpt, colour) =>
  sculpt.lump(colour, 0.11, { at: [0, 0.24, 0], turn: [0.7, 0, 0], scale: [0.5, 1, 2.2] });

const SIGNS = { net: shoal, fly: leaper, rod: float, harpoon: fin, spear: fin, pot, cage: pot };

/** `rank` is its place among the world's kinds of spot. */
export function spotGeometry(tool: string, rank: number, level: number): BufferGeometry {
  const colour = new Color().setHSL(FIRST_HUE + rank * GOLDEN_TURN, 0.9, 0.42).getHex();
  const sides = 14 - 4 * level;
  const sculpt = new Sculpt()
    .add(new RingGeometry(0.6, 0.75, sides), colour, { at: [0, 0.012, 0], turn: FLAT })
    .add(new RingGeometry(0.42, 0.46, sides), FOAM, { at: [0, 0.01, 0], turn: FLAT });
  if (level === 0) {
    (byWord(SIGNS, tool) ?? leaper)(sculpt, colour);
  }
  return sculpt.geometry();
}
