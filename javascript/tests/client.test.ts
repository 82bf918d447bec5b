import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Body, type Client, connect, EXPRESSIONS, Face, Hands, makeKey } from "gatherd-client";
import { PATIENCE, program, run, Server, until } from "./server.js";

const idOf = (client: Client) => client.world.session.playerId;
const count = (client: Client, id: string) =>
  client.world.bag.find(({ itemId }) => itemId === id)?.quantity ?? 0;
const near = (a: ArrayLike<number>, b: number[]) =>
  b.every((value, i) => Math.abs((a[i] ?? NaN) - value) < 0.02);

test("the README's example plays", PATIENCE, async (t) => {
  const server = await Server.create(t);
  const readme = readFileSync("node_modules/gatherd-client/README.md", "utf8");
  const example = /```js\n(.*?)```/s.exec(readme)?.[1] ?? "";
  assert.ok(example.split("\n").length <= 30);
  writeFileSync("play.mjs", example);
  const { stdout } = await run(process.execPath, ["play.mjs", server.url], PATIENCE);
  assert.match(stdout, /^Welcome, Ann.*\nPicked 1 apple.\nSold: { coins: 7 }\nNo hat: .+\n$/);
});

test(
  "it shares a world with a native player, and hears of what came first",
  PATIENCE,
  async (t) => {
    const server = await Server.create(t);
    const where = [
      "--server",
      `127.0.0.1:${server.ports.port}`,
      "--key",
      join(server.folder, "key"),
    ];
    const bot = spawn(program("gatherbot"), ["repl", "--name", "Cee", ...where]);
    t.after(() => bot.kill());
    let heard = "";
    bot.stdout.on("data", (data: Buffer) => (heard += data.toString()));
    await until(() => heard.includes("synced"));

    const ann = await server.join("Ann", { key: makeKey(), avatar: "fox", height: 1.8 });
    assert.equal((await ann.once("playerEntered")).name, "Cee");
    assert.deepEqual([ann.world.self?.avatar, ann.world.self?.height], ["fox", 1.8]);
    assert.deepEqual(ann.world.items.ids().sort(), ["apple", "coins", "hat"]);
    assert.equal(ann.world.items.get("hat")?.name, "Hat");
    assert.equal(ann.world.items.get("cap"), null);
    assert.equal(ann.world.game?.bagSize, ann.world.bag.length);

    await ann.request("chat", { text: "Grüße 🍎" });
    await until(() => heard.includes("Grüße 🍎"));
    bot.stdin.write('{"type":"gameMessage","to":"near","topic":"wave","data":{"hand":[1]}}\n');
    const playerId = ann.world.players[0]?.id;
    assert.deepEqual(await ann.once("gameMessage"), {
      playerId,
      topic: "wave",
      data: { hand: [1] },
    });
    assert.ok(ann.send("bow", [2], { to: playerId }));
    await until(() => heard.includes('"data":[2]'));
  },
);

test("a wrong request names its fault, and a refusal has its reason", PATIENCE, async (t) => {
  const ann = await (await Server.create(t)).join("Ann");
  const wrong = (asked: Promise<unknown>, message: RegExp) =>
    assert.rejects(asked, { name: "TypeError", message });
  await wrong(ann.request("dropItem", { itemId: "cions" }), /itemId must be an id/);
  await wrong(
    ann.request("dropItem", { itemId: "coins", quantity: -1 }),
    /quantity must be a whole/,
  );
  await wrong(ann.request("chat", { text: "é".repeat(251) }), /text must be shorter/);
  await wrong(ann.request("chat", { text: "a\0b" }), /U\+0000/);
  await wrong(ann.request("setCosmetics", { cosmeticIds: ["wig"] }), /each of cosmeticIds/);
  // @ts-expect-error The types know the fields.
  await wrong(ann.request("chat", { txet: "hi" }), /text must be a string/);
  // @ts-expect-error And the requests.
  await wrong(ann.request("dance"), /no such request/);
  assert.throws(() => ann.move([NaN, 0, 0]), TypeError);
  assert.throws(() => ann.move([1, 0]), TypeError);
  await assert.rejects(ann.call("sellApples"), { name: "GatherError", reason: "noApples" });

  await ann.request("dropItem", { itemId: "coins" });
  assert.equal(count(ann, "coins"), 4);
  assert.equal((await until(() => ann.world.groundItems[0])).itemId, "coins");
});

