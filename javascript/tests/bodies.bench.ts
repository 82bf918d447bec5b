// What 200 moving bodies cost a page: decrypting, decoding and posing them, but not drawing.
// AVATAR may name a VRM or GLB for all to wear, and MOTION a folder of BVH clips.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { bundle, servePage } from "./browser.js";
import { avatarGlb } from "./models.js";
import { program, Server } from "./server.js";

const BODIES = 200;
const TARGET_MS = 4;
const WARM_UP_MS = 3000;
const MEASURED_MS = 6000;
const { AVATAR, MOTION } = process.env;

const PAGE = `
  import { connect } from "gatherd-client";
  import { Crowd, loadRig } from "gatherd-client/rig";
  import { Puppet } from "gatherd-client/three";
  import { Group } from "three";
  const [client, rig] = [await connect(location.hash.slice(1), { name: "Web" }), await loadRig()];
  let [avatar, puppets] = [null, new Map()];
  const crowd = new Crowd(client, rig, { avatarOf: () => avatar });
  const counts = { frames: 0, bodies: 0 };
  const makePuppet = () => new Puppet(new Group(), Array.from(
    { length: Math.max(...avatar.nodes) + 1 }, () => new Group()), avatar);
  function frame() {
    crowd.update(1 / 60);
    for (const [id, actor] of crowd.actors) {
      counts.bodies += actor.driver === "body";
      if (avatar) (puppets.get(id) ?? puppets.set(id, makePuppet()).get(id)).show(actor);
    }
    counts.frames++;
    requestAnimationFrame(frame);
  }
  frame();
  window.counts = counts;
  window.tracked = () => [...crowd.actors.values()].filter(({ driver }) => driver === "body").length;
  window.wear = (text) => {
    avatar = rig.readAvatar(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)));
    return avatar.nodes.length;
  };`;

test(`${BODIES} bodies take at most ${TARGET_MS} ms of a frame`, async (t) => {
  const { origin, page } = await servePage(t, await bundle(PAGE));
  const server = await Server.create(t, `Web:sOrigins=${origin}`);
  const bots = spawn(program("gatherbot"), [
    ...["load", "--server", `127.0.0.1:${server.ports.port}`, "--key", join(server.folder, "key")],
    ...["--bots", `${BODIES}`, "--scenario", "crowd", "--seconds", "100", "--sample", "1"],
    ...["--fingers", "--quiet", ...(MOTION ? ["--motion", MOTION] : [])],
  ]);
  t.after(() => bots.kill());
  await page.goto(`${origin}/#${server.url}`);
  await page.waitForFunction(`window.tracked?.() === ${BODIES}`, null, { polling: 200 });

  // The thread's CPU time holds all of it: the socket, the garbage collector and the browser's own.
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable");
  const sample = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    const counts = await page.evaluate<{ frames: number; bodies: number }>("counts");
    return {
      ...counts,
      ms: 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? 0),
    };
  };
  const measure = async (what: string) => {
    await sleep(WARM_UP_MS);
    const before = await sample();
    await sleep(MEASURED_MS);
    const after = await sample();
    const frames = after.frames - before.frames;
    const [ms, bodies] = [(after.ms - before.ms) / frames, (after.bodies - before.bodies) / frames];
    const rate = (1000 * frames) / MEASURED_MS;
    t.diagnostic(
      `${what}: ${ms.toFixed(2)} ms a frame, ${bodies.toFixed(0)} bodies, ${rate.toFixed(0)} frames/s`,
    );
    return ms;
  };

  const figures = await measure("the standard figure");
  const file = (AVATAR ? await readFile(AVATAR) : avatarGlb()).toString("base64");
  const bones = await page.evaluate<number>(`wear("${file}")`);
  const avatars = await measure(`an avatar of ${bones} bones, set on three.js's objects`);
  assert.ok(figures > 0 && Math.max(figures, avatars) <= TARGET_MS);
});
