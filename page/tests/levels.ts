import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import type { Route } from "playwright-core";
import type { Mesh } from "three";
import type { Place } from "../src/game/surroundings";
import { waitUntilPlaying } from "./support/browser";
import { choose, download, leaveFittingRoom, openFittingRoom } from "./support/fitting";
import { put } from "./support/fixtures";
import { avatarGlb, type Block, blocksGlb, withDraco, withMeshopt, YARD } from "./support/models";
import { until } from "./support/programs";
import { Visit } from "./support/visit";

const bounds = { minX: -50, maxX: 50, minZ: -50, maxZ: 50 };
const SPACES = [
  { id: "yard", bounds, collisionMesh: "levels/the yard.glb" },
  { id: "park", bounds, collisionMesh: "levels/the yard.glb", scene: "./levels/park.glb" },
  { id: "lost", bounds, collisionMesh: "levels/the yard.glb", scene: "levels/lost.gltf" },
  { id: "stage", bounds, scene: "stage.glb" },
];
const KTX2 = "KHR_texture_basisu";
const CRATE: Block = [
  [-0.5, 0, -0.25],
  [0.5, 3, 0.25],
];

describe("levels and compressed files", () => {
  const fetched: string[] = [];
  const visit = new Visit({
    async prepare(folder, page) {
      const spaces = join(folder, "world/spaces.json");
      const known = JSON.parse(readFileSync(spaces, "utf8")) as object[];
      put(spaces, JSON.stringify([...known, ...SPACES]));
      put(join(folder, "world/levels/the yard.glb"), withMeshopt(await blocksGlb(YARD)));
      put(join(folder, "world/levels/park.glb"), await withDraco(await blocksGlb(YARD)));
      const withKtx2 = { asset: { version: "2.0" }, extensionsRequired: [KTX2] };
      put(join(folder, "world/levels/lost.gltf"), JSON.stringify(withKtx2));
      put(join(folder, "assets/stage.glb"), await blocksGlb(YARD));
      page.on("request", (request) => fetched.push(request.url()));
    },
  });
  const inAssets = (path: string) => join(visit.venue.folder, "assets", path);
  const decoders = () => fetched.filter((url) => /draco|meshopt/.test(url)).length;

  async function enter(space: string, place: Place): Promise<void> {
    await visit.venue.ask("/Teleport", "Ada", ...place, space);
    await visit.sees(
      ([id, [x]]) =>
        app.game.space?.id === id && app.game.ground && app.bodies.own?.position.x === x,
      [space, place] as const,
    );
    await visit.page.evaluate(() => probe.frames(2));
  }

  const reaches = (place: Place) =>
    until(`Ada to be at ${place.join()}`, async () => {
      const { position } = await visit.inspect();
      return Math.hypot(...place.map((value, axis) => value - (position[axis] ?? 0))) < 0.15;
    });

  before(() =>
    visit.page.evaluate(() => {
      app.game.connection.client?.on("placed", ({ cause }) => {
        if (cause === "correction") {
          console.error("The server has put the player back.");
        }
      });
    }),
  );

  test("no decoder is fetched before a file needs it", () => {
    assert.equal(decoders(), 0);
  });

  test("a collision mesh is drawn, and a click leads up its stairs", async () => {
    await enter("yard", [-4, 0, 5]);
    await visit.sees(
      () => app.stage.scene.getObjectByName("collision mesh") && !app.world.land.group.visible,
    );
    await visit.clickAt([-9, 2, 4]);
    await reaches([-9, 2, 4]);
  });

  test("keys stop at a wall", async () => {
    await enter("yard", [1, 0, -2]);
    await visit.page.evaluate(() => void (app.orbit.yaw = 0));
    await visit.page.keyboard.down("w");
    await reaches([1, 0, -2.75]);
    await visit.page.keyboard.up("w");
  });

  test("under a scene's roof the player is seen, and a click leads out by the doorway", async () => {
    await enter("park", [3, 0, -5]);
    await visit.sees(() => app.game.level.scene.made?.root.parent);
    await visit.page.evaluate(() => void (app.orbit.pitch = 0.9));
    assert.ok(await visit.showsPlayer());
    await visit.clickAt([3, 0, -1]);
    await reaches([3, 0, -1]);
  });

  test("a scene among the assets is found, however late their list comes", async () => {
    await enter("stage", [0, 0, 0]);
    const late = (route: Route) => waitUntilPlaying(visit.page).then(() => route.continue());
    await visit.page.route("**/assets.json", late);
    await visit.open();
    await visit.sees(() => app.game.level.scene.made?.root.parent);
    await visit.page.unrouteAll({ behavior: "wait" });
  });

  test("a scene that will not load says why, and the mesh stands in", async () => {
    await Promise.all([
      visit.reads(".toast.trouble", "Could not load levels/lost.gltf: its textures are KTX2"),
      enter("lost", [0, 0, 0]),
    ]);
    await visit.sees(() => app.stage.scene.getObjectByName("collision mesh"));
    await visit.teleport([0, 0, 0]);
  });

  for (const [name, compress] of Object.entries({ draco: withDraco, meshopt: withMeshopt })) {
    test(`a resource, an avatar and an item have their shapes through ${name}`, async () => {
      put(inAssets("models/crate.glb"), await compress(await blocksGlb([CRATE])));
      put(inAssets("bronze_sword.glb"), await compress(await blocksGlb([CRATE])));
      put(inAssets(`avatars/${name}.glb`), await compress(await avatarGlb()));
      await visit.page.evaluate(async (avatar) => {
        await app.game.listAssets();
        await app.game.setLooks({ avatar });
      }, name);
      const resourceId = await visit.spawn("crate", [5, 0, 5]);
      const corners = await visit.sees(() => {
        const pools = app.stage.scene.getObjectsByProperty("name", "crate 0");
        const { geometry } = pools.find(({ visible }) => visible)?.children[0] as Mesh;
        geometry.computeBoundingBox();
        return [geometry.boundingBox?.min ?? [], geometry.boundingBox?.max ?? []].map((corner) =>
          [...corner].map((value) => Math.round(value * 100) / 100 + 0),
        );
      });
      assert.deepEqual(corners, CRATE);
      await visit.venue.ask("/Despawn", resourceId);

      await visit.sees((avatar) => {
        const { file } = app.bodies.own ?? {};
        return file?.avatar && JSON.stringify(file.gltf.parser.json).includes(avatar);
      }, name);

      await openFittingRoom(visit);
      await choose(visit, "Bronze sword");
      put(inAssets(`fitted/bronze_hatchet.glb`), await download(visit, "bronze_sword.glb"));
      await leaveFittingRoom(visit);
      await visit.sees(async (wanted) => {
        await app.game.listAssets();
        const file = app.library.peek(app.game.catalog.items.get("bronze_hatchet")?.asset);
        return file?.fitting && JSON.stringify(file.gltf.parser.json).includes(wanted);
      }, name);
    });
  }
});
