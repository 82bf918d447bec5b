import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { waitUntilPlaying } from "./support/browser";
import { put, writeWorld } from "./support/fixtures";
import { Database, Venue } from "./support/programs";
import { Visit } from "./support/visit";

const FERRY = `gather.rpc("ferry", function(player, world) player:transfer(world, {x = 2, z = 3}) end)`;

describe("travel between worlds", () => {
  const database = new Database();
  let hills: Venue;
  const visit = new Visit({
    placed: [["pine", [3, 0, 3]]],
    settings: [database.setting, "GameServer:sWorld=vale"],
    async prepare(folder) {
      put(join(folder, "world/scripts/ferry.lua"), FERRY);
      await database.start();
      hills = new Venue();
      const content = join(hills.folder, "world");
      writeWorld(content, [["copper", [4, 0, 4]]]);
      const settings = [
        database.setting,
        "GameServer:sWorld=hills",
        "GameServer:sServerName=Hills",
      ];
      await hills.startServer("--content", content, ...settings.flatMap((one) => ["--set", one]));
    },
  });
  after(async () => {
    await hills.close();
    await database.close();
  });

  const sees = (kindId: string) =>
    visit.sees(
      (id) => [...app.world.field.entities.values()].map(({ kind }) => kind.id).join() === id,
      kindId,
    );

  test("a world that is down is a refusal, and the player plays on", async () => {
    await visit.page.evaluate(() => app.game.call("ferry", "nowhere"));
    await visit.reads(".toast.trouble", /\w/);
    await sees("pine");
  });

  test("the page follows, says so, and shows the other world with the same bag", async () => {
    const bo = await hills.join("Bo");
    await visit.venue.join("Cy");
    await visit.give({ logs: 2 });
    const shown = await visit.page.evaluate(async () => {
      const said = new Promise((resolve) => {
        new MutationObserver(() => {
          const outage = document.getElementById("outage");
          if (outage) {
            resolve(outage.textContent);
          }
        }).observe(document.body, { childList: true, subtree: true });
      });
      await app.game.call("ferry", "hills");
      return said;
    });
    assert.equal(shown, "Travelling…");
    await visit.reads(".toast", "You are in Hills.");
    await bo.expect("playerEntered", { name: "Ada" });
    await waitUntilPlaying(visit.page);
    await sees("copper");
    await visit.sees(() => probe.body("Bo") && !probe.body("Cy") && app.game.count("logs") === 2);
    await visit.sees(() => app.game.pilot.position.toArray().join() === "2,0,3");
    assert.equal(await visit.page.title(), "Hills");
  });

  test("and comes back", async () => {
    await hills.ask("/Transfer", "Ada", "vale");
    await sees("pine");
    await visit.sees(() => probe.body("Cy") && !probe.body("Bo"));
  });
});
