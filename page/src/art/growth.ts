// The resources that are not trees: rocks and herbs.

import type { BufferGeometry } from "three";
import { chance } from "./chance";
import { colourOf, LEAF, mineralOf, STONE } from "./palette";
import { Sculpt } from "./sculpt";

export function rockGeometry(id: string, level: number): BufferGeometry {
  const sculpt = new Sculpt();
  sculpt.lump(STONE, 0.66, { at: [0, 0.36, 0], scale: [1.05, 1, 0.95] }, 0, 0.16);
  if (level < 2) {
    sculpt.lump(0x7d818c, 0.38, { at: [0.58, 0.14, 0.22] });
    sculpt.lump(0x9da1a8, 0.28, { at: [-0.5, 0.1, 0.4] });
  }
  const veins = [8, 4, 1][level] ?? 1;
  for (let vein = 0; vein < veins; vein++) {
    const turn = [vein === 0 ? 0.1 : 0.6 + chance(vein) * 0.7, vein * 2.4, 0] as const;
    sculpt.rod(
      mineralOf(id),
      [0.3, 0.06, 0.74 + chance(vein, 2) * 0.1],
      { at: [0, 0.36, 0], turn },
      4,
    );
  }
  return sculpt.geometry();
}

export function rubbleGeometry(): BufferGeometry {
  return new Sculpt()
    .lump(0x6f727a, 0.48, { at: [0, 0.1, 0], scale: [1.1, 0.6, 1] })
    .lump(0x7d818c, 0.22, { at: [0.55, 0.06, 0.25] })
    .lump(0x7d818c, 0.16, { at: [-0.45, 0.05, 0.4] })
    .geometry();
}

export function herbGeometry(id: string, level: number): BufferGeometry {
  const sculpt = new Sculpt();
  const stems = [7, 4, 2][level] ?? 2;
  for (let stem = 0; stem < stems; stem++) {
    const [lean, angle, lengthM] = [
      0.15 + chance(stem) * 0.4,
      stem * 2.4,
      0.45 + chance(stem, 1) * 0.2,
    ];
    const reachM = Math.sin(lean) * lengthM;
    const at = [
      Math.sin(angle) * reachM,
      Math.cos(lean) * lengthM,
      Math.cos(angle) * reachM,
    ] as const;
    sculpt.rod(LEAF, [0.05, 0.012, lengthM], { turn: [lean, angle, 0] }, 3);
    sculpt.lump(colourOf(id), 0.07, { at });
  }
  return sculpt.geometry();
}

export function stubbleGeometry(): BufferGeometry {
  return new Sculpt().rod(0x7d8a45, [0.14, 0.08, 0.09], {}, 5).geometry();
}

export function cubeGeometry(colour: number): BufferGeometry {
  return new Sculpt().box(colour, [0.8, 0.8, 0.8], { at: [0, 0.4, 0] }).geometry();
}
