import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { levelAt, LOD_HIDDEN } from "../src/resources/lod";

function levelsAlong(distancesM: number[], first: number): number[] {
  let level = first;
  return distancesM.map((distanceM) => (level = levelAt(distanceM, level)));
}

describe("levels of detail", () => {
  test("are entered at 200, 100 and 50 m", () => {
    assert.deepEqual(
      levelsAlong([201, 200, 101, 100, 51, 50, 0], LOD_HIDDEN),
      [3, 2, 2, 1, 1, 0, 0],
    );
  });

  test("are left 5 m farther out", () => {
    assert.deepEqual(levelsAlong([55, 55.1, 105, 105.1, 205, 205.1], 0), [0, 1, 1, 2, 2, 3]);
  });

  test("may be skipped by a teleport", () => {
    assert.deepEqual(levelsAlong([150, 3, 900], 0), [2, 0, 3]);
  });
});
