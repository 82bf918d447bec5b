import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import type { Place } from "../src/game/surroundings";
import { writeWorld } from "./support/fixtures";
import { Visit } from "./support/visit";

const KINDS = ["pine", "copper", "oddity"];

/** Evenly over a disc that reaches into the last level of detail. */
function forest(count: number): [string, Place][] {
  return Array.from({ length: count }, (_, index) => {
    const [radiusM, angle] = [190 * Math.sqrt((index + 1) / count), index * 2.4];
    return [
      KINDS[index % KINDS.length] ?? "",
      [radiusM * Math.sin(angle), 0, radiusM * Math.cos(angle)],
    ];
  });
}

describe("draw calls", () => {
  const visit = new Visit({ placed: forest(100) });

  async function callsWith(resources: number): Promise<number> {
    await visit.sees((count) => {
      const pools = ["pine", "copper", "oddity"].flatMap((kind) =>
        [0, 1, 2].map((level) => `${kind} ${level}`),
      );
      return pools.reduce((sum, pool) => sum + probe.drawn(pool).length, 0) === count;
    }, resources);
    // The ground's flowers differ with what stands there, and are not what is measured.
    return visit.page.evaluate(() => {
      app.world.land.group.visible = false;
      return probe.paint();
    });
  }

  test("do not grow with a crowd of 200", async (context) => {
    const alone = await callsWith(100);
    const bots = visit.venue.startBots(200, "crowd", "--sample", "1");
    await visit.sees(
      () => app.bodies.all.filter(({ actor }) => actor.driver === "body").length === 200,
    );
    const crowded = await callsWith(100);
    context.diagnostic(`${alone} draw calls alone, and ${crowded} among 200`);
    assert.equal(await visit.page.evaluate(() => probe.drawn("figure 2").length), 201);
    // One more for each further hairstyle and each sort of thing carried.
    assert.ok(crowded <= alone + 5);
    await bots.stop();
    await visit.sees(() => app.bodies.all.length === 1);
  });

  test("are the same for 100 resources and for 10,000", async (context) => {
    const few = await callsWith(100);
    writeWorld(join(visit.venue.folder, "world"), forest(10_000));
    await visit.venue.ask("/Reload");
    const many = await callsWith(10_000);
    context.diagnostic(`${few} draw calls for 100 resources, and ${many} for 10,000`);
    assert.equal(many, few);
  });
});
