import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { before, describe, test } from "node:test";
import type { Object3D } from "three";
import {
  adjust,
  choose,
  drawWeapon,
  leaveFittingRoom,
  openFittingRoom,
  seeHeldAt,
} from "./support/fitting";
import { put } from "./support/fixtures";
import type { Bot } from "./support/programs";
import { Visit } from "./support/visit";

const DATA = resolve("../../shared/data");
const AVATARS = ["godette_vrm0", "debug_robot_vrm1", "kaykit_knight", "quaternius_adventurer"];
const KEY = "the-key-of-this-worlds-maker";
const REACHING = { hands: { right: [-0.3, 1.2, 0.25] } };

describe("real files", { skip: !existsSync(DATA) && "../shared/data is not here" }, () => {
  const visit = new Visit({
    settings: [`Web:sMakerKey=${KEY}`],
    prepare: (folder) => {
      for (const kind of ["avatars", "props"]) {
        for (const name of readdirSync(join(DATA, kind))) {
          put(join(folder, "assets", kind, name), readFileSync(join(DATA, kind, name)));
        }
      }
      const hat = { id: "hat", name: "Hat", slot: "Head", free: true };
      put(join(folder, "world/cosmetics.json"), JSON.stringify([hat]));
    },
  });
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

  test("the knight is as tall in the room as in the world, and holds a sword alike", async () => {
    await visit.press("Menu");
    await visit.press("Kaykit knight");
    await visit.press("Close");
    await visit.page.click("[data-section=bag] [data-item=bronze_sword]");
    const inWorld = await visit.sees(
      () => app.bodies.own?.file && app.bodies.own.crown.y > 2.4 && app.bodies.own.crown.y,
    );
    await openFittingRoom(visit);
    await choose(visit, "Bronze sword");
    const inRoom = await visit.sees(
      () => app.fitting.mannequin.body.file && app.fitting.mannequin.body.crown.y,
    );
    assert.ok(Math.abs(inRoom - Number(inWorld)) < 0.05, `${inRoom} m and ${inWorld} m`);
    const corners = await adjust(visit);
    await visit.page.fill("#fit-key", KEY);
    await visit.press("Export");
    await visit.reads("#fit-result", "The world shows it");
    await leaveFittingRoom(visit);
    await drawWeapon(visit, "bronze_sword");
    await seeHeldAt(visit, "bronze_sword", corners);
  });

  test("a cosmetic is drawn on an avatar file, whose player keeps it through a restart", async () => {
    await visit.press("Menu");
    await visit.press("Hat");
    await visit.press("Left-handed");
    await visit.press("Close");
    await visit.sees(() => app.game.self?.leftHanded && probe.drawn("hat").length === 1);
    await visit.venue.server?.stop();
    await visit.startServer();
    await visit.sees(() => {
      const { actor, file } = (app.game.client && app.bodies.own) ?? {};
      const [hat] = probe.drawn("hat");
      const isKept = actor?.leftHanded && actor.player?.avatar === "avatars/kaykit_knight.glb";
      return isKept && file && hat && hat.getMaxScaleOnAxis() > 3;
    });
  });
});
