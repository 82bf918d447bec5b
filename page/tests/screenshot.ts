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
  gatherview.stage.renderer.setAnimationLoop(null);
  // Neither figure would be true of a machine with a graphics card that draws every frame.
  document.getElementById("figures")?.parentElement?.remove();
}

function fish(): void {
  const spots = [...gatherview.world.field.entities.values()].filter(
    ({ kind }) => kind.skill === "fishing" && kind.level === 1,
  );
  const [nearest] = spots.sort((a, b) => a.node.position.z - b.node.position.z);
  gatherview.link.send({ type: "gather", id: nearest?.resourceId ?? 0 });
}

async function play(venue: Venue, page: Page): Promise<void> {
  await venue.ask("/Teleport", "Ada", ...STANDS);
  await venue.ask("/SetLevel", "Ada", "woodcutting", 14);
  await venue.ask("/SetLevel", "Ada", "mining", 6);
  await venue.ask("/SetLevel", "Ada", "fishing", 30);
  for (const [item, count] of Object.entries({ logs: 4, copper_ore: 2, perch: 2, amber: 1 })) {
    await venue.ask("/Give", "Ada", item, count);
  }
  await page.click("#bag [data-item=bronze_sword]");
  await page.click("#bag [data-item=wooden_shield]");
  await page.evaluate(fish);
  await page.locator(".gain", { hasText: "fishing" }).first().waitFor();
  await page.evaluate((camera) => void Object.assign(gatherview.orbit, camera), CAMERA);
  const atWork = () =>
    gatherview.known.bodies.filter(({ things }) =>
      things.some(
        ({ carry, number }) => carry === "held" && gatherview.known.items.get(number)?.toolCategory,
      ),
    ).length;
  await until("the bots to work", async () => (await page.evaluate(atWork)) >= BOTS / 2);
  await page.fill("#say", "Good morning!");
  await page.press("#say", "Enter");
  await page.locator(".own .speech").waitFor();
}

const venue = new Venue();
const browser = await launch();
try {
  const faults: string[] = [];
  await venue.startServer();
  const { address } = await venue.startViewer("--name", "Ada");
  const page = await newPage(browser, 1440, 760, faults);
  await page.goto(address);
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
