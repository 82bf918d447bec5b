// Compares where an item is in the fitting room and in the world.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Mesh, Object3D } from "three";
import { until } from "./programs";
import type { Visit } from "./visit";

const ADJUSTED = {
  "position-x": -0.123,
  "position-y": 0.045,
  "position-z": 0.8,
  "rotation-x": 30,
  "rotation-y": -45,
  "rotation-z": 110,
  scale: 0.75,
};

type Hand = "left" | "right";

/**
 * The corners of an item's first facets, in the space of a hand's bone. `pool` is
 * the item's id in the world, and empty in the fitting room. It runs in the page.
 */
function cornersInHand([pool, side]: readonly [string, Hand]): number[] | undefined {
  const { bodies, stage, fitting, crowd } = app;
  const body = pool ? bodies.own : fitting.mannequin.body;
  const pools = stage.scene.getObjectsByProperty("name", pool).filter(({ visible }) => visible);
  const mesh = (pool ? pools[0]?.children[0] : fitting.mannequin.item.children[0]?.children[0]) as
    Mesh | undefined;
  const place = pool ? probe.drawn(pool)[0] : fitting.mannequin.item.matrix;
  if (!body || !mesh || !place) {
    return undefined;
  }
  const nodes: Object3D[] = [];
  stage.scene.updateMatrixWorld();
  crowd.puppets.byPlayer.get(body.playerId)?.root.traverse((node) => nodes.push(node));
  const handNode = body.file?.avatar?.hands[side === "left" ? 0 : 1];
  const hand =
    handNode === undefined
      ? place.clone().fromArray(body.actor.bones, (side === "left" ? 9 : 13) * 16)
      : nodes.find(({ userData }) => userData.node === handNode)?.matrixWorld;
  if (!hand) {
    return undefined;
  }
  const toHand = hand
    .clone()
    .invert()
    .multiply(pool ? (probe.drawn(pool)[0] ?? place) : place);
  const corners = mesh.geometry.getAttribute("position");
  return [0, 1, 2].flatMap((index) =>
    mesh.position.clone().fromBufferAttribute(corners, index).applyMatrix4(toHand).toArray(),
  );
}

export async function openFittingRoom(visit: Visit): Promise<void> {
  await visit.press("Menu");
  await visit.press("Fitting room");
}

export async function leaveFittingRoom(visit: Visit): Promise<void> {
  await visit.page.click("#close-fitting");
  await visit.press("Close");
}

export async function choose(visit: Visit, label: string): Promise<void> {
  await visit.page.selectOption("#fit-item", { label });
  await visit.sees((name) => app.fitting.workpiece?.choice.thing.name === name, label);
}

/** Moves the chosen item, and returns where it then is. */
export async function adjust(visit: Visit, hand: Hand = "right"): Promise<number[]> {
  for (const [name, value] of Object.entries(ADJUSTED)) {
    await visit.page.fill(`#fit-${name}-number`, String(value));
  }
  await visit.page.evaluate(() => probe.frames(2));
  return visit.sees(cornersInHand, ["", hand] as const);
}

export async function download(visit: Visit, name: string): Promise<Buffer> {
  const [file] = await Promise.all([visit.page.waitForEvent("download"), visit.press("Download")]);
  assert.equal(file.suggestedFilename(), name);
  return readFileSync(await file.path());
}

export async function drawWeapon(visit: Visit, id: string): Promise<void> {
  await visit.page.locator(`[data-section=equipment] [data-item=${id}]`).waitFor();
  if (!(await visit.page.evaluate(() => app.game.drawn))) {
    await visit.page.keyboard.press("r");
  }
  await visit.sees(() => app.bodies.own?.actor.things.some(({ carry }) => carry === "held"));
}

/** Waits until it is there within a millimetre. Another model stands in while it loads. */
export async function seeHeldAt(
  visit: Visit,
  id: string,
  wanted: number[],
  hand: Hand = "right",
): Promise<void> {
  await until(`${id} to be where it was fitted`, async () => {
    const corners = await visit.sees(cornersInHand, [id, hand] as const);
    return corners.every((value, index) => Math.abs(value - (wanted[index] ?? 0)) < 0.001);
  });
}
