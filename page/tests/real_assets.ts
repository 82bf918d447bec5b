import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { before, describe, test } from "node:test";
import type { Object3D } from "three";
import { drawSword, fitAndExport, openFittingRoom, seeSwordAt } from "./support/fitting";
import type { Bot } from "./support/programs";
import { Visit } from "./support/visit";

const DATA = resolve("../../shared/data");
const AVATARS = ["godette_vrm0", "debug_robot_vrm1", "kaykit_knight", "quaternius_adventurer"];
const REACHING = { hands: { right: [-0.3, 1.2, 0.25] } };

describe("real files", { skip: !existsSync(DATA) && "../shared/data is not here" }, () => {
  const visit = new Visit({ assets: DATA });
  let bo: Bot;
  before(async () => (bo = await visit.venue.join("Bo", "--avatar", "figure")));

  for (const avatar of AVATARS) {
    test(`the hand of ${avatar} is drawn where its player's is`, async () => {
      bo.send("setAppearance", { avatar });
      await bo.streaming("RequestBodyPose", REACHING, () =>
        visit.sees(
          ([name, id, place]) => {
            const puppet = app.crowd.puppets.byPlayer.get(id);
            const nodes: Object3D[] = [];
            puppet?.root.traverse((node) => nodes.push(node));
            const hand = nodes.find(({ userData }) => userData.node === puppet?.avatar.hands[1]);
            const at = hand?.getWorldPosition(hand.position.clone());
            return (
              probe.body("Bo")?.actor.player?.avatar === name &&
              at &&
              at.distanceTo(at.clone().fromArray(place)) < 0.01
            );
          },
          [avatar, bo.id, REACHING.hands.right] as const,
        ),
      );
    });
  }

  test("a sword fitted to a VRM sits in the same place in the world", async () => {
    await visit.press("Menu");
    await visit.press("Godette vrm0");
    await visit.press("Close");
    await visit.page.click("[data-section=bag] [data-item=bronze_sword]");
    await openFittingRoom(visit);
    await visit.page.selectOption("#fit-avatar", { label: "godette_vrm0" });
    await visit.page.selectOption("#fit-item", { label: "Bronze sword" });
    await visit.sees(
      () => app.fitting.workpiece?.choice.id === "bronze_sword" && app.fitting.mannequin?.file,
    );
    const { corners } = await fitAndExport(visit);
    await drawSword(visit);
    await seeSwordAt(visit, corners);
  });
});
