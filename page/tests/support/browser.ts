// Chromium, drawing in software so that it needs no graphics card.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { installProbe } from "./probe";
import { PATIENCE_MS } from "./programs";

/** What the browser logs while the server is down. */
const OUTAGE = /^WebSocket connection|ERR_CONNECTION_/;
/** It is the browser's microphone. */
export const SPEECH = "/usr/share/pocketsphinx/test/data/cards/002.wav";
const FLAGS = [
  "--use-fake-ui-for-media-stream",
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-audio-capture=${SPEECH}`,
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  // Put together by SwiftShader, each frame of the page would take ten times as long.
  "--disable-gpu-compositing",
  "--disable-quic",
];

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: FLAGS });
}

/**
 * In a browser profile of its own. Whatever it throws or logs as an error is added to `faults`.
 * Software draws a pixel at a time, so the world's `resolution` is low.
 */
export async function newPage(
  browser: Browser,
  options: BrowserContextOptions,
  faults: string[],
  resolution = 0.2,
): Promise<Page> {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !OUTAGE.test(message.text())) {
      faults.push(message.text());
    }
  });
  await page.addInitScript(installProbe, resolution);
  return page;
}

export async function waitUntilPlaying(page: Page): Promise<void> {
  await page.locator("#hud:not(:has(#outage)) #tools").waitFor();
  await page.locator(".tag.own").waitFor();
}
