import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { waitUntilPlaying } from "./support/browser";
import { until } from "./support/programs";
import { Visit } from "./support/visit";

const MARKUP = "<img src=x onerror=alert(1)>";

describe("playing", () => {
  const visit = new Visit({
    placed: [
      ["pine", [-2, 0, -3]],
      ["yew", [1, 0, -2]],
    ],
  });

  test("a click on a tree walks there, chops it, and fills the bag and the experience", async () => {
    await visit.pointAt([-2, 1, -3]);
    await visit.reads("#tooltip", "Chop pine");
    await visit.clickAt([-2, 1, -3]);
    await visit.page.locator("[data-section=bag] [data-item=logs]").waitFor();
    await visit.page.keyboard.press("k");
    await visit.reads("[data-key=woodcutting]", "25 xp");
    assert.equal(
      await visit.page
        .locator("[data-key=woodcutting] progress")
        .evaluate((bar: HTMLProgressElement) => bar.value),
      25 / 83,
    );
    await visit.page.keyboard.press("Escape");
    const [x = 0, , z = 0] = (await visit.inspect()).position;
    assert.ok(Math.hypot(x + 2, z + 3) < 1.5);
  });

  test("a refusal says why", async () => {
    await visit.teleport([0, 0, 0]);
    await visit.clickAt([1, 1, -2]);
    await visit.reads(".toast.trouble", /60/);
  });

  test("keys walk", async () => {
    await visit.teleport([0, 0, 0]);
    await visit.page.keyboard.down("s");
    await until(
      "a walk towards the camera",
      async () => ((await visit.inspect()).position[2] ?? 0) > 1,
    );
    await visit.page.keyboard.up("s");
  });

  test("an item is equipped and taken off by a click", async () => {
    await visit.page.click("[data-section=bag] [data-item=bronze_sword]");
    await visit.page.locator("[data-section=equipment] [data-item=bronze_sword]").waitFor();
    assert.deepEqual((await visit.inspect()).equipment, { weapon: "bronze_sword" });
    await visit.page.click("[data-section=equipment] [data-item=bronze_sword]");
    await visit.page.locator("[data-section=bag] [data-item=bronze_sword]").waitFor();
  });

  test("the bank takes and gives back", async () => {
    await visit.teleport([0, 0, 0]);
    await visit.clickAt([-3, 1, 0]);
    await visit.page.locator("[data-panel=bank]").waitFor();
    await visit.page.click("[data-section=bag] [data-item=logs]");
    await visit.page.click("[data-section=bank] [data-item=logs]");
    await visit.page.locator("[data-section=bag] [data-item=logs]").waitFor();
    await visit.press("Close");
  });

  test("what is dropped lies on the ground, to be picked up", async () => {
    await visit.teleport([0, 0, 3]);
    await visit.page.click("[data-section=bag] [data-item=logs]", { button: "right" });
    await visit.press("Drop 1");
    await visit.page.locator("[data-section=bag] [data-item=logs]").waitFor({ state: "detached" });
    await visit.pointAt([0, 0.2, 3]);
    await visit.reads("#tooltip", "Pick up Logs");
    await visit.clickAt([0, 0.2, 3]);
    await visit.page.locator("[data-section=bag] [data-item=logs]").waitFor();
  });

  test("names and chat stay text, both ways", async () => {
    const bot = await visit.venue.join("<b>Bo</b>");
    bot.send("chat", { text: MARKUP });
    await visit.reads("#feed p", `<b>Bo</b> ${MARKUP}`);
    await visit.reads(".tag .name", "<b>Bo</b>");
    assert.equal(await visit.page.locator("#feed img, #feed b, #tags img, #tags b").count(), 0);
    await visit.page.keyboard.press("Enter");
    await visit.page.fill("#say", "wasd <i>é</i>");
    await visit.page.press("#say", "Enter");
    await bot.expect("chat", { text: "wasd <i>é</i>" });
  });

  test("a door leads indoors, and leaves nobody and nothing behind", async () => {
    await visit.teleport([-1, 0, -20]);
    await visit.clickAt([0, 1, -20]);
    await visit.reads("#place", "Hut");
    await visit.sees(() => app.world.land.indoors && probe.drawn("figure 2").length === 1);
    await visit.sees(() => probe.drawn("yew 0").length === 0);
  });

  test("a lost server shows, and heals", async () => {
    await visit.venue.server?.stop();
    await visit.reads("#outage", "Reconnecting");
    await visit.startServer();
    await waitUntilPlaying(visit.page);
    await visit.page.locator("[data-section=bag] [data-item=logs]").waitFor();
  });

  test("a kick gives its reason, and a way back", async () => {
    await visit.venue.ask("/Kick", "Ada", "Time for tea");
    await visit.reads("#entrance", "Time for tea");
    await visit.press("Join again");
    await waitUntilPlaying(visit.page);
  });
});
