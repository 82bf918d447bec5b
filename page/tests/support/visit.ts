// Gives a suite a server on the test world, a gatherview that plays as Ada, and its page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import type { Browser, Page } from "playwright-core";
import type { Place } from "../../src/bridge/messages";
import { launch, newPage, waitUntilPlaying } from "./browser";
import { writeWorld } from "./fixtures";
import { type Program, until, Venue } from "./programs";

/** Software draws a pixel at a time, so the world is drawn at this share of the page's size. */
const RESOLUTION = 0.2;

let browser: Browser;
before(async () => (browser = await launch()));
after(() => browser.close());

export interface Plan {
  placed?: [string, Place][];
  /** Returns further words for gatherview. */
  prepare?: (folder: string, page: Page) => Promise<string[]> | string[];
}

export class Visit {
  venue!: Venue;
  page!: Page;
  viewer!: Program;
  private readonly faults: string[] = [];

  /** Make one inside `describe`. */
  constructor({ placed, prepare }: Plan = {}) {
    before(async () => {
      this.venue = new Venue();
      writeWorld(join(this.venue.folder, "world"), placed);
      await this.startServer();
      this.page = await newPage(browser, 800, 500, this.faults);
      await this.open(...((await prepare?.(this.venue.folder, this.page)) ?? []));
    });
    afterEach(async () => {
      assert.ok((await this.page.evaluate(() => probe.paint())) > 0);
      assert.deepEqual(this.faults.splice(0), []);
    });
    after(async () => {
      await this.page.close();
      await this.venue.close();
    });
  }

  startServer(): Promise<void> {
    return this.venue.startServer(
      "--content",
      join(this.venue.folder, "world"),
      "--set",
      "Gameplay:uTickMs=50",
    );
  }

  async open(...words: string[]): Promise<void> {
    const { program, address } = await this.venue.startViewer("--name", "Ada", ...words);
    this.viewer = program;
    await this.page.goto(`${address}?plain`);
    await this.page.evaluate((share) => gatherview.stage.renderer.setPixelRatio(share), RESOLUTION);
    await waitUntilPlaying(this.page);
  }

  /** Waits until `look`, run in the page, finds something, and returns that. */
  sees<T, A = undefined>(look: (argument: A) => T, argument?: A): Promise<NonNullable<Awaited<T>>> {
    const inPage = look as (argument: unknown) => T;
    return until(look.toString(), () => this.page.evaluate(inPage, argument)) as Promise<
      NonNullable<Awaited<T>>
    >;
  }

  async reads(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  async spawn(kind: string, place: Place): Promise<number> {
    const { resourceId } = await this.venue.ask<{ resourceId: number }>("/Spawn", kind, ...place);
    await this.sees(
      (id) => gatherview.world.field.entities.get(id)?.strategy !== undefined,
      resourceId,
    );
    await this.page.evaluate(() => probe.frames(2));
    return resourceId;
  }

  /** Far from the origin the page has coordinates of its own. */
  async teleport(place: Place): Promise<void> {
    await this.venue.ask("/Teleport", "Ada", ...place, "world");
    await this.sees(([x, , z]) => {
      const { ownBody, session } = gatherview.known;
      const [east = 0, , south = 0] = session?.origin ?? [];
      const there =
        ownBody && Math.hypot(ownBody.position.x + east - x, ownBody.position.z + south - z) < 0.01;
      return there && session?.space?.number === 1;
    }, place);
    await this.page.evaluate(() => probe.frames(2));
  }

  async pointAt(place: Place): Promise<void> {
    await this.page.mouse.move(...(await this.page.evaluate((at) => probe.pixelOf(at), place)));
  }

  async clickAt(place: Place): Promise<void> {
    await this.page.mouse.click(...(await this.page.evaluate((at) => probe.pixelOf(at), place)));
  }
}
