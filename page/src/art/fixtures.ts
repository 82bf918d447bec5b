// The stalls of banks and stores, the doorway between spaces, and the stations.

import type { BufferGeometry } from "three";
import { byWord } from "./chance";
import { CUT_WOOD, DARK_WOOD, GOLD, STEEL, STONE, WOOD } from "./palette";
import { Sculpt } from "./sculpt";

function stall(sculpt: Sculpt, awning: number): Sculpt {
  sculpt.box(WOOD, [2, 0.85, 0.7], { at: [0, 0.425, 0] });
  sculpt.box(CUT_WOOD, [2.2, 0.08, 0.9], { at: [0, 0.89, 0] });
  for (const x of [-1.05, 1.05]) {
    sculpt.box(DARK_WOOD, [0.11, 2.5, 0.11], { at: [x, 1.25, 0] });
  }
  for (let stripe = 0; stripe < 7; stripe++) {
    const gable: [number, number][] = [
      [-0.9, 2.15],
      [-0.9, 2.3],
      [0, 2.8],
      [0.9, 2.3],
      [0.9, 2.15],
      [0, 2.6],
    ];
    sculpt.plate(stripe % 2 ? 0xf7f0dc : awning, gable, 0.36, {
      at: [(stripe - 3) * 0.36, 0, 0],
    });
  }
  return sculpt
    .box(DARK_WOOD, [0.6, 0.34, 0.4], { at: [-0.4, 1.1, 0] })
    .box(GOLD, [0.1, 0.36, 0.42], { at: [-0.4, 1.1, 0] })
    .rod(GOLD, [0.09, 0.09, 0.2], { at: [0.35, 0.93, 0.1] }, 8)
    .rod(GOLD, [0.09, 0.09, 0.1], { at: [0.56, 0.93, -0.08] }, 8)
    .rod(WOOD, [0.3, 0.3, 0.7], { at: [1.55, 0, 0.1] }, 8);
}

function door(sculpt: Sculpt): Sculpt {
  for (const x of [-0.72, 0.72]) {
    sculpt.box(STONE, [0.36, 2.2, 0.5], { at: [x, 1.1, 0] });
  }
  return sculpt
    .box(STONE, [1.95, 0.3, 0.6], { at: [0, 2.3, 0] })
    .plate(
      0x9c4a38,
      [
        [-0.6, 2.45],
        [0, 2.95],
        [0.6, 2.45],
      ],
      2.3,
    )
    .box(WOOD, [1.1, 2.15, 0.12], { at: [0, 1.075, 0] })
    .box(DARK_WOOD, [1.1, 0.1, 0.16], { at: [0, 0.5, 0] })
    .box(DARK_WOOD, [1.1, 0.1, 0.16], { at: [0, 1.7, 0] })
    .box(GOLD, [0.08, 0.08, 0.24], { at: [0.36, 1.05, 0] });
}

const EMBER = 0xff8a2b;
const IRON = 0x4b5059;

function furnace(sculpt: Sculpt): Sculpt {
  return sculpt
    .rod(STONE, [0.75, 0.55, 1.2], {}, 8)
    .rod(0x9c4a38, [0.4, 0.26, 1], { at: [0, 1.2, 0] }, 8)
    .box(EMBER, [0.45, 0.4, 1.36], { at: [0, 0.45, 0] });
}

function anvil(sculpt: Sculpt): Sculpt {
  return sculpt
    .rod(DARK_WOOD, [0.36, 0.32, 0.45], {}, 8)
    .box(IRON, [0.26, 0.22, 0.2], { at: [0, 0.56, 0] })
    .box(IRON, [0.6, 0.16, 0.26], { at: [0, 0.74, 0] })
    .rod(STEEL, [0.08, 0, 0.3], { at: [0.3, 0.74, 0], turn: [0, 0, -Math.PI / 2] });
}

function fire(sculpt: Sculpt): Sculpt {
  for (const angle of [0, 1, 2]) {
    sculpt.box(DARK_WOOD, [0.8, 0.1, 0.1], { at: [0, 0.06, 0], turn: [0, angle, 0] });
  }
  return sculpt
    .rod(EMBER, [0.24, 0, 0.6], { at: [0, 0.08, 0] }, 5)
    .rod(GOLD, [0.16, 0, 0.4], { at: [0.1, 0.08, 0.1] }, 5);
}

function bench(sculpt: Sculpt): Sculpt {
  return sculpt
    .box(DARK_WOOD, [0.12, 0.8, 0.6], { at: [-0.55, 0.4, 0] })
    .box(DARK_WOOD, [0.12, 0.8, 0.6], { at: [0.55, 0.4, 0] })
    .box(CUT_WOOD, [1.5, 0.1, 0.75], { at: [0, 0.85, 0] });
}

function barrel(sculpt: Sculpt): Sculpt {
  return sculpt
    .rod(WOOD, [0.45, 0.55, 0.4], {}, 10)
    .rod(WOOD, [0.55, 0.48, 0.4], { at: [0, 0.4, 0] }, 10)
    .rod(IRON, [0.56, 0.56, 0.06], { at: [0, 0.37, 0] }, 10)
    .rod(0x2b2018, [0.42, 0.42, 0.01], { at: [0, 0.8, 0] }, 10);
}

const MAKERS: Record<string, (sculpt: Sculpt) => Sculpt> = {
  bank: (sculpt) => stall(sculpt, 0xd0483e),
  store: (sculpt) => stall(sculpt, 0x3f86d4),
  door,
  furnace,
  kiln: furnace,
  range: furnace,
  anvil,
  fire,
  barrel,
};

export function fixtureGeometry(type: string): BufferGeometry {
  return (byWord(MAKERS, type) ?? bench)(new Sculpt()).geometry();
}

/** What stands behind a door that is outdoors. */
export function cabinGeometry(): BufferGeometry {
  const sculpt = new Sculpt()
    .box(0xf0e2c4, [4.6, 2.9, 3.2], { at: [0, 1.45, -1.7] })
    .box(STONE, [4.7, 0.5, 3.3], { at: [0, 0.25, -1.7] })
    .plate(
      0x9c4a38,
      [
        [-2, 2.8],
        [0, 4.4],
        [2, 2.8],
      ],
      5.2,
      { at: [0, 0, -1.7] },
    )
    .box(STONE, [0.55, 1.5, 0.55], { at: [1.4, 4, -2] });
  for (const side of [-1, 1]) {
    sculpt.box(0x8ec9ea, [0.7, 0.8, 3.26], { at: [side * 1.55, 1.6, -1.7] });
    sculpt.box(WOOD, [0.2, 2.9, 0.2], { at: [side * 2.25, 1.45, -0.15] });
    sculpt.box(WOOD, [0.2, 2.9, 0.2], { at: [side * 2.25, 1.45, -3.25] });
  }
  return sculpt.geometry();
}
