// Tools, weapons and goods. As libgatherrig expects, an item's origin is where it is held and its
// +Y runs along the handle. An edge faces -X, and a shield +Z.

import { type BufferGeometry, SphereGeometry, TorusGeometry } from "three";
import { byWord } from "./chance";
import {
  colourOf,
  CUT_WOOD,
  DARK_WOOD,
  GOLD,
  LEAF,
  LEATHER,
  mineralOf,
  STEEL,
  STONE,
  WOOD,
} from "./palette";
import { Sculpt } from "./sculpt";

type Maker = (sculpt: Sculpt, id: string) => Sculpt;

const QUARTER = Math.PI / 2;
const STRING = 0xf2efe4;

const metal = (id: string) => mineralOf(id, STEEL);

function handle(sculpt: Sculpt, lengthM: number): Sculpt {
  return sculpt
    .rod(WOOD, [0.019, 0.017, lengthM + 0.12], { at: [0, -0.12, 0] })
    .rod(LEATHER, [0.023, 0.023, 0.16], { at: [0, -0.08, 0] });
}

/** Mirrors half an outline about z = 0. */
function symmetric(half: [number, number][]): [number, number][] {
  return [...half, ...half.map(([z, y]): [number, number] => [-z, y]).reverse()];
}

const hatchet: Maker = (sculpt, id) =>
  handle(sculpt, 0.52)
    .box(metal(id), [0.045, 0.085, 0.11], { at: [0, 0.45, 0.005] })
    .plate(
      metal(id),
      [
        [0.05, 0.41],
        [0.16, 0.35],
        [0.19, 0.45],
        [0.16, 0.54],
        [0.05, 0.49],
      ],
      0.022,
    );

const pickaxe: Maker = (sculpt, id) =>
  handle(sculpt, 0.56).plate(
    metal(id),
    symmetric([
      [0.03, 0.48],
      [0.14, 0.47],
      [0.26, 0.42],
      [0.15, 0.52],
      [0.03, 0.55],
    ]),
    0.036,
  );

const blade =
  (lengthM: number): Maker =>
  (sculpt, id) =>
    sculpt
      .rod(LEATHER, [0.017, 0.017, 0.16], { at: [0, -0.08, 0] })
      .lump(GOLD, 0.028, { at: [0, -0.09, 0] })
      .box(GOLD, [0.035, 0.028, 0.19], { at: [0, 0.085, 0] })
      .plate(
        metal(id),
        symmetric([
          [0.03, 0.09],
          [0.036, lengthM - 0.09],
          [0.001, lengthM],
        ]),
        0.014,
      );

const shield: Maker = (sculpt, id) =>
  sculpt
    .rod(metal(id), [0.27, 0.27, 0.025], { at: [0, 0, -0.02], turn: [QUARTER, 0, 0] }, 10)
    .rod(0x3b6ea8, [0.235, 0.2, 0.03], { at: [0, 0, -0.01], turn: [QUARTER, 0, 0] }, 10)
    .lump(GOLD, 0.06, { at: [0, 0, 0.015] }, 0, 0);

const bow: Maker = (sculpt) =>
  sculpt
    .add(new TorusGeometry(0.7, 0.016, 4, 8, 1.6).rotateZ(-0.8), WOOD, {
      at: [0, 0, -0.7],
      turn: [0, -QUARTER, 0],
    })
    .rod(STRING, [0.004, 0.004, 1], { at: [0, -0.5, -0.21] }, 3);

const arrow: Maker = (sculpt, id) =>
  sculpt
    .rod(CUT_WOOD, [0.007, 0.007, 0.62], {}, 4)
    .rod(metal(id), [0.02, 0, 0.07], { at: [0, 0.62, 0] }, 4)
    .rod(0xd8483c, [0.028, 0.008, 0.1], {}, 3);

const fishingRod: Maker = (sculpt) =>
  handle(sculpt, 0.3)
    .rod(CUT_WOOD, [0.014, 0.006, 1.15], { at: [0, 0.3, 0] }, 4)
    .lump(STEEL, 0.04, { at: [0, 0.14, 0.04] })
    .rod(STRING, [0.004, 0.004, 0.7], { at: [0, 1.45, 0], turn: [2, 0, 0] }, 3)
    .lump(0xe8483c, 0.03, { at: [0, 1.16, 0.64] });

const net: Maker = (sculpt) =>
  handle(sculpt, 0.55)
    .add(new TorusGeometry(0.16, 0.013, 4, 8), WOOD, { at: [0, 0.7, 0] })
    .rod(0xd9d2b8, [0.155, 0.04, 0.22], { at: [0, 0.7, 0], turn: [QUARTER, 0, 0] }, 8);

