import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { type Bot, until } from "./support/programs";
import { Visit } from "./support/visit";
import { emulateHeadset } from "./support/wearer";

/** Sweeps the right hand to and fro at arm's length, with the tool pointing away. */
function keepSwinging(): void {
  const sweep = (timeMs: number) => {
    const angle = 0.9 * Math.sin(timeMs / 110);
    device.controllers.right?.position.set(-0.6 * Math.sin(angle), 1.3, -0.6 * Math.cos(angle));
    device.controllers.right?.quaternion.set(0, Math.sin(angle / 2), 0, Math.cos(angle / 2));
    requestAnimationFrame(sweep);
  };
  requestAnimationFrame(sweep);
}

describe("in an emulated headset", () => {
  const visit = new Visit({
    placed: [["evergreen", [0, 0, 1.2]]],
    prepare: (_, page) => emulateHeadset(page),
  });
  let bo: Bot;
  before(async () => {
    bo = await visit.venue.join("Bo");
    await visit.press("VR");
  });

  const lastPose = (isWanted: (pose: Record<string, unknown>) => boolean) =>
    until("a pose", () => bo.heard("NotifyHandPose").slice(-1).find(isWanted));
  const position = async () =>
    (await visit.venue.ask<{ position: number[] }>("/Inspect", "Ada")).position;

  test("head and hands go out as poses", async () => {
    await visit.page.evaluate(() => {
      device.position.set(0, 1.7, 0);
      device.controllers.left?.position.set(-0.3, 1.9, -0.2);
    });
    type Poses = { head: { position: number[] }; palms: { left: { position: number[] } } };
    const near = (got: number[], wanted: number[], withinM: number) =>
      Math.hypot(...wanted.map((value, axis) => value - (got[axis] ?? 0))) < withinM;
    // A controller's grip lies a few centimetres from where the emulator puts it.
    await lastPose((pose) => {
      const { head, palms } = pose as Poses;
      return (
        pose.handsActive === true &&
        near(head.position, [0, 1.62, -0.07], 0.005) &&
        near(palms.left.position, [0.3, 1.9, 0.2], 0.07)
      );
    });
    await visit.sees(() => app.headset.signs.group.children.some(({ visible }) => visible));
  });

  test("someone on the same spot is not drawn round the eyes", async () => {
    const figures = () => visit.page.evaluate(() => probe.drawn("figure 1").length);
    assert.equal(await figures(), 1);
    bo.send("move", { position: [1, 0, -1] });
    await until("Bo's figure", async () => (await figures()) === 2);
  });

  test("a menu holds them back until it closes", async () => {
    await visit.page.keyboard.press("Escape");
    await lastPose(({ handsActive }) => handsActive === false);
    await visit.page.keyboard.press("Escape");
    await lastPose(({ handsActive }) => handsActive === true);
  });

  test("a swing chops", async () => {
    await visit.page.evaluate(keepSwinging);
    await bo.expect("gatheringToolShow", { itemId: "bronze_hatchet" });
    await visit.sees(() => app.game.count("logs") > 0);
    assert.deepEqual(await position(), [0, 0, 0]);
  });

  test("a step across the room takes the player along, and the stick walks", async () => {
    await visit.page.evaluate(() => void device.position.set(-1.2, 1.7, 0));
    await until(
      "a move to the left",
      async () => Math.abs(((await position())[0] ?? 0) - 1.2) < 0.05,
    );
    await visit.page.evaluate(() => device.controllers.left?.updateAxes("thumbstick", 0, 1));
    await until("a walk backwards", async () => ((await position())[2] ?? 0) < -1);
  });

  test("taking it off ends the poses", async () => {
    await visit.page.evaluate(() => app.stage.renderer.xr.getSession()?.end());
    await visit.reads(".tag.own[data-driver=animation]", "Ada");
  });
});
