import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { PATIENCE, Server, until } from "./server.js";

const folder = await mkdtemp(join(tmpdir(), "gatherd-pg-"));
const postgres = spawn("./private-postgres", [folder, "fsync=off"]);
let log = "";
postgres.stderr.on("data", (text: Buffer) => (log += text.toString()));

before(() =>
  until(() => {
    assert.equal(postgres.exitCode, null, log);
    return log.includes("ready to accept connections");
  }),
);
after(async () => {
  if (postgres.kill("SIGINT")) {
    await once(postgres, "exit");
  }
  await rm(folder, { recursive: true });
});

test("it follows its player to another world, and back", PATIENCE, async (t) => {
  const database = `Storage:sDatabase=host=${folder} user=gatherd dbname=postgres`;
  const vale = await Server.create(t, database, "GameServer:sWorld=vale");
  const hills = await Server.create(t, database, "GameServer:sWorld=hills");
  const [ann, bob] = [await vale.join("Ann"), await hills.join("Bob")];
  const { serverKey } = ann.world.session;
  await ann.request("dropItem", { itemId: "coins" });

  const [transfer, lost] = await Promise.all([
    ann.once("transfer"),
    ann.once("disconnected"),
    ann.once("synced"),
    bob.once("playerEntered", ({ name }) => name === "Ann"),
    vale.ask("/Transfer", "Ann", "hills"),
  ]);
  assert.deepEqual([transfer.world, lost.reason], ["hills", "transfer"]);
  const { session, groundItems, bag } = ann.world;
  assert.deepEqual([session.world, session.serverKey, groundItems], ["hills", serverKey, []]);
  assert.equal(bag.find(({ itemId }) => itemId === "coins")?.quantity, 4);
  await Promise.all([bob.once("chat"), ann.request("chat", { text: "Hello" })]);

  await Promise.all([ann.once("synced"), hills.ask("/Transfer", "Ann", "vale")]);
  assert.deepEqual([ann.world.session.world, ann.world.groundItems.length], ["vale", 1]);
});
