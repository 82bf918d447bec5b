import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { BONE } from "../src/art/figure";
import type { Place } from "../src/game/surroundings";
import type { Bot } from "./support/programs";
import { Visit } from "./support/visit";

const HALF = Math.SQRT1_2;
/** The left arm straight up, which puts its hand 1.78 m above the ground. */
const WAVING = { bones: { leftUpperArm: [0, 0, HALF, HALF] } };
const STANDS: Place = [1, 0, 1];

describe("another player", () => {
  const visit = new Visit();
  let bo: Bot;
  before(async () => {
    bo = await visit.venue.join("Bo");
    await visit.venue.ask("/Teleport", "Bo", ...STANDS);
  });

  const isDrivenBy = (driver: string) => visit.reads(`.tag[data-driver=${driver}]`, "Bo");
  const handIsUp = (up: boolean) =>
    visit.sees(
      ([bone, wanted]) =>
        probe
          .drawn(`figure ${bone}`)
          .some(({ elements }) => Math.abs(elements[13] - 1.78) < 0.01) === wanted,
      [BONE.leftHand, up] as const,
    );
  /** How many of an item are in Bo's right hand, and how many are drawn at all. */
  const carries = (item: string, inHand: number, inAll: number) =>
    visit.sees(
      ([name, bone, held, all]) => {
        const hand = probe.bone("Bo", bone)?.elements.slice(12, 15) as Place | undefined;
        const isHeld = probe.body("Bo")?.actor.things.some(({ carry }) => carry === "held");
        return (
          hand &&
          (isHeld ? probe.drawnNear(name, hand, 0.15) : 0) === held &&
          probe.drawn(name).length === all
        );
      },
      [item, BONE.rightHand, inHand, inAll] as const,
    );

  test("moves with their relayed body, until they lose it", async () => {
    await isDrivenBy("animation");
    await bo.streaming("RequestBodyPose", WAVING, async () => {
      await isDrivenBy("body");
      await handIsUp(true);
    });
    bo.send("RequestBodyPose", { lost: true });
    await isDrivenBy("animation");
    await handIsUp(false);
  });

  test("shows no tracking while F10 has hidden it", () =>
    bo.streaming("RequestBodyPose", WAVING, async () => {
      await handIsUp(true);
      await visit.page.keyboard.press("F10");
      await handIsUp(false);
      await visit.page.keyboard.press("F10");
      await handIsUp(true);
    }));

  test("is shown by head and hands in legacy mode", async () => {
    await visit.venue.ask("/ToggleLegacyHandPose");
    await bo.expect("serverSettings", { bUseLegacyHandPose: true });
    await bo.streaming("RequestHandPose", { handsActive: true }, () => isDrivenBy("hands"));
    await visit.venue.ask("/ToggleLegacyHandPose");
    await visit.sees(() => app.game.session?.useLegacyHandPose === false);
  });

  test("wears a sheathed sword, and holds a drawn one", async () => {
    bo.send("equipItem", { itemId: "bronze_sword" });
    await carries("bronze_sword", 0, 1);
    bo.send("RequestHandPose", { drawn: true, handsActive: false });
    await carries("bronze_sword", 1, 1);
  });

  test("holds the tool in place of the weapon, which then returns", async () => {
    bo.send("resourceGather", { resourceId: await visit.spawn("evergreen", [2, 0, 2]) });
    await carries("bronze_hatchet", 1, 1);
    await carries("bronze_sword", 0, 0);
    bo.send("stopGathering");
    await carries("bronze_sword", 1, 1);
    await carries("bronze_hatchet", 0, 0);
  });

  test("sees our own weapon drawn by R", async () => {
    await visit.page.keyboard.press("r");
    await bo.expect("NotifyHandPose", { drawn: true });
  });

  test("stands as precisely far from the origin", async () => {
    await visit.venue.ask("/Teleport", "Bo", 800_000.123, 0, -800_000);
    await visit.teleport([800_002, 0, -800_000]);
    const apartM = await visit.sees(() => {
      const [other, own] = [probe.body("Bo"), probe.body("Ada")];
      return other && own && own.position.x - other.position.x;
    });
    assert.ok(Math.abs(apartM - 1.877) < 0.001, String(apartM));
  });

  test("leaves no figure or tag behind", async () => {
    await bo.program.stop();
    await visit.sees(
      () => probe.drawn("figure 2").length === 1 && document.querySelectorAll(".tag").length === 1,
    );
  });
});
