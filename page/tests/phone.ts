import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { PHONE, Visit } from "./support/visit";

/** Of the screen, where a tap would reach the world. It runs in the page. */
function worldShare(): number {
  let hits = 0;
  for (let point = 0; point < 400; point++) {
    const [x, y] = [(point % 20) + 0.5, Math.floor(point / 20) + 0.5];
    const hit = document.elementFromPoint((x * innerWidth) / 20, (y * innerHeight) / 20);
    hits += Number(hit?.id === "world");
  }
  return hits / 400;
}

/** The controls that are too small for a finger, or reach past the screen's sides. */
function misfits(): string[] {
  return [...document.querySelectorAll("#hud :is(button, input)")]
    .filter((control) => {
      const { width, height, left, right } = control.getBoundingClientRect();
      return width > 0 && (Math.min(width, height) < 44 || left < 0 || right > innerWidth);
    })
    .map((control) => control.ariaLabel ?? control.textContent);
}

function isPlayerClear(): boolean {
  const feet = app.bodies.own?.position.toArray();
  return feet !== undefined && document.elementFromPoint(...probe.pixelOf(feet))?.id === "world";
}

describe("on a phone", () => {
  const visit = new Visit({ screen: PHONE, placed: [["pine", [-1, 0, -3]]] });
  before(() => visit.give({ coins: 1999 }));

  test("chat takes three lines and no taps, and the bag is in sight", async () => {
    await visit.announce(9);
    assert.ok((await visit.page.evaluate(worldShare)) > 0.8);
    assert.ok((await visit.page.locator("#feed p:visible").count()) <= 3);
    await visit.page.locator("#belt").waitFor();
    assert.equal(
      await visit.page.$eval("#feed", (it) => getComputedStyle(it).pointerEvents),
      "none",
    );
  });

  test("a tap gathers, and a pinch zooms without walking", async () => {
    await visit.page.touchscreen.tap(
      ...(await visit.page.evaluate(() => probe.pixelOf([-1, 1, -3]))),
    );
    await visit.sees(() => app.game.count("logs") === 1);
    const state = () => [app.orbit.distanceM, ...app.game.pilot.position.toArray()];
    const [fromM = 0, ...place] = await visit.page.evaluate(state);
    const touch = await visit.page.context().newCDPSession(visit.page);
    const fingers = (apart: number) => [-1, 1].map((side) => ({ x: 195 + side * apart, y: 500 }));
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(50) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(100) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await visit.sees((wantedM) => Math.abs(app.orbit.distanceM - wantedM) < 0.01, fromM / 2);
    await visit.settle();
    assert.deepEqual((await visit.page.evaluate(state)).slice(1), place);
  });

  test("a tap names an item and moves nothing, and its buttons drop and move a stack", async () => {
    await visit.press("Open the bag");
    await visit.cell("bag", "bronze_sword").tap();
    await visit.reads(".card", "Bronze sword");
    assert.deepEqual((await visit.inspect()).equipment, {});
    await visit.cell("bag", "logs").tap();
    await visit.press("Drop 1");
    await visit.sees(() => app.game.count("logs") === 0);
    await visit.useFixture("bank");
    await visit.cell("bag", "coins").tap();
    assert.deepEqual(await visit.page.evaluate(misfits), []);
    await visit.press("Deposit all");
    await visit.reads("[data-section=bank] .badge", "1,999");
  });

  test("a refusal is drawn over the panels", async () => {
    const isOnTop = await visit.page.evaluate(async () => {
      await app.game.request("dropItem", { itemId: "plank" });
      await probe.frames(1);
      const toast = document.querySelector<HTMLElement>(".toast.trouble");
      const panel = document.getElementById("panel");
      // As on a screen so short that the panel reaches the top.
      panel?.style.setProperty("inset", "0");
      toast?.style.setProperty("pointer-events", "auto");
      const { x = 0, y = 0, width = 0, height = 0 } = toast?.getBoundingClientRect() ?? {};
      return document.elementFromPoint(x + width / 2, y + height / 2) === toast;
    });
    assert.ok(isOnTop);
  });

  test("every panel fits a finger, and leaves the player in sight", async () => {
    for (const tool of ["Make", "Skills", "People", "Game", "Menu", "Chat", "Bag"]) {
      await visit.press(tool);
      assert.deepEqual(await visit.page.evaluate(misfits), [], tool);
      await visit.sees(isPlayerClear);
    }
  });

  test("on its side, the bank leaves the player and a row of cells in sight", async () => {
    await visit.page.setViewportSize({ width: 720, height: 340 });
    await visit.useFixture("bank");
    await visit.cell("bank", "coins").tap();
    await visit.reads(".card", "Coins");
    assert.ok((await visit.page.$eval(".sections", (it) => it.clientHeight)) > 80);
    await visit.sees(isPlayerClear);
  });

  test("the chat's lines are gone in the end", async () => {
    await visit.press("Close");
    await visit.page.locator("#feed:empty").waitFor({ state: "attached" });
  });
});
