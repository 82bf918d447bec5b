import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import type { Page } from "playwright-core";
import type { InstancedMesh } from "three";
import { waitUntilPlaying } from "./support/browser";
import { put } from "./support/fixtures";
import { until } from "./support/programs";
import { Visit } from "./support/visit";

describe("a new visitor", () => {
  const visit = new Visit({
    prepare: (folder) => put(join(folder, "assets/avatars/broken.glb"), "no model"),
  });
  let page: Page;
  before(async () => (page = await visit.newProfile()));

  const self = () => page.evaluate(() => app.game.self);
  const says = (text: string) => page.locator("#entrance", { hasText: text }).waitFor();
  async function joinAs(name: string): Promise<void> {
    await page.getByLabel("Your name").fill(name);
    await page.keyboard.press("Enter");
  }

  test("is told that a name is taken, and asked for the password", async () => {
    await page.goto(`${visit.venue.link}?plain`);
    await visit.press("Broken", page);
    await joinAs("ada");
    await says("The name Ada is taken.");
    await visit.venue.ask("/Set", "GameServer:sPassword", "sesame");
    await joinAs("Cy");
    await page.getByLabel("Password").fill("sesame");
    await visit.press("Play", page);
    await page.locator(".toast", { hasText: "Could not load avatars/broken.glb" }).waitFor();
    await waitUntilPlaying(page);
  });

  test("comes back unasked, with the same avatar and hand", async () => {
    await visit.press("Menu", page);
    await visit.press("Left-handed", page);
    await page.waitForFunction(() => app.game.self?.leftHanded);
    await page.reload();
    await waitUntilPlaying(page);
    const { name, avatar, leftHanded } = (await self()) ?? {};
    assert.deepEqual([name, avatar, leftHanded], ["Cy", "avatars/broken.glb", true]);
  });

  test("picks a built-in figure, which another player then sees", async () => {
    const shirts = () => {
      const pool = app.crowd.group.getObjectByName("figure 1")?.children[0] as InstancedMesh;
      const tints = pool.instanceColor?.array ?? [];
      return Array.from({ length: pool.count }, (_, copy) =>
        app.stage.scene.fog?.color
          .clone()
          .fromArray(tints, 3 * copy)
          .getHexString(),
      );
    };
    await visit.press("Menu", page);
    for (const [label, shirt] of Object.entries({ "Figure 1": "3f86d4", "Figure 3": "2fb0a0" })) {
      await visit.press(label, page);
      await until(shirt, async () => (await visit.page.evaluate(shirts)).includes(shirt));
    }
    await visit.press("Close", page);
  });

  test("brings in a native program's key file, and goes back to their own", async () => {
    const { invite } = await visit.venue.ask<{ invite: string }>("/Invite");
    const key = join(visit.venue.folder, "old.key");
    await (await visit.venue.join("Old", "--key", key, "--invite", invite)).program.stop();
    await visit.press("Menu", page);
    await visit.press("Use another key", page);
    const chooser = page.waitForEvent("filechooser");
    await visit.press("Open a key file", page);
    await (await chooser).setFiles(key);
    await visit.press("Play with this key", page);
    await page.locator(".tag.own", { hasText: "Old" }).waitFor();
    await visit.press("Use another key", page);
    await visit.press("Play as Cy", page);
    await page.locator(".tag.own", { hasText: "Cy" }).waitFor();
  });

  test("saves a key with which a native program plays the same character", async () => {
    const download = page.waitForEvent("download");
    await visit.press("Save my key", page);
    const key = join(visit.venue.folder, "saved.key");
    put(key, readFileSync(await (await download).path()));
    const id = (await self())?.id;
    assert.equal((await visit.venue.join("Other", "--key", key, "--password", "sesame")).id, id);
    await says("Join again");
  });

  test("is refused, and gets in by pasting a link with an invite", async () => {
    const { invite } = await visit.venue.ask<{ invite: string }>("/Invite");
    await page.evaluate(() => localStorage.clear());
    await page.goto(`${visit.venue.link}?plain&name=Di`);
    await page.getByLabel("Password").waitFor();
    await page.goto(`${visit.venue.link}?plain&name=Di#invite=${invite}`);
    await page.locator(".tag.own", { hasText: "Di" }).waitFor();
    assert.ok(!page.url().includes(invite));
    await page.close();
  });
});
