import { before, describe, test } from "node:test";
import type { Page } from "playwright-core";
import { waitUntilPlaying } from "./support/browser";
import type { Bot } from "./support/programs";
import { Visit } from "./support/visit";

describe("two browsers and a native bot", () => {
  const visit = new Visit();
  let cy: Page;
  let bo: Bot;
  before(async () => {
    cy = await visit.newProfile();
    await visit.open(cy, "Cy");
    bo = await visit.venue.join("Bo");
    await visit.give({ logs: 2, coins: 50 });
  });

  const idOf = (page: Page) => page.evaluate(() => app.game.self?.id);
  const holds = (page: Page, itemId: string, count: number) =>
    page.waitForFunction(([id, wanted]) => app.game.count(id) === wanted, [itemId, count] as const);

  /** Cy and Bo go `x` metres east, and each of the three sees the others where they are. */
  async function seeEachOther(x: number): Promise<void> {
    await cy.evaluate((east) => app.game.pilot.goTo([east, 0, 1]), x);
    bo.send("move", { position: [x, 0, -1] });
    const sights = [
      [visit.page, "Cy", [x, 0, 1]],
      [visit.page, "Bo", [x, 0, -1]],
      [cy, "Bo", [x, 0, -1]],
    ] as const;
    for (const [page, name, place] of sights) {
      await page.waitForFunction(
        ([who, at]) =>
          probe.body(who) && probe.drawnNear("figure 0", [at[0], 0.88, at[2]], 0.1) > 0,
        [name, place] as const,
      );
    }
    await cy.waitForFunction(() => probe.body("Ada") && app.bodies.all.length === 3);
    await bo.expect("playerEntered", { name: "Ada" });
    await bo.expect("playerEntered", { name: "Cy" });
  }

  async function askToTrade(name: string): Promise<void> {
    await visit.press("People");
    await visit.page.locator("li", { hasText: name }).getByText("Trade").click();
  }

  test("see each other", () => seeEachOther(1));

  test("the browsers trade, and a changed offer takes back an acceptance", async () => {
    await askToTrade("Cy");
    await cy
      .locator(".question", { hasText: "Ada asks to trade" })
      .getByText("Trade", { exact: true })
      .click();
    await visit.cell("bag", "logs").click({ modifiers: ["Shift"] });
    await cy.locator("[data-section=theirs]", { hasText: "Logs × 2" }).waitFor();
    await visit.press("Accept");
    await cy.getByText("They have accepted").waitFor();
    await cy.click("[data-section=bag] [data-item=wooden_shield]");
    await visit.cell("theirs", "wooden_shield").waitFor();
    await visit.press("Accept");
    await visit.press("Accept", cy);
    await holds(cy, "logs", 2);
    await holds(visit.page, "wooden_shield", 2);
    await visit.press("Close");
  });

  test("a browser and the bot trade", async () => {
    await askToTrade("Bo");
    await bo.expect("tradeRequested");
    bo.send("tradeRequest", { playerId: await idOf(visit.page) });
    await bo.expect("tradeOpened");
    bo.send("tradeOffer", { items: [{ itemId: "bronze_sword" }] });
    await visit.cell("theirs", "bronze_sword").waitFor();
    await visit.cell("bag", "coins").click({ button: "right" });
    await visit.press("Offer 5");
    await visit.cell("mine", "coins").waitFor();
    await visit.press("Accept");
    bo.send("tradeAccept", { revision: (await bo.expect("tradeAccepted")).revision });
    await bo.expect("itemGained", { itemId: "coins", quantity: 5 });
    await holds(visit.page, "bronze_sword", 2);
  });

  test("a restart ends an open trade, and all heal with what they had", async () => {
    bo.send("tradeRequest", { playerId: await idOf(cy) });
    await cy.locator(".question").getByText("Trade", { exact: true }).click();
    await cy.locator("[data-panel=trade]").waitFor();
    await visit.venue.server?.stop();
    await cy.locator("#outage").waitFor();
    await cy.locator("[data-panel=trade]").waitFor({ state: "detached" });
    await visit.startServer();
    bo = await visit.venue.join("Bo");
    await Promise.all([visit.page, cy].map(waitUntilPlaying));
    await seeEachOther(2);
    await holds(cy, "logs", 2);
    await holds(visit.page, "coins", 45);
    await cy.close();
  });
});
