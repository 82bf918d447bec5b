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
  const inspect = () =>
    visit.venue.ask<{ position: number[]; equipment: object }>("/Inspect", "Ada");

  test("a click on a tree walks there, chops it, and fills the bag and the experience", async () => {
    await visit.pointAt([-2, 1, -3]);
    await visit.reads("#tooltip", "Chop pine");
    await visit.clickAt([-2, 1, -3]);
    await visit.page.locator("#bag [data-item=logs]").waitFor();
    await visit.reads("[data-skill=woodcutting]", "25 xp");
    assert.equal(
      await visit.page
        .locator("[data-skill=woodcutting] progress")
        .evaluate((bar: HTMLProgressElement) => bar.value),
      25 / 83,
    );
    const [x = 0, , z = 0] = (await inspect()).position;
    assert.ok(Math.hypot(x + 2, z + 3) < 1.5);
  });

  test("a refusal says why", async () => {
    await visit.teleport([0, 0, 0]);
    await visit.clickAt([1, 1, -2]);
    await visit.reads("#toasts .trouble", /60/);
  });

  test("keys walk", async () => {
    await visit.teleport([0, 0, 0]);
    await visit.page.keyboard.down("s");
    await until("a walk towards the camera", async () => ((await inspect()).position[2] ?? 0) > 1);
    await visit.page.keyboard.up("s");
  });

  test("an item is equipped and taken off by a click", async () => {
    await visit.page.click("#bag [data-item=bronze_sword]");
    await visit.page.locator("#equipment [data-item=bronze_sword]").waitFor();
    assert.deepEqual((await inspect()).equipment, { weapon: "bronze_sword" });
    await visit.page.click("#equipment [data-item=bronze_sword]");
    await visit.page.locator("#bag [data-item=bronze_sword]").waitFor();
  });

  test("the bank takes and gives back", async () => {
    await visit.teleport([0, 0, 0]);
    await visit.clickAt([-3, 1, 0]);
    await visit.page.locator("#bank-panel").waitFor();
    await visit.page.click("#bag [data-item=logs]");
    await visit.page.click("#bank [data-item=logs]");
    await visit.page.locator("#bag [data-item=logs]").waitFor();
    await visit.page.click("#close-bank");
  });

  test("what is dropped lies on the ground, to be picked up", async () => {
    await visit.teleport([0, 0, 3]);
    await visit.page.click("#bag [data-item=logs]", { button: "right" });
    await visit.page.locator("#bag [data-item=logs]").waitFor({ state: "detached" });
    await visit.pointAt([0, 0.2, 3]);
    await visit.reads("#tooltip", "Pick up Logs");
    await visit.clickAt([0, 0.2, 3]);
    await visit.page.locator("#bag [data-item=logs]").waitFor();
  });

  test("names and chat stay text, both ways", async () => {
    const bot = await visit.venue.join("<b>Bo</b>");
    bot.send("chat", { text: MARKUP });
    await visit.reads("#chat p", `<b>Bo</b> ${MARKUP}`);
    await visit.reads(".tag .name", "<b>Bo</b>");
    assert.equal(await visit.page.locator("#chat img, #chat b, #tags img, #tags b").count(), 0);
    await visit.page.fill("#say", "wasd <i>é</i>");
    await visit.page.press("#say", "Enter");
    await bot.expect("chat", { text: "wasd <i>é</i>" });
  });

  test("a door leads indoors, and leaves nobody and nothing behind", async () => {
    await visit.teleport([-1, 0, -20]);
    await visit.clickAt([0, 1, -20]);
    await visit.reads("#place", "Hut");
    await visit.sees(() => gatherview.world.land.indoors && probe.drawn("figure 2").length === 1);
    await visit.sees(() => probe.drawn("yew 0").length === 0);
  });

  test("a lost server shows, and heals", async () => {
    await visit.venue.server?.stop();
    await visit.reads("#banner", "Reconnecting");
    await visit.startServer();
    await waitUntilPlaying(visit.page);
    await visit.page.locator("#bag [data-item=logs]").waitFor();
  });

  test("a kick gives its reason, and a way back", async () => {
    await visit.venue.ask("/Kick", "Ada", "Time for tea");
    await visit.reads("#banner", "Time for tea");
    await visit.page.click("#rejoin");
    await waitUntilPlaying(visit.page);
  });

  test("a restarted gatherview is found again, as the same player", async () => {
    await visit.viewer.stop();
    await visit.reads("#banner", "gatherview is not answering");
    await visit.venue.startViewer("--name", "Ada", "--port", new URL(visit.page.url()).port);
    await waitUntilPlaying(visit.page);
    await visit.reads("[data-skill=woodcutting]", "25 xp");
  });
});
