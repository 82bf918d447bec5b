// Gives a suite a server on the test world, and a page in which Ada plays.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import type { Place } from "../../src/game/surroundings";
import { launch, newPage, waitUntilPlaying } from "./browser";
import { writeWorld } from "./fixtures";
import { until, Venue } from "./programs";

export const DESKTOP = { viewport: { width: 1000, height: 600 } };
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

let browser: Browser;
before(async () => (browser = await launch()));
after(() => browser.close());

export interface Plan {
  placed?: [string, Place][];
  screen?: BrowserContextOptions;
  settings?: string[];
  /** Before the server starts. */
  prepare?: (folder: string, page: Page) => unknown;
}

export class Visit {
  venue!: Venue;
  page!: Page;
  private readonly faults: string[] = [];

  /** Make one inside `describe`. */
  constructor(private readonly plan: Plan = {}) {
    before(async () => {
      this.venue = new Venue();
      writeWorld(join(this.venue.folder, "world"), plan.placed);
      mkdirSync(join(this.venue.folder, "assets"));
      this.page = await this.newProfile(plan.screen);
      await plan.prepare?.(this.venue.folder, this.page);
      await this.startServer();
      await this.open();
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
      "--set",
      `Web:sAssets=${join(this.venue.folder, "assets")}`,
      ...(this.plan.settings ?? []).flatMap((setting) => ["--set", setting]),
    );
  }

  newProfile(screen: BrowserContextOptions = DESKTOP): Promise<Page> {
    return newPage(browser, screen, this.faults);
  }

  async open(page = this.page, name = "Ada"): Promise<void> {
    await page.goto(`${this.venue.link}?plain&name=${name}`);
    await waitUntilPlaying(page);
  }

  /** A button, by all of its text. */
  async press(label: string, page = this.page): Promise<void> {
    const button = page.getByRole("button", { name: label, exact: true }).first();
    await (page === this.page && this.plan.screen?.hasTouch ? button.tap() : button.click());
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

  cell(section: string, itemId: string): Locator {
    return this.page.locator(`[data-section=${section}] [data-item=${itemId}]`).first();
  }

  inspect(): Promise<{ position: number[]; equipment: object }> {
    return this.venue.ask("/Inspect", "Ada");
  }

  async give(counts: Record<string, number>): Promise<void> {
    for (const [itemId, count] of Object.entries(counts)) {
      await this.venue.ask("/Give", "Ada", itemId, count);
    }
    await this.settle();
  }

  /** Lines of chat from the server. */
  async announce(count: number): Promise<void> {
    await Promise.all(Array.from({ length: count }, () => this.venue.ask("/Say", "Hear ye")));
    await this.settle();
  }

  /** Waits until the page shows the answers to all that it has asked. */
  async settle(): Promise<void> {
    await this.page.evaluate(async () => {
      await app.game.request("tradeCancel");
      await probe.frames(1);
    });
  }

  async useFixture(type: "bank" | "store"): Promise<void> {
    await this.page.evaluate((wanted) => {
      const fixture = app.game.client?.world.fixtures.find((each) => each.type === wanted);
      app.game.useFixture(fixture?.id ?? 0);
    }, type);
    await this.page.locator(`#hud [data-panel=${type === "store" ? "shop" : type}]`).waitFor();
  }

  async spawn(kind: string, place: Place): Promise<number> {
    const { resourceId } = await this.venue.ask<{ resourceId: number }>("/Spawn", kind, ...place);
    await this.sees((id) => app.world.field.entities.get(id)?.strategy !== undefined, resourceId);
    await this.page.evaluate(() => probe.frames(2));
    return resourceId;
  }

  /** Far from the origin the page has coordinates of its own. */
  async teleport(place: Place): Promise<void> {
    await this.venue.ask("/Teleport", "Ada", ...place, "world");
    await this.sees(([x, , z]) => {
      const { origin, space } = app.game.surroundings;
      const at = app.bodies.own?.position.clone().add(origin);
      return at && Math.hypot(at.x - x, at.z - z) < 0.01 && space?.isFirst;
    }, place);
    await this.page.evaluate(() => probe.frames(2));
  }

  /** Whether the world leaves the player's chest in sight. */
  showsPlayer(): Promise<boolean> {
    return this.page.evaluate(async () => {
      await probe.frames(2);
      const { x = 0, y = 0, z = 0 } = app.bodies.own?.position ?? {};
      const amid = probe.colourAt([x, y + 1.15, z]);
      app.world.group.visible = false;
      return amid === probe.colourAt([x, y + 1.15, z]);
    });
  }

  async pointAt(place: Place): Promise<void> {
    await this.page.mouse.move(...(await this.page.evaluate((at) => probe.pixelOf(at), place)));
  }

  async clickAt(place: Place): Promise<void> {
    await this.page.mouse.click(...(await this.page.evaluate((at) => probe.pixelOf(at), place)));
  }
}