test("two players trade, and pass an object", PATIENCE, async (t) => {
  const server = await Server.create(t);
  const [ann, bob] = await Promise.all([server.join("Ann"), server.join("Bob")]);
  await until(() => ann.world.player(idOf(bob)) && bob.world.player(idOf(ann)));
  await ann.request("tradeRequest", { playerId: idOf(bob) });
  await bob.request("tradeRequest", { playerId: idOf(ann) });
  const items = [{ itemId: "coins", quantity: 3 }];
  await ann.request("tradeOffer", { items });
  const { revision, theirs } = await until(() =>
    bob.world.trade?.theirs.items.length ? bob.world.trade : null,
  );
  assert.deepEqual(theirs.items, items);
  await Promise.all([ann, bob].map((each) => each.request("tradeAccept", { revision })));
  await until(() => count(ann, "coins") === 2 && count(bob, "coins") === 8);

  await server.ask("/SpawnObject", "ball", "0.5", "0", "0.5");
  const objectId = (await until(() => ann.world.objects[0])).id;
  await ann.request("grabObject", { objectId, hand: "left" });
  ann.moveObject(objectId, [0.5, 1, 0], [0, 0, 0, 1]);
  await ann.request("releaseObject", { objectId });
  await until(() => near(bob.presentObject(objectId)?.position ?? [], [0.5, 1, 0]));
});

test("a body, a face and hands arrive as typed arrays", PATIENCE, async (t) => {
  const server = await Server.create(t);
  const [ann, bob] = await Promise.all([server.join("Ann"), server.join("Bob")]);
  const body = new Body();
  const bent = [0, Math.sin(0.5), 0, Math.cos(0.5)];
  body.rotation("leftLowerArm").set(bent);
  ann.move([0.5, 0, 0.25], 1);
  const seen = await until(() => {
    ann.sendBody(body);
    const presence = bob.present(idOf(ann));
    return presence?.driver === "body" &&
      near([...presence.position, presence.yaw], [0.5, 0, 0.25, 1])
      ? presence
      : null;
  });
  assert.ok(near(seen.body.rotation("leftLowerArm"), bent));
  assert.ok(near(seen.body.head, [...body.head]));

  const face = new Face();
  face.gaze.set([0.3, -0.2]);
  face.expressions[EXPRESSIONS.indexOf("blinkLeft")] = 1;
  await until(() => {
    ann.sendBody(body);
    ann.sendFace(face);
    const shown = bob.presentFace(idOf(ann));
    return (
      shown && near([...shown.gaze, ...shown.expressions], [...face.gaze, ...face.expressions])
    );
  });

  ann.loseBody();
  const hands = new Hands();
  hands.head.position.set([0, 1.4, 0]);
  hands.palms[1].position.set([-0.3, 1.1, 0.4]);
  await until(() => {
    ann.sendHands(hands);
    return (
      bob.present(idOf(ann))?.driver === "hands" &&
      near(seen.hands.palms[1].position, [-0.3, 1.1, 0.4])
    );
  });
  const left = bob.once("playerLeft");
  await ann.close();
  assert.equal(bob.present((await left).id), null);
});

test("it joins again after a crash, but not after a kick", PATIENCE, async (t) => {
  const server = await Server.create(t);
  const ann = await server.join("Ann");
  await ann.request("setAppearance", { avatar: "owl", height: 1.5, leftHanded: true });
  const lost = ann.once("disconnected");
  const stopped = server.stop("SIGKILL");
  await assert.rejects(ann.call("buyHat"), { reason: "disconnected" });
  assert.ok((await lost).retryMs > 0);
  await assert.rejects(ann.request("stopGathering"), { reason: "notJoined" });
  await stopped;
  await Promise.all([ann.once("synced"), server.start()]);
  assert.deepEqual([ann.world.self?.avatar, count(ann, "coins")], ["owl", 5]);

  await Promise.all([
    assert.rejects(ann.once("itemGained"), { reason: "kicked" }),
    server.ask("/Kick", "Ann"),
  ]);
  assert.equal(ann.state, "closed");
});

test("what was asked just before leaving is carried out", PATIENCE, async (t) => {
  const server = await Server.create(t);
  const options = { key: makeKey() };
  const ann = await server.join("Ann", options);
  await Promise.allSettled([ann.request("dropItem", { itemId: "coins" }), ann.close()]);
  assert.equal(count(await server.join("Ann", options), "coins"), 4);
});

test("a storage keeps the account and pins the server", PATIENCE, async (t) => {
  const server = await Server.create(t);
  const kept = new Map<string, string>();
  const storage = {
    getItem: (name: string) => kept.get(name) ?? null,
    setItem: kept.set.bind(kept),
  };
  const first = await server.join("Ann", { storage });
  const pinItem = `gather.pin 127.0.0.1:${server.ports.webPort}/ws`;
  assert.equal(kept.get(pinItem), first.world.session.serverKey);
  await first.close();
  assert.equal((await server.join("Other", { storage })).world.self?.name, "Ann");

  kept.set(pinItem, makeKey());
  await assert.rejects(server.join("Ann", { storage }), { reason: "serverKey" });
  await assert.rejects(server.join("Ann"), { reason: "nameTaken" });
  await assert.rejects(server.join("Bob", {}), /pass a key/);
  await assert.rejects(server.join("Bob", { key: "secret" }), /64 hex digits/);
  await assert.rejects(server.join("Bob", { key: makeKey(), height: 180 }), /height/);
  await assert.rejects(connect("localhost:8080", { name: "Bob" }), /must start with ws/);
  await server.stop();
  await assert.rejects(server.join("Bob"), { reason: "unreachable", message: /Web:uPort/ });
});
