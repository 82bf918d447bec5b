import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { put, triangleGlb } from "./support/fixtures";
import {
  adjust,
  choose,
  download,
  drawWeapon,
  leaveFittingRoom,
  openFittingRoom,
  seeHeldAt,
} from "./support/fitting";
import { Visit } from "./support/visit";

const KEY = "the-key-of-this-worlds-maker";
const BOW = {
  id: "bow",
  name: "Bow",
  type: "weapon",
  equipSlot: "weapon",
  modelPath: "props/yew.glb",
};

describe("the fitting room", () => {
  const visit = new Visit({
    settings: [`Web:sMakerKey=${KEY}`],
    prepare: (folder) => {
      put(join(folder, "world/items/bow.json"), JSON.stringify([BOW]));
      put(join(folder, "assets/props/yew.glb"), triangleGlb());
      put(join(folder, "assets/props/cup.glb"), triangleGlb());
      put(join(folder, "assets/props/stray.glb"), triangleGlb());
    },
  });
  const inAssets = (path: string) => join(visit.venue.folder, "assets", path);
  const valueOf = (name: string) => visit.page.inputValue(`#fit-${name}-number`);
  let corners: number[];
  let downloaded: Buffer;

  test("says which file each item uses, and which files nothing uses", async () => {
    await visit.venue.ask("/SpawnObject", "cup", 0, 0, 9);
    await visit.sees(() => probe.drawn("object cup").length);
    await visit.page.click("[data-section=bag] [data-item=bronze_sword]");
    await openFittingRoom(visit);
    const groups = await visit.page.$$eval("#fit-item optgroup", (all) =>
      all.map((group) => `${group.getAttribute("label") ?? ""}: ${group.textContent}`),
    );
    assert.deepEqual(groups, [
      "Weapons: Bronze swordBow",
      "Tools: Bronze hatchet",
      "Shields: Wooden shield",
    ]);
    const uses = await visit.page.locator("#fit-uses li").allTextContents();
    assert.equal(uses[0], "bow: props/yew.glb, named in the content");
    assert.ok(
      uses.includes("mill: the built-in model. The content names mill.glb, which is not there"),
    );
    assert.deepEqual(await visit.page.locator("#fit-unused li").allTextContents(), [
      "props/stray.glb",
    ]);
  });

  test("takes a number as it is meant, or says why not", async () => {
    await visit.page.fill("#fit-rotation-y-number", "270");
    await visit.page.fill("#fit-position-x-number", "1.25");
    await visit.page.fill("#fit-scale-number", "0");
    assert.deepEqual([await valueOf("rotation-y"), await valueOf("position-x")], ["-90", "1.25"]);
    await visit.reads("#fit-problem", "the scale must be");
    assert.ok(await visit.page.isDisabled("#fit-export"));
    await visit.page.click("#fit-reset");
  });

  test("carries the item along with a clip", async () => {
    await visit.page.selectOption("#fit-clip", "swing");
    await visit.sees(() => app.fitting.mannequin.item.matrix.elements[13] > 1.4);
    await visit.sees(() => app.fitting.mannequin.item.matrix.elements[13] < 1.1);
  });

  test("gives a visitor a V2 file, and says that the world is unchanged", async () => {
    corners = await adjust(visit);
    downloaded = await download(visit, "bronze_sword.glb");
    for (const expected of [/"version":2\b/, /"vrmBoneName":"rightHand"/, /"EquipmentWrapper"/]) {
      assert.match(downloaded.toString("latin1"), expected);
    }
    await visit.reads("#fit-result", "The world is unchanged");
    assert.deepEqual(readdirSync(inAssets("")), ["props"]);
  });

  test("which sits in the same place in the world, once it is among the assets", async () => {
    put(inAssets("props/bronze_sword.glb"), downloaded);
    await visit.open();
    await drawWeapon(visit, "bronze_sword");
    await seeHeldAt(visit, "bronze_sword", corners);
    await openFittingRoom(visit);
    await choose(visit, "Bronze sword");
    assert.deepEqual([await valueOf("position-x"), await valueOf("rotation-z")], ["-0.123", "110"]);
  });

  test("a maker's export takes the original's place, and a bow is fitted as it is held", async () => {
    await visit.page.fill("#fit-key", KEY);
    await choose(visit, "Bow");
    corners = await adjust(visit, "left");
    await visit.press("Export");
    await visit.reads("#fit-result", "Saved fitted/bow.glb. The world shows it to you now");
    await visit.reads("#fit-file", "fitted/bow.glb, exported");
    assert.equal(await valueOf("position-x"), "-0.123");
    assert.deepEqual(readFileSync(inAssets("props/yew.glb")), triangleGlb());

    await leaveFittingRoom(visit);
    await visit.venue.ask("/Give", "Ada", "bow", 1);
    await visit.page.click("[data-section=bag] [data-item=bow]");
    await drawWeapon(visit, "bow");
    await seeHeldAt(visit, "bow", corners, "left");
  });

  test("left open across a restart, it keeps its item and takes up a replaced file", async () => {
    await openFittingRoom(visit);
    await choose(visit, "Bow");
    await visit.venue.server?.stop();
    await visit.page.click("#fit-export");
    await visit.reads("#fit-result", "Nothing was saved");
    rmSync(inAssets("fitted"), { recursive: true });
    put(inAssets("props/yew.glb"), triangleGlb(true));
    const axe = { ...BOW, id: "axe", name: "Axe", modelPath: "" };
    put(join(visit.venue.folder, "world/items/a.json"), JSON.stringify([axe]));
    await visit.startServer();

    await visit.sees(() => app.fitting.workpiece?.asset?.path === "props/yew.glb");
    await visit.page.locator("#fit-item option", { hasText: "Axe" }).waitFor({ state: "attached" });
    await visit.press("Export");
    await visit.reads("#fit-result", "Saved fitted/bow.glb");
    assert.match(readFileSync(inAssets("fitted/bow.glb"), "latin1"), /"animations"/);
    assert.ok(!existsSync(inAssets("fitted/axe.glb")));
  });
});
