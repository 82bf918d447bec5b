import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { EXPRESSIONS } from "gatherd-client";
import { createVoice, type Voice } from "gatherd-client/voice";
import { bundle, servePage } from "./browser.js";
import { PATIENCE, program, Server, until } from "./server.js";

const SPEECH = "/usr/share/pocketsphinx/test/data/cards/002.wav";
const TONE_HZ = 440;

/** Plays the part of a sound card, which hears a tone. */
class Card {
  readonly heard = { left: [] as number[], right: [] as number[] };
  readonly #startedMs = performance.now();
  #count = 0;

  constructor(
    readonly voice: Voice,
    readonly rate: number,
  ) {}

  run(): void {
    const due = Math.floor(((performance.now() - this.#startedMs) * this.rate) / 1000);
    const tone = (at: number) => 0.2 * Math.sin((2 * Math.PI * TONE_HZ * at) / this.rate);
    const samples = new Float32Array(due - this.#count).map((_zero, at) => tone(this.#count + at));
    const pairs = new Float32Array(2 * samples.length);
    this.#count = due;
    this.voice.write(samples);
    this.voice.mix(pairs);
    pairs.forEach((sample, at) => this.heard[at % 2 ? "right" : "left"].push(sample));
  }
}

const energy = (samples: Iterable<number>) => [...samples].reduce((sum, one) => sum + one * one, 0);

/** The median of the loud periods: a stall of this process leaves a gap, with faint noise in it. */
function pitchOf(samples: number[], rate: number): number {
  const loud = [...samples.entries()].filter(([, sample]) => Math.abs(sample) > 0.03);
  const rises = loud.flatMap(([at, sample], index) =>
    sample > 0 && (loud[index - 1]?.[1] ?? 0) < 0 ? at : [],
  );
  const periods = rises.slice(1).map((at, index) => at - (rises[index] ?? 0));
  return rate / (periods.sort((a, b) => a - b)[periods.length >> 1] ?? NaN);
}

test("a voice is heard from its side, at another rate, and not before", PATIENCE, async (t) => {
  const server = await Server.create(t);
  const [ann, bob] = [await server.join("Ann"), await server.join("Bob")];
  await server.ask("/Teleport", "Ann", "2", "0", "0");
  const annId = ann.world.session.playerId;
  await until(() => bob.present(annId)?.position[0] === 2);
  const speaker = new Card(await createVoice(ann, { sampleRate: 16_000 }), 16_000);
  const listener = new Card(await createVoice(bob, { sampleRate: 44_100 }), 44_100);
  listener.voice.setListener([0, 1.5, 0], [0, 0, 0, 1]);
  const runUntil = (done: () => boolean) => until(() => (speaker.run(), listener.run(), done()));

  await runUntil(() => listener.heard.left.length > 20_000);
  assert.deepEqual([speaker.voice.stats.framesSent, energy(listener.heard.left)], [0, 0]);

  speaker.voice.microphone = "open";
  const mouth = () => bob.presentFace(annId)?.expressions[EXPRESSIONS.indexOf("aa")] ?? 0;
  await runUntil(() => listener.voice.stats.framesPlayed > 50 && mouth() > 0.3);
  const [heard] = listener.voice.speakers;
  assert.deepEqual([heard?.playerId, heard?.route, heard?.position[0]], [annId, "near", 2]);
  const { left, right } = listener.heard;
  assert.ok(Math.abs(pitchOf(left, 44_100) - TONE_HZ) < 10, `${pitchOf(left, 44_100)} Hz`);
  assert.ok(energy(left) > 100 && energy(left) > 4 * energy(right));

  speaker.voice.close();
  await until(() => (listener.run(), listener.voice.speakers.length === 0));
  assert.throws(() => speaker.voice.stats, /closed/);
  await assert.rejects(createVoice(bob), /already/);
  await assert.rejects(createVoice(ann, { sampleRate: 100 }), RangeError);
  assert.equal((await createVoice(ann)).microphone, "closed");
});

// `heard` is the energy that has reached the speakers, by the id of whoever alone was speaking.
const PAGE = `
  import { connect } from "gatherd-client";
  import { connectAudio } from "gatherd-client/voice";
  const [url, name] = location.hash.slice(1).split(",");
  const client = await connect(url, { name });
  const audio = await connectAudio(client);
  const meter = audio.output.connect(new AnalyserNode(audio.context));
  const [samples, heard] = [new Float32Array(meter.fftSize), {}];
  setInterval(() => {
    const [speaker, ...others] = audio.voice.speakers;
    meter.getFloatTimeDomainData(samples);
    if (speaker && others.length === 0) {
      const { name } = client.world.player(speaker.playerId);
      heard[name] = samples.reduce((sum, one) => sum + one * one, heard[name] ?? 0);
    }
  }, 20);
  Object.assign(window, { audio, heard });`;

test("two browsers and a native bot hear each other", PATIENCE, async (t) => {
  const { origin, page, browser } = await servePage(t, await bundle(PAGE), [
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
    `--use-file-for-fake-audio-capture=${SPEECH}`,
  ]);
  const server = await Server.create(t, `Web:sOrigins=${origin}`);
  const recording = join(server.folder, "heard.wav");
  const bot = spawn(program("gatherbot"), [
    ...["repl", "--name", "Cee", "--server", `127.0.0.1:${server.ports.port}`],
    ...["--key", join(server.folder, "key"), "--record", recording],
  ]);
  t.after(() => bot.kill());
  let printed = "";
  bot.stdout.on("data", (data: Buffer) => (printed += data.toString()));
  const starts = () => new Set(printed.match(/"voiceStarted","playerId":\d+/g)).size;

  const pages = { Ann: page, Bob: await browser.newPage() };
  for (const [name, tab] of Object.entries(pages)) {
    await tab.goto(`${origin}/#${server.url},${name}`);
    await tab.waitForFunction("window.audio");
    await tab.keyboard.press("a"); // which lets it play
  }
  await until(() => printed.includes("synced"));
  bot.stdin.write(`${JSON.stringify({ type: "speak", file: SPEECH })}\n`);
  for (const tab of Object.values(pages)) {
    await tab.waitForFunction("heard.Cee > 1");
    assert.equal(await tab.evaluate("audio.voice.stats.framesSent"), 0);
  }

  for (const [name, listener] of [["Ann", pages.Bob] as const, ["Bob", pages.Ann] as const]) {
    await pages[name].evaluate("audio.openMicrophone()");
    await listener.waitForFunction(`heard.${name} > 1`);
    await pages[name].evaluate("audio.closeMicrophone()");
  }
  await until(() => starts() === 2);
  const sent = await page.evaluate("audio.voice.stats.framesSent");
  await sleep(300);
  assert.equal(await page.evaluate("audio.voice.stats.framesSent"), sent);
  t.diagnostic(JSON.stringify(await page.evaluate("audio.voice.stats")));

  bot.stdin.end();
  await once(bot, "exit");
  const wave = Uint8Array.from(await readFile(recording));
  assert.ok(energy(new Int16Array(wave.buffer, 100)) / 32_768 ** 2 > 1);
});
