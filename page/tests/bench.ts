// Measures from opening the link to walking, in the built-in world, for `make bench-page`. Each run
// is a new browser profile, with nothing cached, whose visitor holds W from the start.

import type { Browser } from "playwright-core";
import { launch } from "./support/browser";
import { PATIENCE_MS, Venue } from "./support/programs";

const RUNS = 5;
const VIEWPORT = { width: 1280, height: 720 };

interface Run {
  /** The server has sent the whole of the world in range. */
  joinedMs: number;
  /** A frame that shows the player away from where they began has been painted. */
  walkingMs: number;
}

/** It runs in the page, and leaves a promise of a Run in `window.run`. */
function watch(): void {
  const run = new Promise<Run>((resolve) => {
    const start = (value: Window["app"]) => {
      const { game, bodies, stage } = value;
      const from = game.pilot.position.clone();
      let joinedMs = 0;
      game.connection.on("synced", () => {
        joinedMs = performance.now();
        from.copy(game.pilot.position);
        dispatchEvent(new KeyboardEvent("keydown", { code: "KeyW" }));
      });
      const render = stage.render.bind(stage);
      stage.render = (...parts) => {
        render(...parts);
        if ((bodies.own?.position.distanceTo(from) ?? 0) > 0.01) {
          // Reading a pixel waits for the painting.
          const gl = stage.renderer.getContext();
          gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
          resolve({ joinedMs, walkingMs: performance.now() });
          stage.renderer.setAnimationLoop(null);
        }
      };
    };
    Object.defineProperty(window, "app", { set: start });
  });
  Object.assign(window, { run });
}

async function measure(browser: Browser, link: string): Promise<Run & { kilobytes: number }> {
  const page = await browser.newPage({ viewport: VIEWPORT });
  page.setDefaultTimeout(PATIENCE_MS);
  let bytes = 0;
  const network = await page.context().newCDPSession(page);
  network.on("Network.loadingFinished", ({ encodedDataLength }) => (bytes += encodedDataLength));
  network.on("Network.webSocketFrameReceived", ({ response }) => {
    bytes += Buffer.byteLength(response.payloadData, "base64");
  });
  await network.send("Network.enable");
  await page.addInitScript(watch);
  await page.goto(link);
  const run = await page.evaluate<Run>("run");
  await page.close();
  return { ...run, kilobytes: bytes / 1000 };
}

const venue = new Venue();
const browser = await launch();
try {
  await venue.startServer();
  for (const graphics of ["full", "plain"]) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      runs.push(await measure(browser, `${venue.link}?${graphics}&name=${graphics}${run}`));
    }
    for (const figure of ["joinedMs", "walkingMs", "kilobytes"] as const) {
      const sorted = runs.map((run) => Math.round(run[figure])).sort((a, b) => a - b);
      console.log(`${graphics} ${figure}: median ${sorted[RUNS >> 1]}, of ${sorted.join(" ")}`);
    }
  }
} finally {
  await browser.close();
  await venue.close();
}
