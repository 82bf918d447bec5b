import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { type VRMHumanBones, VRMHumanoid, type VRMMeta } from "@pixiv/three-vrm";
import { Body } from "gatherd-client";
import { poseVrm } from "gatherd-client/three";
import { Group, Vector3 } from "three";
import { bundle, servePage } from "./browser.js";
import { PATIENCE, Server } from "./server.js";

const SIZE_MAX = 250_000;

test("all of it is small enough for a page", async (t) => {
  const size = gzipSync(
    await bundle(
      ["", "/rig", "/three"].map((entry) => `export * from "gatherd-client${entry}";`).join(""),
    ),
  ).length;
  t.diagnostic(`${size} bytes, minified and gzipped`);
  assert.ok(size > 0 && size <= SIZE_MAX);
});

test("a page plays in Chromium, and is the same player after a reload", PATIENCE, async (t) => {
  const script = await bundle(`
    import { connect } from "gatherd-client";
    const client = await connect(location.hash.slice(1), { name: "Web" });
    await client.request("chat", { text: "I am " + client.world.self.id });`);
  const { origin, page } = await servePage(t, script);
  const server = await Server.create(t, `Web:sOrigins=${origin}`);
  const ann = await server.join("Ann");

  const [first] = await Promise.all([ann.once("chat"), page.goto(`${origin}/#${server.url}`)]);
  assert.equal(first.text, `I am ${first.playerId}`);
  const [second] = await Promise.all([ann.once("chat"), page.reload()]);
  assert.deepEqual(second, first);
});

for (const metaVersion of ["0", "1"]) {
  test(`a raised left arm is raised on a VRM ${metaVersion}`, () => {
    const left = metaVersion === "0" ? -1 : 1;
    const [hips, leftUpperArm, leftLowerArm] = [new Group(), new Group(), new Group()];
    new Group().add(hips.add(leftUpperArm.add(leftLowerArm)));
    hips.position.set(0, 0.5, 0);
    leftLowerArm.position.set(0.2 * left, 0, 0);
    const bones = {
      hips: { node: hips },
      leftUpperArm: { node: leftUpperArm },
      leftLowerArm: { node: leftLowerArm },
    };
    const humanoid = new VRMHumanoid(bones as unknown as VRMHumanBones);

    const body = new Body();
    body.rotation("leftUpperArm").set([0, 0, Math.SQRT1_2, Math.SQRT1_2]);
    poseVrm({ humanoid, meta: { metaVersion } as VRMMeta }, body, 1.6);
    humanoid.update();
    const elbow = leftLowerArm.getWorldPosition(new Vector3());
    assert.ok(elbow.distanceTo(new Vector3(0, 0.7, 0)) < 0.001, elbow.toArray().join());
  });
}
