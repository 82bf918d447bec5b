import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import type { Page } from "playwright-core";
import { SPEECH } from "./support/browser";
import type { Bot } from "./support/programs";
import { Visit } from "./support/visit";

/** Waits until one ear has heard a sound well over the other's. It runs in the page. */
async function louderEar(): Promise<string> {
  const { context, output } = app.voice.audio ?? ({} as never);
  const splitter = output.connect(new ChannelSplitterNode(context));
  const meters = [0, 1].map(
    (ear) => splitter.connect(new AnalyserNode(context), ear) as AnalyserNode,
  );
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    const [left = 0, right = 0] = meters.map((meter) => {
      const samples = new Float32Array(meter.fftSize);
      meter.getFloatTimeDomainData(samples);
      return samples.reduce((sum, sample) => sum + sample * sample, 0);
    });
    if (Math.max(left, right) > 0.01 + 3 * Math.min(left, right)) {
      return left > right ? "left" : "right";
    }
  }
}

describe("voice", { timeout: 120_000 }, () => {
  const visit = new Visit();
  const framesSent = (page: Page) => page.evaluate(() => app.voice.audio?.voice.stats.framesSent);
  let bo: Bot;
  before(async () => (bo = await visit.venue.join("Bo")));

  test("a speaker is heard from their side of the view, and their mouth moves", async () => {
    await visit.page.keyboard.press("x"); // which lets the page play
    await visit.sees(() => app.voice.audio?.context.state === "running");
    const [x, , z] = await visit.page.evaluate(() => {
      const { camera } = app.stage;
      return camera.position.clone().set(2, 0, 0).applyQuaternion(camera.quaternion).toArray();
    });
    await visit.venue.ask("/Teleport", "Bo", x.toFixed(2), 0, z.toFixed(2));
    await visit.sees(() => (probe.body("Bo")?.position.length() ?? 0) > 1.9);
    const speak = () => bo.send("speak", { file: SPEECH });
    const again = setInterval(speak, 2500).unref();
    speak();
    await visit.sees(() => probe.drawn("figure mouth").length === 1);
    assert.equal(await visit.page.evaluate(louderEar), "right");
    clearInterval(again);
    assert.equal(await framesSent(visit.page), 0);
  });

  test("the button opens the microphone, and V closes it", async () => {
    const playerId = await visit.sees(() => app.game.self?.id);
    await visit.press("Mic off");
    await bo.expect("voiceStarted", { playerId });
    await visit.reads("[data-tool=microphone][aria-pressed=true]", "Mic on");
    await visit.page.keyboard.press("v");
    await visit.reads("[data-tool=microphone]", "Mic off");
    await bo.expect("voiceStopped", { playerId });
  });

  test("a kick closes it, and joining again leaves it closed", async () => {
    await visit.press("Mic off");
    await visit.sees(() => app.voice.isOpen);
    await visit.venue.ask("/Kick", "Ada");
    await visit.sees(() => !app.voice.isOpen);
    await visit.page.evaluate(() => app.game.connection.join());
    await visit.reads("[data-tool=microphone]", "Mic off");
    await visit.sees(() => app.voice.audio?.voice.stats.framesSent === 0);
  });
});
