import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { put } from "./support/fixtures";
import { drawSword, fitAndExport, openFittingRoom, seeSwordAt } from "./support/fitting";
import { Visit } from "./support/visit";

describe("the fitting room", () => {
  const visit = new Visit();
  let fitted: { corners: number[]; file: string };

  test("offers weapons, tools and shields, and moves them by the millimetre", async () => {
    await visit.page.click("[data-section=bag] [data-item=bronze_sword]");
    await openFittingRoom(visit);
    const groups = await visit.page.$$eval("#fit-item optgroup", (all) =>
      all.map((group) => `${group.getAttribute("label") ?? ""}: ${group.textContent}`),
    );
    assert.deepEqual(groups, [
      "Weapons: Bronze sword",
      "Tools: Bronze hatchet",
      "Shields: Wooden shield",
    ]);
    const range = await visit.page.$eval(
      "#fit-position-x-range",
      ({ min, max, step }: HTMLInputElement) => [min, max, step],
    );
    assert.deepEqual(range, ["-0.8", "0.8", "0.001"]);
  });

  test("carries the item along with a clip", async () => {
    await visit.page.selectOption("#fit-clip", "swing");
    await visit.sees(() => app.fitting.item.matrix.elements[13] > 1.4);
    await visit.sees(() => app.fitting.item.matrix.elements[13] < 1.1);
  });

  test("exports a V2 file", async () => {
    fitted = await fitAndExport(visit);
    const text = readFileSync(fitted.file, "latin1");
    for (const expected of [
      /"version":\s*2\b/,
      /"vrmBoneName":\s*"rightHand"/,
      /"relativeMatrix"/,
      /"EquipmentWrapper"/,
    ]) {
      assert.match(text, expected);
    }
  });

  test("whose item sits in the same place in the world", async () => {
    await drawSword(visit);
    await seeSwordAt(visit, fitted.corners);
  });

  test("a second fitting starts from the first, and replaces it", async () => {
    await openFittingRoom(visit);
    await visit.sees(() => app.fitting.workpiece?.choice.asset);
    await visit.page.click("#fit-reset");
    assert.equal(await visit.page.inputValue("#fit-position-x-number"), "-0.123");
    assert.equal(await visit.page.inputValue("#fit-rotation-z-number"), "110");
    fitted = await fitAndExport(visit, 1.5);
    await seeSwordAt(visit, fitted.corners);
  });

  test("the saved file sits there too, from the assets", async () => {
    const assets = join(visit.venue.folder, "assets");
    put(join(assets, "bronze_sword.glb"), readFileSync(fitted.file));
    await visit.open();
    await drawSword(visit);
    await seeSwordAt(visit, fitted.corners);
  });
});
