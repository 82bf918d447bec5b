import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import type { Mesh } from "three";
import { put, triangleGlb } from "./support/fixtures";
import type { Bot } from "./support/programs";
import { Visit } from "./support/visit";

describe("resources", () => {
  const visit = new Visit({
    prepare(folder) {
      put(join(folder, "assets/models/crate.glb"), triangleGlb());
      put(join(folder, "assets/mill.glb"), triangleGlb(true));
    },
  });
  let bo: Bot;
  before(async () => (bo = await visit.venue.join("Bo")));

  const strategyOf = (id: number) =>
    visit.sees((id) => app.world.field.entities.get(id)?.strategy?.name, id);
  const scaleOf = async (pool: string) =>
    Number(
      (await visit.sees((name) => probe.drawn(name)[0]?.getMaxScaleOnAxis(), pool)).toFixed(3),
    );

  test("a felled tree dissolves for a second over a stump of its own scale", async () => {
    const id = await visit.spawn("pine", [-2, 0, -2]);
    assert.equal(await strategyOf(id), "tree");
    assert.equal(await scaleOf("pine 0"), 1.2);
    // The page's own frames are stopped, and time is handed in, so that load cannot matter.
    await visit.page.evaluate(() => void (app.world.update = () => undefined));
    bo.send("resourceGather", { resourceId: id });
    assert.equal(await scaleOf("pine depleted 0"), 0.5);
    const steps = await visit.page.evaluate(() =>
      [0.25, 0.5, 0.24, 0.02].map((elapsedS) => {
        app.world.field.update(app.stage.scene.position, elapsedS);
        const pool = app.stage.scene.getObjectByName("pine 0")?.children[0] as Mesh;
        const share = pool.geometry.getAttribute("dissolved").getX(0);
        return probe.drawn("pine 0").length ? Math.round(share * 100) : "gone";
      }),
    );
    await visit.page.evaluate(() => Reflect.deleteProperty(app.world, "update"));
    assert.deepEqual(steps, [25, 75, 99, "gone"]);
  });

  test("its proxy outlives it, and the stump lights up under the pointer", async () => {
    await visit.pointAt([-2, 0.15, -2]);
    await visit.reads("#tooltip", "Chop pine (depleted)");
    const glow = await visit.sees(
      () => app.stage.scene.getObjectByName("highlight")?.children[0]?.matrix.elements,
    );
    assert.deepEqual(glow.slice(12, 15), [-2, 0, -2]);
    await visit.pointAt([0, 0, 2]);
    await visit.sees(() => app.stage.scene.getObjectByName("highlight")?.children.length === 0);
  });

  test("a rock returns from its depleted pool", async () => {
    const id = await visit.spawn("copper", [2, 0, 0]);
    assert.equal(await strategyOf(id), "instanced");
    bo.send("resourceGather", { resourceId: id });
    await bo.expect("resourceRespawned", { resourceId: id });
    await visit.sees(
      () => probe.drawn("copper 0").length === 1 && probe.drawn("copper depleted 0").length === 0,
    );
  });

  test("a kind with no model is a placeholder, and a plain file is instanced at its scale", async () => {
    assert.equal(await strategyOf(await visit.spawn("oddity", [0, 0, 2])), "placeholder");
    assert.equal(await strategyOf(await visit.spawn("crate", [3, 0, 3])), "instanced");
    assert.equal(await scaleOf("crate 0"), 2);
  });

  test("an animated file has a mesh of its own, and then its own depleted model", async () => {
    const id = await visit.spawn("mill", [1, 0, 2]);
    assert.equal(await strategyOf(id), "standard");
    await visit.sees(() => app.stage.scene.getObjectByName("blade")?.quaternion.y);
    bo.send("resourceGather", { resourceId: id });
    await visit.sees((id) => app.world.field.entities.get(id)?.getMesh()?.scale.x === 0.25, id);
    assert.equal(
      await visit.page.evaluate(() => app.stage.scene.getObjectByName("blade")?.name),
      undefined,
    );
  });

  test("a fishing spot has water round it, in which a player wades", async () => {
    await visit.spawn("shoal", [10, 0, 10]);
    await visit.sees(() => {
      const water = app.stage.scene.getObjectByName("water") as Mesh;
      water.geometry.computeBoundingSphere();
      return water.geometry.boundingSphere?.containsPoint(water.position.clone().set(10, 0, 10));
    });
    await visit.teleport([10, 0, 10]);
    await visit.sees(() => probe.drawn("figure 16").some(({ elements }) => elements[13] < -0.3));
    await visit.teleport([0, 0, 0]);
  });

  test("spots of two kinds differ in colour, and where they overlap each can be pointed at", async () => {
    await visit.spawn("shoal", [40, 0, 2]);
    await visit.spawn("eddy", [40.2, 0, 2.5]);
    await visit.teleport([38, 0, 2]);
    await visit.pointAt([40, 0, 2]);
    await visit.reads("#tooltip", "shoal");
    await visit.pointAt([40.2, 0, 2.5]);
    await visit.reads("#tooltip", "eddy");
    const rims = await visit.page.evaluate(() =>
      ["shoal 0", "eddy 0"].map((name) => {
        const { geometry } = app.stage.scene.getObjectByName(name)?.children[0] as Mesh;
        return [...geometry.getAttribute("color").array.slice(0, 3)];
      }),
    );
    assert.ok(
      Math.hypot(...[0, 1, 2].map((at) => (rims[0]?.[at] ?? 0) - (rims[1]?.[at] ?? 0))) > 0.5,
    );
  });

  test("a crown or a roof before the player neither hides them nor takes their click", async () => {
    await visit.page.evaluate(() => void Object.assign(app.orbit, { yaw: 0, pitch: 0.4 }));
    await visit.spawn("pine", [-40, 0, 3]);
    await visit.spawn("pine", [-45, 0, -3]);
    const behindCabin = [0, 0, -24] as const;
    const behindStall = [-3, 0, -2.2] as const;
    for (const [x, y, z] of [behindCabin, behindStall, [-40, 0, 0]] as const) {
      await visit.teleport([x, y, z]);
      assert.ok(await visit.showsPlayer(), `at ${x}, ${z}`);
      await visit.clickAt([x + 0.3, y, z - 1]);
      await visit.sees((to) => app.game.pilot.position.distanceTo(to) < 0.1, {
        x: x + 0.3,
        y,
        z: z - 1,
      });
    }
    await visit.pointAt([-45, 3, -3]);
    await visit.reads("#tooltip", "Chop pine");
  });

  test("detail falls with distance, and does not flicker at a border", async () => {
    await visit.spawn("yew", [0, 0, 0]);
    for (const [distanceM, level] of [
      [54, 0],
      [56, 1],
      [51, 1],
      [106, 2],
      [206, -1],
      [49, 0],
    ] as const) {
      await visit.teleport([distanceM, 0, 0]);
      const shown = await visit.page.evaluate(() =>
        [0, 1, 2].findIndex((each) => probe.drawn(`yew ${each}`).length),
      );
      assert.equal(shown, level, `at ${distanceM} m`);
    }
  });
});
