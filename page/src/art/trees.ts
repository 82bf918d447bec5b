// Trees by species, each at three levels of detail, and their stumps.

import type { BufferGeometry } from "three";
import { byWord, chance } from "./chance";
import { CUT_WOOD, DARK_WOOD, LEAF, WOOD } from "./palette";
import { Sculpt } from "./sculpt";

interface Species {
  crown: (sculpt: Sculpt, species: Species, level: number) => void;
  leaves: readonly [number, number];
  bark: number;
  trunkM: number;
  girthM: number;
  spreadM: number;
}

function roundCrown(sculpt: Sculpt, { leaves, trunkM, spreadM }: Species, level: number): void {
  const middle = trunkM + spreadM * 0.6;
  const core = spreadM * (level === 2 ? 1.15 : 0.85);
  sculpt.lump(leaves[0], core, { at: [0, middle + 0.2, 0] }, level === 0 ? 1 : 0);
  const boughs = [5, 3, 0][level] ?? 0;
  for (let bough = 0; bough < boughs; bough++) {
    const angle = (bough / boughs) * Math.PI * 2;
    const height = middle - spreadM * 0.45 * chance(bough, 1);
    const at = [Math.sin(angle) * spreadM * 0.7, height, Math.cos(angle) * spreadM * 0.7] as const;
    sculpt.lump(leaves[bough % 2 ? 0 : 1], spreadM * (0.48 + 0.15 * chance(bough)), { at });
  }
}

function pointedCrown(sculpt: Sculpt, { leaves, trunkM, spreadM }: Species, level: number): void {
  const tiers = [4, 2, 1][level] ?? 1;
  const heightM = spreadM * 2.7;
  for (let tier = 0; tier < tiers; tier++) {
    const share = tier / (tiers + 1);
    const size = [spreadM * (1 - share), 0, (heightM * 2) / (tiers + 1)] as const;
    const at = [0, trunkM - 0.2 + heightM * share, 0] as const;
    sculpt.rod(leaves[tier % 2 ? 1 : 0], size, { at, turn: [0, tier, 0] }, 7 - level);
  }
}

function weepingCrown(sculpt: Sculpt, { leaves, trunkM, spreadM }: Species, level: number): void {
  const top = trunkM + spreadM * 0.4;
  sculpt.lump(leaves[0], spreadM, { at: [0, top, 0], scale: [1, 0.62, 1] }, level === 0 ? 1 : 0);
  const fronds = [12, 6, 0][level] ?? 0;
  for (let frond = 0; frond < fronds; frond++) {
    const angle = (frond / fronds) * Math.PI * 2;
    const lengthM = 1.5 + chance(frond) * 0.7;
    const reachM = spreadM * 0.8;
    const at = [Math.sin(angle) * reachM, top - lengthM, Math.cos(angle) * reachM] as const;
    sculpt.rod(leaves[frond % 2 ? 0 : 1], [0.1, 0.42, lengthM], { at }, 4);
  }
}

const PLAIN: Species = {
  crown: roundCrown,
  leaves: [LEAF, 0x7bbd4f],
  bark: WOOD,
  trunkM: 1.9,
  girthM: 0.2,
  spreadM: 1.2,
};
const CONIFER: Species = { ...PLAIN, crown: pointedCrown, bark: DARK_WOOD, trunkM: 1.4 };

const SPECIES: Record<string, Species> = {
  oak: { ...PLAIN, leaves: [0x468a3c, 0x5c9e42], trunkM: 2.2, girthM: 0.32, spreadM: 1.7 },
  willow: {
    ...PLAIN,
    crown: weepingCrown,
    leaves: [0x8fbb58, 0xa8cc6a],
    trunkM: 2.9,
    spreadM: 1.7,
  },
  maple: { ...PLAIN, leaves: [0xe0642f, 0xf09a38], bark: DARK_WOOD, trunkM: 2.1, spreadM: 1.5 },
  birch: { ...PLAIN, leaves: [0xb5cc4e, 0xd3d95e], bark: 0xe8e4d8, trunkM: 2.5, girthM: 0.15 },
  teak: { ...PLAIN, leaves: [0x7fa63a, 0x9db847], bark: 0xb58a55, trunkM: 3 },
  mahogany: { ...PLAIN, leaves: [0x37784a, 0x4a8f52], bark: 0x7a3a2a, trunkM: 2.8, spreadM: 1.6 },
  magic: { ...PLAIN, leaves: [0x7a72e0, 0x7fd0ee], bark: 0xcfc8e8, trunkM: 2.3, spreadM: 1.5 },
  yew: { ...CONIFER, leaves: [0x25603f, 0x2f7349], girthM: 0.34, spreadM: 1.8 },
  pine: { ...CONIFER, leaves: [0x35805a, 0x469466], spreadM: 1.4 },
};

export function treeGeometry(id: string, level: number): BufferGeometry {
  const species = byWord(SPECIES, id) ?? PLAIN;
  const { bark, girthM, trunkM } = species;
  const sculpt = new Sculpt().rod(bark, [girthM, girthM * 0.6, trunkM + 0.4], {}, 7 - 2 * level);
  if (level === 0) {
    sculpt.rod(bark, [girthM * 1.6, girthM * 0.9, 0.3], {}, 7);
    sculpt.rod(
      bark,
      [girthM * 0.45, 0.04, 0.9],
      { at: [0, trunkM * 0.7, 0], turn: [0.8, 1, 0] },
      4,
    );
  }
  species.crown(sculpt, species, level);
  return sculpt.geometry();
}

export function stumpGeometry(id: string): BufferGeometry {
  const { bark, girthM } = byWord(SPECIES, id) ?? PLAIN;
  return new Sculpt()
    .rod(bark, [girthM * 1.6, girthM, 0.38], {}, 7)
    .rod(CUT_WOOD, [girthM * 0.85, girthM * 0.85, 0.39], {}, 7)
    .geometry();
}
