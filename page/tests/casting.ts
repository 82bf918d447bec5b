import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { Item } from "gatherd-client";
import { castAvatar, castItem } from "../src/assets/casting";
import { type Asset, nameOf } from "../src/assets/listing";

/** A star marks a fitted file. */
const files = (...paths: string[]): Asset[] =>
  paths.map((marked) => {
    const path = marked.replace("*", "");
    return {
      path,
      name: nameOf(path),
      url: path,
      avatar: path.endsWith(".vrm"),
      fitted: path !== marked,
    };
  });

function hatchet(assets: Asset[], model = ""): unknown[] {
  const item = {
    id: "bronze_hatchet",
    model,
    equippedModel: "",
    toolCategory: "hatchet",
    slot: "weapon",
  };
  const { asset, why, missing } = castItem(assets, item as Item);
  return [asset?.path, why, missing].filter(Boolean);
}

describe("which file plays what", () => {
  test("a path in the content beats every guess", () => {
    const assets = files("bronze_hatchet.glb", "a/model.glb*", "b/model.glb");
    for (const named of ["b/model.glb", "asset://b/model.glb", "./b/model.glb", "b\\model.glb"]) {
      assert.deepEqual(hatchet(assets, named), ["b/model.glb", "named"]);
    }
  });

  test("an export beats that, wherever it was put, and only for its own item", () => {
    for (const path of ["fitted/bronze_hatchet.glb", "bronze_hatchet.glb"]) {
      const assets = files("props/axe.glb", `${path}*`);
      assert.deepEqual(hatchet(assets, "props/axe.glb"), [path, "exported"]);
    }
    assert.deepEqual(hatchet(files("fitted/axe.glb*", "props/axe.glb")), [
      "props/axe.glb",
      "guessed",
    ]);
  });

  test("of two guesses with one name, the fitted one wins", () => {
    assert.deepEqual(hatchet(files("a/axe.glb", "axe.glb*", "z/axe.glb")), ["axe.glb", "guessed"]);
  });

  test("a path that leads nowhere is reported", () => {
    assert.deepEqual(hatchet(files("axe.glb"), "x/y.glb"), ["axe.glb", "guessed", "x/y.glb"]);
    assert.deepEqual(hatchet([], "x/y.glb"), ["x/y.glb"]);
  });

  test("two avatars with one name are two, and a new file leaves most players' looks alone", () => {
    const avatars = files("x/model.vrm", "y/model.vrm", "z/fox.vrm");
    for (const { path } of avatars) {
      assert.equal(castAvatar(avatars, { id: 1, avatar: path })?.path, path);
    }
    const looks = (among: Asset[]) =>
      Array.from({ length: 300 }, (_, id) => castAvatar(among, { id, avatar: "" })?.path);
    const [before, after] = [looks(avatars), looks([...files("a.vrm"), ...avatars])];
    assert.ok(after.every((path, id) => path === "a.vrm" || path === before[id]));
    assert.ok(avatars.every(({ path }) => before.filter((look) => look === path).length > 70));
  });
});
