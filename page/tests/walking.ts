import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Box3, Group, Mesh, Quaternion, Vector2, Vector3 } from "three";
import { Flight, velocityTo } from "../src/game/flight";
import { Pilot } from "../src/game/pilot";
import type { Place } from "../src/game/surroundings";
import type { Ground } from "../src/game/walking";
import { Walls } from "../src/game/walls";
import { type Block, blockGeometry, YARD } from "./support/models";

const SPEED_MAX = 6;

function groundOf(blocks: Block[]): Ground {
  const scene = new Group().add(...blocks.map((block) => new Mesh(blockGeometry(block))));
  return {
    bounds: new Box3().expandByPoint(new Vector3()).expandByScalar(99),
    walls: new Walls(scene),
  };
}

function assertNear(found: Vector3, wanted: Place, withinM = 0.01): void {
  assert.ok(found.distanceTo(new Vector3(...wanted)) < withinM, found.toArray().join());
}

describe("on a collision mesh", () => {
  const yard = groundOf(YARD);

  function steered(from: Place, [x, z]: [number, number], ground = yard, stepS = 0.25): Vector3 {
    const pilot = new Pilot();
    pilot.place(from, 0);
    pilot.steer(new Vector2(x, z), 0);
    for (let timeS = 0; timeS < 5; timeS += stepS) {
      pilot.step(ground, SPEED_MAX, stepS);
    }
    return pilot.position;
  }

  function sent(from: Place, goal: Place, reachM = 0, ground = yard, stepS = 1 / 30): Vector3 {
    const pilot = new Pilot();
    pilot.place(from, 0);
    pilot.goTo(goal, reachM, () => undefined);
    for (let steps = 0; !pilot.step(ground, SPEED_MAX, stepS); steps++) {
      assert.ok(steps < 10_000, "it never arrives");
    }
    return pilot.position;
  }

  test("a wall and the edge of the world stop a walk, however long its steps", () => {
    assertNear(steered([0, 0, 0], [0, -1]), [0, 0, -2.75]);
    assertNear(steered([0, 0, 0], [0, -1], yard, 1 / 60), [0, 0, -2.75]);
    assertNear(steered([0, 0, 0], [0, 1]), [0, 0, 12.1], 0.15);
  });

  test("stairs lead up, a ledge does not, and a player falls from one", () => {
    assert.equal(steered([0, 0, 3], [-1, 0]).y, 2);
    assertNear(steered([-10, 0, 8], [0, -1]), [-10, 0, 5.25]);
    assertNear(steered([-10, 2, 3], [0, -1]), [-10, 0, -2.75]);
  });

  test("nobody sinks between planks", () => {
    const planks = Array.from({ length: 60 }, (_, x): Block => [
      [x / 2, 2, -1],
      [x / 2 + 0.35, 2.1, 1],
    ]);
    const bridge = groundOf([
      [
        [-40, -1, -9],
        [40, 0, 9],
      ],
      ...planks,
    ]);
    assertNear(steered([0.1, 2.1, 0], [1, 0], bridge, 1 / 32), [18.1, 2.1, 0], 0.05);
  });

  test("an errand finds the doorway and the stairs", () => {
    assertNear(sent([-2, 0, 0], [-2, 0, -6]), [-2, 0, -6]);
    assertNear(sent([-10, 0, 8], [-10, 2, 3]), [-10, 2, 3]);
  });

  test("it arrives whatever its strides, though the way grazes a stair's corner", () => {
    for (const stepS of [1 / 90, 1 / 30, 0.11, 0.25]) {
      for (const z of [4.5, 5, 5.5]) {
        assertNear(sent([-4, 0, z], [-9, 2, 4], 0, yard, stepS), [-9, 2, 4]);
      }
    }
  });

  test("it goes round a wall to what is in reach through it, but not round a trunk", () => {
    assert.ok(sent([0, 0, -2.5], [0, 0, -3.6], 1.5).z < -3.2);
    const grove = groundOf([
      ...YARD,
      [
        [5, 0, 5],
        [7, 4, 7],
      ],
    ]);
    assertNear(sent([0, 0, 6], [6, 0, 6], 1.15, grove), [4.75, 0, 6]);
  });

  test("with no way there, it ends as near as it can get", () => {
    assertNear(sent([0, 0, 0], [0, 3.2, -3.1]), [0, 0, -2.75], 0.8);
  });

  test("a throw rests where it was aimed, or before a wall, and never off the world", () => {
    const hand = new Vector3(0, 1, 0);
    const rest = (aim: Place, ground: Partial<Ground>) => {
      const velocity = velocityTo(hand, new Vector3(...aim));
      const flight = new Flight(hand.clone(), new Quaternion(), velocity, 0);
      flight.step(ground, 10);
      assert.ok(flight.isOver);
      return flight.position;
    };
    assertNear(rest([7, 0, 7], {}), [7, 0.11, 7], 0.05);
    assertNear(rest([7, 0, 7], yard), [7, 0.11, 7], 0.3);
    assert.ok(rest([0, 0, -8], yard).z > -3);
    assertNear(rest([18, 0, 0], yard), [12, 0.11, 0], 0.3);
  });
});
