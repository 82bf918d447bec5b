import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import type { Place } from "../src/game/surroundings";
import { type Bot, until } from "./support/programs";
import { PHONE, Visit } from "./support/visit";
import { emulateHeadset } from "./support/wearer";

/** Whether the ball is drawn in the right hand of our figure. It runs in the page. */
function isInHandOf(name: string): boolean {
  const [ball, hand] = [probe.drawn("object ball")[0], probe.bone(name, 13)];
  const at = () => app.stage.scene.position.clone();
  return (
    !!ball &&
    !!hand &&
    at().setFromMatrixPosition(ball).distanceTo(at().setFromMatrixPosition(hand)) < 0.15
  );
}

describe("shared objects", () => {
  const visit = new Visit({ screen: PHONE, prepare: (_, page) => emulateHeadset(page) });
  let bo: Bot;
  let objectId: number;
  before(async () => {
    bo = await visit.venue.join("Bo");
    await visit.venue.ask("/Teleport", "Bo", 1.5, 0, 0);
    ({ objectId } = await visit.venue.ask<{ objectId: number }>("/SpawnObject", "ball", 0, 0, 1.5));
  });

  const tapAt = async (place: Place) =>
    visit.page.touchscreen.tap(...(await visit.page.evaluate((at) => probe.pixelOf(at), place)));
  const liesAt = (place: Place, withinM: number) =>
    visit.sees(([at, m]) => probe.drawnNear("object ball", at, m), [place, withinM] as const);
  /** Where Bo has heard that it came to rest. */
  const rest = () =>
    until("the ball to rest", () => {
      const last = bo.heard("objectOwned").at(-1);
      return last?.playerId === 0 ? (last.position as Place) : undefined;
    });
  const holds = async () => {
    await visit.sees(isInHandOf, "Ada");
    await until("Bo to hear of it", () => bo.heard("objectOwned").at(-1)?.hand);
  };

  test("a tap picks one up, and another throws it to a place", async () => {
    await liesAt([0, 0.11, 1.5], 0.01);
    await tapAt([0, 0.11, 1.5]);
    await holds();
    await visit.press("Throw");
    await tapAt([-1, 0, -2]);
    const [x, , z] = await rest();
    assert.ok(Math.hypot(x + 1, z + 2) < 0.2, `${x} ${z}`);
    await liesAt([x, 0.11, z], 0.03);
    assert.ok(bo.heard("objectMoved").some(({ position }) => (position as Place)[1] > 0.5));
  });

  test("a key picks it up, and a click on a player hands it over", async () => {
    await visit.teleport([-0.5, 0, -2]);
    await visit.page.keyboard.press("e");
    await holds();
    await visit.pointAt([1.5, 1, 0]);
    await visit.reads("#tooltip", "Give Ball to Bo");
    await visit.clickAt([1.5, 1, 0]);
    await bo.expect("objectOffered", { objectId });
    bo.send("grabObject", { objectId });
    await visit.sees(isInHandOf, "Bo");
    assert.equal(await visit.page.locator(".question").count(), 0);
  });

  test("a late joiner sees it in a tracked hand, takes it when it is offered, and drops it", async () => {
    await visit.open();
    await bo.streaming("RequestBodyPose", { hands: { right: [-0.3, 1.4, 0.3] } }, async () => {
      await liesAt([1.2, 1.4, 0.3], 0.15);
      await visit.sees(isInHandOf, "Bo");
    });
    bo.send("offerObject", { objectId, playerId: await visit.sees(() => app.game.self?.id) });
    await visit.press("Take it");
    await holds();
    await visit.page.keyboard.press("q");
    assert.ok((await rest())[1] < 0.12);
  });

  test("in a headset a squeeze takes it, from hand to hand too, and letting go throws it", async () => {
    const squeeze = (side: "left" | "right", value: number) =>
      visit.page.evaluate(
        async ([hand, amount]) => {
          await probe.frames(3);
          device.controllers[hand]?.updateButtonValue("squeeze", amount);
          await probe.frames(2);
        },
        [side, value] as const,
      );
    await visit.teleport([20, 0, 0]);
    await visit.press("VR");
    const place = await visit.sees(async () => {
      device.controllers.right?.position.set(0.1, 1.2, -0.3);
      device.controllers.left?.position.set(-0.1, 1.2, -0.3);
      await probe.frames(3);
      const { parent } = app.stage.camera;
      return parent?.localToWorld(parent.position.clone().set(0.1, 1.2, -0.4)).toArray();
    });
    const cup = await visit.venue.ask<{ objectId: number }>("/SpawnObject", "cup", ...place);
    await visit.sees((at) => probe.drawnNear("object cup", at, 0.1), place);
    await squeeze("right", 1);
    await bo.expect("objectOwned", { objectId: cup.objectId, hand: "right" });
    await squeeze("left", 1);
    await bo.expect("objectOwned", { objectId: cup.objectId, hand: "left" });
    await visit.sees(() => app.game.objects.heldIn("left"));
    await squeeze("right", 0);
    assert.equal(await visit.page.evaluate(() => app.game.objects.held.length), 1);

    const [fromX, lastX] = await visit.page.evaluate(async (id) => {
      const cupX = () => app.world.objects.shown.get(id)?.node.position.x ?? NaN;
      const xs = [cupX()];
      for (let frame = 1; app.game.objects.held.length > 0; frame++) {
        xs[1] = cupX();
        device.controllers.left?.position.set(-0.1 + frame * 0.06, 1.2, -0.3);
        device.controllers.left?.updateButtonValue("squeeze", Number(frame < 5));
        await probe.frames(1);
      }
      return xs as [number, number];
    }, cup.objectId);
    const [x, y] = await rest();
    assert.ok((x - lastX) / (lastX - fromX) > 0.05 && y < 0.12, [fromX, lastX, x, y].join());
  });
});
