// Compares where an item is in the fitting room and in the world.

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
};

/**
 * The corners of an item's first facets, in the space of the right hand's bone. `pool` is
 * the item's id in the world, and empty in the fitting room. It runs in the page.
 */
function cornersInHand(pool: string): number[] | undefined {
  const { bodies, stage, fitting, crowd } = app;
  const body = pool ? bodies.own : fitting.mannequin;
  const pools = stage.scene.getObjectsByProperty("name", pool).filter(({ visible }) => visible);
  const mesh = (pool ? pools[0]?.children[0] : fitting.item.children[0]?.children[0]) as
    Mesh | undefined;
  const place = pool ? probe.drawn(pool)[0] : fitting.item.matrix;
  if (!body || !mesh || !place) {
    return undefined;
  }
  const nodes: Object3D[] = [];
  stage.scene.updateMatrixWorld();
  crowd.puppets.byPlayer.get(body.playerId)?.root.traverse((node) => nodes.push(node));
  const handNode = body.file?.avatar?.hands[1];
  const hand =
    handNode === undefined
      ? place.clone().fromArray(body.actor.bones, 13 * 16)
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

/** Adjusts and exports the chosen item, and returns where it was and the file that was saved. */
export async function fitAndExport(
  visit: Visit,
  scale = 0.75,
): Promise<{ corners: number[]; file: string }> {
  for (const [name, value] of Object.entries({ ...ADJUSTED, scale })) {
    await visit.page.fill(`#fit-${name}-number`, String(value));
  }
  const corners = await visit.sees(cornersInHand, "");
  const download = visit.page.waitForEvent("download");
  await visit.page.click("#fit-export");
  const file = await (await download).path();
  await visit.page.click("#close-fitting");
  await visit.press("Close");
  return { corners, file };
}

export async function drawSword(visit: Visit): Promise<void> {
  await visit.page.locator("[data-section=equipment] [data-item=bronze_sword]").waitFor();
  if (!(await visit.page.evaluate(() => app.game.drawn))) {
    await visit.page.keyboard.press("r");
  }
  await visit.sees(() => app.bodies.own?.actor.things.some(({ carry }) => carry === "held"));
}

/** Waits until it is there within a millimetre. Another model stands in while it loads. */
export async function seeSwordAt(visit: Visit, wanted: number[]): Promise<void> {
  await until("the sword to be where it was fitted", async () => {
    const corners = await visit.sees(cornersInHand, "bronze_sword");
    return corners.every((value, index) => Math.abs(value - (wanted[index] ?? 0)) < 0.001);
  });
}