const spear: Maker = (sculpt, id) =>
  handle(sculpt, 1).rod(metal(id), [0.04, 0, 0.22], { at: [0, 1, 0] }, 4);

const club: Maker = (sculpt, id) =>
  handle(sculpt, 0.45).lump(metal(id), 0.08, { at: [0, 0.47, 0] });

const helmet: Maker = (sculpt, id) =>
  sculpt
    .rod(metal(id), [0.15, 0.14, 0.07], { at: [0, 0.16, 0] }, 8)
    .rod(metal(id), [0.14, 0.03, 0.1], { at: [0, 0.23, 0] }, 8);

const logs: Maker = (sculpt, id) => {
  const bark = byWord({ oak: DARK_WOOD, willow: 0x8a8452, maple: 0xa8552f, yew: 0x4a3226 }, id);
  for (const [x, y] of [
    [-0.07, 0],
    [0.07, 0],
    [0, 0.115],
  ] as const) {
    sculpt.rod(bark ?? WOOD, [0.07, 0.07, 0.36], { at: [x, y, -0.18], turn: [QUARTER, 0, 0] });
    sculpt.rod(CUT_WOOD, [0.055, 0.055, 0.37], { at: [x, y, -0.185], turn: [QUARTER, 0, 0] });
  }
  return sculpt;
};

const ore: Maker = (sculpt, id) =>
  sculpt
    .lump(STONE, 0.1, { at: [0, 0, -0.05] })
    .lump(mineralOf(id), 0.11, { at: [0.03, 0.03, 0.04] });

const gem: Maker = (sculpt, id) => sculpt.lump(mineralOf(id), 0.09, { scale: [1, 1.3, 1] }, 0, 0);

const fish: Maker = (sculpt, id) =>
  sculpt.lump(colourOf(id), 0.08, { scale: [0.45, 1, 2.1] }, 1, 0).plate(
    colourOf(id),
    [
      [-0.13, 0],
      [-0.26, 0.08],
      [-0.26, -0.08],
    ],
    0.015,
  );

const coins: Maker = (sculpt) =>
  sculpt
    .rod(GOLD, [0.07, 0.07, 0.1], {}, 8)
    .rod(GOLD, [0.07, 0.07, 0.04], { at: [0.05, 0, 0.13] }, 8);

const bar: Maker = (sculpt, id) =>
  sculpt.plate(
    metal(id),
    symmetric([
      [0.14, 0],
      [0.11, 0.08],
    ]),
    0.1,
  );

const sprig: Maker = (sculpt, id) =>
  sculpt.rod(LEAF, [0.01, 0.04, 0.2], {}, 3).lump(colourOf(id), 0.06, { at: [0, 0.22, 0] });

const pouch: Maker = (sculpt, id) =>
  sculpt
    .lump(0xc9a873, 0.11, {}, 1, 0.06)
    .rod(colourOf(id), [0.03, 0.06, 0.07], { at: [0, 0.09, 0] });

const ball: Maker = (sculpt) =>
  [0xd0483e, STRING, 0x3f86d4, STRING, GOLD, STRING].reduce(
    (made, colour, gore) =>
      made.add(new SphereGeometry(0.11, 3, 8, (gore * Math.PI) / 3, Math.PI / 3), colour),
    sculpt,
  );

// Where one word contains another, the longer comes first.
const MAKERS: Record<string, Maker> = {
  pick: pickaxe,
  hatchet,
  axe: hatchet,
  dagger: blade(0.36),
  knife: blade(0.3),
  sickle: blade(0.36),
  bait: pouch,
  swordfish: fish,
  greatsword: blade(1.05),
  sword: blade(0.74),
  scimitar: blade(0.7),
  shield,
  arrow,
  bow,
  rod: fishingRod,
  garnet: gem,
  net,
  harpoon: spear,
  spear,
  staff: spear,
  mace: club,
  hammer: club,
  helm: helmet,
  log: logs,
  ore,
  coal: ore,
  clay: ore,
  uncut: gem,
  gem,
  raw: fish,
  fish,
  minnow: fish,
  roach: fish,
  perch: fish,
  tench: fish,
  sturgeon: fish,
  shrimp: fish,
  amber: gem,
  pearl: gem,
  mint: sprig,
  sage: sprig,
  coin: coins,
  _bar: bar,
  ingot: bar,
  herb: sprig,
  ball,
  weapon: blade(0.74),
};

/** `hints` are whatever else content says of the item, for when its id says too little. */
export function itemGeometry(id: string, hints = ""): BufferGeometry {
  const make = byWord(MAKERS, id) ?? byWord(MAKERS, hints) ?? pouch;
  // Edges are sculpted towards +Z, as that is how a plate lies.
  return make(new Sculpt(), id)
    .geometry()
    .rotateY(make === shield ? 0 : -QUARTER);
}
