// What is worn, in the space of the bone that it hangs from: the head, the spine, a hand, a leg or
// a foot. It is cut for our figure.

import { type BufferGeometry, TorusGeometry } from "three";
import { byWord } from "./chance";
import { colourOf, GOLD, LEATHER, mineralOf } from "./palette";
import { Sculpt } from "./sculpt";

type Maker = (sculpt: Sculpt, id: string) => Sculpt;

const QUARTER = Math.PI / 2;
const STRAW = 0xe8cb7a;

const helmet: Maker = (sculpt, id) =>
  sculpt
    .rod(mineralOf(id), [0.155, 0.145, 0.08], { at: [0, 0.14, 0] }, 8)
    .rod(mineralOf(id), [0.145, 0.04, 0.09], { at: [0, 0.22, 0] }, 8)
    .box(mineralOf(id), [0.025, 0.08, 0.015], { at: [0, 0.125, 0.15] });

const hat: Maker = (sculpt) =>
  sculpt
    .rod(STRAW, [0.26, 0.15, 0.04], { at: [0, 0.18, 0] }, 9)
    .rod(STRAW, [0.14, 0.11, 0.1], { at: [0, 0.21, 0] }, 9)
    .rod(0xc4473c, [0.146, 0.138, 0.03], { at: [0, 0.215, 0] }, 9);

const feather: Maker = (sculpt) =>
  sculpt.lump(0xe8483c, 0.04, {
    at: [0.13, 0.3, -0.05],
    turn: [-0.5, 0, -0.3],
    scale: [0.3, 3, 1],
  });

const crown: Maker = (sculpt) =>
  sculpt.add(new TorusGeometry(0.135, 0.02, 3, 9), GOLD, {
    at: [0, 0.2, 0],
    turn: [QUARTER, 0, 0],
  });

const hair: Maker = (sculpt) =>
  sculpt
    .rod(0xb5622c, [0.015, 0.035, 0.24], { at: [0.125, -0.11, 0.02] }, 5)
    .rod(0xb5622c, [0.015, 0.035, 0.24], { at: [-0.125, -0.11, 0.02] }, 5);

const spectacles: Maker = (sculpt) =>
  sculpt
    .add(new TorusGeometry(0.034, 0.006, 3, 8), GOLD, { at: [0.044, 0.11, 0.135] })
    .add(new TorusGeometry(0.034, 0.006, 3, 8), GOLD, { at: [-0.044, 0.11, 0.135] });

const vest: Maker = (sculpt, id) =>
  sculpt.rod(mineralOf(id), [0.165, 0.2, 0.29], { at: [0, 0.01, 0], scale: [1, 1, 0.75] }, 8);

const scarf: Maker = (sculpt) =>
  sculpt
    .rod(0xd23c34, [0.115, 0.09, 0.06], { at: [0, 0.33, 0] }, 8)
    .box(0xd23c34, [0.06, 0.2, 0.02], { at: [0.05, 0.24, 0.13] });

const cloak: Maker = (sculpt, id) =>
  sculpt.rod(colourOf(id), [0.27, 0.16, 0.8], {
    at: [0, -0.46, -0.2],
    turn: [0.12, 0, 0],
    scale: [1, 1, 0.2],
  });

const satchel: Maker = (sculpt) => sculpt.box(LEATHER, [0.22, 0.24, 0.1], { at: [0, 0.14, -0.16] });

const cuff: Maker = (sculpt, id) =>
  sculpt.rod(mineralOf(id, LEATHER), [0.05, 0.05, 0.08], {
    at: [0.04, 0, 0],
    turn: [0, 0, QUARTER],
  });

const leggings: Maker = (sculpt, id) =>
  sculpt.rod(mineralOf(id), [0.075, 0.095, 0.36], { at: [0, -0.38, 0] });

const boot: Maker = (sculpt, id) =>
  sculpt
    .box(mineralOf(id), [0.12, 0.1, 0.24], { at: [0, -0.02, 0.05] })
    .rod(mineralOf(id), [0.062, 0.075, 0.2], {});

const BY_ID: Record<string, Maker> = { feather, crown, hat, scarf, cloak, cape: cloak, satchel };

// The slots of cosmetics, and of equipment.
const BY_SLOT: Record<string, Maker> = {
  head: hat,
  helmet,
  hair,
  face: spectacles,
  chest: vest,
  body: vest,
  arms: cuff,
  hands: cuff,
  gloves: cuff,
  legs: leggings,
  feet: boot,
  boots: boot,
  accessories: scarf,
};

/** It is empty for what is too small to see, such as a ring. */
export function attireGeometry(id: string, slot: string): BufferGeometry {
  const make = byWord(BY_ID, id) ?? byWord(BY_SLOT, slot);
  return (make?.(new Sculpt(), id) ?? new Sculpt()).geometry();
}
