// Takes the README's picture, for scripts/screenshot: our own models, a real server, and bots.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { launch, newPage, waitUntilPlaying } from "./support/browser";
import { until, Venue } from "./support/programs";

const BOTS = 26;
const STANDS = [5, 0, 6];
const CAMERA = { yaw: 0.2, pitch: 0.29, distanceM: 12 };

async function paintAndHold(): Promise<void> {
  await probe.paint();
  app.stage.renderer.setAnimationLoop(null);
}

function fish(): void {
  const spots = [...app.world.field.entities.values()].filter(
    ({ kind }) => kind.skill === "fishing" && kind.level === 1,
  );
  const [nearest] = spots.sort((a, b) => a.node.position.z - b.node.position.z);
  app.game.gather(nearest?.resourceId ?? 0);
}

async function play(venue: Venue, page: Page): Promise<void> {
  await venue.ask("/Teleport", "Ada", ...STANDS);
  await venue.ask("/SetLevel", "Ada", "woodcutting", 14);
  await venue.ask("/SetLevel", "Ada", "mining", 6);
  await venue.ask("/SetLevel", "Ada", "fishing", 30);
  for (const [item, count] of Object.entries({ logs: 4, copper_ore: 2, perch: 2, amber: 1 })) {
    await venue.ask("/Give", "Ada", item, count);
  }
  await page.click("[data-section=bag] [data-item=bronze_sword]");
  await page.click("[data-section=bag] [data-item=wooden_shield]");
  await page.evaluate(fish);
  await page.locator(".gain", { hasText: "fishing" }).first().waitFor();
  await page.evaluate((camera) => void Object.assign(app.orbit, camera), CAMERA);
  const atWork = () => app.bodies.all.filter(({ actor }) => actor.player?.toolId).length;
  await until("the bots to work", async () => (await page.evaluate(atWork)) >= BOTS / 2);
  await page.keyboard.press("Enter");
  await page.fill("#say", "Good morning!");
  await page.press("#say", "Enter");
  await page.locator(".own .speech").waitFor();
}

const venue = new Venue();
const browser = await launch();
try {
  const faults: string[] = [];
  await venue.startServer();
  const page = await newPage(browser, { viewport: { width: 1440, height: 760 } }, faults, 1);
  await page.goto(`${venue.link}?name=Ada`);
  await waitUntilPlaying(page);
  venue.startBots(BOTS, "gather", "--prefix", "bot");
  await play(venue, page);
  await page.evaluate(paintAndHold);
  await page.screenshot({ path: process.argv[2], quality: 88 });
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
  await venue.close();
}
