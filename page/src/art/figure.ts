// Our own figure, as rigid pieces on the bones of the standard humanoid. A piece is modelled in its
// bone's space in the T-pose, in white where each player's colours tint it.

import type { BufferGeometry } from "three";
import { pick } from "./chance";
import { GOLD, LEATHER } from "./palette";
import { Sculpt } from "./sculpt";

/** Indices of GatherBone. Each limb's further bones follow its first. */
export const BONE = {
  hips: 0,
  spine: 1,
  chest: 2,
  head: 5,
  leftUpperArm: 7,
  leftHand: 9,
  rightUpperArm: 11,
  rightHand: 13,
  leftUpperLeg: 14,
  rightUpperLeg: 17,
} as const;

export interface Looks {
  skin: number;
  shirt: number;
  trousers: number;
  hair: number;
  plain: number;
  hairstyle: number;
}

export interface Piece {
  bone: number;
  geometry: BufferGeometry;
  tint: Exclude<keyof Looks, "hairstyle">;
  /** Only those with this hairstyle have it. */
  hairstyle?: number;
}

const WHITE = 0xffffff;
const SHADE = 0xc4c4c4;

/** Seeds whose looks differ well. */
export const OFFERED_SEEDS = [7, 12, 29, 3, 9, 5];

export function looksOf(seed: number): Looks {
  return {
    skin: pick([0xf5cba7, 0xe8b088, 0xc98d62, 0x9a6442, 0x70482f], seed, 1),
    shirt: pick(
      [0xd9534a, 0x3f86d4, 0xf0b23e, 0x8c62c9, 0x2fb0a0, 0xee7f3a, 0xe874a4, 0xf1ead8],
      seed,
      2,
    ),
    trousers: pick([0x39476b, 0x5b4636, 0x44505a, 0x4f5d3c], seed, 3),
    hair: pick([0x2e2420, 0x5e3a22, 0xb5622c, 0xe6c36a, 0xd8d8dc], seed, 4),
    plain: WHITE,
    hairstyle: pick([0, 1, 2], seed, 5),
  };
}

function piece(bone: number, tint: Piece["tint"], sculpt: Sculpt): Piece {
  return { bone, tint, geometry: sculpt.geometry() };
}

function trunk(): Piece[] {
  const oval = (y: number) => ({ at: [0, y, 0], scale: [1, 1, 0.68], turn: [0, 0, 0] }) as const;
  const belt = new Sculpt()
    .rod(LEATHER, [0.158, 0.152, 0.05], oval(0.03), 8)
    .box(GOLD, [0.05, 0.045, 0.02], { at: [0, 0.055, 0.104] });
  const chest = new Sculpt()
    .rod(WHITE, [0.15, 0.185, 0.19], oval(-0.01), 8)
    .rod(WHITE, [0.185, 0.08, 0.075], oval(0.18), 8)
    .rod(SHADE, [0.085, 0.075, 0.035], { at: [0, 0.235, 0] }, 8);
  return [
    piece(BONE.hips, "shirt", new Sculpt().rod(SHADE, [0.19, 0.148, 0.16], oval(-0.12), 8)),
    piece(BONE.hips, "plain", belt),
    piece(BONE.spine, "shirt", new Sculpt().rod(WHITE, [0.143, 0.152, 0.16], oval(-0.03), 8)),
    piece(BONE.chest, "shirt", chest),
  ];
}

function head(): Piece[] {
  const skull = new Sculpt()
    .rod(SHADE, [0.05, 0.048, 0.12], { at: [0, -0.09, 0] })
    .lump(WHITE, 0.125, { at: [0, 0.1, 0.01], scale: [0.96, 1.05, 0.98] }, 1, 0)
    .box(0xf0dcd2, [0.026, 0.034, 0.03], { at: [0, 0.075, 0.13] })
    .box(0x1c1618, [0.02, 0.032, 0.02], { at: [0.046, 0.11, 0.116] })
    .box(0x1c1618, [0.02, 0.032, 0.02], { at: [-0.046, 0.11, 0.116] });
  const cap = () =>
    new Sculpt().lump(WHITE, 0.135, { at: [0, 0.15, -0.018], scale: [1, 0.82, 1.02] }, 1, 0.05);
  const styles = [
    cap().lump(WHITE, 0.06, { at: [0.03, 0.225, 0.075], scale: [1.4, 0.7, 1] }),
    cap().lump(WHITE, 0.12, { at: [0, 0.04, -0.06], scale: [1.1, 1.2, 0.8] }),
    cap().lump(WHITE, 0.065, { at: [0, 0.24, -0.11] }),
  ];
  return [
    piece(BONE.head, "skin", skull),
    ...styles.map((style, hairstyle) => ({ ...piece(BONE.head, "hair", style), hairstyle })),
  ];
}

/** `side` is 1 for the left arm, which lies along +X, and -1 for the right. */
function arm(upper: number, side: number): Piece[] {
  const outward = { turn: [0, 0, (-side * Math.PI) / 2] } as const;
  const sleeve = new Sculpt().lump(WHITE, 0.068, {}, 0, 0).rod(WHITE, [0.06, 0.05, 0.25], outward);
  const forearm = new Sculpt()
    .lump(WHITE, 0.048, {}, 0, 0)
    .rod(WHITE, [0.044, 0.033, 0.24], outward);
  const hand = new Sculpt()
    .lump(WHITE, 0.05, { at: [side * 0.06, -0.008, 0], scale: [1.25, 0.75, 1] }, 0, 0)
    .box(WHITE, [0.045, 0.025, 0.03], { at: [side * 0.045, -0.012, 0.045] });
  return [
    piece(upper, "shirt", sleeve),
    piece(upper + 1, "skin", forearm),
    piece(upper + 2, "skin", hand),
  ];
}

function leg(upper: number): Piece[] {
  const down = (y: number) => ({ at: [0, y, 0], turn: [Math.PI, 0, 0] }) as const;
  const thigh = new Sculpt()
    .rod(WHITE, [0.082, 0.062, 0.38], down(0))
    .lump(WHITE, 0.068, { at: [0, -0.38, 0] }, 0, 0);
  const boot = new Sculpt().plate(
    LEATHER,
    [
      [-0.06, -0.07],
      [0.16, -0.07],
      [0.15, -0.02],
      [0.05, 0.03],
      [-0.055, 0.03],
    ],
    0.1,
  );
  return [
    piece(upper, "trousers", thigh),
    piece(upper + 1, "trousers", new Sculpt().rod(WHITE, [0.06, 0.052, 0.18], down(0))),
    piece(upper + 1, "plain", new Sculpt().rod(LEATHER, [0.068, 0.052, 0.22], down(-0.16))),
    piece(upper + 2, "plain", boot),
  ];
}

export function figurePieces(): Piece[] {
  return [
    ...trunk(),
    ...head(),
    ...arm(BONE.leftUpperArm, 1),
    ...arm(BONE.rightUpperArm, -1),
    ...leg(BONE.leftUpperLeg),
    ...leg(BONE.rightUpperLeg),
  ];
}
