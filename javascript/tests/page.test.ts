import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { type VRMHumanBones, VRMHumanoid, type VRMMeta } from "@pixiv/three-vrm";
import { build } from "esbuild";
import { Body } from "gatherd-client";
import { poseVrm } from "gatherd-client/three";
import { chromium } from "playwright-core";
import { Group, Vector3 } from "three";
import { PATIENCE, Server } from "./server.js";

const SIZE_MAX = 250_000;

async function bundle(contents: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}

test("all of it is small enough for a page", async (t) => {
  const size = gzipSync(
    await bundle('export * from "gatherd-client"; export * from "gatherd-client/three";'),
  ).length;
  t.diagnostic(`${size} bytes, minified and gzipped`);
  assert.ok(size > 0 && size <= SIZE_MAX);
});

test("a page plays in Chromium, and is the same player after a reload", PATIENCE, async (t) => {
  const script = await bundle(`
    import { connect } from "gatherd-client";
    const client = await connect(location.hash.slice(1), { name: "Web" });
    await client.request("chat", { text: "I am " + client.world.self.id });`);
  const site = createServer((request, response) => {
    const isPage = request.url === "/";
    response.setHeader("Content-Type", isPage ? "text/html" : "text/javascript");
    response.end(isPage ? '<script type="module" src="play.js"></script>' : script);
  }).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  });
  t.after(() => browser.close());
  const server = await Server.create(t, `Web:sOrigins=${origin}`);
  const ann = await server.join("Ann");

  const page = await browser.newPage();
  page.on("pageerror", (error) => t.diagnostic(error.message));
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
