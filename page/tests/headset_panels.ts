import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { put } from "./support/fixtures";
import type { Bot } from "./support/programs";
import { Visit } from "./support/visit";
import { emulateHeadset, Wearer } from "./support/wearer";

const SCRIPT = `
gather.on("joined", function(event)
  event.player:send("panel", { title = "Well", text = "<b>Deep</b> \\u{FFFF}\\1 井戸", buttons = {
    { label = "Wish", call = "wish" }, { label = "Jump in", call = "jump" } } })
end)
gather.rpc("wish", function(player) player:exchange { give = { coins = 30 } } end)
gather.rpc("jump", function() gather.refuse("It is too deep.") end)
`;

describe("the panels, in an emulated headset", () => {
  const visit = new Visit({
    async prepare(folder, page) {
      put(join(folder, "world/scripts/well.lua"), SCRIPT);
      await emulateHeadset(page);
    },
  });
  const ada = new Wearer(visit);
  let bo: Bot;
  before(async () => {
    bo = await visit.venue.join("Bo");
    await visit.give({ logs: 4 });
    await visit.press("VR");
  });

  const has = (itemId: string, count: number) =>
    visit.sees(([id, wanted]) => app.game.count(id) === wanted, [itemId, count] as const);

  test("the bag names what is pointed at, and a button is painted where it is pressed", async () => {
    await ada.press("tools", "Bag");
    await ada.pointAt("panel", "Bronze sword");
    await visit.sees(() => app.headset.beam.label.text === "Bronze sword");
    await ada.push();
    await ada.pointAt("panel", "Equip");
    const corners = await visit.page.evaluate(() => {
      const { board, area } = app.headset.hit ?? {};
      const pen = board?.canvas.getContext("2d");
      const { min, max } = area?.box.clone().expandByScalar(-5) ?? {};
      return [min, max].map((at) => at && pen?.getImageData(2 * at.x, 2 * at.y, 1, 1).data.join());
    });
    assert.deepEqual(corners, ["245,197,66,255", "245,197,66,255"]);
    await ada.push();
    await has("bronze_sword", 0);
    assert.deepEqual((await visit.inspect()).position, [0, 0, 0]);
  });

  test("a script's words stay text, whatever they hold, and its refusal shows", async () => {
    await ada.press("tools", "Game");
    await ada.reads("panel", "&lt;b&gt;Deep&lt;/b&gt; \ufffd\ufffd 井戸");
    await ada.press("panel", "Jump in", "Wish");
    await ada.reads("notices", "It is too deep.");
    await has("coins", 30);
    await ada.push("y-button", "left");
    await visit.sees(() => app.headset.desk?.boards.panel.group.visible === false);
  });

  test("a trade is asked for, offered and accepted", async () => {
    bo.send("tradeRequest", { playerId: await visit.page.evaluate(() => app.game.self?.id) });
    await ada.press("notices", "Trade");
    await ada.press("panel", "Logs", "Offer 1", "Accept");
    await bo.expect("tradeAccepted");
    bo.send("tradeAccept", { revision: bo.heard("tradeUpdated").at(-1)?.revision });
    await bo.expect("tradeClosed", { reason: "done" });
    await has("logs", 3);
  });

  test("the chat is read, typed in and scrolled, and has phrases", async () => {
    bo.send("chat", { text: "привет" });
    await ada.reads("chat", "привет");
    await ada.press("tools", "Chat");
    await ada.press("chat", "Thanks!");
    await bo.expect("chat", { text: "Thanks!" });
    await ada.press("keyboard", "Shift", "O", "x", "Delete", "àéñ", "é", "Enter");
    await bo.expect("chat", { text: "Oé" });
    await visit.announce(12);
    await ada.press("tools", "Chat");
    await ada.pointAt("chat", "Up");
    await ada.flick(0, -1);
    await ada.pointAt("chat", "Down");
  });

  test("a player is blocked from their line, and reported", async () => {
    await ada.press("chat", "Bo");
    await ada.press("panel", "Block", "Spam", "Send report");
    await ada.reads("notices", "Your report was sent");
    assert.match(JSON.stringify(await visit.venue.ask("/Reports")), /Spam.*привет/);
    await visit.sees(() => app.hud.people.blocked.size === 1);
    await ada.press("panel", "Close");
  });

  test("the left hand takes the beam, and uses the bank with a typed amount", async () => {
    ada.side = "left";
    await ada.pointInWorld([-3, 0.5, 0]);
    await ada.push();
    await visit.sees(() => app.headset.beam.label.text.includes("Bank"));
    await ada.push();
    await ada.press("panel", "Coins × 30", "Amount");
    await ada.press("keyboard", "1", "2");
    await ada.press("panel", "Deposit 12");
    await has("coins", 18);
  });

  test("a store sells, and a recipe is made", async () => {
    await visit.teleport([-4, 0, 5]);
    await visit.useFixture("store");
    await ada.press("panel", "Logs", "Buy 1");
    await has("logs", 4);
    await ada.press("tools", "Make");
    await ada.press("panel", "All");
    await has("plank", 4);
  });

  test("a bare hand opens the microphone, and whispers", async () => {
    await visit.page.evaluate(() => void (device.primaryInputMode = "hand"));
    ada.side = "right";
    await ada.press("tools", "Mic off", "Menu");
    await ada.reads("tools", "Mic on");
    await ada.press("panel", "Whisper");
    await visit.sees(() => app.voice.audio?.voice.mode === "whisper");
  });

  test("a kick gives its reason and a way back, and the toolbar a way out", async () => {
    await visit.venue.ask("/Kick", "Ada", "Take a rest");
    await ada.reads("panel", "Take a rest");
    await ada.press("panel", "Join again");
    await ada.press("tools", "Leave");
    await visit.sees(() => !app.headset.worn);
  });
});
