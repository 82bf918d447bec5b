// The parts of the HUD that need no server.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Layout } from "../src/hud/layout";
import { describe as describeData } from "../src/hud/scripts";
import { brief, tooLong } from "../src/hud/words";

const stacks = (ids: string) => ids.split("").map((itemId) => ({ itemId, quantity: 1 }));
const shown = (layout: Layout, ids: string) =>
  layout
    .arrange(stacks(ids), 4)
    .map((stack) => stack?.itemId ?? "_")
    .join("");

describe("the HUD", () => {
  test("an amount is exact while it fits, and never rounded up", () => {
    const counts = [1999, 99_999, 100_999, 999_999, 1_999_999, 199_999_999, 2_147_483_647];
    const wanted = ["1,999", "99,999", "100K", "999K", "1.9M", "199M", "2.1B"];
    assert.deepEqual(counts.map(brief), wanted);
  });

  test("a limit is given in characters, as a reader counts them", () => {
    assert.equal(tooLong("é".repeat(250), 500), undefined);
    assert.equal(tooLong("é".repeat(251), 500), "1 character too long");
    assert.equal(tooLong(`${"a".repeat(499)}👩‍👩‍👧b`, 500), "2 characters too long");
  });

  test("a stack keeps its cell when another goes, and a new one takes the first gap", () => {
    const layout = new Layout();
    assert.deepEqual(
      ["abc", "bc", "c", "cd"].map((ids) => shown(layout, ids)),
      ["abc_", "_bc_", "__c_", "d_c_"],
    );
  });

  test("of like stacks, the one that was acted on goes", () => {
    const layout = new Layout();
    shown(layout, "aaaa");
    layout.use(1);
    assert.equal(shown(layout, "aaa"), "a_aa");
    layout.use(2);
    layout.use(0);
    assert.equal(shown(layout, "a"), "___a");
  });

  test("a script's data reads as lines", () => {
    const data = { top: [{ name: "Bo", hits: 2 }], isLit: false, ownRank: null };
    assert.equal(describeData(data), "Top: Name: Bo, Hits: 2\nIs lit: no\nOwn rank: ");
  });
});
