// Chromium, drawing in software so that it needs no graphics card.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { installProbe } from "./probe";
import { PATIENCE_MS } from "./programs";

const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Whatever the page throws or logs as an error is added to `faults`. */
export async function newPage(
  browser: Browser,
  width: number,
  height: number,
  faults: string[],
): Promise<Page> {
  const page = await browser.newPage({ viewport: { width, height } });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("WebSocket connection")) {
      faults.push(message.text());
    }
  });
  await page.addInitScript(installProbe);
  return page;
}

export async function waitUntilPlaying(page: Page): Promise<void> {
  await page.locator("#banner").waitFor({ state: "hidden" });
  await page.locator(".tag.own").waitFor();
}
